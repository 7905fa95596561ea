// The list of findings. Only the rows in view exist, so its speed does not depend on their number.

const RowHeight = 66;
const list = byId("list");
const unfolded = new Set();
// A group is a cause with those of its findings that pass the filters. A row is a finding, or a group's head.
let groups = [], rows = [], selected = 0;
// The row that the reader went to last. While the filters hide it, another one is selected in its place.
let picked = {};
// How far the list was scrolled under each setting of the filters since then, and the present setting.
const scrolled = new Map();
let listedFor;

const shownFinding = () => rows[selected]?.finding;

function layOutRows() {
  rows = groups.flatMap(({cause, findings}) => {
    if (findings.length === 1) return {cause, finding: findings[0]};
    const repeats = unfolded.has(cause) ? findings.map(finding => ({cause, finding, isRepeat: true})) : [];
    return [{cause, finding: findings[0], members: findings}, ...repeats];
  });
  byId("rows").style.height = `${rows.length * RowHeight}px`;
}

function drawRow(index) {
  const {cause, finding, members, isRepeat} = rows[index];
  const where = members ? counted(new Set(members.map(each => each.file)).size, "file") : placeOf(finding);
  const title = members ? withCode(cause.title)
              : isRepeat ? html("code", lineOf(finding.file, finding.line)?.trim() ?? finding.message)
                         : withCode(finding.message);
  const row = html(`div.row.${finding.severity}${isRepeat ? ".repeat" : ""}`,
    html("div.top", fill(html("i"), {role: "img", "aria-label": finding.severity}, []),
         html("strong", isRepeat ? finding.function : finding.check.replace(/^cuda-/, "").replaceAll("-", " ")),
         members ? html("span.times", number(members.length))
                 : finding.confirmation ? badge(verdictOf(finding)) : !isRepeat && html("small", finding.function)),
    html("div.title", title), html("div.path", html("bdi", where)));
  fill(row, {id: `row-${index}`, role: "treeitem", "aria-level": isRepeat ? 2 : 1, "aria-selected": index === selected,
             ...(members && {"aria-expanded": unfolded.has(cause)})}, []);
  row.style.cssText = `top: ${index * RowHeight}px; height: ${RowHeight}px`;
  row.onclick = () => {
    pick(index);
    if (members) unfold(!unfolded.has(cause));
    recordAddress();
  };
  return row;
}

function drawRows() {
  const first = Math.max(Math.floor(list.scrollTop / RowHeight) - 10, 0);
  const inView = range(Math.ceil(list.clientHeight / RowHeight) + 20).map(index => first + index);
  const indices = [...new Set([...inView, selected])].filter(index => index < rows.length).sort((a, b) => a - b);
  byId("rows").replaceChildren(...indices.map(drawRow));
}

// The scroll position nearest to `wanted` that has the row in view.
const revealing = (index, wanted) => Math.min(Math.max(wanted, (index + 1) * RowHeight - list.clientHeight), index * RowHeight);

function select(index, scrollTop) {
  selected = index;
  list.scrollTop = scrollTop;
  drawRows();
  list.setAttribute("aria-activedescendant", rows.length ? `row-${selected}` : "");
  showDetail(shownFinding());
}

function pick(wanted) {
  if (!rows.length) return;
  const index = Math.max(Math.min(wanted, rows.length - 1), 0);
  picked = rows[index];
  scrolled.clear();
  select(index, revealing(index, list.scrollTop));
}

function unfold(open) {
  const {cause, members, isRepeat} = rows[selected] ?? {};
  if (!(members || isRepeat) || open === unfolded.has(cause)) return;
  if (open) unfolded.add(cause); else unfolded.delete(cause);
  layOutRows();
  pick(rows.findIndex(row => row.cause === cause));
}

// Lays the rows out so that the finding has one. Gives that; else the row of its cause; else the first.
function rowOf({finding, isRepeat}) {
  const group = groups.find(each => each.cause === finding?.cause);
  if (group?.findings.indexOf(finding) > 0) unfolded.add(group.cause);
  layOutRows();
  const own = rows[isRepeat ? "findLastIndex" : "findIndex"](row => row.finding === finding);
  return own >= 0 ? own : Math.max(rows.findIndex(row => row.cause === finding?.cause), 0);
}

// Goes to a finding that passes the filters. If it is out of view, it comes to the middle.
function pickFinding(finding) {
  const index = rowOf({finding});
  if (revealing(index, list.scrollTop) !== list.scrollTop) list.scrollTop = (index + 0.5) * RowHeight - list.clientHeight / 2;
  pick(index);
}

const notePlaceInList = () => scrolled.set(listedFor, list.scrollTop);

function showGroups(shown) {
  const offset = selected * RowHeight - list.scrollTop;
  [groups, listedFor] = [shown, `${filters}`];
  const index = rowOf(picked);
  select(index, scrolled.get(listedFor) ?? revealing(index, index * RowHeight - offset));
}

list.onscroll = drawRows;
new ResizeObserver(drawRows).observe(list);

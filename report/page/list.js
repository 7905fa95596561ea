// The list of findings. Only the rows in view exist, so its speed does not depend on their number.

const RowHeight = 66;
const list = byId("list");
const unfolded = new Set();
// A group is a cause with those of its findings that pass the filters. A row is a finding, or a group's head.
let groups = [], rows = [], selected = 0;

const linkTo = finding => "#" + encodeURI(`${placeOf(finding)}:${finding.column}:${finding.check}`);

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
         members ? html("span.times", number(members.length)) : finding.confirmation && badge(verdictOf(finding))),
    html("div.title", title), html("div.path", html("bdi", where)));
  fill(row, {id: `row-${index}`, role: "treeitem", "aria-level": isRepeat ? 2 : 1, "aria-selected": index === selected,
             ...(members && {"aria-expanded": unfolded.has(cause)})}, []);
  row.style.cssText = `top: ${index * RowHeight}px; height: ${RowHeight}px`;
  row.onclick = () => { select(index); if (members) unfold(!unfolded.has(cause)); };
  return row;
}

function drawRows() {
  const first = Math.max(Math.floor(list.scrollTop / RowHeight) - 10, 0);
  const inView = range(Math.ceil(list.clientHeight / RowHeight) + 20).map(index => first + index);
  const indices = [...new Set([...inView, selected])].filter(index => index < rows.length).sort((a, b) => a - b);
  byId("rows").replaceChildren(...indices.map(drawRow));
}

function select(index) {
  selected = Math.max(Math.min(index, rows.length - 1), 0);
  const top = selected * RowHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + RowHeight - list.clientHeight), top);
  drawRows();
  list.setAttribute("aria-activedescendant", rows.length ? `row-${selected}` : "");
  if (rows.length) showFinding(rows[selected].finding); else showNothing();
}

function unfold(open) {
  const cause = rows[selected]?.cause;
  if (open === unfolded.has(cause)) return;
  if (open) unfolded.add(cause); else unfolded.delete(cause);
  layOutRows();
  select(rows.findIndex(row => row.cause === cause));
}

function showGroups(shown) {
  const before = rows[selected]?.finding;
  groups = shown;
  layOutRows();
  select(rows.findIndex(row => row.finding === before));
}

function followLink() {
  for (const {cause, findings} of groups) {
    const finding = findings.find(each => linkTo(each) === location.hash);
    if (!finding) continue;
    unfolded.add(cause);
    layOutRows();
    return select(rows.findLastIndex(row => row.finding === finding));
  }
}

// Browsers limit how often the address may change, so it follows a key's release and not its repeats.
function offerLink() {
  if (rows.length) history.replaceState(null, "", linkTo(rows[selected].finding));
}

const page = () => Math.max(Math.floor(list.clientHeight / RowHeight), 1);
const ListKeys = {
  ArrowDown: () => select(selected + 1), ArrowUp: () => select(selected - 1),
  PageDown: () => select(selected + page()), PageUp: () => select(selected - page()),
  Home: () => select(0), End: () => select(rows.length - 1),
  ArrowRight: () => unfold(true), ArrowLeft: () => unfold(false),
  Enter: () => rows[selected]?.members ? unfold(!unfolded.has(rows[selected].cause)) : byId("detail").focus()};
const PageKeys = {
  j: () => { list.focus(); ListKeys.ArrowDown(); }, k: () => { list.focus(); ListKeys.ArrowUp(); },
  "/": () => byId("search").focus(), Escape: () => list.focus()};

document.onkeydown = event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, select")) return;
  const keys = event.target === byId("search") ? {Enter: PageKeys.Escape, ArrowDown: PageKeys.Escape}
             : event.target === list ? {...PageKeys, ...ListKeys} : PageKeys;
  if (!keys[event.key]) return;
  keys[event.key]();
  event.preventDefault();
};
list.onscroll = window.onresize = drawRows;
list.onkeyup = list.onclick = offerLink;
window.onhashchange = followLink;

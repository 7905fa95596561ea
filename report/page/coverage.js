// How far each kernel was analysed, and the files that were not read in full.

// The least covered come first in the table.
const Statuses = {
  skipped: "Not analysed at all.",
  partial: "Some of the code could not be read or followed.",
  analysed: "All of the code was followed, but a fault is not ruled out.",
  proved: "No data race within a block, divergent barrier, wrong mask or shift out of range, in the launches that were seen."};
const BestFirst = Object.keys(Statuses).reverse();
const StatusFacet = {name: "status", valueOf: item => item.status};
const Doubts = {
  finding: "it has a finding", unmodelled: "something is not modelled", launch: "its launch is a guess or one of several",
  loop: "a loop did not run whole", "untraced-access": "an access could not be traced", race: "a race was not ruled out",
  barrier: "a divergent barrier was not ruled out", mask: "a wrong mask was not ruled out",
  shift: "a shift out of range was not ruled out", budget: "the proof ran out of budget"};

function asCovered(items) {
  for (const item of items) {
    if (item.proved) item.status = "proved";
    item.kernels = item.name ? [kernelKey(item.file, item.name)] : [];
    item.text = `${item.name ?? ""} ${placeOf(item)} ${item.status} ${item.reason} ${item.needs ?? ""}`.toLowerCase();
  }
  return items.sort((a, b) => BestFirst.indexOf(b.status) - BestFirst.indexOf(a.status));
}

const kernels = asCovered(report.kernels), unreadFiles = asCovered(report.files);
const findingCounts = new Map();
for (const finding of findings) for (const key of finding.kernels) tallyUp(findingCounts, key);

function drawReason({status, reason, needs, undecided, blocks}) {
  const shapes = blocks && `blocks of ${blocks.join(", ")} threads`;
  const words = status === "proved" ? `for ${shapes}`
              : status === "analysed" && undecided ? `not proved: ${undecided.map(name => Doubts[name] ?? name).join("; ")}` : "";
  const tried = status !== "proved" && shapes && `tried with ${shapes}`;
  return [html("p", withCode([words, reason].filter(Boolean).join("; "))),
          html("small", tried, tried && needs && "; ", needs && html("span.needs", "needs ", html("code", needs)))];
}

function drawKernel(kernel) {
  const [key] = kernel.kernels, count = findingCounts.get(key);
  return html("tr", html("td", badge(kernel.status)),
              html("td", kernel.name ? html("code.name", kernel.name) : html("em", "possible device code"), html("p.path", placeOf(kernel))),
              html("td", drawReason(kernel)), html("td", count && linkToKernel(key, counted(count, "finding"))));
}

const drawFile = file => html("tr", html("td", badge(file.status)), html("td", html("code.name", file.file)),
                              fill(html("td", drawReason(file)), {colspan: 2}, []));

// A long table starts with `first` rows, and grows on request by at least its own length.
function drawTable(id, title, items, draw, first) {
  const body = html("tbody"), more = html("button.more");
  const extend = () => {
    const shown = body.rows.length;
    body.append(...items.slice(shown, shown ? shown + Math.max(shown, 100) : first).map(draw));
    more.textContent = `Show more (${number(items.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === items.length;
  };
  extend();
  more.onclick = () => { extend(); if (more.hidden) focusView(); };
  return fill(html("section.card", html("div.bar", html("h3", title)), items.length > 0 && html("table", body), more), {id}, []);
}

function drawCoverage(passed, counts) {
  const files = sift(unreadFiles, [StatusFacet]).passed;
  const outOf = (shown, all, noun) => (isFiltered([StatusFacet]) ? `${number(shown.length)} of ` : "") + counted(all.length, noun);
  return html("article",
    html("div.lead", html("h2", findings.length ? "Coverage" : nothingFound()),
         isFiltered([StatusFacet]) && Object.assign(html("button.clear", "Clear filters"), {onclick: clearFilters})),
    html("div.tiles", BestFirst.map(status => drawToggle(`.${status}`, "status", status,
      html("b", number(counts.status.get(status) ?? 0)), html("strong", status), html("small", Statuses[status])))),
    unreadFiles.length > 0 && drawTable("files", `${outOf(files, unreadFiles, "file")} not fully analysed`, files, drawFile, 3),
    drawTable("kernels", outOf(passed, kernels, "kernel"), passed, drawKernel, 100),
    html("p.totals", report.totals));
}

// By setting of the filters, the tables as the reader left them, if they were scrolled.
const leftTables = new Map();
let coveredFor;

function notePlaceInCoverage() {
  const {firstChild, scrollTop} = byId("coverage");
  if (scrollTop) leftTables.set(coveredFor, {firstChild, scrollTop}); else leftTables.delete(coveredFor);
}

function showCoverage() {
  const {passed, counts} = sift(kernels, [StatusFacet]), left = leftTables.get(coveredFor = `${filters}`);
  showFilters(kernels, [], counts);
  byId("coverage").replaceChildren(left?.firstChild ?? drawCoverage(passed, counts));
  byId("coverage").scrollTop = left?.scrollTop ?? 0;
}

// What the header says in either view.
function showTally() {
  const counts = BestFirst.map(status => [status, kernels.filter(kernel => kernel.status === status).length])
                          .filter(([, count]) => count);
  const meter = counts.map(([status, count]) => Object.assign(html(`i.${status}`), {style: `flex-grow: ${count}`}));
  fill(byId("tally"), {}, [
    report.shard && html("span", `shard ${report.shard.join("/")}`),
    report.accepted && html("span", `${number(report.accepted)} in the baseline`),
    meter.length > 0 && html("span.meter", meter),
    counts.map(([status, count]) => link(`#coverage?status=${status}`, html(`i.${status}`), `${number(count)} ${status}`)),
    unreadFiles.length > 0 && link("#coverage", `${counted(unreadFiles.length, "file")} not fully analysed`)]);
  byId("remedy").hidden = !report.remedy;
  fill(byId("remedy"), {}, [withCode(report.remedy.replace(/^./, first => first.toUpperCase()) + ".")]);
}

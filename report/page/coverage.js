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
const RowsAtOnce = 100;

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
  return [html("p", withCode([words, reason].filter(Boolean).join("; "))),
          status !== "proved" && shapes && html("small", `tried with ${shapes}`),
          needs && html("p.needs", "needs ", html("code", needs))];
}

function drawKernel(kernel) {
  const [key] = kernel.kernels, count = findingCounts.get(key);
  return html("tr", html("td", badge(kernel.status)),
              html("td", kernel.name ? html("code.name", kernel.name) : html("em", "possible device code"), html("p.path", placeOf(kernel))),
              html("td", drawReason(kernel)), html("td", count && linkToKernel(key, counted(count, "finding"))));
}

const drawFile = file => html("tr", html("td", badge(file.status)), html("td", html("code.name", file.file)),
                              fill(html("td", drawReason(file)), {colspan: 2}, []));

// A long table grows on request, to twice its length each time.
function drawTable(id, title, items, draw) {
  const body = html("tbody"), more = html("button.more");
  const extend = () => {
    const shown = body.rows.length;
    body.append(...items.slice(shown, shown + Math.max(shown, RowsAtOnce)).map(draw));
    more.textContent = `Show more of the other ${number(items.length - body.rows.length)}`;
    more.hidden = body.rows.length === items.length;
  };
  extend();
  more.onclick = () => { extend(); if (more.hidden) focusView(); };
  return fill(html("section.card", html("div.bar", html("h3", title)), items.length > 0 && html("table", body), more), {id}, []);
}

function showCoverage() {
  const {passed, counts} = sift(kernels, [StatusFacet]), files = sift(unreadFiles, [StatusFacet]).passed;
  const outOf = (shown, all, noun) => (isFiltered([StatusFacet]) ? `${number(shown.length)} of ` : "") + counted(all.length, noun);
  showFilters(kernels, [], counts);
  byId("coverage").replaceChildren(html("article",
    html("div.lead", html("h2", findings.length ? "Coverage" : nothingFound()),
         isFiltered([StatusFacet]) && Object.assign(html("button.clear", "Clear filters"), {onclick: clearFilters})),
    html("div.tiles", BestFirst.map(status => drawToggle(`.${status}`, "status", status,
      html("b", number(counts.status.get(status) ?? 0)), html("strong", status), html("small", Statuses[status])))),
    drawTable("kernels", outOf(passed, kernels, "kernel"), passed, drawKernel),
    unreadFiles.length > 0 && drawTable("files", `${outOf(files, unreadFiles, "file")} not fully analysed`, files, drawFile),
    html("p.totals", report.totals)));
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

// One finding in full.

const badge = (kind, text = inWords(kind)) => html(`span.badge.${kind}`, text);

function drawVerdicts({verdict, device, evidence, repaired, repaired_evidence}) {
  return html("section.card.verdicts", html("div.bar", html("h3", device ? `Tried on ${device}` : "Experiment")),
              html("dl", html("dt", "As written"), html("dd", badge(verdict), html("span", evidence)),
                   repaired && [html("dt", "Repaired"), html("dd", badge(repaired), html("span", repaired_evidence))]));
}

function drawCallers(callers) {
  const MostShown = 8, rest = callers.length - MostShown;
  const links = callers.slice(0, MostShown).map(({file, kernel}, index) =>
    [index > 0 && ", ", linkToKernel(kernelKey(file, kernel), html("code", kernel))]);
  return html("p.callers", `Called from the kernel${callers.length > 1 ? "s" : ""} `, links, rest > 0 && ` and ${number(rest)} more`);
}

function drawRepair(finding) {
  const {fix, fix_description, hunks} = finding;
  return html("section.card.repair",
              html("div.bar", html("h3", fix ? "Repair: " : "No repair: ", html("span", withCode(fix_description))), fix && badge(fix)),
              drawDiff(hunks.map(index => report.hunks[index])), finding.command !== undefined && drawCommand(finding));
}

function drawFinding(finding) {
  // A message ends with its circumstances, in brackets.
  const [, claim, circumstances] = /^(.*?)(?: \(((?:with|assuming) .*)\))?$/s.exec(finding.message);
  const {why} = report.checks.find(check => check.name === finding.check);
  return html("article",
    html("p.tags", badge(finding.severity), html("code", finding.check),
         html("span.path", placeOf(finding), finding.function && ` in ${finding.function}`)),
    html("h2", withCode(claim)),
    circumstances && html("p.circumstances", circumstances),
    finding.called_from && drawCallers(finding.called_from),
    finding.witness?.roles.length > 0 && drawBlock(finding.witness),
    finding.confirmation && drawVerdicts(finding.confirmation),
    drawExcerpts(finding),
    finding.fix_description && drawRepair(finding),
    why && html("section.why", html("h3", "Why it is bad"), html("p", withCode(why, /`([^`]+)`/)),
                html("p", html("code", `warptidy explain ${finding.check}`))));
}

const nothingFound = () =>
  report.files.length || report.kernels.some(({status}) => status === "partial" || status === "skipped")
    ? "Nothing found, but some code was not fully analysed." : "Nothing found.";

// Null before the first call; undefined if no finding is shown.
let detailed = null;

function showDetail(finding) {
  showStaleLink(false);
  if (finding === detailed) return;
  detailed = finding;
  byId("detail").replaceChildren(
    finding ? drawFinding(finding) : html("p.nothing", findings.length ? "No finding matches the filters." : nothingFound()));
  byId("detail").scrollTop = 0;
}

function showStaleLink(name) {
  document.querySelector(".stale")?.remove();
  if (name)
    byId("detail").prepend(fill(html("p.stale", "The link names ", html("code", name), ", which this report does not have."), {role: "alert"}, []));
}

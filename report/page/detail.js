// One finding in full, and the report's header.

const badge = (kind, text = inWords(kind)) => html(`span.badge.${kind}`, text);

function drawVerdicts({verdict, device, evidence, repaired, repaired_evidence}) {
  return html("section.card.verdicts", html("div.bar", html("h3", device ? `Tried on ${device}` : "Experiment")),
              html("dl", html("dt", "As written"), html("dd", badge(verdict), html("span", evidence)),
                   repaired && [html("dt", "Repaired"), html("dd", badge(repaired), html("span", repaired_evidence))]));
}

function drawRepair({fix, fix_description, hunks}) {
  const command = fix && html("code.command", fix === "safe" ? "warptidy fix" : "warptidy fix --unsafe");
  return html("section.card.repair",
              html("div.bar", html("h3", fix ? "Repair: " : "No repair: ", html("span", withCode(fix_description))), command),
              drawDiff(hunks.map(index => report.hunks[index])));
}

function showFinding(finding) {
  // A message ends with its circumstances, in brackets.
  const [, claim, circumstances] = /^(.*?)(?: \(((?:with|assuming) .*)\))?$/s.exec(finding.message);
  const {why} = report.checks.find(check => check.name === finding.check);
  byId("detail").replaceChildren(html("article",
    html("p.tags", badge(finding.severity), html("code", finding.check),
         html("span.path", placeOf(finding), finding.function && ` in ${finding.function}`)),
    html("h2", withCode(claim)),
    circumstances && html("p.circumstances", circumstances),
    finding.witness?.roles.length > 0 && drawBlock(finding.witness),
    finding.confirmation && drawVerdicts(finding.confirmation),
    drawExcerpts(finding),
    finding.fix_description && drawRepair(finding),
    why && html("section.why", html("h3", "Why it is bad"), html("p", withCode(why, /`([^`]+)`/)),
                html("p", html("code", `warptidy explain ${finding.check}`)))));
  byId("detail").scrollTop = 0;
}

function showNothing() {
  const words = report.causes.length ? "No finding matches the filters."
              : report.gaps.length ? "Nothing found, but some code was not fully analysed." : "Nothing found.";
  byId("detail").replaceChildren(html("p.nothing", words));
}

function showHeader() {
  document.title = `${report.project} – warptidy report`;
  byId("project").textContent = report.project;
  byId("totals").textContent = report.totals.replace(/, 0 (partly analysed|skipped)/g, "").replaceAll("; ", " · ");
  byId("show-gaps").hidden = !report.gaps.length;
  byId("show-gaps").textContent = `${number(report.gaps.length)} not fully analysed`;
  byId("show-gaps").onclick = () => {
    byId("remedy").replaceChildren(...withCode(report.remedy).filter(Boolean));
    const items = report.gaps.map(gap => html("li", html("span.path", placeOf(gap)), html("p", withCode(gap.message))));
    byId("gaps").querySelector("ul").replaceWith(html("ul", items));
    byId("gaps").showModal();
  };
}

showHeader();

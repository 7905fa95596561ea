// The two views, "findings" and "coverage", and the start.

let view = "findings";

const focusView = () => (view === "findings" ? list : byId("coverage")).focus({preventScroll: true});

function showFindings() {
  const {passed, counts} = sift(findings, FindingFacets), shown = [];
  for (const finding of passed)
    if (shown.at(-1)?.cause === finding.cause) shown.at(-1).findings.push(finding);
    else shown.push({cause: finding.cause, findings: [finding]});
  showFilters(findings, FindingFacets, counts);
  byId("count").textContent = (isFiltered(FindingFacets) ? `${number(passed.length)} of ` : "") + counted(findings.length, "finding") +
                              (shown.length < passed.length ? `, ${counted(shown.length, "cause")}` : "");
  byId("clear").hidden = !isFiltered(FindingFacets);
  showGroups(shown);
}

// Draws the view anew under the present filters.
function refresh(next = view) {
  const {name, value} = document.activeElement;
  if (view === "findings") notePlaceInList(); else notePlaceInCoverage();
  view = next;
  byId("results").hidden = byId("detail").hidden = view !== "findings";
  byId("coverage").hidden = view !== "coverage";
  for (const each of ["findings", "coverage"]) byId(`show-${each}`).ariaPressed = each === view;
  if (view === "findings") showFindings(); else showCoverage();
  // The button that had the focus has been replaced.
  if (name) ([...document.getElementsByName(name)].find(button => button.value === value) ?? {focus: focusView}).focus();
}

function switchView(next) {
  refresh(next);
  recordAddress();
  focusView();
}

byId("project").textContent = report.project;
byId("show-findings").lastChild.textContent = number(findings.length);
byId("show-coverage").lastChild.textContent = counted(kernels.length, "kernel");
for (const each of ["findings", "coverage"]) byId(`show-${each}`).onclick = () => switchView(each);
showTally();
followAddress({isFirst: true});
focusView();

// The filters. Each value shows how many findings it has under the other filters.

const findings = report.causes.flatMap(cause => cause.findings);

function makeFacet(name, valueOf, order) {
  const present = new Set(findings.map(valueOf)), chosen = new Set();
  const buttons = new Map([...order ?? present].filter(value => present.has(value)).map(value => {
    const button = order ? html(`button.${value}`, html("i"), html("span", inWords(value)), html("small"))
                         : html("button", html("span", value.replace(/^cuda-/, "")), html("small"));
    button.value = value;
    button.onclick = () => { if (!chosen.delete(value)) chosen.add(value); applyFilters(); };
    return [value, button];
  }));
  if (present.size)
    byId("facets").append(fill(html("div.facet", html("span.heading", name), [...buttons.values()]),
                               {role: "group", "aria-label": name}, []));
  return {valueOf, chosen, buttons};
}

const facets = [makeFacet("Severity", finding => finding.severity, ["high", "medium", "low"]),
                makeFacet("Check", finding => finding.check)];
if (findings.some(finding => finding.confirmation))
  facets.push(makeFacet("Verdict", verdictOf, ["confirmed", "inconclusive", "not-reproduced", "not-tried"]));

function listFolders() {
  const counts = new Map();
  for (const {file} of findings)
    for (const slash of file.matchAll(/(?!^)\//g)) {
      const folder = file.slice(0, slash.index + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  byId("folder").append(new Option("All", ""));
  for (const folder of [...counts.keys()].sort())
    byId("folder").append(new Option(`${folder} (${number(counts.get(folder))})`, folder));
  byId("folder").parentNode.hidden = !counts.size;
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean), folder = byId("folder").value;
  const counts = facets.map(() => new Map());
  const passes = finding => {
    finding.text ??= `${finding.message} ${finding.check} ${placeOf(finding)} ${finding.function}`.toLowerCase();
    if (!finding.file.startsWith(folder) || !words.every(word => finding.text.includes(word))) return false;
    const failed = facets.filter(({valueOf, chosen}) => chosen.size && !chosen.has(valueOf(finding)));
    facets.forEach((facet, index) => {
      const value = facet.valueOf(finding);
      if (failed.every(each => each === facet)) counts[index].set(value, (counts[index].get(value) ?? 0) + 1);
    });
    return !failed.length;
  };
  const shown = report.causes.map(cause => ({cause, findings: cause.findings.filter(passes)}))
                             .filter(group => group.findings.length);
  facets.forEach(({chosen, buttons}, index) => buttons.forEach((button, value) => {
    button.setAttribute("aria-pressed", chosen.has(value));
    button.lastChild.textContent = number(counts[index].get(value) ?? 0);
  }));
  const total = shown.reduce((sum, group) => sum + group.findings.length, 0);
  const isFiltered = words.length || folder || facets.some(facet => facet.chosen.size);
  byId("count").textContent = (isFiltered ? `${number(total)} of ` : "") + counted(findings.length, "finding") +
                              (shown.length < total ? `, ${counted(shown.length, "cause")}` : "");
  byId("clear").hidden = !isFiltered;
  showGroups(shown);
}

byId("search").oninput = byId("folder").onchange = applyFilters;
byId("clear").onclick = () => {
  byId("search").value = byId("folder").value = "";
  for (const facet of facets) facet.chosen.clear();
  applyFilters();
  list.focus();
};
listFolders();
applyFilters();
if (location.hash) followLink();
list.focus({preventScroll: true});

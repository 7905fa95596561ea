// The filters. Each value shows how many items it has under the other filters.

// As the address has them: "search", "folder", "kernel", and any number of values for each facet.
let filters = new URLSearchParams();

// Without `order`, the values are those of the findings, as they come.
function makeFacet(name, valueOf, order) {
  const present = new Set(findings.map(valueOf));
  return {name, valueOf, order, values: order?.filter(value => present.has(value)) ?? [...present]};
}

const FindingFacets = [
  makeFacet("severity", finding => finding.severity, ["high", "medium", "low"]),
  makeFacet("check", finding => finding.check),
  ...findings.some(finding => finding.confirmation)
    ? [makeFacet("verdict", verdictOf, ["confirmed", "inconclusive", "not-reproduced", "not-tried"])] : []];

const tallyUp = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1);

// Gives the items that pass, and the counts by facet and value. Those under "folder" are by file.
function sift(items, facets) {
  // A report names kernels without their namespaces.
  const words = (filters.get("search") ?? "").toLowerCase().replace(/\w*::(?=\w)/g, "").split(/\s+/).filter(Boolean);
  const folder = filters.get("folder") ?? "", kernel = filters.get("kernel");
  const tests = facets.map(({name, valueOf}) => {
    const chosen = filters.getAll(name);
    return {name, valueOf, admits: value => !chosen.length || chosen.includes(value)};
  });
  tests.push({name: "folder", valueOf: item => item.file, admits: file => file.startsWith(folder)});
  const counts = Object.fromEntries(tests.map(({name}) => [name, new Map()]));
  const passed = items.filter(item => {
    if (kernel && !item.kernels.includes(kernel) || !words.every(word => item.text.includes(word))) return false;
    const failed = tests.filter(({valueOf, admits}) => !admits(valueOf(item)));
    for (const test of tests)
      if (failed.every(each => each === test)) tallyUp(counts[test.name], test.valueOf(item));
    return !failed.length;
  });
  return {passed, counts};
}

const isFiltered = facets => ["search", "folder", "kernel", ...facets.map(({name}) => name)].some(name => filters.has(name));

function setFilter(name, values, gesture) {
  filters.delete(name);
  for (const value of values) if (value) filters.append(name, value);
  filters.sort();
  refresh();
  recordAddress(gesture);
}

function clearFilters() {
  filters = new URLSearchParams();
  refresh();
  recordAddress();
  focusView();
}

// A button that adds its value to the filter, or takes it out.
function drawToggle(kind, name, value, ...children) {
  const chosen = filters.getAll(name), button = html(`button${kind}`, ...children);
  button.onclick = () => setFilter(name, chosen.includes(value) ? chosen.filter(each => each !== value) : [...chosen, value]);
  return fill(button, {name, value, "aria-pressed": chosen.includes(value)}, []);
}

const drawGroup = (name, buttons) =>
  buttons.length > 0 && fill(html("div.facet", html("span.heading", name), buttons), {role: "group", "aria-label": name}, []);

function drawFacet({name, order, values}, counts) {
  return drawGroup(name, values.map(value => {
    const count = counts[name].get(value) ?? 0;
    return drawToggle(`${order ? `.${value}` : ""}${count ? "" : ".empty"}`, name, value, order && html("i"),
                      html("span", order ? inWords(value) : value.replace(/^cuda-/, "")), html("small", number(count)));
  }));
}

function showFilters(items, facets, counts) {
  const kernel = filters.get("kernel");
  byId("search").value = filters.get("search") ?? "";
  byId("facets").replaceChildren(...[
    kernel && drawGroup("kernel", [drawToggle("", "kernel", kernel, html("span", kernel.split(":").at(-1)), html("small", "✕"))]),
    ...facets.map(facet => drawFacet(facet, counts))].filter(Boolean));
  byId("folders").replaceChildren(...[drawGroup("folder", drawFolders(items, counts.folder))].filter(Boolean));
  const active = byId("filters").querySelectorAll("[aria-pressed=true]:not([value=''])").length;
  byId("show-filters").textContent = active ? `Filters (${active})` : "Filters";
}

byId("search").oninput = ({target}) => setFilter("search", [target.value], "typing");
byId("clear").onclick = clearFilters;
byId("show-filters").onclick = ({target}) => target.ariaExpanded = target.ariaExpanded !== "true";

// The report's data, and the one way to make elements: text goes in as text nodes, never as markup.

const byId = id => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}

// The name is a tag with its classes, as in "p.note". Children may be nested in arrays; false ones are left out.
function html(name, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), classes.length ? {class: classes.join(" ")} : {}, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const range = count => Array.from({length: count}, (_, index) => index);
const number = value => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const placeOf = item => item.line ? `${item.file}:${item.line}` : item.file;
const verdictOf = finding => finding.confirmation?.verdict ?? "not-tried";
const inWords = verdict => verdict.replace("-", " ");

const link = (href, ...children) => fill(html("a"), {href}, children);
const kernelKey = (file, name) => `${file}:${name}`;
const linkToKernel = (kernel, text) => link(`#findings?${new URLSearchParams({kernel})}`, text);

// In the order of the list. Each learns its cause, the keys of the kernels that it may belong to, and its text for a search.
const findings = report.causes.flatMap(cause => cause.findings.map(finding => {
  const callers = finding.called_from ?? [];
  return Object.assign(finding, {
    cause,
    kernels: callers.length ? [...new Set(callers.map(({file, kernel}) => kernelKey(file, kernel)))]
                            : [kernelKey(finding.file, finding.function)],
    text: [finding.message, finding.check, placeOf(finding), finding.function, ...callers.map(({kernel}) => kernel)].join(" ").toLowerCase()});
}));

// Sets as code what stands between the marks.
function withCode(text, marked = /(?<!\w)'([^']+)'/) {
  return text.split(marked).map((part, index) => index % 2 ? html("code", part) : part);
}

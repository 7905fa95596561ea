// Source excerpts with their notes, and repairs as diffs.

const sources = new Map(report.sources.map(({file, lines}) => [file, lines]));
const lineOf = (file, line) => sources.get(file)?.[line];

const Keywords = "auto bool break case char class const constexpr continue default do double else enum extern float " +
  "for goto if inline int long return short signed size_t sizeof static struct switch template typedef typename " +
  "unsigned using void volatile while";
const Tokens = new RegExp([
  String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))`,
  String.raw`(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.]*)`,
  String.raw`(?<keyword>^\s*#\s*\w+|\b(?:${Keywords.replaceAll(" ", "|")})\b)`,
  String.raw`(?<cuda>\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize)\b)`].join("|"), "g");

// Marks are [start, end, class]; a later one lies over the colours and the earlier ones.
function highlight(text, marks = []) {
  const colours = Array(text.length).fill(""), over = [...colours];
  for (const token of text.matchAll(Tokens))
    colours.fill("." + Object.keys(token.groups).find(name => token.groups[name]), token.index, token.index + token[0].length);
  for (const [start, end, name] of marks) over.fill("." + name, start, end);
  const parts = [];
  for (let start = 0, end = 1; start < text.length; ++end)
    if (colours[end] !== colours[start] || over[end] !== over[start]) {
      parts.push(html(`span${colours[start]}${over[start]}`, text.slice(start, end)));
      start = end;
    }
  return parts;
}

const codeRow = (kind, gutter, text, marks) =>
  html(`div.line.${kind}`, html("span.gutter", `${gutter}`), html("code", highlight(text, marks)));

// The rows of those of the lines that the page has, with a break where lines are left out.
function codeRows(file, lines, rowsOf) {
  const shown = [...new Set(lines)].sort((a, b) => a - b);
  return html("div.code", html("div", shown.flatMap((line, index) => [
    line - shown[index - 1] > 1 && html("div.break"), rowsOf(line, lineOf(file, line))].flat())));
}

const linesAround = (file, first, last) =>
  range(last - first + 1).map(index => first + index).filter(line => lineOf(file, line) !== undefined);

function byFile(items, draw) {
  return [...new Set(items.map(item => item.file))].map(file => draw(file, items.filter(item => item.file === file)));
}

function drawExcerpts(finding) {
  const wordAt = (text, spot) => [spot.column - 1, spot.column - 1 + (/^(\w+|[<>]+|.?)/.exec(text.slice(spot.column - 1)))[0].length,
                                  spot === finding ? "here" : "there"];
  return byFile([finding, ...finding.notes], (file, spots) => {
    const lines = spots.flatMap(spot => {
      const reach = spot === finding ? 3 : 1;
      return linesAround(file, spot.line - reach, spot.line + reach);
    });
    const rows = codeRows(file, lines, (line, text) => {
      const own = spots.filter(spot => spot.line === line);
      return [codeRow(own.includes(finding) ? "main" : "plain", line, text, own.map(spot => wordAt(text, spot)).reverse()),
              ...own.filter(spot => spot !== finding).map(spot => html("div.note", withCode(spot.message)))];
    });
    const adrift = spots.filter(spot => lineOf(file, spot.line) === undefined).map(spot =>
      html("p", `${placeOf(spot)}: `, spot === finding ? "the source could not be read" : withCode(spot.message)));
    return html("section.card.source", html("div.bar", html("h3.path", file)), lines.length > 0 && rows, adrift);
  });
}

// What two lines do not have in common at either end.
function changedPart(text, other) {
  if (other === undefined) return [];
  let start = 0, end = 0;
  const shorter = Math.min(text.length, other.length);
  while (start < shorter && text[start] === other[start]) ++start;
  while (start + end < shorter && text.at(-1 - end) === other.at(-1 - end)) ++end;
  return [[start, text.length - end, "changed"]];
}

function drawDiff(hunks) {
  return byFile(hunks, (file, own) => {
    const lines = own.flatMap(hunk => [hunk.line, ...linesAround(file, hunk.line - 2, hunk.line + hunk.removed + 1)]);
    return [html("div.path", file), codeRows(file, lines, (line, text) => {
      const added = hunk => hunk.added.map((each, index) => codeRow("added", "+", each,
        changedPart(each, hunk.added.length === hunk.removed ? lineOf(file, hunk.line + index) : undefined)));
      const inside = own.find(hunk => hunk.line <= line && line < hunk.line + hunk.removed);
      const inserted = own.filter(hunk => hunk.line === line && !hunk.removed).flatMap(added);
      if (!inside) return [...inserted, text !== undefined && codeRow("plain", line, text)];
      const twin = inside.added.length === inside.removed ? inside.added[line - inside.line] : undefined;
      return [...inserted, codeRow("removed", "−", text, changedPart(text, twin)),
              ...(line === inside.line + inside.removed - 1 ? added(inside) : [])];
    })];
  });
}

// The picture of a block: a row for each warp, a cell for each thread, and the two threads of the witness.

const WarpSize = 32;

const plays = (role, thread) => role.lanes[thread >> 5] >>> (thread & 31) & 1;
const threadsOf = ({block: [x, y, z]}) => x * y * z;
const isRace = witness => /^(reads|writes|atomically)/.test(witness.roles[0].does);

function threadName({block: [x, y, z]}, thread) {
  if (thread >= x * y * z) return `lane ${thread & 31}`;
  const at = [thread % x, Math.floor(thread / x) % y, Math.floor(thread / x / y)];
  return z > 1 ? `thread (${at.join(", ")})` : y > 1 ? `thread (${at[0]}, ${at[1]})` : `thread ${thread}`;
}

// Warm is for writing, and for the role that is at fault.
function tonesOf(witness) {
  return isRace(witness) && witness.roles[0].does !== "reads" ? ["warm", "cool"] : ["cool", "warm"];
}

function deedsOf(witness, thread) {
  if (thread >= threadsOf(witness)) return "lies beyond the block";
  return witness.roles.filter(role => plays(role, thread)).map(role => role.does).join(" and ") || "takes no part";
}

// In a race both threads often make both accesses; the witness is about one access of each.
function actorsOf(witness) {
  const tones = tonesOf(witness);
  return [...new Set(witness.threads)].map((thread, index) => {
    const role = isRace(witness) ? Math.min(index, witness.roles.length - 1)
                                 : witness.roles.findLastIndex(each => plays(each, thread));
    const does = isRace(witness) ? witness.roles[role].does : deedsOf(witness, thread);
    return {thread, does, letter: "AB"[index], tone: tones[role] ?? "idle"};
  });
}

function drawThreads(witness, threads, actors) {
  const warps = Math.ceil(threads / WarpSize), tones = tonesOf(witness);
  const left = 58, top = 28, across = 18, down = warps > 16 ? 11 : warps > 8 ? 14 : 18, gap = 3;
  const [width, height] = [across - gap, down - gap];
  const corner = thread => [left + thread % WarpSize * across, top + (thread >> 5) * down];
  const centre = thread => [corner(thread)[0] + width / 2, corner(thread)[1] + height / 2];

  const cells = range(threads).map(thread => {
    const [x, y] = corner(thread);
    const own = tones.filter((_, index) => witness.roles[index] && plays(witness.roles[index], thread));
    return svg("rect", {x, y, width, height, rx: 3, class: `cell ${own.length > 1 ? "both" : own[0] ?? "idle"}`},
               svg("title", {}, `${threadName(witness, thread)} ${deedsOf(witness, thread)}`));
  });
  const labels = [
    [0, 8, 16, 24, 31].map(lane => svg("text", {x: centre(lane)[0], y: 12, "text-anchor": "middle"}, `${lane}`)),
    svg("text", {x: left - 10, y: 12, "text-anchor": "end"}, "lane"),
    range(warps).filter(warp => warps <= 16 || warp % 4 === 0).map(warp =>
      svg("text", {x: left - 10, y: centre(warp * WarpSize)[1] + 3.5, "text-anchor": "end"}, `warp ${warp}`))];

  const [[x1, y1], [x2, y2] = []] = actors.map(actor => centre(actor.thread));
  // The line between the two keeps to the gaps between the cells.
  const level = y1 === y2 && y1 < top + down ? top - 7 : Math.max(y1, y2) - down / 2;
  const aside = x => x + (x < Math.max(x1, x2) || x1 === x2 ? across : -across) / 2;
  const [from, to] = y1 <= y2 ? [[x1, y1], [x2, y2]] : [[x2, y2], [x1, y1]];
  const d = y1 === y2 ? `M${from}V${level}H${to[0]}V${to[1]}` : `M${from}H${aside(from[0])}V${level}H${to[0]}V${to[1]}`;
  const joint = actors.length > 1 && svg("path", {class: "link", d});
  const marks = actors.map(({thread, letter, tone}) => {
    const [cx, cy] = centre(thread);
    return svg("g", {class: `actor ${tone}`}, svg("circle", {cx, cy, r: 10}), svg("text", {x: cx, y: cy + 4}, letter));
  });
  const halves = svg("linearGradient", {id: "both", x2: 1, y2: 1},
                     ["warm", "cool"].map(tone => svg("stop", {offset: 0.5, class: tone})));
  return svg("svg", {viewBox: `0 0 ${left + WarpSize * across + 4} ${top + warps * down + 4}`, role: "img",
                     "aria-label": "The threads of the block; the caption says what they do"},
             halves, labels.flat(), cells, joint, marks);
}

function drawBlock(witness) {
  const threads = threadsOf(witness);
  const shape = witness.block.join(" × ").replace(/( × 1)+$/, "");
  const actors = actorsOf(witness), tones = tonesOf(witness);
  const legend = witness.roles.map((role, index) =>
    html("li", html(`i.${tones[index] ?? "idle"}`), role.does,
         html("small", number(range(threads).filter(thread => plays(role, thread)).length))));
  const cast = actors.map(({thread, does, letter, tone}) =>
    html("li", html(`b.${tone}`, letter), html("span", html("strong", threadName(witness, thread)), ` ${does}`),
         html("small", `warp ${thread >> 5}, lane ${thread & 31}`)));
  return html("figure.card.block",
              html("div.bar", html("h3", `A block of ${shape} threads`), html("ul.legend", legend)),
              drawThreads(witness, threads, actors), html("figcaption", html("ul.cast", cast)));
}

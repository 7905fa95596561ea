// The address names what is shown: "#FILE:LINE:COLUMN:CHECK?FILTERS", or "#coverage?FILTERS".

const nameOf = finding => `${placeOf(finding)}:${finding.column}:${finding.check}`;

function currentAddress() {
  const name = view === "coverage" ? view : shownFinding() ? nameOf(shownFinding()) : "findings";
  return "#" + encodeURI(name).replace(/[?#]/g, encodeURIComponent) + (`${filters}` && `?${filters}`);
}

let lastGesture, isNewStep = false, laterWrite;

// Browsers refuse to change the address more than about ten times a second for long, so a refused write is repeated.
function writeAddress() {
  laterWrite = clearTimeout(laterWrite);
  const address = currentAddress();
  try {
    if (address !== location.hash) history[isNewStep ? "pushState" : "replaceState"](null, "", address);
  } catch {}
  if (address === location.hash) isNewStep = false; else laterWrite = setTimeout(writeAddress, 500);
  const subject = view === "coverage" ? "Coverage" : shownFinding() && placeOf(shownFinding());
  document.title = [subject, report.project, "warptidy report"].filter(Boolean).join(" – ");
}

// Each action is a step for Back, but "typing" and "holding" a key make one step however long they last.
function recordAddress(gesture) {
  const continues = gesture === "holding" || gesture && gesture === lastGesture;
  lastGesture = gesture;
  isNewStep ||= !continues;
  if (gesture === "holding") laterWrite ??= setTimeout(writeAddress, 150); else writeAddress();
}

function decoded(text) {
  try { return decodeURIComponent(text); } catch { return text; }
}

// Back and Forward may lead to a finding that only stood in for a hidden one, which must not become the reader's place.
function followAddress({isFirst}) {
  const [, encoded, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash), name = decoded(encoded);
  const wanted = findings.find(finding => nameOf(finding) === name);
  filters = new URLSearchParams(query);
  if (wanted && !sift([wanted], FindingFacets).passed.length) filters = new URLSearchParams();
  refresh(name === "coverage" || !name && !findings.length ? "coverage" : "findings");
  if (wanted && (isFirst || wanted !== shownFinding())) pickFinding(wanted);
  showStaleLink(!wanted && !["", "findings", "coverage"].includes(name) && name);
  lastGesture = isNewStep = false;
  writeAddress();
}

window.onpopstate = () => {
  followAddress({isFirst: false});
  if (document.activeElement !== byId("search")) focusView();
};
window.onkeyup = () => { if (laterWrite) writeAddress(); };

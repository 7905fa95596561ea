// The keyboard.

const rowsInView = () => Math.max(Math.floor(list.clientHeight / RowHeight), 1);

function inList(act) {
  return event => {
    if (view !== "findings") return;
    focusView();
    act();
    recordAddress(event.repeat && "holding");
  };
}

const ListKeys = {
  ArrowDown: inList(() => pick(selected + 1)), ArrowUp: inList(() => pick(selected - 1)),
  PageDown: inList(() => pick(selected + rowsInView())), PageUp: inList(() => pick(selected - rowsInView())),
  Home: inList(() => pick(0)), End: inList(() => pick(rows.length - 1)),
  ArrowRight: inList(() => unfold(true)), ArrowLeft: inList(() => unfold(false)),
  Enter: inList(() => rows[selected]?.members ? unfold(!unfolded.has(rows[selected].cause)) : byId("detail").focus())};
const PageKeys = {
  j: ListKeys.ArrowDown, k: ListKeys.ArrowUp, "/": () => byId("search").select(), Escape: () => focusView(),
  c: () => switchView(view === "coverage" ? "findings" : "coverage")};
const SearchKeys = {
  Enter: PageKeys.Escape, ArrowDown: PageKeys.Escape,
  Escape: () => filters.has("search") ? setFilter("search", []) : focusView()};

const moveFocus = step => ({target}) => {
  const buttons = [...byId("filters").querySelectorAll("button")];
  buttons[buttons.indexOf(target) + step]?.focus();
};
const FacetKeys = {ArrowDown: moveFocus(1), ArrowUp: moveFocus(-1)};

document.onkeydown = event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const keys = event.target === byId("search") ? SearchKeys
             : {...PageKeys, ...event.target === list && ListKeys, ...event.target.closest("#filters") && FacetKeys};
  if (!keys[event.key]) return;
  keys[event.key](event);
  event.preventDefault();
};

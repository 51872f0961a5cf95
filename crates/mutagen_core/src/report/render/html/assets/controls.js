// The filters in the header, and the keys.

function statusButton({ statuses, counts }, [status, name]) {
  const toggled = report.verdicts
    .map(([each]) => each)
    .filter((each) => statusCounts.has(each) && statuses.has(each) !== (each === status));
  const show = toggled.join() === USUAL_STATUSES.join() ? null : toggled.join();
  const attributes = { type: "button", id: `show-${status}`, class: status, onclick: () => change({ show }) };
  const label = `${name} ${counts.get(status) ?? 0}`;
  return (
    statusCounts.has(status) && el("button", { ...attributes, "aria-pressed": String(statuses.has(status)) }, label)
  );
}

function drawControls(selection) {
  fill(
    byId("statuses"),
    report.verdicts.map((verdict) => statusButton(selection, verdict)),
  );
  const operators = new Set([...mutants.map((mutant) => text(mutant.operator)), selection.operator]);
  const option = (name) => el("option", { value: name }, name || "All operators");
  if (byId("operator").length !== operators.add("").size) fill(byId("operator"), [...operators].sort().map(option));
  byId("operator").value = selection.operator;
  if (byId("search").value !== selection.search) byId("search").value = selection.search;
  byId("clear").hidden = !selection.isFiltered;
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

const SHORTCUTS = new Map([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["/", () => byId("search").select()],
  ["t", switchTheme],
  ["Escape", () => (location.hash = link(NOTHING_OPEN))],
]);

const SEARCH_KEYS = new Map([
  ["Enter", () => selection.shown.length && goTo(selection.shown[0])],
  ["Escape", () => change({ search: null })],
]);

function onKey(event) {
  const isSearching = event.target === byId("search");
  const action = (isSearching ? SEARCH_KEYS : SHORTCUTS).get(event.key);
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // There, a letter chooses the operator that starts with it.
  if (event.target === byId("operator") && event.key === "t") return;
  event.preventDefault();
  action();
  if (isSearching) focusContent();
}

function listenToControls() {
  byId("operator").addEventListener("change", ({ target }) => change({ operator: target.value || null }));
  byId("search").addEventListener("input", ({ target }) => change({ search: target.value || null }));
  byId("clear").addEventListener("click", () => change(NO_FILTERS));
  byId("theme").addEventListener("click", switchTheme);
  addEventListener("keydown", onKey);
}

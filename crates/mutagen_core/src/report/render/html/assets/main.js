// Navigation, filters and keys. The address says what is open, so that Back works and a mutant can be linked to.

let sourceView = null;

function route({ redraw = false } = {}) {
  const address = new URLSearchParams(location.hash.slice(1));
  const linked = mutantsById.get(address.get("mutant"));
  const file = linked?.file ?? filesByPath.get(address.get("file"));
  byId("overview").hidden = Boolean(file);
  byId("file").hidden = !file;
  document.title = `${file?.path ?? report.totals.cells[0]} · Mutagen report`;
  if (file) {
    openFile(file, linked ?? file.mutants.find(isShown), redraw);
  } else {
    sourceView?.close();
    sourceView = null;
    drawTable();
  }
}

function openFile(file, mutant, redraw) {
  const isOpen = sourceView?.file === file;
  if (!isOpen || redraw || (mutant && !isShown(mutant))) {
    sourceView?.close();
    sourceView = new SourceView(
      file,
      file.mutants.filter((other) => other === mutant || isShown(other)),
    );
  }
  if (!isOpen) {
    byId("source").scrollTop = 0;
    const score = el("strong", { class: `toned ${grade(file.totals.score)}` }, file.totals.cells[0]);
    const home = el("a", { href: "#" }, "‹ All files");
    fill(byId("file-title"), home, el("h2", {}, file.path), bar(countByStatus(file.mutants)), score);
  }
  sourceView.select(mutant);
  drawDetail(mutant);
}

// Moving from mutant to mutant leaves one entry in the history, so Back returns to the table.
function goTo(mutant) {
  history[sourceView ? "replaceState" : "pushState"](null, "", linkToMutant(mutant));
  route();
}

// To the next mutant that the filters show, across files, and around at the end.
function step(direction) {
  const current = sourceView?.selected ?? sourceView?.file.mutants[0];
  const start = current ? mutants.indexOf(current) : Math.min(-direction, 0);
  for (let distance = 1; distance <= mutants.length; distance++) {
    const mutant = mutants.at((start + direction * distance) % mutants.length);
    if (isShown(mutant)) return goTo(mutant);
  }
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

function statusButton([status, name]) {
  const toggle = ({ currentTarget: button }) => {
    if (!filters.statuses.delete(status)) filters.statuses.add(status);
    filters.statusesChosen = true;
    button.ariaPressed = filters.statuses.has(status);
    route({ redraw: true });
  };
  const attributes = { type: "button", class: status, "aria-pressed": String(filters.statuses.has(status)) };
  return (
    statusCounts.has(status) && el("button", { ...attributes, onclick: toggle }, `${name} ${statusCounts.get(status)}`)
  );
}

function drawFilters() {
  fill(byId("statuses"), report.verdicts.map(statusButton));
  const operators = new Set(mutants.map((mutant) => text(mutant.operator)));
  for (const name of [...operators].sort()) byId("operator").append(el("option", { value: name }, name));
  for (const control of [byId("operator"), byId("search")]) {
    control.addEventListener(control.options ? "change" : "input", () => {
      filters.operator = byId("operator").value;
      filters.search = byId("search").value.trim().toLowerCase();
      route({ redraw: true });
    });
  }
}

const SHORTCUTS = new Map([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["/", () => byId("search").select()],
  ["t", switchTheme],
  ["Escape", () => (location.hash = "")],
]);

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("search")) {
    if (event.key === "Enter") step(1);
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
  } else if (event.target !== byId("operator") && SHORTCUTS.has(event.key)) {
    event.preventDefault();
    SHORTCUTS.get(event.key)();
  }
}

drawFilters();
drawSummary();
drawCards();
drawTableHead();
route();
byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", () => route());
addEventListener("keydown", onKey);

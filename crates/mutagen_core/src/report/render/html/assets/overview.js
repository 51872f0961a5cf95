// The first screen: the score, where to start, and the table of files.

const BAR_ORDER = ["Killed", "Timeout", "Survived", "NoCoverage", "RuntimeError", "Pending"];
// Longer lists start folded, so that they do not push the table off the screen.
const OPEN_LIST_LENGTH = 8;
const FILE_COLUMN = -1;
const sorting = { column: 0, direction: 1 };

function bar(counts) {
  const parts = BAR_ORDER.filter((status) => counts.has(status)).map((status) => {
    const count = counts.get(status);
    return el("span", { class: status, style: `flex: ${count}`, title: `${verdictNames.get(status)}: ${count}` });
  });
  return el("div", { class: "bar" }, parts);
}

function testLine(index) {
  const [place, name] = report.tests[index];
  return [el("span", { class: "place" }, place), " ", name];
}

function card(title, items, drawItem) {
  if (!items.length) return false;
  const list = el("ul", {});
  const draw = () =>
    fill(
      list,
      items.map((item) => el("li", {}, drawItem(item))),
    );
  const open = items.length <= OPEN_LIST_LENGTH;
  const details = el("details", { class: "card", open }, el("summary", {}, `${title} (${items.length})`), list);
  if (open) draw();
  else details.addEventListener("toggle", draw, { once: true });
  return details;
}

function drawSummary() {
  const [score, covered] = report.totals.cells;
  const figure = (value, label, tone) =>
    el("div", { class: "figure" }, el("strong", { class: tone }, value), el("span", { class: "muted" }, label));
  fill(
    byId("summary"),
    figure(score, "Mutation score", `toned ${grade(report.totals.score)}`),
    figure(covered, "Of covered code", false),
    el(
      "div",
      { class: "breakdown" },
      bar(statusCounts),
      el("p", {}, [report.counts, report.interval].filter(Boolean).join(". ")),
      el("p", { class: `toned ${report.gate.passed ? "high" : "low"}` }, report.gate.message),
    ),
  );
}

function drawCards() {
  const method = (id) => {
    const mutant = mutantsById.get(id);
    const place = el("span", { class: "muted" }, `  ${mutant.file.path}:${mutant.at[0]}`);
    return [el("a", { href: linkToMutant(mutant) }, text(mutant.subject)), place];
  };
  fill(
    byId("findings"),
    card("Notes on this run", report.notes, sentence),
    card("Start here: methods whose whole body can go unnoticed", report.unnoticed, method),
  );
  const [catching, idle] = report.matrix ?? [[], []];
  const test = ([index, record]) => [testLine(index), el("span", { class: "muted" }, `  ${record}`)];
  fill(byId("matrix"), card("Tests that catch mutants", catching, test), card("Tests that catch none", idle, test));
}

function drawTableHead() {
  const heading = (name, column) =>
    el(
      "th",
      { scope: "col", "data-column": column },
      el("button", { type: "button", onclick: () => sortBy(column) }, name),
    );
  fill(byId("files").tHead, el("tr", {}, heading("File", FILE_COLUMN), el("th", {}), report.columns.map(heading)));
}

// The worst comes first: low scores, but high counts.
function sortBy(column) {
  const worstFirst = column < 2 ? 1 : -1;
  sorting.direction = sorting.column === column ? -sorting.direction : worstFirst;
  sorting.column = column;
  drawTable();
}

// Files without a score come last, whichever way the table is sorted.
function compareFiles(first, second) {
  if (sorting.column === FILE_COLUMN) return sorting.direction * first.path.localeCompare(second.path);
  const [a, b] = [first, second].map((file) => parseFloat(file.totals.cells[sorting.column]));
  return Number.isNaN(a) - Number.isNaN(b) || sorting.direction * (a - b) || 0;
}

function fileRow(file) {
  const tone = (cell, column) => (column === 0 ? `toned ${grade(file.totals.score)}` : cell === "0" && "muted");
  return el(
    "tr",
    {},
    el("td", {}, el("a", { href: linkToFile(file) }, file.path)),
    el("td", {}, bar(countByStatus(file.mutants))),
    file.totals.cells.map((cell, column) => el("td", { class: tone(cell, column) }, cell)),
  );
}

function drawTable() {
  for (const heading of byId("files").querySelectorAll("th[data-column]")) {
    const isSorted = Number(heading.dataset.column) === sorting.column;
    heading.ariaSort = isSorted ? (sorting.direction > 0 ? "ascending" : "descending") : null;
  }
  // Until the reader chooses verdicts, a file whose mutants were all killed keeps its row.
  const isListed = filters.statusesChosen ? isShown : isSought;
  const files = report.files.filter((file) => file.mutants.some(isListed)).sort(compareFiles);
  fill(
    byId("files").tBodies[0],
    files.map((file) => (file.row ??= fileRow(file))),
  );
  byId("no-files").hidden = files.length > 0 || mutants.length === 0;
}

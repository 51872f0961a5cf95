// The table of files.

const counted = (status) => ({ value: ({ counts }) => counts.get(status) ?? 0, cell: String, worstFirst: -1 });
const scored = (index) => ({ value: ({ counts }) => scoresOf(counts)[index], cell: percent, worstFirst: 1 });
// A narrow screen has room only for those that are not minor.
const COLUMNS = new Map([
  ["score", { title: "Score", ...scored(0) }],
  ["covered", { title: "Score of covered", minor: true, ...scored(1) }],
  ["killed", { title: "Killed", minor: true, ...counted("Killed") }],
  ["timeout", { title: "Timed out", minor: true, ...counted("Timeout") }],
  ["survived", { title: "Survived", ...counted("Survived") }],
  ["uncovered", { title: "Not covered", minor: true, ...counted("NoCoverage") }],
  ["errors", { title: "Errors", minor: true, ...counted("RuntimeError") }],
]);

const directionOf = ({ column, reversed }) => (COLUMNS.get(column)?.worstFirst ?? 1) * (reversed ? -1 : 1);

// Files without a score come last, whichever way the table is sorted.
function sorted(rows, sorting) {
  const [column, direction] = [COLUMNS.get(sorting.column), directionOf(sorting)];
  if (!column) return rows.sort((a, b) => direction * a.file.path.localeCompare(b.file.path));
  const values = new Map(rows.map((row) => [row, column.value(row)]));
  const compare = (a, b) => (a === null) - (b === null) || direction * (a - b);
  return rows.sort((a, b) => compare(values.get(a), values.get(b)));
}

function heading(sorting, name, { title, minor = false }) {
  const isSorted = name === sorting.column;
  const order = isSorted && (directionOf(sorting) > 0 ? "ascending" : "descending");
  const sortByIt = () => change({ sort: name, reversed: isSorted && !sorting.reversed ? "" : null });
  return el(
    "th",
    { scope: "col", class: minor && "minor", "aria-sort": order },
    el("button", { type: "button", id: `sort-${name}`, onclick: sortByIt }, title),
  );
}

function fileRow(row) {
  const cell = ([name, { value, cell, minor }]) => {
    const tone = name === "score" ? `toned ${grade(value(row))}` : value(row) === 0 && cell === String ? "muted" : "";
    return el("td", { class: minor ? `minor ${tone}` : tone }, cell(value(row)));
  };
  return el(
    "tr",
    {},
    el("td", {}, el("a", { href: linkToFile(row.file) }, row.file.path)),
    el("td", { class: "minor" }, bar(row.counts)),
    [...COLUMNS].map(cell),
  );
}

function drawTable({ rows, sorting }) {
  const headings = [...COLUMNS].map(([name, column]) => heading(sorting, name, column));
  const table = byId("files");
  fill(table.tHead, el("tr", {}, heading(sorting, "file", { title: "File" }), el("th", { class: "minor" }), headings));
  fill(table.tBodies[0], rows.map(fileRow));
  table.hidden = rows.length === 0;

  const others = report.files.length - rows.length;
  const hidden = others === 1 ? "1 more file has" : `${others} more files have`;
  const note = rows.length ? `${hidden} no mutant that the filters show.` : "No mutant matches the filters.";
  fill(byId("no-files"), others > 0 && note);
}

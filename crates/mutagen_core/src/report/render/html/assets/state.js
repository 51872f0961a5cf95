// The page's one state is its address. Controls write to it, and everything that is drawn follows from it.

const needingWork = NEEDING_WORK.filter((status) => statusCounts.has(status));
const USUAL_STATUSES = needingWork.length ? needingWork : [...statusCounts.keys()];
const NO_FILTERS = { show: null, operator: null, search: null };
const NOTHING_OPEN = { file: null, mutant: null };

// `null` takes a key out of the address.
function link(changes) {
  const address = new URLSearchParams(location.hash.slice(1));
  for (const [key, value] of Object.entries(changes)) value === null ? address.delete(key) : address.set(key, value);
  return `#${address}`;
}

const linkToFile = (file) => link({ ...NOTHING_OPEN, file: file.path });
const linkToMutant = (mutant) => link({ ...NOTHING_OPEN, mutant: mutant.id });

// A search for an id or for `file:line` finds its mutants whatever their verdicts.
function seeker(search) {
  const wanted = search.trim().toLowerCase();
  const [, path, line] = wanted.match(/^(.+?):(\d+)(?::\d+)?$/) ?? [];
  if (line) return [({ file, at }) => at[0] === Number(line) && file.path.toLowerCase().endsWith(path), true];
  if (wanted.length >= 6 && mutants.some(({ id }) => id.startsWith(wanted))) {
    return [({ id }) => id.startsWith(wanted), true];
  }
  const names = (mutant) => [mutant.file.path, text(mutant.subject)];
  return [(mutant) => !wanted || names(mutant).some((name) => name.toLowerCase().includes(wanted)), false];
}

// What the filters and the sorting select. It is kept while the reader only moves among the mutants.
class Selection {
  constructor(address) {
    this.statuses = new Set(address.get("show")?.split(",") ?? USUAL_STATUSES);
    this.operator = address.get("operator") ?? "";
    this.search = address.get("search") ?? "";
    this.sorting = { column: address.get("sort") ?? "score", reversed: address.has("reversed") };
    this.isFiltered = Object.keys(NO_FILTERS).some((key) => address.has(key));

    const [isNamed, isExact] = seeker(this.search);
    const isSought = (mutant) => (!this.operator || text(mutant.operator) === this.operator) && isNamed(mutant);
    const rows = report.files.map((file) => {
      const sought = file.mutants.filter(isSought);
      const shown = sought.filter(({ status }) => isExact || this.statuses.has(status));
      return { file, sought, shown, counts: countByStatus(sought) };
    });
    this.sought = rows.flatMap((row) => row.sought);
    this.counts = countByStatus(this.sought);
    this.rows = sorted(
      rows.filter((row) => row.shown.length),
      this.sorting,
    );
    this.shown = this.rows.flatMap((row) => row.shown);
    this.places = new Map(this.shown.map((mutant, index) => [mutant, index]));
  }
}

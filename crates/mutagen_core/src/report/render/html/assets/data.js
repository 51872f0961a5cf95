// The report, and the filters that choose which of its mutants are shown.

const report = JSON.parse(byId("report").textContent);
const text = (index) => report.texts[index];
const verdictNames = new Map(report.verdicts);

const mutants = report.files.flatMap((file) => file.mutants);
const mutantsById = new Map(mutants.map((mutant) => [mutant.id, mutant]));
const filesByPath = new Map(report.files.map((file) => [file.path, file]));
for (const file of report.files) for (const mutant of file.mutants) mutant.file = file;

const linkToFile = (file) => `#${new URLSearchParams({ file: file.path })}`;
const linkToMutant = (mutant) => `#${new URLSearchParams({ mutant: mutant.id })}`;

function countByStatus(some) {
  const counts = new Map();
  for (const { status } of some) counts.set(status, (counts.get(status) ?? 0) + 1);
  return counts;
}

const statusCounts = countByStatus(mutants);
const needingWork = ["Survived", "NoCoverage", "RuntimeError", "Pending"].filter((status) => statusCounts.has(status));
const filters = {
  statuses: new Set(needingWork.length ? needingWork : statusCounts.keys()),
  statusesChosen: false,
  operator: "",
  search: "",
};

function isSought(mutant) {
  if (filters.operator && text(mutant.operator) !== filters.operator) return false;
  if (!filters.search) return true;
  return [mutant.file.path, text(mutant.subject), mutant.id].some((name) =>
    name.toLowerCase().includes(filters.search),
  );
}

const isShown = (mutant) => filters.statuses.has(mutant.status) && isSought(mutant);

function grade(score) {
  if (score === null) return "unscored";
  if (score >= report.thresholds.high) return "high";
  return score >= report.thresholds.low ? "middling" : "low";
}

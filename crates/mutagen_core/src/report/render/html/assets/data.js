// The report, and what is counted from it.

const report = JSON.parse(byId("report").textContent);
const text = (index) => report.texts[index];
const verdictNames = new Map(report.verdicts);

const mutants = report.files.flatMap((file) => file.mutants);
const mutantsById = new Map(mutants.map((mutant) => [mutant.id, mutant]));
const filesByPath = new Map(report.files.map((file) => [file.path, file]));
for (const file of report.files) for (const mutant of file.mutants) mutant.file = file;

const NEEDING_WORK = ["Survived", "NoCoverage", "RuntimeError", "Pending"];

function countByStatus(some) {
  const counts = new Map();
  for (const { status } of some) counts.set(status, (counts.get(status) ?? 0) + 1);
  return counts;
}

const statusCounts = countByStatus(mutants);

// As report/score.rs has them; the filters need them for any part of the report.
function scoresOf(counts) {
  const sum = (...statuses) => statuses.reduce((total, status) => total + (counts.get(status) ?? 0), 0);
  const [caught, covered] = [sum("Killed", "Timeout"), sum("Killed", "Timeout", "Survived", "RuntimeError")];
  return [covered + sum("NoCoverage"), covered].map((whole) => (whole ? (100 * caught) / whole : null));
}

// Never 100% or 0% for a score that only rounds to them.
function percent(score) {
  if (score === null) return "n/a";
  return `${(score > 0 && score < 100 ? Math.min(Math.max(score, 0.1), 99.9) : score).toFixed(1)}%`;
}

function grade(score) {
  if (score === null) return "unscored";
  if (score >= report.thresholds.high) return "high";
  return score >= report.thresholds.low ? "middling" : "low";
}

// The top of the first screen: the score, and where to start.

const BAR_ORDER = ["Killed", "Timeout", "Survived", "NoCoverage", "RuntimeError", "Pending"];
// Longer lists start folded, so that they do not push the table off the screen.
const OPEN_LIST_LENGTH = 8;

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

// The gate is the whole run's, whatever the filters.
function drawSummary({ sought, counts }) {
  const [score, covered] = scoresOf(counts);
  const figure = (value, label, tone) =>
    el("div", { class: "figure" }, el("strong", { class: tone }, value), el("span", { class: "muted" }, label));
  const isWhole = sought.length === mutants.length;
  const whole = [report.counts, report.interval].filter(Boolean).join(". ");
  fill(
    byId("summary"),
    figure(percent(score), isWhole ? "Mutation score" : "Score of the matches", `toned ${grade(score)}`),
    figure(percent(covered), "Score of covered code", false),
    el(
      "div",
      { class: "breakdown" },
      bar(counts),
      el("p", {}, isWhole ? whole : `${sought.length} of ${mutants.length} mutants match.`),
      el(
        "p",
        { class: `toned ${report.gate.passed ? "high" : "low"}` },
        isWhole ? "" : "The whole run: ",
        report.gate.message,
      ),
    ),
  );
}

function drawFindings({ places }) {
  const method = (mutant) => {
    const place = el("span", { class: "muted" }, `  ${mutant.file.path}:${mutant.at[0]}`);
    return [el("a", { href: linkToMutant(mutant) }, text(mutant.subject)), place];
  };
  const unnoticed = report.unnoticed.map((id) => mutantsById.get(id)).filter((mutant) => places.has(mutant));
  fill(
    byId("findings"),
    card("Notes on this run", report.notes, sentence),
    card("Start here: methods whose whole body can go unnoticed", unnoticed, method),
  );
}

function drawMatrix() {
  const [catching, idle] = report.matrix ?? [[], []];
  const test = ([index, record]) => [testLine(index), el("span", { class: "muted" }, `  ${record}`)];
  fill(byId("matrix"), card("Tests that catch mutants", catching, test), card("Tests that catch none", idle, test));
}

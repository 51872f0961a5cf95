// The panel beside the source: one mutant's edit, its verdict, and the tests around it.

const ROW_CLASSES = { "-": "removed", "+": "added", " ": "muted" };

function diffRow([sign, line, parts]) {
  const [before, edited, after] = parts.map(text);
  const isPartOfLine = sign !== " " && edited && (before.trim() || after.trim());
  const attributes = { class: ROW_CLASSES[sign], "data-gutter": `${line || ""} ${sign}` };
  return el("div", attributes, before, isPartOfLine ? el("mark", {}, edited) : edited, after || "\n");
}

function testList(title, tests, total) {
  if (!tests.length) return false;
  const more = total > tests.length && el("li", { class: "muted" }, `… and ${total - tests.length} more`);
  return [
    el("h3", {}, title),
    el(
      "ul",
      {},
      tests.map((test) => el("li", {}, testLine(test))),
      more,
    ),
  ];
}

function detailHead(mutant) {
  const [place, total] = [selection.places.get(mutant) + 1, selection.shown.length];
  const stepper = (id, label, symbol, direction, disabled) =>
    el(
      "button",
      { id, type: "button", class: "control", "aria-label": label, disabled, onclick: () => step(direction) },
      symbol,
    );
  const position = place ? `${place} of ${total}${place === total ? ", the last" : ""}` : "hidden by the filters";
  return el(
    "div",
    { class: "detail-head" },
    el("span", { class: `badge ${mutant.status}` }, verdictNames.get(mutant.status)),
    mutant.accepted && el("span", {}, "accepted in the baseline"),
    el("span", { class: "muted" }, position),
    stepper("previous", "Previous mutant", "‹", -1, place === 1),
    stepper("next", "Next mutant", "›", 1, place === total),
  );
}

function drawDetail(mutant) {
  if (!mutant) {
    fill(byId("detail"), el("p", { class: "muted" }, "No mutant of this file matches the filters above."));
    return;
  }
  const reason = text(mutant.reason);
  fill(
    byId("detail"),
    detailHead(mutant),
    el("h2", {}, text(mutant.subject)),
    el("div", { class: "place" }, `${mutant.file.path}:${mutant.at.join(":")}`),
    el("p", {}, sentence(text(mutant.change)), el("span", { class: "muted" }, ` (${text(mutant.operator)})`)),
    el("div", { class: "diff" }, mutant.diff.map(diffRow)),
    el("p", { class: `why ${mutant.status}` }, sentence(text(mutant.why))),
    testList("Killed by", mutant.killers, mutant.killers.length),
    // A failure's backticks are the test's own.
    reason && el("pre", { class: "reason" }, mutant.killers.length ? reason : sentence(reason)),
    testList("Nearest tests", mutant.nearest, mutant.reaching),
    el("h3", {}, "In a terminal"),
    el("p", {}, el("code", {}, `mutagen show ${mutant.id}`)),
  );
  byId("detail").scrollTop = 0;
}

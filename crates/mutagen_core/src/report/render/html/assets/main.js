// Draws what the address says, so that Back, a reload and a link all show the same page.

let selection = null;
let drawnFilters = null;
let sourceView = null;

// Filters and steps from mutant to mutant leave no entries in the history, so Back returns to the table.
function change(changes) {
  history.replaceState(null, "", link(changes));
  draw();
}

function goTo(mutant) {
  history[sourceView ? "replaceState" : "pushState"](null, "", linkToMutant(mutant));
  draw();
}

function draw() {
  const address = new URLSearchParams(location.hash.slice(1));
  const focused = document.activeElement?.id;
  const filters = link(NOTHING_OPEN);
  const isNewSelection = filters !== drawnFilters;
  if (isNewSelection) [selection, drawnFilters] = [new Selection(address), filters];
  drawControls(selection);

  const linked = mutantsById.get(address.get("mutant"));
  const file = linked?.file ?? filesByPath.get(address.get("file"));
  const missing = !file && (address.get("mutant") ?? address.get("file"));
  fill(byId("missing"), missing && ["This report has no ", el("code", {}, missing), ". Ids change with the code."]);
  const screen = file ? byId("file") : byId("overview");
  const isNewScreen = screen.hidden;
  for (const each of [byId("overview"), byId("file")]) each.hidden = each !== screen;
  document.title = `${file?.path ?? percent(scoresOf(statusCounts)[0])} · Mutagen report`;
  if (file) drawFile(file, linked ?? file.mutants.find((mutant) => selection.places.has(mutant)), isNewSelection);
  else drawOverview();

  if (isNewScreen && focused !== "search") focusContent();
  else if (focused) byId(focused)?.focus({ preventScroll: true });
}

// The page keys scroll whatever has the focus.
function focusContent() {
  byId(sourceView ? "source" : "overview").focus({ preventScroll: true });
}

function drawOverview() {
  sourceView?.close();
  sourceView = null;
  drawSummary(selection);
  drawFindings(selection);
  drawTable(selection);
}

function drawFile(file, mutant, isNewSelection) {
  if (mutant) history.replaceState(null, "", linkToMutant(mutant));
  if (sourceView?.file !== file) byId("source").scrollTop = 0;
  if (sourceView?.file !== file || isNewSelection || !selection.places.has(mutant)) {
    sourceView?.close();
    sourceView = new SourceView(
      file,
      file.mutants.filter((other) => other === mutant || selection.places.has(other)),
    );
    drawFileTitle(file);
  }
  sourceView.select(mutant);
  drawDetail(mutant);
}

function drawFileTitle(file) {
  const counts = countByStatus(selection.sought.filter((mutant) => mutant.file === file));
  const [score] = scoresOf(counts);
  fill(
    byId("file-title"),
    el("a", { href: link(NOTHING_OPEN) }, "‹ All files"),
    el("h2", {}, file.path),
    bar(counts),
    el("strong", { class: `toned ${grade(score)}` }, percent(score)),
    el("span", { class: "muted" }, report.part),
  );
}

// In the table's order, as far as its end. From a mutant that the filters hide, to the nearest in its file.
function step(direction) {
  const { shown, places } = selection;
  const current = sourceView?.selected;
  const inFile = current?.file.mutants ?? [];
  const beyond = direction > 0 ? inFile.slice(inFile.indexOf(current)) : inFile.slice(0, inFile.indexOf(current)).reverse();
  const next = places.has(current)
    ? shown[places.get(current) + direction]
    : (beyond.find((mutant) => places.has(mutant)) ?? shown.at(direction > 0 ? 0 : -1));
  if (next) goTo(next);
}

drawMatrix();
listenToControls();
draw();
addEventListener("hashchange", draw);
addEventListener("pageshow", draw);

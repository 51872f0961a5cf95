// One file's source with its mutants in place. A long file is drawn a chunk at a time, as it scrolls into view.

const CHUNK_LINES = 100;
// Files up to this long are drawn whole, so that the browser's own search finds everything in them.
const EAGER_CHUNKS = 15;
const MARKS = {
  Survived: "S",
  NoCoverage: "N",
  RuntimeError: "E",
  Killed: "K",
  Timeout: "T",
  Ignored: "I",
  Pending: "?",
};

class SourceView {
  constructor(file, shown) {
    this.file = file;
    this.starts = [0];
    for (const lineEnd of file.source.matchAll(/\n(?!$)/g)) this.starts.push(lineEnd.index + 1);
    this.kinds = new Array(file.source.length);
    for (const [from, to, kind] of file.spans) this.kinds.fill(kind, from, to);
    this.mutantsByLine = Map.groupBy(shown, (mutant) => mutant.at[0]);
    this.markers = new Map();

    this.chunks = Array.from({ length: Math.ceil(this.starts.length / CHUNK_LINES) }, () =>
      el("div", { class: "chunk", style: `--lines: ${CHUNK_LINES}` }),
    );
    fill(byId("source"), this.chunks);
    this.observer = new IntersectionObserver(
      (changes) =>
        changes.forEach((change) => change.isIntersecting && this.drawChunk(this.chunks.indexOf(change.target))),
      { root: byId("source"), rootMargin: "100% 0px" },
    );
    this.chunks.forEach((chunk, index) =>
      index < EAGER_CHUNKS ? this.drawChunk(index) : this.observer.observe(chunk),
    );
  }

  close() {
    this.observer.disconnect();
  }

  select(mutant) {
    this.selected = mutant;
    for (const line of byId("source").querySelectorAll(".edited")) line.classList.remove("edited");
    byId("source").querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!mutant) return;

    // With its neighbours drawn too, nothing changes height around the line once it is in view.
    const home = Math.floor((mutant.at[0] - 1) / CHUNK_LINES);
    for (const index of [home - 1, home, home + 1]) this.drawChunk(index);
    for (let number = mutant.at[0]; this.isEdited(number); number++) {
      this.chunks[Math.floor((number - 1) / CHUNK_LINES)].children[(number - 1) % CHUNK_LINES]?.classList.add("edited");
    }
    const marker = this.markers.get(mutant);
    if (!marker) return;
    marker.setAttribute("aria-current", "true");
    const [box, frame] = [marker, byId("source")].map((element) => element.getBoundingClientRect());
    if (box.top < frame.top || box.bottom > frame.bottom) marker.scrollIntoView({ block: "center" });
  }

  isEdited(number) {
    const { at, range } = this.selected ?? { at: [Infinity] };
    return number >= at[0] && this.starts[number - 1] < Math.max(range[1], range[0] + 1);
  }

  drawChunk(index) {
    const chunk = this.chunks[index];
    if (!chunk || chunk.hasChildNodes()) return;
    const first = index * CHUNK_LINES + 1;
    const length = Math.min(CHUNK_LINES, this.starts.length - first + 1);
    fill(
      chunk,
      Array.from({ length }, (_, offset) => this.line(first + offset)),
    );
  }

  line(number) {
    const start = this.starts[number - 1];
    const code = this.file.source.slice(start, this.starts[number]).replace(/\r?\n$/, "");
    const here = this.mutantsByLine.get(number) ?? [];
    const attributes = { class: this.isEdited(number) ? "line edited" : "line", "data-number": number };
    return el(
      "div",
      attributes,
      this.spans(start, code, here),
      here.map((mutant) => this.marker(mutant)),
    );
  }

  // Where mutants overlap, the code belongs to the narrowest, and among those to one that needs work.
  // A mutant that spans lines is underlined on its first.
  spans(start, code, here) {
    const owners = new Array(code.length);
    const width = ({ range }) => range[1] - range[0];
    const needsWork = ({ status }) => NEEDING_WORK.includes(status);
    for (const mutant of here.toSorted((a, b) => width(a) - width(b) || needsWork(b) - needsWork(a)).reverse()) {
      owners.fill(mutant, mutant.range[0] - start, mutant.range[1] - start);
    }
    const spans = [];
    for (let from = 0, to = 1; from < code.length; to++) {
      const [kind, owner] = [this.kinds[start + from], owners[from]];
      if (to < code.length && this.kinds[start + to] === kind && owners[to] === owner) continue;
      const span = kind ? el("span", { class: kind }, code.slice(from, to)) : code.slice(from, to);
      spans.push(owner ? el("span", { class: `site ${owner.status}`, onclick: () => goTo(owner) }, span) : span);
      from = to;
    }
    return spans;
  }

  marker(mutant) {
    const title = `${verdictNames.get(mutant.status)}: ${text(mutant.change)}`;
    const attributes = { type: "button", class: `marker ${mutant.status}`, title, "aria-label": title };
    const marker = el("button", { ...attributes, onclick: () => goTo(mutant) }, MARKS[mutant.status]);
    this.markers.set(mutant, marker);
    return marker;
  }
}

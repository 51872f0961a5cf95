//! The mutants of a report, one a line.

use super::excerpt::BRIEF;
use super::options::RenderOptions;
use super::terminal::{BOLD, DIM, PLACE, PLAIN, Terminal};
use super::view::View;
use super::words::count;
use super::{overview, text};
use crate::model::findings::Status;

pub fn render(view: &View, diffs: bool, options: &RenderOptions) -> String {
    let report = view.report;
    let mut out = Terminal::new(options);
    // A sample keeps every ignored mutant, and those would bury it.
    let is_sample = report.mutagen.run.sample.is_some();
    for entry in report.entries().filter(|entry| !is_sample || entry.mutant.status != Status::Ignored) {
        let mutant = entry.mutant;
        let what = format!("  {}  {}: {}", mutant.mutagen.subject, mutant.operator, mutant.description);
        let ignored = mutant.status_reason.as_ref().filter(|_| mutant.status == Status::Ignored);
        let ignored = ignored.map(|why| format!("  (ignored: {why})")).unwrap_or_default();
        let style = if ignored.is_empty() { PLAIN } else { DIM };
        out.line(0, &[(DIM, &mutant.id), (PLAIN, "  "), (PLACE, &entry.place()), (style, &what), (DIM, &ignored)]);
        if diffs {
            out.diff(2, view, entry, BRIEF);
            out.gap();
        }
    }
    text::notes(&mut out, &overview::selection_notes(report));

    let tally = report.tally();
    let (mutants, files) = (count(tally.judged() + tally.pending, "mutant"), count(report.files.len(), "file"));
    let ignored = if tally.ignored > 0 { format!("; {} ignored", tally.ignored) } else { String::new() };
    out.line(0, &[(BOLD, &format!("{mutants} in {files}{ignored}"))]);
    out.finish()
}

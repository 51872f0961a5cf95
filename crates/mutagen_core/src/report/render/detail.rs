//! All that a report knows of one mutant.

use super::excerpt::FULL;
use super::explain;
use super::options::RenderOptions;
use super::terminal::{BOLD, DIM, PLACE, PLAIN, Terminal, style_of};
use super::view::{Test, View};
use super::words::verdict;
use crate::report::lookup::Entry;

pub fn render(view: &View, entry: Entry, options: &RenderOptions) -> String {
    let mutant = entry.mutant;
    let mut out = Terminal::new(options);
    let accepted = if mutant.mutagen.accepted { "  accepted in the baseline" } else { "" };
    let subject = format!(" in {}", mutant.mutagen.subject);
    out.line(0, &[(style_of(mutant.status), verdict(mutant.status)), (BOLD, &subject), (DIM, accepted)]);
    out.title(0, entry);
    out.gap();
    out.diff(2, view, entry, FULL);
    out.gap();
    out.prose(0, &explain::why(view, entry));
    out.message(2, PLAIN, mutant.status_reason.as_deref().unwrap_or_default(), usize::MAX);

    let killers: Vec<_> = view.tests(&mutant.killed_by).collect();
    tests(&mut out, "Killed by", &killers, killers.len());
    let reaching: Vec<_> = view.tests(&mutant.covered_by).collect();
    tests(&mut out, "Tests that reach it, nearest first", &reaching, mutant.mutagen.reaching_tests as usize);
    out.finish()
}

fn tests(out: &mut Terminal, title: &str, tests: &[Test], total: usize) {
    if tests.is_empty() {
        return;
    }
    out.gap();
    out.line(0, &[(BOLD, title)]);
    for test in tests {
        out.line(2, &[(PLACE, &test.place()), (PLAIN, "  "), (PLAIN, test.name)]);
    }
    if total > tests.len() {
        out.line(2, &[(DIM, &format!("… and {} more", total - tests.len()))]);
    }
}

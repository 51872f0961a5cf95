//! Compares saved verdicts with what the plain suite did.

use std::collections::HashMap;

use serde::Deserialize;

use super::excerpt::BRIEF;
use super::options::RenderOptions;
use super::terminal::{BAD, DIM, GOOD, PLAIN, Terminal, WARNING, style_of};
use super::view::View;
use super::words::{count, verdict};
use crate::model::findings::Status;
use crate::report::model::MutantReport;

const REASON_LINES: usize = 10;

#[derive(Debug, Default, Deserialize)]
pub struct PlainRuns {
    pub command: String,
    /// By mutant: how the suite failed with its edit, if it did.
    pub failures: HashMap<String, Option<String>>,
    /// How many more were to be run.
    pub unfinished: usize,
}

pub struct Comparison {
    pub agreed: bool,
    pub text: String,
}

pub fn compare(saved: &View, runs: &PlainRuns, options: &RenderOptions) -> Comparison {
    let mut out = Terminal::new(options);
    let (mut compared, mut different) = (0, 0);
    for entry in saved.report.entries() {
        let Some(failure) = runs.failures.get(&entry.mutant.id) else { continue };
        compared += 1;
        if !agrees(entry.mutant, failure.is_some()) {
            different += 1;
            out.title(0, entry);
            out.diff(2, saved, entry, BRIEF);
            saved_verdict(&mut out, saved, entry.mutant);
            let now = if failure.is_some() { Status::Killed } else { Status::Survived };
            let how = format!(": {}", failure.as_deref().unwrap_or("the suite passes"));
            out.line(2, &[(PLAIN, "Now:   "), (style_of(now), verdict(now)), (PLAIN, &how)]);
            out.gap();
        }
    }
    if runs.unfinished > 0 {
        out.line(0, &[(WARNING, &format!("Stopped with {} still to judge.", count(runs.unfinished, "mutant")))]);
    }
    let checked = format!("Checked {} with `{}` in copies of the project", count(compared, "verdict"), runs.command);
    match different {
        0 => out.line(0, &[(GOOD, &format!("{checked}: all agree."))]),
        1 => out.line(0, &[(BAD, &format!("{checked}: 1 differs."))]),
        _ => out.line(0, &[(BAD, &format!("{checked}: {different} differ."))]),
    }
    Comparison { agreed: different == 0 && runs.unfinished == 0, text: out.finish() }
}

/// The plain suite cannot tell a kill from a timeout, nor a survivor from uncovered code.
fn agrees(mutant: &MutantReport, suite_fails: bool) -> bool {
    if suite_fails { matches!(mutant.status, Status::Killed | Status::Timeout) } else { mutant.undetected() }
}

fn saved_verdict(out: &mut Terminal, view: &View, mutant: &MutantReport) {
    let killer = view.tests(&mutant.killed_by).next().map(|test| format!(" by {test}")).unwrap_or_default();
    out.line(2, &[(PLAIN, "Saved: "), (style_of(mutant.status), verdict(mutant.status)), (PLAIN, &killer)]);
    out.message(4, DIM, mutant.status_reason.as_deref().unwrap_or_default(), REASON_LINES);
}

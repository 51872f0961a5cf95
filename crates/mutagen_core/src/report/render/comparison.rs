//! Compares saved verdicts with fresh ones.

use std::collections::HashMap;

use super::excerpt::BRIEF;
use super::options::RenderOptions;
use super::terminal::{BAD, DIM, GOOD, PLAIN, Terminal, WARNING, style_of};
use super::view::View;
use super::words::{count, verdict};
use crate::model::findings::Status;
use crate::report::model::MutantReport;

const REASON_LINES: usize = 10;

pub struct Comparison {
    pub agreed: bool,
    pub text: String,
}

/// What the plain suite would say. It cannot tell a kill from a timeout, nor a survivor from uncovered code.
#[derive(PartialEq)]
enum Suite {
    Fails,
    Passes,
    Unknown,
}

pub fn compare(saved: &View, fresh: &View, options: &RenderOptions) -> Comparison {
    let rejudged: HashMap<_, _> = fresh.report.entries().map(|entry| (&entry.mutant.id, entry.mutant)).collect();
    let mut out = Terminal::new(options);
    let (mut compared, mut different) = (0, 0);
    for entry in saved.report.entries() {
        let Some(again) = rejudged.get(&entry.mutant.id) else { continue };
        let (Some(before), Some(now)) = (suite(entry.mutant.status), suite(again.status)) else { continue };
        compared += 1;
        if before != now || now == Suite::Unknown {
            different += 1;
            out.title(0, entry);
            out.diff(2, saved, entry, BRIEF);
            side(&mut out, "Saved: ", saved, entry.mutant);
            side(&mut out, "Now:   ", fresh, again);
            out.gap();
        }
    }
    let unfinished = fresh.report.tally().pending;
    if unfinished > 0 {
        out.line(0, &[(WARNING, &format!("Stopped with {} still to judge.", count(unfinished, "mutant")))]);
    }
    let checked = format!("Checked {} in fresh processes with the whole suite", count(compared, "verdict"));
    match different {
        0 => out.line(0, &[(GOOD, &format!("{checked}: all agree."))]),
        1 => out.line(0, &[(BAD, &format!("{checked}: 1 differs."))]),
        _ => out.line(0, &[(BAD, &format!("{checked}: {different} differ."))]),
    }
    Comparison { agreed: different == 0 && unfinished == 0, text: out.finish() }
}

fn suite(status: Status) -> Option<Suite> {
    match status {
        Status::Killed | Status::Timeout => Some(Suite::Fails),
        Status::Survived | Status::NoCoverage => Some(Suite::Passes),
        Status::RuntimeError => Some(Suite::Unknown),
        Status::Ignored | Status::Pending => None,
    }
}

fn side(out: &mut Terminal, label: &str, view: &View, mutant: &MutantReport) {
    let killer = view.tests(&mutant.killed_by).next().map(|test| format!(" by {test}")).unwrap_or_default();
    out.line(2, &[(PLAIN, label), (style_of(mutant.status), verdict(mutant.status)), (PLAIN, &killer)]);
    out.message(4, DIM, mutant.status_reason.as_deref().unwrap_or_default(), REASON_LINES);
}

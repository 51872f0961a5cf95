//! A `file:line:column: message` line for each finding and no other, as editors and coding agents read them.

use super::methods::{self, Finding};
use super::view::View;
use super::words::{count, verdict};
use super::{escape, explain};
use crate::model::findings::Status;

pub fn render(view: &View) -> String {
    let errors = view.report.entries().filter(|entry| entry.mutant.status == Status::RuntimeError);
    let mut findings = methods::ranked(view);
    findings.extend(errors.map(|lead| Finding { lead, others: Vec::new() }));
    findings.sort_by_key(|finding| (finding.lead.path, finding.lead.mutant.location));
    let line = |finding: &Finding| format!("{}: {}", finding.lead.place(), message(view, finding));
    findings.iter().map(|finding| escape::controls(&line(finding)) + "\n").collect()
}

/// What happened, what to do, and where.
pub fn message(view: &View, Finding { lead, others }: &Finding) -> String {
    let mutant = lead.mutant;
    let more =
        if others.is_empty() { String::new() } else { format!(", and {} here", count(others.len(), "more edit")) };
    let mut sentences = vec![format!("{}: {} [{}]{more}.", verdict(mutant.status), mutant.description, mutant.id)];
    sentences.push(explain::why(view, *lead));
    sentences.extend(mutant.status_reason.iter().flat_map(|it| it.lines().next()).map(|it| format!("({it})")));
    sentences.extend(view.tests(&mutant.covered_by).next().map(|test| format!("Nearest test: {}", test.place())));
    sentences.join(" ")
}

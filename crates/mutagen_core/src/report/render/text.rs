//! The report for a terminal: the tests to write first, and the score last, where the eye lands.

use super::excerpt::BRIEF;
use super::methods::{self, Finding};
use super::options::RenderOptions;
use super::terminal::{BAD, BOLD, DIM, GOOD, PLACE, PLAIN, Terminal, WARNING};
use super::view::View;
use super::words::{clip_start, count};
use super::{explain, matrix, overview};
use crate::model::findings::Status;
use crate::report::lookup::Entry;
use crate::report::model::Report;

const NEAREST_TESTS: usize = 3;
/// A long name keeps its end, which says what the test checks.
const TEST_NAME_LENGTH: usize = 90;
const REASON_LINES: usize = 5;
/// In a narrowed run, most of a suite has nothing to do with the mutants.
const UNRELATED_TESTS: usize = 20;

pub fn render(view: &View, options: &RenderOptions) -> String {
    let mut out = Terminal::new(options);
    survivors(&mut out, view);
    uncovered(&mut out, view.report);
    errors(&mut out, view.report);
    if view.report.mutagen.run.matrix {
        test_matrix(&mut out, view.report);
    }
    table(&mut out, view.report);
    notes(&mut out, &overview::notes(view));
    summary(&mut out, view.report);
    out.finish()
}

pub fn notes(out: &mut Terminal, notes: &[String]) {
    out.gap();
    for note in notes {
        out.message(0, WARNING, note, REASON_LINES);
    }
}

fn survivors(out: &mut Terminal, view: &View) {
    let methods = methods::survivors(view.report);
    if methods.is_empty() {
        return;
    }
    let title = if view.report.mutagen.baseline.is_some() { "New survivors" } else { "Survivors" };
    out.heading(&format!("{title} ({})", methods::total(&methods)));
    for (method, findings) in methods.iter().zip(methods::findings(view, &methods)) {
        out.gap();
        let alarm = if method.body_unnoticed() { "  its whole body can go unnoticed" } else { "" };
        out.line(0, &[(BOLD, method.subject), (BAD, alarm)]);
        survivors_of(out, view, &findings);
    }
}

fn survivors_of(out: &mut Terminal, view: &View, findings: &[Finding]) {
    let mut last_named = Vec::new();
    for finding in findings {
        let (entry, mutant) = (finding.lead, finding.lead.mutant);
        out.title(2, entry);
        out.diff(4, view, entry, BRIEF);
        out.prose(4, &explain::why(view, entry));
        out.message(4, WARNING, mutant.status_reason.as_deref().unwrap_or_default(), REASON_LINES);
        others(out, view, finding);

        let nearest: Vec<_> = view.tests(&mutant.covered_by).take(NEAREST_TESTS).collect();
        let named: Vec<_> = nearest.iter().map(|test| test.id).collect();
        if !nearest.is_empty() && named == last_named {
            out.line(4, &[(DIM, "Nearest tests: as above")]);
        } else if !nearest.is_empty() {
            let all = mutant.mutagen.reaching_tests as usize;
            let of_all = if all > nearest.len() { format!(", of {all} that reach it") } else { String::new() };
            out.line(4, &[(DIM, &format!("Nearest tests{of_all}:"))]);
            for test in nearest {
                out.line(6, &[(PLACE, &test.place()), (PLAIN, "  "), (DIM, &clip_start(test.name, TEST_NAME_LENGTH))]);
            }
        }
        last_named = named;
        out.gap();
    }
}

fn others(out: &mut Terminal, view: &View, finding: &Finding) {
    if finding.others.is_empty() {
        return;
    }
    out.line(4, &[(DIM, &explain::others(finding))]);
    for (entry, why) in explain::each_other(view, finding) {
        out.title(6, entry);
        if let Some(why) = why {
            out.prose(8, &why);
        }
    }
}

fn uncovered(out: &mut Terminal, report: &Report) {
    let methods = methods::uncovered(report);
    if methods.is_empty() {
        return;
    }
    out.heading(&format!("Not covered: no test reaches this code ({})", methods::total(&methods)));
    for method in &methods {
        let mutants = format!("  {}", count(method.entries.len(), "mutant"));
        out.line(2, &[(PLACE, &method.span()), (PLAIN, "  "), (PLAIN, method.subject), (DIM, &mutants)]);
    }
}

fn errors(out: &mut Terminal, report: &Report) {
    let errors: Vec<Entry> = report.entries().filter(|entry| entry.mutant.status == Status::RuntimeError).collect();
    if errors.is_empty() {
        return;
    }
    out.heading(&format!("Errors: not judged, and counted against the score ({})", errors.len()));
    for entry in errors {
        out.title(2, entry);
        out.message(4, WARNING, entry.mutant.status_reason.as_deref().unwrap_or_default(), REASON_LINES);
    }
}

fn test_matrix(out: &mut Terminal, report: &Report) {
    let (catching, idle) = matrix::rows(report);
    let related = idle.iter().take_while(|row| row.record.reaches > 0).count();
    let named = idle.len().min(related + UNRELATED_TESTS);
    out.heading(&format!("Tests that catch mutants ({})", catching.len()));
    for row in &catching {
        out.line(2, &[(PLACE, &row.test.place()), (PLAIN, "  "), (PLAIN, row.test.name)]);
        out.line(4, &[(DIM, &row.record.summary())]);
    }
    out.heading(&format!("Tests that catch none ({})", idle.len()));
    for row in &idle[..named] {
        let summary = format!("  {}", row.record.summary());
        out.line(2, &[(PLACE, &row.test.place()), (PLAIN, "  "), (PLAIN, row.test.name), (DIM, &summary)]);
    }
    if named < idle.len() {
        out.line(2, &[(DIM, &format!("… and {} more that reach none of these mutants", idle.len() - named))]);
    }
}

/// The path comes last, so that a long one cannot push the figures out of line.
fn table(out: &mut Terminal, report: &Report) {
    let files = overview::files(report);
    if files.is_empty() {
        return;
    }
    let pad = |cell: &str, column: &str| format!("{cell:>width$}  ", width = column.len().max("100.0%".len()));
    out.gap();
    out.line(0, &[(BOLD, &overview::COLUMNS.map(|column| pad(column, column)).concat()), (BOLD, "File")]);
    for (path, tally) in files {
        let cells: Vec<_> = overview::cells(&tally).iter().zip(overview::COLUMNS).map(|it| pad(it.0, it.1)).collect();
        let style = if tally.score() < Some(report.mutagen.run.gate.fail_under) { BAD } else { GOOD };
        out.line(0, &[(style, &cells[0]), (PLAIN, &cells[1..].concat()), (PLAIN, path)]);
    }
}

fn summary(out: &mut Terminal, report: &Report) {
    let (tally, outcome) = (report.tally(), report.gate());
    out.gap();
    out.line(0, &[(PLAIN, &overview::counts(&tally))]);
    if let Some(score) = overview::score(report, &tally) {
        out.line(0, &[(BOLD, &format!("Mutation score: {score}"))]);
    }
    out.line(0, &[(if outcome.passed { GOOD } else { BAD }, &outcome.message)]);
}

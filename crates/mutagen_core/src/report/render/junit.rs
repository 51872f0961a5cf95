//! JUnit XML: a suite for each file, a case for each mutant, and a failure for each that was missed.

use super::methods::Finding;
use super::view::View;
use super::words::verdict;
use super::{escape, github};
use crate::model::findings::Status;
use crate::report::lookup::Entry;
use crate::report::model::MutantReport;

pub fn render(view: &View) -> String {
    let all = totals(view.report.entries().map(|entry| entry.mutant));
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"Mutagen\" {all}>\n");
    for (path, file) in &view.report.files {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", text(path), totals(file.mutants.iter()));
        xml.extend(file.mutants.iter().map(|mutant| case(view, Entry { path, file, mutant })));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// The element that marks its case, if it did not pass.
fn outcome(mutant: &MutantReport) -> Option<&'static str> {
    match mutant.status {
        Status::Killed | Status::Timeout => None,
        Status::Survived | Status::NoCoverage if mutant.is_gated() => Some("failure"),
        Status::RuntimeError => Some("error"),
        _ => Some("skipped"),
    }
}

fn totals<'a>(mutants: impl Iterator<Item = &'a MutantReport>) -> String {
    let outcomes: Vec<_> = mutants.map(outcome).collect();
    let [failures, errors, skipped] =
        ["failure", "error", "skipped"].map(|name| outcomes.iter().filter(|it| **it == Some(name)).count());
    format!(r#"tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}""#, outcomes.len())
}

/// Consumers match cases across runs by name, and drop those that share one. So it has the id, and no line.
fn case(view: &View, entry: Entry) -> String {
    let mutant = entry.mutant;
    let start = format!(
        r#"    <testcase classname="{}" name="{} [{}]" file="{}" time="{:.3}""#,
        text(&mutant.mutagen.subject),
        text(&mutant.description),
        text(&mutant.id),
        text(&view.repository_path(entry.path)),
        mutant.duration as f64 / 1e3,
    );
    let Some(element) = outcome(mutant) else { return start + "/>\n" };
    let summary = if mutant.mutagen.accepted { "Accepted in the baseline" } else { verdict(mutant.status) };
    let details = format!("{}\n{}", entry.place(), github::message(view, &Finding { lead: entry, others: Vec::new() }));
    let details = details.lines().map(text).collect::<Vec<_>>().join("\n");
    format!("{start}>\n      <{element} message=\"{summary}\">{details}</{element}>\n    </testcase>\n")
}

/// XML has no way to hold most control characters, nor these two others.
fn text(raw: &str) -> String {
    quick_xml::escape::escape(escape::controls(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

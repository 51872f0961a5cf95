//! Annotations, as workflow commands of GitHub Actions.

use std::collections::HashSet;

use super::excerpt::{self, BRIEF};
use super::methods::Finding;
use super::view::View;
use super::words::{clip, count, verdict};
use super::{escape, explain, methods};
use crate::report::lookup::Entry;
use crate::report::model::Location;

/// GitHub drops a larger step summary whole. Its limit is 1 MiB, of which other commands of the step may use some.
pub const SUMMARY_BYTES: usize = 1_000_000;
/// GitHub keeps this many of each level from one step.
const ANNOTATIONS: usize = 10;
/// GitHub cuts a message at 4,096 UTF-16 units, and a character may take two.
const MESSAGE_LENGTH: usize = 2_000;
const TITLE_LENGTH: usize = 120;
const NEAREST_TESTS: usize = 3;

pub fn annotations(view: &View) -> String {
    let mut findings = methods::ranked(view);
    // A line may hold uncovered mutants beside survivors, or two short methods.
    let mut lines = HashSet::new();
    findings.retain(|Finding { lead, .. }| lines.insert((lead.path, lead.mutant.location.start.line)));
    let mut commands: String = findings.iter().take(ANNOTATIONS).map(|finding| annotation(view, finding)).collect();
    if findings.len() > ANNOTATIONS {
        let more = count(findings.len() - ANNOTATIONS, "more place");
        let message = format!("The tests miss edits in {more} than GitHub can annotate. The job summary lists them.");
        commands += &command("notice", &[("title", "Mutagen".into())], &message);
    }
    let outcome = view.report.gate();
    if !outcome.passed {
        commands += &command("error", &[("title", "Mutagen".into())], &outcome.message);
    } else if view.report.mutagen.out_of_time {
        commands += &command("notice", &[("title", "Mutagen".into())], &outcome.message);
    }
    commands
}

/// What was changed, why no test noticed, and where to add one. That comes first, in case the end is cut off.
pub fn message(view: &View, finding: &Finding) -> String {
    let (entry, mutant) = (finding.lead, finding.lead.mutant);
    let mut lines = vec![format!("In {}, {} (mutant {}).", mutant.mutagen.subject, mutant.description, mutant.id)];
    lines.push(explain::why(view, entry));
    lines.extend(mutant.status_reason.clone());
    lines.extend(view.tests(&mutant.covered_by).take(NEAREST_TESTS).map(|test| format!("Reached by {test}")));
    lines.extend(excerpt::plain(&excerpt::rows(view.lines(entry.path), mutant, BRIEF)));
    lines.extend((!finding.others.is_empty()).then(|| explain::others(finding)));
    for (Entry { mutant, .. }, why) in explain::each_other(view, finding) {
        lines.push(format!("{} (mutant {})", mutant.description, mutant.id));
        lines.extend(why);
    }
    clip(&lines.iter().map(|line| escape::controls(line)).collect::<Vec<_>>().join("\n"), MESSAGE_LENGTH)
}

fn annotation(view: &View, finding: &Finding) -> String {
    let entry = finding.lead;
    let Location { start, end } = entry.mutant.location;
    let file = view.repository_path(entry.path);
    let mut properties = vec![("file", file), ("line", start.line.to_string()), ("endLine", end.line.to_string())];
    if start.line == end.line {
        properties.extend([("col", start.column.to_string()), ("endColumn", end.column.to_string())]);
    }
    let title = format!("{}: {}", verdict(entry.mutant.status), entry.mutant.mutagen.subject);
    properties.push(("title", clip(&title, TITLE_LENGTH)));
    command("warning", &properties, &message(view, finding))
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", encode(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{level} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), encode(message))
}

fn encode(text: &str) -> String {
    escape::controls(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "##\\["))
}

//! Annotations, as workflow commands of GitHub Actions.

use super::excerpt::{self, BRIEF};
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
    let entries = methods::ranked(view.report);
    let mut commands: String = entries.iter().take(ANNOTATIONS).map(|entry| annotation(view, *entry)).collect();
    if entries.len() > ANNOTATIONS {
        let more = count(entries.len() - ANNOTATIONS, "more mutant");
        let message = format!("{more} went unnoticed than GitHub can annotate. The job summary lists them.");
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

/// What was changed, why no test noticed, and where to add one. The diff is last, in case the end is cut off.
pub fn message(view: &View, entry: Entry) -> String {
    let mutant = entry.mutant;
    let mut lines = vec![format!("In {}, {} (mutant {}).", mutant.mutagen.subject, mutant.description, mutant.id)];
    lines.push(explain::why(view, entry));
    lines.extend(mutant.status_reason.clone());
    lines.extend(view.tests(&mutant.covered_by).take(NEAREST_TESTS).map(|test| format!("Reached by {test}")));
    lines.extend(excerpt::plain(&excerpt::rows(view.lines(entry.path), mutant, BRIEF)));
    clip(&lines.iter().map(|line| escape::controls(line)).collect::<Vec<_>>().join("\n"), MESSAGE_LENGTH)
}

fn annotation(view: &View, entry: Entry) -> String {
    let Location { start, end } = entry.mutant.location;
    let file = view.repository_path(entry.path);
    let mut properties = vec![("file", file), ("line", start.line.to_string()), ("endLine", end.line.to_string())];
    if start.line == end.line {
        properties.extend([("col", start.column.to_string()), ("endColumn", end.column.to_string())]);
    }
    let title = format!("{}: {}", verdict(entry.mutant.status), entry.mutant.mutagen.subject);
    properties.push(("title", clip(&title, TITLE_LENGTH)));
    command("warning", &properties, &message(view, entry))
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", encode(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{level} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), encode(message))
}

fn encode(text: &str) -> String {
    escape::controls(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "##\\["))
}

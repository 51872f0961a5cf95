//! The report in GitHub's Markdown, for a step summary or a comment.

use super::excerpt::{self, BRIEF};
use super::methods::{self, Finding, Method};
use super::view::View;
use super::words::{clip, count};
use super::{escape, explain, matrix, overview};
use crate::model::findings::Status;
use crate::report::lookup::Entry;

const NEAREST_TESTS: usize = 3;
const OTHER_EDITS: usize = 20;
const SENTENCE_LENGTH: usize = 500;
/// Kept free for the headings and "more" lines of all sections.
const FRAME_BYTES: usize = 4096;

struct Page {
    text: String,
    limit: usize,
}

impl Page {
    /// Adds whole items for as long as they fit in half of the room that is left, so later sections get some too.
    fn section(&mut self, head: &str, items: impl IntoIterator<Item = String>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_none() {
            return;
        }
        self.text += head;
        let end = self.text.len() + self.limit.saturating_sub(self.text.len() + FRAME_BYTES) / 2;
        while let Some(item) = items.next_if(|item| self.text.len() + item.len() <= end) {
            self.text += &item;
        }
        if items.peek().is_some() {
            self.text += &format!("\n… and {} more, in the HTML and JSON reports.\n", items.count());
        }
    }
}

pub fn render(view: &View, limit: usize) -> String {
    let report = view.report;
    let (tally, outcome) = (report.tally(), report.gate());
    let title = overview::score(report, &tally).map_or("Mutagen".into(), |score| format!("Mutation score: {score}"));
    let mut page =
        Page { text: format!("## {title}\n\n**{}** {}.\n", outcome.message, overview::counts(&tally)), limit };
    page.section("\n", overview::notes(view).iter().map(|note| format!("- {}\n", sentence(note))));

    let survivors = methods::survivors(report);
    let title = if report.mutagen.baseline.is_some() { "New survivors" } else { "Survivors" };
    let head = format!("\n### {title} ({})\n", methods::total(&survivors));
    let findings = survivors.iter().zip(methods::findings(view, &survivors));
    page.section(&head, findings.flat_map(|(method, findings)| survivors_of(view, method, findings)));

    let uncovered = methods::uncovered(report);
    let head = format!("\n### Not covered ({})\n\n", methods::total(&uncovered));
    let item =
        |it: &Method| format!("- {} {}: {}\n", code(&it.span()), code(it.subject), count(it.entries.len(), "mutant"));
    page.section(&head, uncovered.iter().map(item));

    let errors = report.entries().filter(|entry| entry.mutant.status == Status::RuntimeError);
    let item = |entry| format!("- {}{}\n", title_of(entry), reason(entry, ": "));
    page.section(&format!("\n### Errors ({})\n\n", tally.errors), errors.map(item));

    let head = format!("\n### Files\n\n| File | {} |\n|:--|{}\n", overview::COLUMNS.join(" | "), "--:|".repeat(7));
    let row =
        |(path, tally)| format!("| {} | {} |\n", code(path).replace('|', "\\|"), overview::cells(&tally).join(" | "));
    page.section(&head, overview::files(report).into_iter().map(row));

    if report.mutagen.run.matrix {
        let (catching, idle) = matrix::rows(report);
        let item = |row: &matrix::Row| {
            format!("- {} {} {}\n", code(&row.test.place()), code(row.test.name), sentence(&row.record.summary()))
        };
        page.section("\n### Tests that catch mutants\n\n", catching.iter().map(item));
        page.section("\n### Tests that catch none\n\n", idle.iter().map(item));
    }
    page.text
}

fn survivors_of(view: &View, method: &Method, findings: Vec<Finding>) -> impl Iterator<Item = String> {
    let alarm = if method.body_unnoticed() { ": its whole body can go unnoticed" } else { "" };
    let mut heading = Some(format!("\n#### {}{alarm}\n", code(method.subject)));
    findings.into_iter().map(move |finding| heading.take().unwrap_or_default() + &survivor(view, &finding))
}

fn survivor(view: &View, finding: &Finding) -> String {
    let entry = finding.lead;
    let lines = excerpt::plain(&excerpt::rows(view.lines(entry.path), entry.mutant, BRIEF));
    let diff = lines.iter().map(|line| escape::controls(&clip(line, SENTENCE_LENGTH))).collect::<Vec<_>>().join("\n");
    let fence = "`".repeat(longest_backtick_run(&diff).max(2) + 1);
    let why = sentence(&explain::why(view, entry)) + &reason(entry, " ");
    let mut text = format!("\n{}\n\n{fence}diff\n{diff}\n{fence}\n\n{why}\n", title_of(entry));
    if !finding.others.is_empty() {
        text += &format!("\n{}\n", explain::others(finding));
        let others = explain::each_other(view, finding);
        for (entry, why) in others.iter().take(OTHER_EDITS) {
            text += &format!("- {} {}\n", title_of(*entry), sentence(why.as_deref().unwrap_or_default()));
        }
        text += if others.len() > OTHER_EDITS { "- …\n\n" } else { "\n" };
    }
    for (index, test) in view.tests(&entry.mutant.covered_by).take(NEAREST_TESTS).enumerate() {
        let lead = if index == 0 { "Nearest tests:\n" } else { "" };
        text += &format!("{lead}- {} {}\n", code(&test.place()), code(test.name));
    }
    text
}

fn title_of(entry: Entry) -> String {
    format!("{} {} ({})", code(&entry.place()), sentence(&entry.mutant.description), code(&entry.mutant.id))
}

fn reason(entry: Entry, lead: &str) -> String {
    entry.mutant.status_reason.as_ref().map(|reason| format!("{lead}{}", code(reason))).unwrap_or_default()
}

/// Backticks mark code. Where the user's text throws their pairing off, all of it is shown as code.
fn sentence(text: &str) -> String {
    let text = clip(text, SENTENCE_LENGTH);
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return code(&text);
    }
    text.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { prose(part) } else { code(part) }).collect()
}

fn prose(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text).chars() {
        if "\\`*_[]<>#|~&$!@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    // GitHub makes a link of a bare address.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// In a code span nothing is markup, a link or a mention.
fn code(text: &str) -> String {
    let text = one_line(&clip(text, SENTENCE_LENGTH));
    let ticks = "`".repeat(longest_backtick_run(&text) + 1);
    let pad = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn one_line(text: &str) -> String {
    escape::controls(&text.lines().collect::<Vec<_>>().join(" "))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

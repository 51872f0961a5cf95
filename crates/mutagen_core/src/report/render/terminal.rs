//! Builds output for a terminal. All text goes in through `line`, which escapes it.

use super::escape;
use super::excerpt::{self, Change, Extent, Row};
use super::options::RenderOptions;
use super::view::View;
use super::words::clip;
use crate::model::findings::Status;
use crate::report::lookup::Entry;

const PROSE_WIDTH: usize = 100;
const DESCRIPTION_LENGTH: usize = 160;

/// ANSI graphic rendition parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Style(&'static str);

pub const PLAIN: Style = Style("");
pub const BOLD: Style = Style("1");
pub const DIM: Style = Style("2");
pub const HEADING: Style = Style("1;4");
pub const PLACE: Style = Style("36");
pub const BAD: Style = Style("1;31");
pub const GOOD: Style = Style("1;32");
pub const WARNING: Style = Style("33");
const REMOVED: [Style; 2] = [Style("31"), Style("1;7;31")];
const ADDED: [Style; 2] = [Style("32"), Style("1;7;32")];

pub struct Terminal {
    output: String,
    options: RenderOptions,
}

impl Terminal {
    pub fn new(options: &RenderOptions) -> Self {
        Self { output: String::new(), options: *options }
    }

    pub fn finish(self) -> String {
        if self.options.actions { escape::commands(&self.output) } else { self.output }
    }

    pub fn line(&mut self, indent: usize, spans: &[(Style, &str)]) {
        self.output.extend(std::iter::repeat_n(' ', indent));
        for (style, text) in spans.iter().filter(|(_, text)| !text.is_empty()) {
            let text = escape::controls(text);
            if self.options.color && *style != PLAIN {
                self.output.extend(["\x1b[", style.0, "m", &text, "\x1b[0m"]);
            } else {
                self.output += &text;
            }
        }
        self.output.truncate(self.output.trim_end_matches(' ').len());
        self.output.push('\n');
    }

    /// One empty line, but none at the top.
    pub fn gap(&mut self) {
        if !self.output.is_empty() && !self.output.ends_with("\n\n") {
            self.output.push('\n');
        }
    }

    pub fn heading(&mut self, title: &str) {
        self.gap();
        self.line(0, &[(HEADING, title)]);
    }

    /// Our own sentences, moved to a new line where they would run long. None is broken, so each can be searched for.
    pub fn prose(&mut self, indent: usize, text: &str) {
        let mut line = String::new();
        for sentence in text.split_inclusive(". ") {
            let is_within_code = line.matches('`').count() % 2 == 1;
            if !line.is_empty() && !is_within_code && indent + line.len() + sentence.len() > PROSE_WIDTH {
                self.line(indent, &[(PLAIN, &std::mem::take(&mut line))]);
            }
            line += sentence;
        }
        self.line(indent, &[(PLAIN, &line)]);
    }

    /// A message of any number of lines, such as a test's failure.
    pub fn message(&mut self, indent: usize, style: Style, text: &str, most_lines: usize) {
        let mut lines = text.trim_end().lines();
        for line in lines.by_ref().take(most_lines) {
            self.line(indent, &[(style, line)]);
        }
        if lines.next().is_some() {
            self.line(indent, &[(DIM, "…")]);
        }
    }

    /// Where a mutant is, what it does, and its id.
    pub fn title(&mut self, indent: usize, entry: Entry) {
        let mutant = entry.mutant;
        let tag = format!("  [{} {}]", mutant.operator, mutant.id);
        let description = format!("  {}", clip(&mutant.description, DESCRIPTION_LENGTH));
        self.line(indent, &[(PLACE, &entry.place()), (PLAIN, &description), (DIM, &tag)]);
    }

    pub fn diff(&mut self, indent: usize, view: &View, entry: Entry, extent: Extent) {
        let rows = excerpt::rows(view.lines(entry.path), entry.mutant, extent);
        let numbers = rows.iter().map(|row| if let Row::Code { line, .. } = row { *line } else { 0 });
        let width = numbers.max().unwrap_or(0).to_string().len();
        for row in rows {
            match row {
                Row::Omitted(count) => self.line(indent + width + 3, &[(DIM, &excerpt::omission(count))]),
                Row::Code { change, line, parts: [before, edited, after] } => {
                    let [style, strong] = match change {
                        Change::Removed => REMOVED,
                        Change::Added => ADDED,
                        Change::Kept => [DIM; 2],
                    };
                    let is_whole_line = before.trim().is_empty() && after.trim().is_empty();
                    let edited = (if is_whole_line { style } else { strong }, edited.as_str());
                    let (number, start) = (format!("{line:>width$} "), format!("{} {before}", change.sign()));
                    self.line(indent, &[(DIM, &number), (style, &start), edited, (style, &after)]);
                }
            }
        }
    }
}

pub fn style_of(status: Status) -> Style {
    match status {
        Status::Killed | Status::Timeout => GOOD,
        Status::Survived | Status::NoCoverage | Status::RuntimeError => BAD,
        Status::Ignored | Status::Pending => BOLD,
    }
}

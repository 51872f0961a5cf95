//! A mutant's edit as the rows of a diff.

use std::ops::Range;

use super::lines::Lines;
use super::words::{clip, clip_start};
use crate::report::model::MutantReport;

/// How many characters of a very long line are kept on each side of the edit.
const MARGIN: usize = 160;

#[derive(Clone, Copy)]
pub struct Extent {
    /// Lines to show before and after the edit.
    pub context: usize,
    /// The most rows of one kind in a row.
    pub run: usize,
}

pub const BRIEF: Extent = Extent { context: 0, run: 6 };
pub const FULL: Extent = Extent { context: 3, run: usize::MAX };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Kept,
    Removed,
    Added,
}

impl Change {
    pub fn sign(self) -> char {
        match self {
            Self::Kept => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

pub enum Row {
    Code {
        change: Change,
        line: usize,
        /// The text before the edit, in it, and after it.
        parts: [String; 3],
    },
    Omitted(usize),
}

/// One side of the diff: whole lines, with the edit's place in them.
struct Side {
    text: String,
    edit: Range<usize>,
    rows: Vec<Range<usize>>,
}

impl Side {
    fn new(before: &str, edited: &str, after: &str) -> Self {
        let text = [before, edited, after].concat();
        let mut start = 0;
        let rows = text.split('\n').map(|line| {
            let row = start..start + line.trim_end_matches('\r').len();
            start += line.len() + 1;
            row
        });
        Self { rows: rows.collect(), edit: before.len()..before.len() + edited.len(), text }
    }

    fn lines(&self) -> Vec<&str> {
        self.rows.iter().map(|row| &self.text[row.clone()]).collect()
    }

    fn parts(&self, row: usize) -> [String; 3] {
        let Range { start, end } = self.rows[row];
        let (from, to) = (self.edit.start.clamp(start, end), self.edit.end.clamp(start, end));
        [start..from, from..to, to..end].map(|part| self.text[part].into())
    }
}

pub fn rows(lines: &Lines, mutant: &MutantReport, extent: Extent) -> Vec<Row> {
    let edit = lines.range(mutant.location);
    let (first, last) = (lines.line_at(edit.start), lines.line_at(edit.end));
    let before = clip_start(lines.text[lines.line(first).start..edit.start].trim_start_matches('\u{feff}'), MARGIN);
    let after = clip(&lines.text[edit.end..lines.line(last).end], MARGIN);
    let old = Side::new(&before, &lines.text[edit], &after);
    let new = Side::new(&before, &mutant.replacement, &after);

    // The edit is shown as one block out and one block in. A minimal diff makes two swapped branches unreadable.
    let (old_lines, new_lines) = (old.lines(), new.lines());
    let leading = old_lines.iter().zip(&new_lines).take_while(|(old, new)| old == new).count();
    let ends = old_lines[leading..].iter().rev().zip(new_lines[leading..].iter().rev());
    let trailing = ends.take_while(|(old, new)| old == new).count();
    let (removed, added) = (leading..old_lines.len() - trailing, leading..new_lines.len() - trailing);

    let (from, to) = (first + removed.start, first + removed.end);
    let mut rows = context(lines, from.saturating_sub(extent.context).max(1)..from);
    add_run(&mut rows, Change::Removed, &old, removed, first, extent);
    if new_lines[added.clone()].iter().any(|line| !line.trim().is_empty()) {
        add_run(&mut rows, Change::Added, &new, added, first, extent);
    }
    let last_of_file = lines.line_at(lines.text.len().saturating_sub(1));
    rows.extend(context(lines, to..(to + extent.context).min(last_of_file + 1)));
    unindent(&mut rows);
    rows
}

/// As the lines of a plain diff, for formats that do their own colouring.
pub fn plain(rows: &[Row]) -> Vec<String> {
    let line = |row: &Row| match row {
        Row::Code { change, parts, .. } => format!("{} {}", change.sign(), parts.concat()),
        Row::Omitted(count) => format!("  {}", omission(*count)),
    };
    rows.iter().map(line).collect()
}

pub fn omission(count: usize) -> String {
    format!("… {count} more lines")
}

fn add_run(rows: &mut Vec<Row>, change: Change, side: &Side, run: Range<usize>, first_line: usize, extent: Extent) {
    // Saying that one line was left out takes as much room as the line.
    let shown = if run.len().saturating_sub(1) > extent.run { extent.run } else { run.len() };
    rows.extend(run.clone().take(shown).map(|row| Row::Code {
        change,
        line: first_line + row,
        parts: side.parts(row),
    }));
    if shown < run.len() {
        rows.push(Row::Omitted(run.len() - shown));
    }
}

fn context(lines: &Lines, numbers: Range<usize>) -> Vec<Row> {
    let row = |line| {
        let text = clip(lines.text[lines.line(line)].trim_start_matches('\u{feff}').trim_end_matches('\r'), MARGIN);
        Row::Code { change: Change::Kept, line, parts: [text, String::new(), String::new()] }
    };
    numbers.map(row).collect()
}

/// Removes the indentation that all rows share.
fn unindent(rows: &mut [Row]) {
    let rows = rows.iter_mut().filter_map(|row| if let Row::Code { parts, .. } = row { Some(parts) } else { None });
    let rows: Vec<_> = rows.collect();
    let indentation = |parts: &&mut [String; 3]| parts.concat().find(|character| !matches!(character, ' ' | '\t'));
    let shared = rows.iter().filter_map(indentation).min().unwrap_or(0);
    for parts in rows {
        let mut left = shared;
        for part in parts {
            left -= part.drain(..left.min(part.len())).count();
        }
    }
}

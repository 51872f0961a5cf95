//! The runs of lines in which a diff changes code.

use diffy::{Line, Patch};
use serde::Serialize;

/// It adds code or removes some. Blank lines and comments are not code.
#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// The line before it, in the new file.
    pub after: usize,
    /// The first and the last line of the code that it adds.
    pub lines: Option<(usize, usize)>,
    pub removed: Vec<String>,
    /// To undo it, so many lines give way to these, comments and all.
    pub added: usize,
    pub was: Vec<String>,
}

pub fn of(patch: &Patch<'_, [u8]>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for hunk in patch.hunks() {
        // An empty range starts at the line before it.
        let mut after = hunk.new_range().start().saturating_sub(usize::from(!hunk.new_range().is_empty()));
        let is_context = |line: &Line<[u8]>| matches!(line, Line::Context(_));
        for run in hunk.lines().chunk_by(|one, other| is_context(one) == is_context(other)) {
            let (deleted, kept): (Vec<_>, Vec<_>) = run.iter().partition(|line| matches!(line, Line::Delete(_)));
            let added = (after + 1..).zip(&kept).filter(|(_, line)| !is_context(line) && code_of(line).is_some());
            let added: Vec<usize> = added.map(|(number, _)| number).collect();
            let lines = added.first().copied().zip(added.last().copied());
            let removed: Vec<String> = deleted.iter().filter_map(code_of).collect();
            if lines.is_some() || !removed.is_empty() {
                let was = deleted.iter().map(|line| text_of(line).trim_end().to_owned()).collect();
                edits.push(Edit { after, lines, removed, added: kept.len(), was });
            }
            after += kept.len();
        }
    }
    edits
}

fn text_of((Line::Context(text) | Line::Delete(text) | Line::Insert(text)): &Line<[u8]>) -> String {
    String::from_utf8_lossy(text).into_owned()
}

fn code_of(line: &Line<[u8]>) -> Option<String> {
    Some(comparable(&text_of(line)).to_owned()).filter(|it| !it.is_empty() && !it.starts_with('#'))
}

pub(super) fn comparable(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

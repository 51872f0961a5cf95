//! One small edit to one file.

use crate::syntax::{Edit, Edits, Source};

#[derive(Clone, Debug)]
pub struct Mutant {
    /// Short, free of offsets, and unique in the project.
    pub id: String,
    /// For code that holds a message: a second id, which stays when that is reworded.
    pub wordless_id: Option<String>,
    pub operator: &'static str,
    /// The edit that reports show, and so the program that is judged.
    pub edit: Edit,
    /// The same change put as "evaluate this text in place of that expression or run of statements", which is what
    /// the instrumenter can switch. Removing an `else`, for one, swaps its body for `nil`.
    pub swap: Option<Edit>,
    /// Such as "replaced `>=` with `>`".
    pub description: String,
    /// `Order#total`, `Order.find`, `Order` for its class body, or `main`.
    pub subject: String,
    /// Why a filter, a setting or a comment leaves it out.
    pub ignored: Option<String>,
}

impl Mutant {
    pub fn edits(&self) -> Edits<'_> {
        Edits { written: &self.edit, swap: self.swap.as_ref() }
    }

    /// The first and last lines of the text that the mutant replaces.
    pub fn line_span(&self, source: &Source) -> (usize, usize) {
        let range = &self.edit.range;
        (source.line(range.start), source.line(range.end.saturating_sub(1).max(range.start)))
    }
}

//! One small edit to one file.

use std::ops::Range;

/// Bytes to put over a byte range of the real source, in the file's own encoding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl Edit {
    pub fn apply(&self, bytes: &[u8]) -> Vec<u8> {
        [&bytes[..self.range.start], &self.text, &bytes[self.range.end..]].concat()
    }
}

#[derive(Clone, Debug)]
pub struct Mutant {
    /// Short, free of offsets, and unique in the project.
    pub id: String,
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

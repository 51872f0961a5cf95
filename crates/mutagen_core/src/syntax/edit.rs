//! A change to the bytes of a file.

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

/// One change, in the two ways that it can be made.
#[derive(Clone, Copy, Debug)]
pub struct Edits<'a> {
    /// As a person would write it.
    pub written: &'a Edit,
    /// As "evaluate this text in place of that expression or run of statements".
    pub swap: Option<&'a Edit>,
}

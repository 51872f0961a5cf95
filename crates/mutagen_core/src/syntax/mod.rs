//! A Ruby file as it lies on disk.

mod edit;
mod encoding;
mod hashes;
mod masking;
mod parse;
#[cfg(test)]
mod tests;
mod tree;

use std::borrow::Cow;
use std::sync::OnceLock;

use encoding_rs::Encoding;
use rayon::prelude::*;

pub use edit::{Edit, Edits};
pub use parse::{MAX_BYTES, MAX_DEPTH, ParseError, Parsed};
pub use tree::children;

/// Room for any recursive walk over a tree of `MAX_DEPTH` levels. Only the pages in use take memory.
const WALK_STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
    encoding: &'static Encoding,
    line_starts: OnceLock<Vec<usize>>,
}

/// Counted from 1. Columns are UTF-16 units of `Source::text`, as editors and the report's schema count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self { path: path.into(), encoding: encoding::declared(&bytes), bytes, line_starts: OnceLock::new() }
    }

    /// Offsets in the result are those of the real bytes. Take text from them too: names and string values in the
    /// tree come from a masked copy.
    pub fn parse(&self) -> Result<Parsed, ParseError> {
        parse::parse(self)
    }

    /// The whole file as UTF-8, with its line ends and any BOM.
    pub fn text(&self) -> Cow<'_, str> {
        self.decode(&self.bytes)
    }

    /// A fragment in the file's encoding, as UTF-8.
    pub fn decode<'bytes>(&self, bytes: &'bytes [u8]) -> Cow<'bytes, str> {
        self.encoding.decode_without_bom_handling(bytes).0
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line(offset);
        let before = &self.bytes[self.line_starts()[line - 1]..offset.min(self.bytes.len())];
        let units = if before.is_ascii() { before.len() } else { self.decode(before).encode_utf16().count() };
        Position { line, column: units + 1 }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let line_ends = self.bytes.iter().enumerate().filter(|(_, byte)| **byte == b'\n');
            std::iter::once(0).chain(line_ends.map(|(offset, _)| offset + 1)).collect()
        })
    }
}

/// Maps `items` in order, on threads whose stacks can walk any tree that parses. The threads end with the call,
/// because rayon's global pool hangs after a fork.
pub fn in_parallel<Items, Output>(items: Items, work: impl Fn(Items::Item) -> Output + Sync) -> Vec<Output>
where
    Items: IntoIterator<Item: Send>,
    Output: Send,
{
    let items: Vec<_> = items.into_iter().collect();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(items.len().clamp(1, cores))
        .stack_size(WALK_STACK_BYTES)
        .build_scoped(|thread| thread.run(), |pool| pool.install(|| items.into_par_iter().map(&work).collect()))
        .expect("the system refused to start a thread")
}

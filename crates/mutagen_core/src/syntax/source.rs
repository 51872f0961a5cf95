//! A Ruby file or a template as it lies on disk.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use encoding_rs::Encoding;

use super::encoding;
use super::template::Template;

const EXCERPT_CHARACTERS: usize = 40;

#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
    pub(super) encoding: &'static Encoding,
    template: Option<Template>,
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
        let (path, bytes): (String, Vec<u8>) = (path.into(), bytes.into());
        let template = Template::of(&path, &bytes);
        Self { path, encoding: encoding::declared(&bytes), bytes, template, line_starts: OnceLock::new() }
    }

    pub fn template(&self) -> Option<&Template> {
        self.template.as_ref()
    }

    /// The whole file as UTF-8, with its line ends and any BOM.
    pub fn text(&self) -> Cow<'_, str> {
        self.decode(&self.bytes)
    }

    /// A fragment in the file's encoding, as UTF-8.
    pub fn decode<'bytes>(&self, bytes: &'bytes [u8]) -> Cow<'bytes, str> {
        self.encoding.decode_without_bom_handling(bytes).0
    }

    /// The start of the code in `range`, short enough for a description.
    pub fn excerpt(&self, range: Range<usize>) -> String {
        let code = self.bytes[range].trim_ascii();
        let line = code.split(|&byte| byte == b'\n').next().unwrap_or(code).trim_ascii_end();
        let text = self.decode(line);
        let shown = text.char_indices().nth(EXCERPT_CHARACTERS).map_or(&*text, |(end, _)| &text[..end]);
        [shown, if shown.len() < text.len() || line.len() < code.len() { "…" } else { "" }].concat()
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

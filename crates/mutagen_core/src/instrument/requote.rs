//! Rewrites a heredoc or a string of several lines between double quotes, on one line. It works from the source
//! text, because the parser's values for indented heredocs differ from Ruby's.

use std::ops::Range;

use lib_ruby_parser::Node;

use crate::syntax::nodes::range;
use crate::syntax::tree::Tree;

pub enum Segment {
    /// Ready to stand between double quotes.
    Text(Vec<u8>),
    /// A `#{...}` that is yet to be flattened.
    Code(Range<usize>),
}

/// `content` lies between the delimiters. `None` for the rare forms that Ruby's versions read differently.
pub fn segments(tree: &Tree, parts: &[Node], opener: &[u8], content: Range<usize>) -> Option<Vec<Segment>> {
    let code: Vec<Range<usize>> = parts.iter().filter(|part| matches!(part, Node::Begin(_))).map(range).collect();
    let starts = std::iter::once(content.start).chain(code.iter().map(|code| code.end));
    let ends = code.iter().map(|code| code.start).chain([content.end]);
    let mut texts: Vec<Vec<u8>> =
        starts.zip(ends).map(|(start, end)| with_plain_line_ends(&tree.bytes[start..end])).collect();

    let is_heredoc = opener.starts_with(b"<<");
    let is_raw = opener.ends_with(b"'") && !opener.starts_with(b"%") || opener.starts_with(b"%q");
    if is_raw && !is_heredoc && texts[0].contains(&b'\\') {
        return None;
    }
    if opener.starts_with(b"<<~") {
        dedent(&mut texts, is_raw)?;
    }
    let mut segments = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        segments.push(Segment::Text(escaped(text, is_raw)));
        segments.extend(code.get(index).cloned().map(Segment::Code));
    }
    Some(segments)
}

fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    let is_kept = |&index: &usize| !text[index..].starts_with(b"\r\n");
    (0..text.len()).filter(is_kept).map(|index| text[index]).collect()
}

/// Each text but the first begins in the middle of a line, and each but the last ends in one.
fn dedent(texts: &mut [Vec<u8>], is_raw: bool) -> Option<()> {
    let indent = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ').count();
    let mut width = usize::MAX;
    for (index, text) in texts.iter().enumerate() {
        let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
        for (number, line) in lines.iter().enumerate() {
            let (starts_line, ends_line) = (index == 0 || number > 0, number + 1 < lines.len());
            let is_blank = indent(line) == line.len() && (ends_line || index + 1 == texts.len());
            if !is_raw && ends_line && line.ends_with(b"\\") || starts_line && line.get(indent(line)) == Some(&b'\t') {
                return None;
            }
            if starts_line && !is_blank {
                width = width.min(indent(line));
            }
        }
    }
    if width == usize::MAX {
        return texts.iter().all(|text| !text.contains(&b' ')).then_some(());
    }
    for (index, text) in texts.iter_mut().enumerate() {
        let lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
        let cut = |(number, line): (usize, &[u8])| {
            line[if index == 0 || number > 0 { indent(line).min(width) } else { 0 }..].to_vec()
        };
        *text = lines.flat_map(cut).collect();
    }
    Some(())
}

fn escaped(text: &[u8], is_raw: bool) -> Vec<u8> {
    let mut escaped = Vec::new();
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' if !is_raw => {
                escaped.extend(bytes.next().filter(|&next| next != b'\n').into_iter().flat_map(|next| [byte, next]))
            }
            b'\\' | b'"' => escaped.extend([b'\\', byte]),
            b'#' if is_raw => escaped.extend(b"\\#"),
            b'\n' => escaped.extend(b"\\n"),
            _ => escaped.push(byte),
        }
    }
    escaped
}

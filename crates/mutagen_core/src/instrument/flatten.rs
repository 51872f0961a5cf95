//! Puts code that spans lines onto one line.

use std::ops::Range;

use lib_ruby_parser::{Lexer, Loc, Node};

use super::requote::{self, Segment};
use crate::syntax::Parsed;
use crate::syntax::heredocs::Heredocs;
use crate::syntax::nodes::{is_heredoc, is_string, range};
use crate::syntax::tree::Tree;

/// `None` if no escape can stand for one of its line breaks, as in a regexp.
pub fn one_line(tree: &Tree, parsed: &Parsed, bytes: Range<usize>) -> Option<Vec<u8>> {
    let mut steps: Vec<(Range<usize>, Step)> = Vec::new();
    let strings = tree.nodes().filter(|&(index, _)| needs_new_quotes(tree, index));
    steps.extend(strings.map(|(index, node)| (range(node), Step::Requote(index))));
    let heredocs = Heredocs::of(tree);
    steps.extend(heredocs.iter().map(|heredoc| (heredoc.body.clone(), Step::Drop)));
    steps.extend(
        parsed.comments.iter().map(|comment| (without_line_end(tree, comment.location.to_range()), Step::Drop)),
    );
    for (index, token) in parsed.tokens.iter().enumerate() {
        let next = parsed.tokens.get(index + 1).map(|next| next.token_type);
        let closes = matches!(next, Some(Lexer::tRPAREN | Lexer::tRBRACK | Lexer::tRCURLY | Lexer::tPIPE));
        match token.token_type {
            Lexer::tNL if !closes => steps.push((token.loc.begin..token.loc.begin, Step::EndStatement)),
            Lexer::tSTRING_CONTENT => steps.push((token.loc.to_range(), Step::Keep)),
            _ => {}
        }
    }
    steps.sort_by_key(|(range, step)| (range.start, !matches!(step, Step::EndStatement)));
    let mut line = Vec::new();
    Flattener { tree, heredocs, steps }.write(bytes, &mut line)?;
    Some(line)
}

/// The kinds of a tree's nodes, less those that flattening regroups.
pub fn shape(tree: &Tree) -> Vec<&'static str> {
    tree.nodes().filter(|(_, node)| !is_string(node)).map(|(_, node)| node.str_type()).collect()
}

enum Step {
    Drop,
    EndStatement,
    Keep,
    Requote(usize),
}

struct Flattener<'a> {
    tree: &'a Tree<'a>,
    heredocs: Heredocs,
    /// By their start. One that lies within an earlier one is skipped.
    steps: Vec<(Range<usize>, Step)>,
}

impl Flattener<'_> {
    fn write(&self, bytes: Range<usize>, line: &mut Vec<u8>) -> Option<()> {
        let first = self.steps.partition_point(|(range, _)| range.start < bytes.start);
        let mut written = bytes.start;
        for (range, step) in self.steps[first..].iter().take_while(|(range, _)| range.start < bytes.end) {
            if range.start < written {
                continue;
            }
            write_code(&self.tree.bytes[written..range.start], line);
            written = range.end.min(bytes.end);
            match step {
                Step::Drop => {}
                Step::EndStatement => line.push(b';'),
                Step::Keep => line.extend(Some(&self.tree.bytes[range.clone()]).filter(|text| !text.contains(&b'\n'))?),
                Step::Requote(string) => self.write_string(*string, line)?,
            }
        }
        write_code(&self.tree.bytes[written..bytes.end], line);
        Some(())
    }

    fn write_string(&self, index: usize, line: &mut Vec<u8>) -> Option<()> {
        let node = self.tree.node(index);
        let quoted = |open: Option<Loc>, close: Option<Loc>| Some((open?.to_range(), open?.end..close?.begin));
        let (parts, (opener, content)) = match node {
            Node::Str(string) => (&[][..], quoted(string.begin_l, string.end_l)?),
            Node::Dstr(string) => (&string.parts[..], quoted(string.begin_l, string.end_l)?),
            Node::Heredoc(heredoc) => {
                let body = &self.heredocs.among(&self.tree.subtree(index))[0].body;
                let terminator = self.tree.bytes[..body.end - 1].iter().rposition(|&byte| byte == b'\n')? + 1;
                (&heredoc.parts[..], (range(node), body.start..terminator))
            }
            _ => return None,
        };
        line.push(b'"');
        for segment in requote::segments(self.tree, parts, &self.tree.bytes[opener], content)? {
            match segment {
                // The body of a heredoc that was opened inside this one would pass for text.
                Segment::Code(_) if self.tree.subtree(index).skip(1).any(|inner| is_heredoc(self.tree.node(inner))) => {
                    return None;
                }
                Segment::Code(code) => self.write(code, line)?,
                Segment::Text(text) => line.extend(text),
            }
        }
        line.push(b'"');
        Some(())
    }
}

fn needs_new_quotes(tree: &Tree, index: usize) -> bool {
    let node = tree.node(index);
    let is_quoted = match node {
        Node::Str(string) => string.begin_l.is_some(),
        Node::Dstr(string) => string.begin_l.is_some(),
        _ => false,
    };
    is_heredoc(node) || is_quoted && tree.text(node).contains(&b'\n')
}

fn without_line_end(tree: &Tree, comment: Range<usize>) -> Range<usize> {
    comment.start..comment.start + tree.bytes[comment].trim_ascii_end().len()
}

/// Outside strings, a line break that ends no statement is only a space, with or without a backslash before it.
fn write_code(code: &[u8], line: &mut Vec<u8>) {
    for (index, piece) in code.split(|&byte| byte == b'\n').enumerate() {
        if index == 0 {
            line.extend(piece);
            continue;
        }
        line.pop_if(|byte| *byte == b'\r');
        line.pop_if(|byte| *byte == b'\\');
        line.push(b' ');
        line.extend(piece.trim_ascii_start());
    }
}

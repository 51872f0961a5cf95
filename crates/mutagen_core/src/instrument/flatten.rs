//! Puts code that spans lines onto one line.

use std::ops::Range;

use lib_ruby_parser::{Lexer, Loc, Node};

use super::heredocs::Heredocs;
use super::requote::{self, Piece};
use super::tree::{Tree, range};
use crate::syntax::Parsed;

/// `None` if no escape can stand for one of its line breaks, as in a regexp.
pub fn one_line(tree: &Tree, parsed: &Parsed, bytes: Range<usize>) -> Option<Vec<u8>> {
    let mut changes: Vec<(Range<usize>, Change)> = Vec::new();
    let strings = tree.nodes().filter(|&(index, _)| needs_new_quotes(tree, index));
    changes.extend(strings.map(|(index, node)| (range(node), Change::Requote(index))));
    let heredocs = Heredocs::of(tree);
    changes.extend(heredocs.among(&tree.subtree(0)).iter().map(|heredoc| (heredoc.body.clone(), Change::Drop)));
    changes.extend(
        parsed.comments.iter().map(|comment| (without_line_end(tree, comment.location.to_range()), Change::Drop)),
    );
    for (index, token) in parsed.tokens.iter().enumerate() {
        let next = parsed.tokens.get(index + 1).map(|next| next.token_type);
        let closes = matches!(next, Some(Lexer::tRPAREN | Lexer::tRBRACK | Lexer::tRCURLY | Lexer::tPIPE));
        match token.token_type {
            Lexer::tNL if !closes => changes.push((token.loc.begin..token.loc.begin, Change::EndStatement)),
            Lexer::tSTRING_CONTENT => changes.push((token.loc.to_range(), Change::Keep)),
            _ => {}
        }
    }
    changes.sort_by_key(|(range, change)| (range.start, !matches!(change, Change::EndStatement)));
    let mut line = Vec::new();
    Flattener { tree, heredocs, changes }.write(bytes, &mut line)?;
    Some(line)
}

/// The kinds of a tree's nodes, less those that flattening regroups.
pub fn shape(tree: &Tree) -> Vec<&'static str> {
    let is_string = |node: &Node| matches!(node, Node::Str(_) | Node::Dstr(_) | Node::Heredoc(_));
    tree.nodes().filter(|(_, node)| !is_string(node)).map(|(_, node)| node.str_type()).collect()
}

pub fn is_heredoc(node: &Node) -> bool {
    matches!(node, Node::Heredoc(_) | Node::XHeredoc(_))
}

enum Change {
    Drop,
    EndStatement,
    Keep,
    Requote(usize),
}

struct Flattener<'a> {
    tree: &'a Tree<'a>,
    heredocs: Heredocs,
    /// By their start. One that lies within an earlier one is skipped.
    changes: Vec<(Range<usize>, Change)>,
}

impl Flattener<'_> {
    fn write(&self, bytes: Range<usize>, line: &mut Vec<u8>) -> Option<()> {
        let first = self.changes.partition_point(|(range, _)| range.start < bytes.start);
        let mut written = bytes.start;
        for (range, change) in self.changes[first..].iter().take_while(|(range, _)| range.start < bytes.end) {
            if range.start < written {
                continue;
            }
            write_code(&self.tree.bytes[written..range.start], line);
            written = range.end.min(bytes.end);
            match change {
                Change::Drop => {}
                Change::EndStatement => line.push(b';'),
                Change::Keep => {
                    line.extend(Some(&self.tree.bytes[range.clone()]).filter(|text| !text.contains(&b'\n'))?)
                }
                Change::Requote(string) => self.write_string(*string, line)?,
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
        for piece in requote::pieces(self.tree, parts, &self.tree.bytes[opener], content)? {
            match piece {
                // The body of a heredoc that was opened inside this one would pass for text.
                Piece::Code(_) if self.tree.subtree(index).skip(1).any(|inner| is_heredoc(self.tree.node(inner))) => {
                    return None;
                }
                Piece::Code(code) => self.write(code, line)?,
                Piece::Text(text) => line.extend(text),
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

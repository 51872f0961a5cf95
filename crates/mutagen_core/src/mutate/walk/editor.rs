//! Turns a change into an edit that parses, and into its swap.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::change::{Change, Piece, Swap};
use super::file::File;
use super::site::Site;
use crate::syntax::Edit;
use crate::syntax::nodes::{covers, range};
use crate::syntax::stances::has_clauses;

/// Each swap is compiled into its file, so copies of a huge `case`, one for each arm, would slow every boot.
const MAX_SWAP_BYTES: usize = 8 << 10;

pub struct Editor<'a> {
    bytes: &'a [u8],
    file: &'a File<'a>,
    /// Each `it` or `_1`, with its block.
    implicit_parameters: Vec<(Range<usize>, Range<usize>)>,
    /// Flip-flops and bare regexps, which mean something else outside a condition.
    condition_literals: Vec<Range<usize>>,
}

impl<'a> Editor<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        let tree = file.tree;
        let implicit_parameters =
            file.locals.implicit_parameters().map(|(used, block)| (tree.range(used), tree.range(block))).collect();
        let is_literal =
            |node: &&Node| matches!(node, Node::IFlipFlop(_) | Node::EFlipFlop(_) | Node::MatchCurrentLine(_));
        let condition_literals = tree.nodes().map(|(_, node)| node).filter(is_literal).map(range).collect();
        Self { bytes: tree.bytes, file, implicit_parameters, condition_literals }
    }

    /// The edit and its swap. `None` if the change alters nothing or would not parse.
    pub fn write(&self, site: Site, change: &Change) -> Option<(Edit, Option<Edit>)> {
        let text = self.join(&change.pieces);
        if text == self.bytes[change.range.clone()] {
            return None;
        }
        let orphans = self.file.locals.orphaned_reads(&change.range, |code| change.keeps(code));
        if orphans.iter().any(|read| self.parses_only_as_variable(read)) {
            return None;
        }
        let edit = self.without_lost_heredocs(change, self.spaced(change.range.clone(), text))?;
        Some((edit, if orphans.is_empty() { self.swap(site, change) } else { None }))
    }

    fn join(&self, pieces: &[Piece]) -> Vec<u8> {
        let bytes = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.as_bytes(),
            Piece::Made(text) => text.as_bytes(),
            Piece::Copy(range) => &self.bytes[range.clone()],
        });
        bytes.collect::<Vec<_>>().concat()
    }

    /// Keeps new text from fusing with its neighbours, as in `if(a)` or `return-1`.
    fn spaced(&self, range: Range<usize>, mut text: Vec<u8>) -> Edit {
        let is_word = |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let (before, after) = (self.bytes[..range.start].last(), self.bytes.get(range.end));
        let original = &self.bytes[range.clone()];
        let next = text.first().or(after);
        if is_word(before) && !is_word(original.first()) && (is_word(next) || next == Some(&b'(')) {
            text.insert(0, b' ');
        }
        // `a <<b` would open a heredoc, and `a &b` would pass a block.
        let opens_argument = (text == b"<<" || text == b"&") && after != Some(&b' ');
        if opens_argument || is_word(text.last()) && (is_word(after) || after == Some(&b'?')) {
            text.push(b' ');
        }
        Edit { range, text }
    }

    /// `^name` needs a variable, and after a method's name `/`, `%`, `<<`, `?` or `:` can open a literal.
    fn parses_only_as_variable(&self, read: &Range<usize>) -> bool {
        let opens_literal = match self.bytes[read.end..] {
            [b' ', b'<', b'<', next, ..] | [b' ', b'/' | b'%' | b'?' | b':' | b'*' | b'[', next, ..] => {
                !next.is_ascii_whitespace() && !b"=*".contains(&next)
            }
            _ => false,
        };
        opens_literal || self.bytes[..read.start].ends_with(b"^")
    }

    /// A heredoc's body lies outside its node, so the edit grows to take out the bodies of the openers it removes.
    fn without_lost_heredocs(&self, change: &Change, mut edit: Edit) -> Option<Edit> {
        let mut lost = Vec::new();
        for heredoc in self.file.heredocs.iter().filter(|heredoc| !covers(&heredoc.body, &change.range)) {
            match (change.keeps(&heredoc.opener), change.keeps(&heredoc.body)) {
                (true, false) => return None,
                (false, true) => lost.push(&heredoc.body),
                _ => {}
            }
        }
        lost.sort_by_key(|body| body.start);
        for body in lost {
            edit.text.extend(self.bytes.get(edit.range.end..body.start)?);
            edit.range.end = body.end;
        }
        Some(edit)
    }

    fn swap(&self, site: Site, change: &Change) -> Option<Edit> {
        let swap = match &change.swap {
            Swap::Impossible => return None,
            Swap::Given(range, pieces) => Edit { range: range.clone(), text: self.join(pieces) },
            Swap::Derived => {
                let range = expression_around(site, change)?;
                if site.source.template().is_some_and(|template| !template.is_in_one_tag(&range)) {
                    return None;
                }
                let inner = self.spaced(change.range.clone(), self.join(&change.pieces)).text;
                let (before, after) = (range.start..change.range.start, change.range.end..range.end);
                let text = [&self.bytes[before], &inner, &self.bytes[after]].concat();
                Edit { range, text: text.trim_ascii().to_vec() }
            }
        };
        (swap.text.len() <= MAX_SWAP_BYTES && self.is_faithful(change, &swap.range)).then_some(swap)
    }

    fn is_faithful(&self, change: &Change, swapped: &Range<usize>) -> bool {
        let Self { file: File { heredocs, .. }, implicit_parameters, condition_literals, .. } = self;
        let changes_arity =
            implicit_parameters.iter().any(|(used, block)| !change.keeps(used) && !covers(swapped, block));
        let copies_condition_literal = condition_literals.iter().any(|at| covers(swapped, at) && change.keeps(at));
        let copies_stray_body = heredocs.iter().any(|heredoc| {
            !change.keeps(&heredoc.opener) && change.keeps(&heredoc.body) && covers(swapped, &heredoc.body)
        });
        !(changes_arity || copies_condition_literal || copies_stray_body)
    }
}

/// The range of the smallest node that holds the change and in whose place any expression in parentheses could stand.
fn expression_around(site: Site, change: &Change) -> Option<Range<usize>> {
    let is_expression = |site: &Site| site.file.stances.of_expression(site.index).is_some() && !has_clauses(site.node);
    let outlives_change = |range: &Range<usize>| !change.pieces.is_empty() || *range != change.range;
    let mut expressions = site.outwards().filter(is_expression).map(Site::range);
    expressions.find(|range| covers(range, &change.range) && outlives_change(range))
}

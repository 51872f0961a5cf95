//! The blocks and lambdas outside methods, such as a scope's or a callback's. Each is a unit, as a method is.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use lib_ruby_parser::Node;

use super::code::{Code, Wrap};
use super::units::Unit;
use crate::digest::Digest;
use crate::syntax::declarations::{Declaration, Statement, text_outside};
use crate::syntax::heredocs::Heredocs;
use crate::syntax::leaks_state::StateLeaks;
use crate::syntax::nodes::is_method;
use crate::syntax::subjects::Subjects;
use crate::syntax::tree::Tree;

pub struct Blocks<'a>(Vec<OuterBlock<'a>>);

struct OuterBlock<'a> {
    node: usize,
    /// Where its `{` or `do` stands.
    start: usize,
    body: &'a Node,
    /// From its parameters to its end, then the bodies of heredocs that reach past that.
    pieces: Vec<Range<usize>>,
}

impl<'a> Blocks<'a> {
    pub fn of(tree: &Tree<'a>, heredocs: &Heredocs, statements: &[Statement]) -> Self {
        let class_bodies: HashSet<_> = statements.iter().filter_map(|statement| tree.parent(statement.body?)).collect();
        let in_method = tree.inherit(false, |outer, parent, _| outer || is_method(tree.node(parent)));
        let block_at = |(node, block): (usize, &'a Node)| {
            let (begin, parameters, body, end) = match block {
                Node::Block(it) => (it.begin_l, it.args.as_deref(), it.body.as_deref()?, it.end_l),
                Node::Numblock(it) => (it.begin_l, None, &*it.body, it.end_l),
                _ => return None,
            };
            let inside = parameters.map_or(0, |list| list.expression().end).max(begin.end)..end.begin;
            let nodes = tree.subtree(node);
            let trailing = heredocs.trailing(&nodes, &inside).map(|heredoc| heredoc.body.clone());
            let pieces = std::iter::once(inside.clone()).chain(trailing).collect();
            Some(OuterBlock { node, start: begin.begin, body, pieces })
        };
        let outside = tree.nodes().filter(|(node, _)| !in_method[*node] && !class_bodies.contains(node));
        Self(outside.filter_map(block_at).collect())
    }

    pub fn bodies(&self) -> impl Iterator<Item = Range<usize>> {
        self.0.iter().flat_map(|block| block.pieces.iter().cloned())
    }

    /// `probe` gets a block's number and the offset of its `{` or `do`.
    pub fn entry_probes(&self, probe: impl Fn(usize, usize) -> Option<u32>) -> Vec<Wrap> {
        let entry = |(index, block): (usize, &OuterBlock)| {
            let hit = Code::default().if_armed(probe(index, block.start)?, "hit", "");
            Some(Wrap::first_in(Some(block.body), block.pieces[0].end, hit))
        };
        self.0.iter().enumerate().filter_map(entry).collect()
    }

    /// A block has no name, so its key is that of the declaration that it is part of.
    pub fn units(
        &self,
        (path, tree): (&str, &Tree),
        declarations: &[Declaration],
        cuts: &[Range<usize>],
        (leaks, subjects): (&StateLeaks, &Subjects),
        first_probe: usize,
    ) -> Vec<Unit> {
        let mut occurrences: HashMap<Digest, usize> = HashMap::new();
        let unit = |(index, block): (usize, &OuterBlock)| {
            let home = &declarations[declarations.partition_point(|it| it.range.start <= block.start).max(1) - 1];
            let occurrence = occurrences.entry(home.digest).and_modify(|count| *count += 1).or_default();
            let inside = &block.pieces[0];
            let nested = &cuts[cuts.partition_point(|cut| cut.start <= inside.start)..];
            let nested = &nested[..nested.partition_point(|cut| cut.start < inside.end)];
            let trailing = block.pieces[1..].iter().map(|piece| &tree.bytes[piece.clone()]);
            let text = text_outside(tree.bytes, inside, nested).into_iter().chain(trailing);
            let has_line = tree.subtree(block.node).any(|inner| matches!(tree.node(inner), Node::Line(_)));
            let lines_before = has_line.then(|| &tree.bytes[..block.start]);
            Unit {
                probe: (first_probe + index) as u32,
                key: Digest::of_parts([path, &home.digest.to_string(), &occurrence.to_string()]),
                digest: Digest::of_parts(text.chain(lines_before)),
                name: subjects.inside(Some(block.node)).to_owned(),
                is_block: true,
                range: block.start..inside.end,
                leaks_state: leaks.around(tree.subtree(block.node).end - 1),
                writes_to_self: false,
                suppliers: leaks.suppliers_of(block.node),
            }
        };
        self.0.iter().enumerate().map(unit).collect()
    }
}

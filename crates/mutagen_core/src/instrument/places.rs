//! The stretches of code that a switch can be put around.

use std::ops::Range;

use lib_ruby_parser::Node;

use crate::syntax::nodes::{covers, is};
use crate::syntax::stances::{Stance, Stances};
use crate::syntax::tree::Tree;

/// Each switch adds levels of its own, and Ruby's parser and compiler have limits.
const MAX_DEPTH: usize = 200;

/// One expression, or the statements from one of them to the end of their list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub nodes: Range<usize>,
    pub bytes: Range<usize>,
    pub stance: Stance,
}

pub struct Places<'a> {
    tree: &'a Tree<'a>,
    stances: Stances<'a>,
    depths: Vec<usize>,
    by_start: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn of(tree: &'a Tree<'a>) -> Self {
        let mut by_start: Vec<usize> = tree.subtree(0).collect();
        by_start.sort_by_key(|&index| tree.range(index).start);
        Self { tree, stances: Stances::of(tree), depths: tree.inherit(0, |depth, _, _| depth + 1), by_start }
    }

    /// The deepest node that starts at `offset`, or else the last one before.
    pub fn node_near(&self, offset: usize) -> usize {
        let after = self.by_start.partition_point(|&index| self.tree.range(index).start <= offset);
        after.checked_sub(1).map_or(0, |last| self.by_start[last])
    }

    /// The places that hold `bytes`, from the inside out.
    pub fn around(&self, bytes: Range<usize>) -> impl Iterator<Item = Place> {
        let outwards = self.tree.upwards(self.node_near(bytes.start));
        outwards
            .flat_map(|index| [self.at(index), self.rest_from(index)])
            .flatten()
            .filter(move |place| covers(&place.bytes, &bytes))
    }

    pub fn at(&self, index: usize) -> Option<Place> {
        let stance = self.stances.of_expression(index).filter(|_| self.depths[index] <= MAX_DEPTH)?;
        // A list of statements may start inside what an output tag prints.
        let is_list = matches!(self.tree.node(index), Node::Begin(_) | Node::Rescue(_) | Node::Ensure(_));
        let bytes = self.tree.range(index);
        let fits = self.tree.template.is_none_or(|it| it.is_in_one_tag(&bytes) || !is_list && it.can_enclose(&bytes));
        fits.then(|| Place { nodes: self.tree.subtree(index), bytes, stance })
    }

    /// Runs that end together nest, which runs in general would not.
    fn rest_from(&self, index: usize) -> Option<Place> {
        let is_value = self.stances.given_to(index) == Stance::Value && self.depths[index] <= MAX_DEPTH;
        // The file's own list may hold `BEGIN`, which cannot be nested.
        let list = self.tree.parent(index).filter(|&list| list != 0 && is_value)?;
        let last = match self.tree.node(list) {
            Node::Begin(begin) => begin.statements.last()?,
            Node::KwBegin(begin) => begin.statements.last()?,
            _ => return None,
        };
        let bytes = self.tree.range(index).start..last.expression().end;
        let nodes = index..self.tree.subtree(list).end;
        let fits = self.tree.template.is_none_or(|template| template.is_in_one_tag(&bytes));
        (fits && !is(last, self.tree.node(index))).then_some(Place { nodes, bytes, stance: Stance::Value })
    }
}

//! The syntax tree as a list in source order, so that a subtree is a range of indexes and no walk recurses.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::children::children;
use super::nodes::range;
use super::source::Source;
use super::template::Template;

pub struct Tree<'a> {
    pub bytes: &'a [u8],
    /// A template's code runs as the body of a method does.
    pub template: Option<&'a Template>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    node: &'a Node,
    parent: Option<usize>,
    end: usize,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Node, bytes: &'a [u8]) -> Self {
        let mut entries = Vec::new();
        let mut pending = vec![(root, None)];
        while let Some((node, parent)) = pending.pop() {
            let index = entries.len();
            entries.push(Entry { node, parent, end: index + 1 });
            pending.extend(children(node).into_iter().rev().map(|child| (child, Some(index))));
        }
        for index in (0..entries.len()).rev() {
            if let Some(parent) = entries[index].parent {
                entries[parent].end = entries[parent].end.max(entries[index].end);
            }
        }
        Self { bytes, template: None, entries }
    }

    pub fn of(source: &'a Source, root: &'a Node) -> Self {
        Self { template: source.template(), ..Self::new(root, &source.bytes) }
    }

    /// Parents come before their children.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> {
        self.entries.iter().map(|entry| entry.node).enumerate()
    }

    pub fn node(&self, index: usize) -> &'a Node {
        self.entries[index].node
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.entries[index].parent
    }

    /// The node and all below it.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self.entries[index].end
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self.entries[index].end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self.entries[child].end))
    }

    /// The node, then its parent, and so on.
    pub fn upwards(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.parent(index))
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        range(self.node(index))
    }

    pub fn parent_node(&self, index: usize) -> Option<&'a Node> {
        self.parent(index).map(|parent| self.node(parent))
    }

    pub fn text(&self, node: &Node) -> &'a [u8] {
        &self.bytes[range(node)]
    }

    /// Computes a value for every node from its parent's. `derive` gets the parent's value, the parent and the node.
    pub fn inherit<Value: Copy>(&self, root: Value, derive: impl Fn(Value, usize, usize) -> Value) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::with_capacity(self.entries.len());
        for (index, entry) in self.entries.iter().enumerate() {
            values.push(entry.parent.map_or(root, |parent| derive(values[parent], parent, index)));
        }
        values
    }
}

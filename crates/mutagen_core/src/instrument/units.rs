//! A file's methods, as the cache sees them: a digest for each body, and one for all that lies around the bodies.

use std::collections::HashMap;
use std::ops::Range;

use lib_ruby_parser::{Loc, Node};

use super::code::{Code, Layer, Wrap};
use crate::digest::Digest;
use crate::syntax::Source;
use crate::syntax::declarations::text_outside;
use crate::syntax::heredocs::Heredocs;
use crate::syntax::leaks_state::StateLeaks;
use crate::syntax::nodes::range;
use crate::syntax::subjects::Subjects;
use crate::syntax::tree::Tree;

/// A method, a block outside any method, or a template: what the test map says that a test ran. Its probe runs first in its body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub probe: u32,
    /// Stays the same while the file is edited.
    pub key: Digest,
    /// Of the body.
    pub digest: Digest,
    /// As its mutants' subject has it.
    pub name: String,
    /// No code can call it by name. A template counts as one.
    pub is_block: bool,
    /// The whole definition, from `def` or `{` on.
    pub range: Range<usize>,
    /// It writes state that outlives a test.
    pub leaks_state: bool,
    /// So it does if its object outlives the test.
    pub writes_to_self: bool,
    /// The names of the methods that it calls for what it writes there.
    pub suppliers: Vec<String>,
}

pub struct Methods<'a> {
    tree: &'a Tree<'a>,
    methods: Vec<Definition<'a>>,
}

struct Definition<'a> {
    node: usize,
    name: Loc,
    body: Option<&'a Node>,
    /// Where `end` stands. An endless method has none.
    end: Option<usize>,
    /// All between the signature and the end, then the bodies of heredocs that reach past it.
    pieces: Vec<Range<usize>>,
}

impl<'a> Methods<'a> {
    pub fn of(tree: &'a Tree<'a>, heredocs: &Heredocs) -> Self {
        Self { tree, methods: tree.nodes().filter_map(|(index, _)| Definition::at(tree, heredocs, index)).collect() }
    }

    /// For a template, whose markup may leave a method's probe no room.
    pub fn none(tree: &'a Tree<'a>) -> Self {
        Self { tree, methods: Vec::new() }
    }

    /// The innermost method around `node` whose body holds the byte at `offset`: its number, and its own node.
    pub fn holding(&self, node: usize, offset: usize) -> Option<(usize, usize)> {
        self.tree.upwards(node).find_map(|ancestor| {
            let index = self.methods.binary_search_by_key(&ancestor, |method| method.node).ok()?;
            let holds = self.methods[index].pieces.iter().any(|piece| (piece.start..=piece.end).contains(&offset));
            holds.then_some((index, ancestor))
        })
    }

    /// `probe` gets a method's number and the offset of its `def`.
    pub fn entry_probes(&self, probe: impl Fn(usize, usize) -> Option<u32>) -> Vec<Wrap> {
        let entry = |(index, method): (usize, &Definition)| {
            Some(method.entry_probe(probe(index, self.tree.range(method.node).start)?))
        };
        self.methods.iter().enumerate().filter_map(entry).collect()
    }

    pub fn units(&self, source: &Source, leaks: &StateLeaks, subjects: &Subjects) -> Vec<Unit> {
        let mut occurrences: HashMap<String, usize> = HashMap::new();
        let unit = |(index, method): (usize, &Definition)| {
            let label = self.key_label(method, source);
            let occurrence = occurrences.entry(label.clone()).and_modify(|count| *count += 1).or_default();
            Unit {
                probe: index as u32,
                key: Digest::of_parts([&source.path, &label, &occurrence.to_string()]),
                digest: self.digest(method, source),
                name: subjects.inside(Some(method.node)).to_owned(),
                is_block: false,
                range: self.tree.range(method.node),
                leaks_state: leaks.around(method.node),
                writes_to_self: leaks.writes_to_self(method.node),
                suppliers: leaks.suppliers_of(method.node),
            }
        };
        self.methods.iter().enumerate().map(unit).collect()
    }

    pub fn bodies(&self) -> impl Iterator<Item = Range<usize>> {
        self.methods.iter().flat_map(|method| method.pieces.iter().cloned())
    }

    pub fn skeleton(&self, source: &Source) -> Digest {
        let mut cuts: Vec<Range<usize>> = self.bodies().collect();
        cuts.sort_by_key(|cut| cut.start);
        let parts = text_outside(&source.bytes, &(0..source.bytes.len()), &cuts);
        let outside = |&line: &usize| self.holding(line, self.tree.range(line).start).is_none();
        let lines = self.line_numbers(line_values(self.tree).filter(outside), source);
        Digest::of_parts(parts.into_iter().chain([lines.as_bytes()]))
    }

    fn digest(&self, method: &Definition, source: &Source) -> Digest {
        let uses = self.tree.subtree(method.node).filter(|&index| matches!(self.tree.node(index), Node::Line(_)));
        let lines = self.line_numbers(uses, source);
        Digest::of_parts(method.pieces.iter().map(|piece| &source.bytes[piece.clone()]).chain([lines.as_bytes()]))
    }

    fn line_numbers(&self, nodes: impl Iterator<Item = usize>, source: &Source) -> String {
        nodes.map(|node| format!("{} ", source.line(self.tree.range(node).start))).collect()
    }

    /// The words after each `class`, `module` and `def` around the body. Stored caches hold digests of this, and one
    /// key that differs drops a whole cache, so it must not follow changes to how methods are named.
    fn key_label(&self, method: &Definition, source: &Source) -> String {
        let mut owners = Vec::new();
        let mut separator = "#";
        for ancestor in self.tree.upwards(method.node) {
            match self.tree.node(ancestor) {
                Node::Class(class) => owners.insert(0, source.decode(self.tree.text(&class.name))),
                Node::Module(module) => owners.insert(0, source.decode(self.tree.text(&module.name))),
                Node::Defs(_) if ancestor == method.node => separator = ".",
                Node::SClass(_) if owners.is_empty() => separator = ".",
                _ => {}
            }
        }
        let owner = if owners.is_empty() { "main".to_owned() } else { owners.join("::") };
        format!("{owner}{separator}{}", source.decode(&source.bytes[method.name.to_range()]))
    }
}

/// Each `__LINE__` that is more than the label of evaluated code, as it is in `class_eval text, __FILE__, __LINE__`.
pub fn line_values<'a>(tree: &'a Tree) -> impl Iterator<Item = usize> + 'a {
    let labels_code = |index: usize| {
        tree.children(index).any(|child| matches!(tree.node(child), Node::File(_)))
            && matches!(tree.node(index), Node::Send(_))
    };
    let lines = tree.nodes().filter(|(_, node)| matches!(node, Node::Line(_))).map(|(index, _)| index);
    lines.filter(move |&line| !tree.upwards(line).take(3).any(labels_code))
}

impl<'a> Definition<'a> {
    fn at(tree: &Tree<'a>, heredocs: &Heredocs, node: usize) -> Option<Self> {
        let (name, parameters, body, end, assignment) = match tree.node(node) {
            Node::Def(def) => (def.name_l, &def.args, &def.body, def.end_l, def.assignment_l),
            Node::Defs(def) => (def.name_l, &def.args, &def.body, def.end_l, def.assignment_l),
            _ => return None,
        };
        let signature_end = assignment.or(parameters.as_deref().map(|list| *list.expression())).unwrap_or(name).end;
        let end = end.map(|keyword| keyword.begin);
        let inside = signature_end..end.unwrap_or(tree.range(node).end);
        let nodes = tree.subtree(node);
        let trailing = heredocs.trailing(&nodes, &inside).map(|heredoc| heredoc.body.clone());
        let pieces = std::iter::once(inside.clone()).chain(trailing).collect();
        Some(Self { node, name, body: body.as_deref(), end, pieces })
    }

    fn entry_probe(&self, probe: u32) -> Wrap {
        let Some(end) = self.end else {
            let open = Code::new("(").if_armed(probe, "hit", "").text("; ");
            let range = self.body.map(range).expect("an endless method has a body");
            return Wrap { range, layer: Layer::Entry, open, close: Code::new(")") };
        };
        Wrap::first_in(self.body, end, Code::default().if_armed(probe, "hit", ""))
    }
}

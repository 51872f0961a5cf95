//! Finds for each mutant the smallest place where it can be switched, or else where its probe can stand.

use std::collections::HashMap;
use std::ops::Range;

use lib_ruby_parser::Node;

use super::copy::{Copy, Surroundings};
use super::places::{Place, Places};
use super::units::{Methods, line_values};
use crate::syntax::heredocs::Heredocs;
use crate::syntax::locals::{Affected, Locals, Names, Scope};
use crate::syntax::nodes::covers;
use crate::syntax::stances::Stance;
use crate::syntax::template::Template;
use crate::syntax::tree::Tree;
use crate::syntax::{Edit, Edits};

/// Bounds the copies at one place, which would otherwise grow with the square of a long `%w[]` list.
const MAX_COPIED_BYTES: usize = 64 << 10;
/// Code that runs at load is nearly always spliced, so its copies are hardly worth their compile time.
const MAX_COPIED_BYTES_AT_LOAD: usize = 8 << 10;
/// Ruby's optimiser takes time by the square of the jumps in one scope, which tells in a large table of data.
pub const MAX_MUTANTS_IN_SCOPE: usize = 2_000;
/// A copy that fails at this many places in a row has a fault that a wider place will not mend.
const MAX_ATTEMPTS: usize = 3;

pub struct Choice {
    /// A node at the edit.
    pub node: usize,
    pub unit: Option<usize>,
    /// Without a place, the probe is the unit's or the file's.
    pub place: Option<Place>,
    /// Without a copy, the mutant is spliced.
    pub copy: Option<Branch>,
}

pub struct Branch {
    pub text: Vec<u8>,
    /// It stands before the original, because it must not see a local that the original declares.
    pub goes_first: bool,
    names: Names,
}

/// How much the mutants so far have added to the file.
#[derive(Default)]
struct Growth {
    copied_bytes: HashMap<Range<usize>, usize>,
    mutants: HashMap<Scope, usize>,
}

pub struct Placer<'a> {
    pub tree: &'a Tree<'a>,
    pub places: Places<'a>,
    pub locals: Locals<'a>,
    heredocs: &'a Heredocs,
    methods: &'a Methods<'a>,
    last_line_value: Option<usize>,
}

impl<'a> Placer<'a> {
    pub fn new(tree: &'a Tree<'a>, heredocs: &'a Heredocs, methods: &'a Methods<'a>) -> Self {
        let last_line_value = line_values(tree).map(|node| tree.range(node).start).max();
        Self { tree, places: Places::of(tree), locals: Locals::of(tree), heredocs, methods, last_line_value }
    }

    pub fn choose(&self, mutants: &[Edits]) -> Vec<Choice> {
        let mut growth = Growth::default();
        let mut choices: Vec<Choice> = mutants.iter().map(|&mutant| self.choose_one(mutant, &mut growth)).collect();
        let first: Vec<usize> = (0..choices.len()).filter(|&index| choices[index].goes_first()).collect();
        for index in first {
            if choices.iter().any(|other| choices[index].misleads(other)) {
                choices[index].copy = None;
            }
        }
        choices
    }

    fn choose_one(&self, mutant: Edits, growth: &mut Growth) -> Choice {
        let start = mutant.swap.unwrap_or(mutant.written).range.start;
        let node = self.places.node_near(start);
        let method = self.methods.holding(node, start);
        let mut choice = Choice { node, unit: method.map(|(unit, _)| unit), place: None, copy: None };
        if self.moves_a_line_value(mutant.written) {
            return Choice { unit: None, ..choice };
        }
        let in_scope = growth.mutants.entry(self.locals.scope(node)).or_default();
        *in_scope += 1;
        if *in_scope > MAX_MUTANTS_IN_SCOPE {
            return choice;
        }

        let mut must_hold = node..node;
        let mut attempts = 0;
        for (place, edit) in self.candidates(mutant) {
            if attempts == MAX_ATTEMPTS || method.is_some_and(|(_, def)| place.nodes.start <= def) {
                break;
            }
            if !must_hold.is_empty() && !covers(&place.nodes, &must_hold) {
                continue;
            }
            let names = self.locals.names(&place.nodes);
            let copied = growth.copied_bytes.entry(place.bytes.clone()).or_default();
            let copy = (*copied < self.copy_limit(&place)).then(|| self.copy(&place, edit, &names)).flatten();
            // Once a place holds all that the edit affects, so does every wider one.
            if choice.place.is_none() {
                // A copy that does not parse is taken to lose every name.
                let names_after = copy.as_ref().map(|copy| copy.names.clone()).unwrap_or_default();
                match self.locals.affected(&place.nodes, &names, &names_after) {
                    Affected::Nowhere => choice.place = Some(place.clone()),
                    Affected::Reflection => break,
                    Affected::Nodes(first, last) => {
                        must_hold = first..last + 1;
                        continue;
                    }
                }
            }
            if let Some(branch) = copy.and_then(|copy| self.branch(&place, &names, copy, method.is_some())) {
                *copied += branch.text.len();
                return Choice { place: Some(place), copy: Some(branch), ..choice };
            }
            attempts += 1;
        }
        choice
    }

    /// The swap's own place if it is one, then the places around the written edit.
    fn candidates<'m>(&'m self, mutant: Edits<'m>) -> impl Iterator<Item = (Place, &'m Edit)> {
        let own = mutant.swap.into_iter().filter(|swap| !swap.text.is_empty()).filter_map(|swap| {
            self.places
                .around(swap.range.clone())
                .next()
                .filter(|place| place.bytes == swap.range)
                .map(|place| (place, swap))
        });
        let edit = mutant.written;
        let swapped = &mutant.swap.unwrap_or(edit).range;
        // A deleted element or statement is not the same as a `nil`, so the place must hold more than that.
        let keeps_code = |place: &Place| place.bytes != edit.range || !edit.text.trim_ascii().is_empty();
        let wider = self.places.around(edit.range.start.min(swapped.start)..edit.range.end.max(swapped.end));
        own.chain(wider.filter(keeps_code).map(move |place| (place, edit)))
    }

    fn copy_limit(&self, place: &Place) -> usize {
        if self.locals.at_load(place.nodes.start) { MAX_COPIED_BYTES_AT_LOAD } else { MAX_COPIED_BYTES }
    }

    fn copy(&self, place: &Place, edit: &Edit, names: &Names) -> Option<Copy> {
        let keeps_markup = |it: &Template| !it.is_in_one_tag(&place.bytes) && edit.range != place.bytes;
        if self.heredocs.interrupt(&place.bytes) || self.tree.template.is_some_and(keeps_markup) {
            return None;
        }
        let bytes = self.tree.bytes;
        let original = &bytes[place.bytes.clone()];
        let text =
            [&bytes[place.bytes.start..edit.range.start], &edit.text, &bytes[edit.range.end..place.bytes.end]].concat();

        let mut heredoc_bodies = Vec::new();
        for heredoc in self.heredocs.trailing(&place.nodes, &place.bytes) {
            let opener = &bytes[heredoc.opener.clone()];
            match occurrences(opener, &text) {
                0 => {}
                kept if kept == occurrences(opener, original) => heredoc_bodies.extend(&bytes[heredoc.body.clone()]),
                _ => return None,
            }
        }
        Copy::of(&text, &Surroundings { locals: names, parameters: self.parameters(place), heredoc_bodies })
    }

    /// Stand-ins that let a copy pass on whatever the real method's parameters let it.
    fn parameters(&self, place: &Place) -> Option<&'static str> {
        let method = self.locals.method_of(place.nodes.start)?;
        let mut parameters = self.tree.children(method).flat_map(|list| {
            self.tree.children(list).take_while(move |_| matches!(self.tree.node(list), Node::Args(_)))
        });
        Some(if parameters.any(|index| matches!(self.tree.node(index), Node::ForwardArg(_))) { "..." } else { "&" })
    }

    fn branch(&self, place: &Place, original: &Names, copy: Copy, in_unit: bool) -> Option<Branch> {
        let spans_lines =
            self.tree.bytes[place.bytes.clone()].contains(&b'\n') || !self.heredocs.among(&place.nodes).is_empty();
        let goes_first = !copy.names.free.is_disjoint(&original.declared);
        let means_the_same = !copy.reads_as_condition || place.stance == Stance::Value;
        let keeps_its_lines = !(copy.uses_line && spans_lines);
        // A copied method has no probe, so only the digest of a unit around it can tell the cache of its body.
        let is_tracked = in_unit || !copy.defines_methods;
        let keeps_names_apart = copy.names.declared.is_subset(&original.declared)
            && (!goes_first || copy.names.declared.is_disjoint(&original.free))
            && self.locals.affected(&place.nodes, original, &copy.names) == Affected::Nowhere;
        let is_faithful = means_the_same && keeps_its_lines && is_tracked && keeps_names_apart;
        is_faithful.then_some(Branch { text: copy.text?, goes_first, names: copy.names })
    }

    /// An edit that adds or removes lines changes every `__LINE__` below it, wherever and whenever that runs.
    fn moves_a_line_value(&self, edit: &Edit) -> bool {
        self.last_line_value.is_some_and(|offset| offset >= edit.range.end)
            && occurrences(b"\n", &edit.text) != occurrences(b"\n", &self.tree.bytes[edit.range.clone()])
    }
}

impl Choice {
    fn goes_first(&self) -> bool {
        self.copy.as_ref().is_some_and(|copy| copy.goes_first)
    }

    /// Whether this copy, standing first, would declare a name that `other`'s copy within it needs undeclared.
    fn misleads(&self, other: &Self) -> bool {
        let (Some(outer), Some(first), Some(inner), Some(second)) =
            (&self.place, &self.copy, &other.place, &other.copy)
        else {
            return false;
        };
        !std::ptr::eq(self, other)
            && covers(&outer.nodes, &inner.nodes)
            && !first.names.declared.is_disjoint(&second.names.free)
    }
}

fn occurrences(needle: &[u8], text: &[u8]) -> usize {
    text.windows(needle.len()).filter(|window| *window == needle).count()
}

//! Rewrites a file so that one compiled copy holds all its mutants, each behind a probe.
//!
//! The rewrite only inserts text, and never a line break, so every line of the file keeps its number.

mod blocks;
mod code;
mod copy;
mod flatten;
pub mod infection;
mod observe;
mod placer;
mod places;
mod requote;
mod switches;
mod template;
#[cfg(test)]
mod tests;
mod ticks;
mod units;

use std::collections::HashMap;

use crate::digest::Digest;
use crate::syntax::declarations::{self, Declaration, DeclarationKind};
use crate::syntax::heredocs::Heredocs;
use crate::syntax::leaks_state::StateLeaks;
use crate::syntax::subjects::Subjects;
use crate::syntax::template::Template;
use crate::syntax::tree::Tree;
use crate::syntax::{Edit, Edits, Source};
use blocks::Blocks;
use code::Wrap;
use infection::Infection;
use placer::{Choice, Placer};
use switches::Switches;
use units::Methods;
pub use units::Unit;

/// Where a file's probes go. They are numbered from 0: first the units', then the mutants'.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The methods, and then the blocks.
    pub units: Vec<Unit>,
    pub declarations: Vec<Declaration>,
    /// The file with the methods' bodies cut out.
    pub skeleton: Digest,
    /// One for each mutant given, in the same order.
    pub placements: Vec<Placement>,
    probes: u32,
    wraps: Vec<Wrap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// Hit whenever the edit could matter.
    pub probe: u32,
    /// What the probe must return to switch the mutant on. `None` if it has to be spliced.
    pub branch: Option<u32>,
    /// The innermost method whose body holds the mutant.
    pub unit: Option<usize>,
    /// Its method, or else its outermost block, writes state that outlives a test.
    pub leaks_state: bool,
    /// The probe lies outside any method, block or lambda.
    pub at_load: bool,
    pub infection: Option<Infection>,
}

impl Layout {
    /// Call it inside `syntax::in_parallel`. A file that does not parse gets no units.
    pub fn of<'a>(source: &Source, mutants: impl IntoIterator<Item = Edits<'a>>) -> Self {
        let mutants: Vec<Edits> = mutants.into_iter().collect();
        let Some(root) = source.parse().ok().and_then(|parsed| parsed.ast) else {
            return Self::without_code(source, mutants.len());
        };
        let tree = Tree::of(source, &root);
        if let Some(template) = tree.template {
            return Self::of_template(source, (&tree, template), &mutants);
        }
        let heredocs = Heredocs::of(&tree);
        let methods = Methods::of(&tree, &heredocs);
        let leaks = StateLeaks::of(&tree);
        let (subjects, statements) = (Subjects::of(source, &tree), declarations::statements(&tree));
        let blocks = Blocks::of(&tree, &heredocs, &statements);
        let mut cuts: Vec<_> = methods.bodies().chain(blocks.bodies()).collect();
        cuts.sort_by_key(|cut| cut.start);
        let declarations =
            declarations::describe(&tree, &statements, &cuts, (&heredocs, &subjects), |offset| source.line(offset));
        let mut units = methods.units(source, &leaks, &subjects);
        let first_block = units.len();
        units.extend(blocks.units((&source.path, &tree), &declarations, &cuts, (&leaks, &subjects), first_block));

        let mut wraps = methods.entry_probes(|index, _| Some(index as u32));
        wraps.extend(blocks.entry_probes(|index, _| Some((first_block + index) as u32)));
        wraps.extend(ticks::of(&tree));
        let mut switches = Switches::new(units.len() as u32);
        let mut placements = Vec::new();
        if !mutants.is_empty() {
            let placer = Placer::new(&tree, &heredocs, &methods);
            placements = placer
                .choose(&mutants)
                .into_iter()
                .map(|choice| place(choice, &placer, &leaks, &mut switches))
                .collect();
            wraps.extend(switches.wraps(&tree));
        }
        Self {
            skeleton: methods.skeleton(source),
            units,
            declarations,
            placements,
            probes: switches.next_probe(),
            wraps,
        }
    }

    fn of_template(source: &Source, (tree, template): (&Tree, &Template), mutants: &[Edits]) -> Self {
        let (heredocs, leaks, methods) = (Heredocs::of(tree), StateLeaks::of(tree), Methods::none(tree));
        let (placer, mut switches) = (Placer::new(tree, &heredocs, &methods), Switches::new(1));
        let choices = placer.choose(mutants).into_iter().map(|choice| Choice { unit: Some(0), ..choice });
        Self {
            units: vec![template::unit(source, &leaks, &Subjects::of(source, tree))],
            placements: choices.map(|choice| place(choice, &placer, &leaks, &mut switches)).collect(),
            probes: switches.next_probe(),
            wraps: [template::wraps(tree, template), switches.wraps(tree)].concat(),
            ..Self::default()
        }
    }

    pub fn probes(&self) -> u32 {
        self.probes
    }

    /// The switched file. Probe `n` is written as `first_probe + n`.
    pub fn render(&self, source: &Source, first_probe: u32) -> Vec<u8> {
        code::apply(&source.bytes, &self.wraps, first_probe)
    }

    /// The file with just those edits, plus loop ticks and the probes of the units that they leave in place.
    /// The edits are in source order, and apart.
    pub fn splice(&self, source: &Source, edits: &[&Edit], first_probe: u32) -> Vec<u8> {
        let bytes = edits.iter().rev().fold(source.bytes.clone(), |bytes, edit| edit.apply(&bytes));
        let edited = Source::new(&source.path, bytes);
        let Some(root) = edited.parse().ok().and_then(|parsed| parsed.ast) else {
            return edited.bytes;
        };
        let tree = Tree::of(&edited, &root);
        if let Some(template) = tree.template {
            return code::apply(&edited.bytes, &template::wraps(&tree, template), first_probe);
        }
        let after_edit = |offset: usize| {
            edits.iter().try_fold(offset, |moved, edit| match offset {
                _ if offset < edit.range.start => Some(moved),
                _ if offset >= edit.range.end => Some(moved - edit.range.len() + edit.text.len()),
                _ => None,
            })
        };
        let probes: HashMap<usize, u32> =
            self.units.iter().filter_map(|unit| Some((after_edit(unit.range.start)?, unit.probe))).collect();

        let (heredocs, probe) = (Heredocs::of(&tree), |_, start| probes.get(&start).copied());
        let mut wraps = Methods::of(&tree, &heredocs).entry_probes(probe);
        wraps.extend(Blocks::of(&tree, &heredocs, &declarations::statements(&tree)).entry_probes(probe));
        wraps.extend(ticks::of(&tree));
        code::apply(&edited.bytes, &wraps, first_probe)
    }

    fn without_code(source: &Source, mutants: usize) -> Self {
        let never_hit =
            Placement { probe: 0, branch: None, unit: None, leaks_state: false, at_load: true, infection: None };
        // A file that cannot be parsed may still be one that Ruby runs. Of a template, the tests that render it say so.
        let unknown = (source.template().is_none() && source.parse().is_err()).then(|| Declaration {
            owner: "main".to_owned(),
            kind: DeclarationKind::Other,
            digest: Digest::of(&source.bytes),
            constants: Vec::new(),
            calls: Vec::new(),
            range: 0..source.bytes.len(),
        });
        Self {
            declarations: unknown.into_iter().collect(),
            skeleton: Digest::of(&source.bytes),
            placements: vec![never_hit; mutants],
            probes: u32::from(mutants > 0),
            ..Self::default()
        }
    }
}

fn place(choice: Choice, placer: &Placer, leaks: &StateLeaks, switches: &mut Switches) -> Placement {
    let (unit, leaks_state) = (choice.unit, leaks.around(choice.node));
    let Some(place) = choice.place else {
        let probe = unit.map_or_else(|| switches.load_probe(), |index| index as u32);
        return Placement { probe, branch: None, unit, leaks_state, at_load: unit.is_none(), infection: None };
    };
    let at_load = placer.locals.at_load(place.nodes.start);
    let switch = switches.at(&place, choice.copy.as_ref().is_some_and(|copy| copy.goes_first));
    let infection = choice.copy.as_ref().and_then(|copy| observe::infection(placer, &place, &copy.text));
    if let Some(infection) = infection {
        switch.watch(infection);
    }
    let branch = choice.copy.map(|copy| switch.add_branch(copy.text));
    Placement { probe: switch.probe, branch, unit, leaks_state, at_load, infection }
}

//! The switches. The mutants at one place share a probe, which picks the original or one of their copies.

use std::collections::HashMap;
use std::ops::Range;

use super::code::{Code, Layer, Wrap};
use super::infection::{Infection, Watched};
use super::observe;
use super::places::Place;
use crate::syntax::stances::has_clauses;
use crate::syntax::tree::Tree;

pub struct Switches {
    next_probe: u32,
    switches: Vec<Switch>,
    by_place: HashMap<(Range<usize>, bool), usize>,
    load_probe: Option<u32>,
}

pub struct Switch {
    pub probe: u32,
    place: Place,
    copies_first: bool,
    copies: Vec<Vec<u8>>,
    watched: Vec<Watched>,
}

impl Switches {
    pub fn new(first_probe: u32) -> Self {
        Self { next_probe: first_probe, switches: Vec::new(), by_place: HashMap::new(), load_probe: None }
    }

    pub fn next_probe(&self) -> u32 {
        self.next_probe
    }

    pub fn at(&mut self, place: &Place, copies_first: bool) -> &mut Switch {
        let index = *self.by_place.entry((place.bytes.clone(), copies_first)).or_insert(self.switches.len());
        if index == self.switches.len() {
            let probe = self.new_probe();
            self.switches.push(Switch {
                probe,
                place: place.clone(),
                copies_first,
                copies: Vec::new(),
                watched: Vec::new(),
            });
        }
        &mut self.switches[index]
    }

    /// A probe that runs before anything else in the file.
    pub fn load_probe(&mut self) -> u32 {
        let probe = self.load_probe.unwrap_or_else(|| self.new_probe());
        *self.load_probe.insert(probe)
    }

    pub fn wraps(&self, tree: &Tree) -> Vec<Wrap> {
        let load = |probe| Wrap::first_in(Some(tree.node(0)), 0, Code::default().if_armed(probe, "hit", ""));
        let mut wraps: Vec<Wrap> = self.load_probe.map(load).into_iter().collect();
        for switch in &self.switches {
            wraps.push(switch.wrap(tree));
            wraps.extend(
                switch.watched.iter().flat_map(|&watched| observe::wraps(tree, &switch.place, switch.probe, watched)),
            );
        }
        wraps
    }

    fn new_probe(&mut self) -> u32 {
        self.next_probe += 1;
        self.next_probe - 1
    }
}

impl Switch {
    pub fn add_branch(&mut self, copy: Vec<u8>) -> u32 {
        self.copies.push(copy);
        self.copies.len() as u32
    }

    /// Has the probe record the inputs that the infection speaks of.
    pub fn watch(&mut self, infection: Infection) {
        if !self.watched.contains(&infection.watched) {
            self.watched.push(infection.watched);
        }
    }

    /// `(unless PROBE then ORIGINAL; else COPIES end)`. A branch is quicker than a `case`, and the parentheses keep
    /// `unless` from being read as a modifier.
    fn wrap(&self, tree: &Tree) -> Wrap {
        let (begin, end) = if has_clauses(tree.node(self.place.nodes.start)) { ("begin ", "; end") } else { ("", "") };
        let test = |keyword: &str| Code::new(keyword).if_armed(self.probe, "hit", "").text(" then ");
        let (layer, open, close) = if self.copies_first {
            (Layer::EarlySwitch, self.copies(test("(if "), begin, end).text("; else "), Code::new(end))
        } else {
            (Layer::Switch, test("(unless "), self.copies(Code::new(end).text("; else "), begin, end))
        };
        Wrap { range: self.place.bytes.clone(), layer, open: open.text(begin), close: close.text("; end)") }
    }

    fn copies(&self, code: Code, begin: &str, end: &str) -> Code {
        let write = |code: Code, copy: &Vec<u8>| code.text(begin).text(copy).text(end);
        if self.copies.len() < 2 {
            return self.copies.iter().fold(code, write);
        }
        let arms = self.copies.iter().zip(1..);
        let case = code.text("case ").call(self.probe, "hit", "");
        arms.fold(case, |code, (copy, branch)| write(code.text(format!("; when {branch} then ")), copy)).text("; end")
    }
}

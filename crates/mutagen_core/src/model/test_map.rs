//! What each test ran and used when it was last traced. It outlives verdicts, and serves every later run.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::codebase::{Codebase, UnitId, owner_of};
use super::trace::{Trace, TracedTest};
use crate::digest::Digest;
use crate::instrument::Unit;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestMap {
    /// Sorted by key, so that neighbours are alike.
    pub tests: Vec<TracedTest>,
    /// Nothing that could define a test has changed since a boot listed them all.
    pub has_every_test: bool,
    pub boot_seconds: f64,
    /// What these do can be seen by tests that never run them: they run during setup, compute a value once, or write
    /// state that outlives a test.
    pub leaking_units: BTreeSet<UnitId>,
    /// No test that ran these was repeated, so they may compute a value once.
    #[serde(default)]
    pub unchecked_units: BTreeSet<UnitId>,
    /// What the setup used, or a test used once for all that follow.
    pub shared_uses: BTreeSet<Digest>,
    /// No test that used these was repeated, so they may be shared too.
    #[serde(default)]
    pub unchecked_uses: BTreeSet<Digest>,
    /// The digests of the `loaded:` uses of any test.
    pub loaded_sources: BTreeSet<Digest>,
    /// Classes that the sources open, and that were defined elsewhere.
    pub reopened: BTreeSet<String>,
    /// Classes, with their modules, that have an instance which outlasts a test.
    #[serde(default)]
    pub lasting_classes: BTreeSet<String>,
    /// A `symbol_hash` for each Symbol that a traced process held.
    #[serde(skip)]
    pub symbols: BTreeSet<u32>,
    /// It came from a cache that knew only which methods each test ran.
    pub methods_only: bool,
}

impl TestMap {
    pub fn is_fresh(&self) -> bool {
        let is_checked = self.unchecked_units.is_empty() && self.unchecked_uses.is_empty();
        self.has_every_test && is_checked && !self.tests.iter().any(|test| test.stale)
    }

    pub fn may_leak(&self, unit: UnitId) -> bool {
        self.leaking_units.contains(&unit) || self.unchecked_units.contains(&unit)
    }

    pub fn writes_lasting_state(&self, unit: &Unit) -> bool {
        unit.leaks_state || (unit.writes_to_self && self.lasting_classes.contains(owner_of(&unit.name)))
    }

    pub fn may_be_shared(&self, name: Digest) -> bool {
        self.shared_uses.contains(&name) || self.unchecked_uses.contains(&name)
    }

    /// For when every test that can be repeated has been.
    pub fn give_up_checking(&mut self) {
        self.leaking_units.append(&mut self.unchecked_units);
        self.shared_uses.append(&mut self.unchecked_uses);
    }

    pub fn seconds(&self) -> f64 {
        self.tests.iter().map(|test| test.seconds).sum()
    }

    pub fn entry(&self, key: &str) -> Option<&TracedTest> {
        self.tests.binary_search_by_key(&key, |test| &test.key).ok().map(|found| &self.tests[found])
    }

    /// False only if nothing that the suite loaded, gems included, defined or named it.
    pub fn may_have_seen(&self, name: &str) -> bool {
        self.symbols.is_empty() || self.symbols.contains(&symbol_hash(name))
    }

    /// The entries stay, as they still say which tests to try first.
    pub fn make_all_stale(&mut self, generation: u32) {
        let mut tests = std::mem::take(&mut self.tests);
        tests.iter_mut().for_each(|test| (test.stale, test.since) = (true, generation));
        *self = Self { tests, boot_seconds: self.boot_seconds, ..Self::default() };
    }

    /// `whole_suite` if the trace lists every test, so that the others no longer exist.
    pub fn adopt_tests(&mut self, trace: &Trace, whole_suite: bool) {
        let listed: HashSet<&str> = trace.tests.iter().map(|test| test.key.as_str()).collect();
        self.tests.retain(|test| !whole_suite && !listed.contains(test.key.as_str()));
        self.tests.extend(trace.tests.iter().cloned());
        self.tests.sort_by(|one, other| one.key.cmp(&other.key));
        self.has_every_test |= whole_suite;
        self.boot_seconds = trace.boot_seconds;
    }

    /// Takes in what another run found out about the same state of the project.
    pub fn absorb(&mut self, other: Self) {
        let fresh: HashSet<String> =
            self.tests.iter().filter(|test| !test.stale).map(|test| test.key.clone()).collect();
        self.tests.splice(..0, other.tests.into_iter().filter(|test| !test.stale && !fresh.contains(&test.key)));
        self.tests.sort_by(|one, other| one.key.cmp(&other.key));
        self.tests.dedup_by(|later, kept| later.key == kept.key);
        self.leaking_units.extend(other.leaking_units);
        self.unchecked_units.extend(other.unchecked_units);
        self.shared_uses.extend(other.shared_uses);
        self.unchecked_uses.extend(other.unchecked_uses);
        self.loaded_sources.extend(other.loaded_sources);
        self.reopened.extend(other.reopened);
        self.lasting_classes.extend(other.lasting_classes);
        self.symbols.extend(other.symbols);
    }

    /// What the trace says of the suite as a whole.
    pub fn adopt_setup(&mut self, codebase: &Codebase, trace: &Trace) {
        self.lasting_classes.extend(trace.lasting_classes.iter().cloned());
        for (id, unit) in (0..).zip(&codebase.units) {
            let probe = &trace.probes[unit.probe as usize];
            if probe.in_setup || probe.varied || (probe.hit_by_test && self.writes_lasting_state(unit)) {
                self.leaking_units.insert(id);
            }
            if probe.repeated || self.leaking_units.contains(&id) {
                self.unchecked_units.remove(&id);
            } else if probe.hit_by_test {
                self.unchecked_units.insert(id);
            }
        }
        self.shared_uses.extend(trace.setup_uses.iter().filter(|name| !name.starts_with("loaded:")).map(Digest::of));
        for (name, input) in trace.inputs.iter().filter(|(name, _)| !trace.is_template(name)) {
            let name = Digest::of(name);
            if input.used_once {
                self.shared_uses.insert(name);
            }
            if input.repeated || self.shared_uses.contains(&name) {
                self.unchecked_uses.remove(&name);
            } else {
                self.unchecked_uses.insert(name);
            }
        }
        self.loaded_sources.extend(trace.loaded_sources.iter().map(Digest::of));
        self.reopened.extend(trace.reopened.iter().cloned());
        self.symbols.extend(&trace.symbols);
    }
}

/// Short, as an app has tens of thousands. Two names with one hash only make more tests stale.
pub fn symbol_hash(name: &str) -> u32 {
    (Digest::of(name).0 >> 40) as u32
}

//! What the unmutated suite did: which tests reached which probes, and what ran outside them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::codebase::{Codebase, MethodId, Probe, Target};
use super::journal::{Hooks, Journal, ListedTest, Turn};
use super::order::TestId;
use super::settings::RunSettings;
use crate::digest::Digest;
use crate::model::findings::Test;
use crate::model::observation::{Inputs, Observation};

/// For a hit whose inputs were not seen.
const ANY_INPUT: Inputs = Inputs::MAX;
const OPERANDS_KEPT: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TracedTest {
    pub test: Test,
    /// The framework's name for it.
    pub key: String,
    pub files: Vec<String>,
    /// Once the process is warm.
    pub seconds: f64,
    /// The longest that it took, with its context hooks.
    pub slowest: f64,
    pub hook_seconds: f64,
    /// Of loops, in it or in its context hooks.
    pub turns: u64,
    /// Sorted.
    pub methods: Vec<MethodId>,
    /// The Rails classes that it used.
    pub classes: Vec<String>,
    /// The cache generation in which it, or code that it runs, last changed.
    pub since: u32,
}

impl TracedTest {
    pub fn untraced(listed: ListedTest, settings: &RunSettings, since: u32) -> Self {
        let files: Vec<String> =
            listed.files.iter().map(|file| settings.relative(file).unwrap_or(file).to_owned()).collect();
        let file = files.first().cloned().unwrap_or_default();
        Self {
            test: Test { id: Digest::of(&listed.key), name: listed.name, file, line: listed.line },
            key: listed.key,
            files,
            seconds: 0.0,
            slowest: 0.0,
            hook_seconds: 0.0,
            turns: 0,
            methods: Vec::new(),
            classes: Vec::new(),
            since,
        }
    }

    /// The file whose loading defines it.
    pub fn home(&self) -> &str {
        self.files.last().map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ProbeTrace {
    /// Sorted by test. Kept only for the probes of mutants.
    pub tests: Vec<(TestId, Inputs)>,
    /// It ran while loading, in a suite hook or during warm-up.
    pub in_setup: bool,
    /// It ran in a process that was started then.
    pub in_spawned_setup: bool,
    pub in_priming: bool,
    pub hit_by_test: bool,
    /// A test reached it only when run again, so whether a plain run does depends on the other tests.
    pub hit_by_repeat: bool,
    /// A test that hit it was run twice.
    repeated: bool,
    /// Its count differed then, or a context hook hit it.
    varied: bool,
    operands: Vec<(String, String)>,
    watched: bool,
}

impl ProbeTrace {
    /// Tests that never reach it may use what it computed.
    pub fn computed_once(&self) -> bool {
        self.varied || (self.hit_by_test && !self.repeated)
    }
}

#[derive(Default)]
pub struct Trace {
    /// In the suite's usual order.
    pub tests: Vec<TracedTest>,
    pub probes: Vec<ProbeTrace>,
    /// Real paths, each with its place in the order of loading, for all that setup loaded.
    pub setup_files: HashMap<String, usize>,
    /// Real paths that tests required, in order.
    pub late_files: Vec<String>,
    pub setup_turns: u64,
    pub boot_seconds: f64,
    /// The plain suite's order differs from run to run, so any order is as good as the usual one.
    pub shuffled: bool,
    /// Every test was traced in this run, and none loaded project code in another process.
    pub saw_every_load: bool,
    /// There are primed slots.
    pub primed: bool,
    seen_late: HashSet<String>,
}

impl Trace {
    pub fn new(codebase: &Codebase, tests: Vec<TracedTest>, boot_seconds: f64, shuffled: bool) -> Self {
        let mut probes = vec![ProbeTrace::default(); codebase.probe_count()];
        for target in &codebase.targets {
            probes[target.probe as usize].watched = true;
        }
        Self { tests, probes, boot_seconds, shuffled, ..Self::default() }
    }

    pub fn at(&self, target: &Target) -> &ProbeTrace {
        &self.probes[target.probe as usize]
    }

    pub fn test(&self, test: TestId) -> &TracedTest {
        &self.tests[test as usize]
    }

    pub fn has_loaded(&self, real_path: &str) -> bool {
        self.setup_files.contains_key(real_path) || self.seen_late.contains(real_path)
    }

    pub fn all_tests(&self) -> Vec<TestId> {
        (0..self.tests.len() as TestId).collect()
    }

    pub fn seconds_of(&self, tests: &[TestId]) -> f64 {
        tests.iter().map(|&test| self.test(test).seconds).sum()
    }

    pub fn suite_seconds(&self) -> f64 {
        self.tests.iter().map(|test| test.seconds).sum()
    }

    pub fn observation(&self, target: &Target) -> Option<Observation> {
        let probe = self.at(target);
        let inputs = probe.tests.iter().fold(0, |all, (_, inputs)| all | inputs);
        let seen_whole = inputs != 0 && inputs != ANY_INPUT && !probe.in_setup;
        let infection = target.placement.infection.filter(|_| seen_whole)?;
        Some(Observation { infection, inputs, operands: probe.operands.clone() })
    }

    pub fn add_setup(&mut self, journal: &Journal) {
        for setup in &journal.setups {
            self.each(&setup.probes, |probe| probe.in_setup = true);
            self.setup_turns = self.setup_turns.max(setup.turns);
            for path in &setup.loaded {
                let place = self.setup_files.len();
                self.setup_files.entry(path.clone()).or_insert(place);
            }
        }
        self.each(&journal.elsewhere, |probe| (probe.in_setup, probe.in_spawned_setup) = (true, true));
    }

    pub fn add_priming(&mut self, journal: &Journal) {
        self.primed = true;
        self.each(journal.setups.iter().flat_map(|setup| &setup.probes), |probe| probe.in_priming = true);
    }

    pub fn add_tests(&mut self, codebase: &Codebase, journal: &Journal) {
        for turn in journal.turns.iter().filter(|turn| turn.finished) {
            self.add_turn(codebase, turn);
        }
        for hooks in &journal.hooks {
            self.add_hooks(codebase, hooks);
        }
        let Some(done) = &journal.done else { return };
        self.late_files.extend(done.loaded.iter().filter(|&path| self.seen_late.insert(path.clone())).cloned());
        for (probe, left, right) in &done.operands {
            self.each([probe], |probe| {
                probe.operands.push((left.clone(), right.clone()));
            });
        }
    }

    /// Puts what arrived in pieces, and sometimes twice, in order.
    pub fn settle(&mut self) {
        for probe in &mut self.probes {
            probe.tests.sort_unstable();
            probe.tests.dedup_by(|later, kept| {
                let same_test = later.0 == kept.0;
                kept.1 |= if same_test { later.1 } else { 0 };
                same_test
            });
            probe.operands.sort();
            probe.operands.dedup();
            probe.operands.truncate(OPERANDS_KEPT);
        }
        for test in &mut self.tests {
            test.methods.sort_unstable();
            test.methods.dedup();
            test.classes.sort();
            test.classes.dedup();
        }
    }

    fn add_turn(&mut self, codebase: &Codebase, turn: &Turn) {
        let Some(id) = turn.test else { return };
        let seen = turn.probes.iter().zip(turn.inputs.iter().copied());
        for (probe, inputs) in seen.chain(turn.elsewhere.iter().map(|probe| (probe, ANY_INPUT))) {
            self.credit(*probe, id, inputs);
        }
        self.saw_every_load &= turn.elsewhere.is_empty();
        if let Some(repeat) = &turn.repeat {
            self.each(turn.reached(), |probe| probe.repeated = true);
            self.each(&repeat.changed, |probe| probe.varied = true);
            // In a plain run a later test may get there, thanks to this one.
            for &probe in repeat.changed.iter().filter(|probe| !turn.reached().any(|first| first == *probe)) {
                self.credit(probe, id, ANY_INPUT);
                self.each([&probe], |probe| probe.hit_by_repeat = true);
            }
        }
        let test = &mut self.tests[id as usize];
        test.seconds = turn.repeat.as_ref().map_or(turn.seconds, |repeat| repeat.seconds.min(turn.seconds));
        test.slowest = test.slowest.max(turn.seconds);
        test.turns = test.turns.max(turn.turns);
        test.methods.extend(
            codebase.methods_among(turn.reached().chain(turn.repeat.iter().flat_map(|repeat| &repeat.changed))),
        );
        test.classes.extend_from_slice(&turn.classes);
    }

    fn add_hooks(&mut self, codebase: &Codebase, hooks: &Hooks) {
        let probes: HashSet<&Probe> = hooks.probes.iter().collect();
        let methods = codebase.methods_among(probes.iter().copied());
        self.each(probes.iter().copied(), |probe| probe.varied = true);
        for &id in &hooks.tests {
            for &&probe in &probes {
                self.credit(probe, id, ANY_INPUT);
            }
            let test = &mut self.tests[id as usize];
            test.methods.extend(&methods);
            test.hook_seconds = hooks.seconds;
            test.turns = test.turns.max(hooks.turns);
        }
    }

    fn credit(&mut self, probe: Probe, test: TestId, inputs: Inputs) {
        self.each([&probe], |probe| {
            probe.hit_by_test = true;
            if probe.watched {
                probe.tests.push((test, inputs));
            }
        });
    }

    fn each<'list>(&mut self, probes: impl IntoIterator<Item = &'list Probe>, mut change: impl FnMut(&mut ProbeTrace)) {
        for &probe in probes {
            if let Some(probe) = self.probes.get_mut(probe as usize) {
                change(probe);
            }
        }
    }
}

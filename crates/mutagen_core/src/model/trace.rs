//! What the unmutated suite did: which tests reached which probes, and what ran outside them.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::codebase::{Codebase, MethodId, PlannedMutant, Probe};
use super::findings::Test;
use super::observation::{Inputs, Observation};
use crate::digest::Digest;

/// A test's place in the suite's usual order.
pub type TestId = u32;
/// By file and subject: the tests that killed its mutants, latest first. It outlasts any change to the project.
pub type PastKillers = HashMap<Digest, Vec<Digest>>;

/// For a hit whose inputs were not seen.
pub const ANY_INPUT: Inputs = Inputs::MAX;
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
    #[serde(rename = "turns")]
    pub iterations: u64,
    /// Sorted.
    pub methods: Vec<MethodId>,
    /// The Rails classes that it used.
    pub classes: Vec<String>,
    /// The cache generation in which it, or code that it runs, last changed.
    pub since: u32,
}

impl TracedTest {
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
    pub repeated: bool,
    /// Its count differed then, or a context hook hit it.
    pub varied: bool,
    pub operands: Vec<(String, String)>,
    pub watched: bool,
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
    pub setup_iterations: u64,
    pub boot_seconds: f64,
    /// The plain suite's order differs from run to run, so any order is as good as the usual one.
    pub shuffled: bool,
    /// Every test was traced in this run, and none loaded project code in another process.
    pub saw_every_load: bool,
    /// There are primed slots.
    pub primed: bool,
    pub seen_late: HashSet<String>,
}

impl Trace {
    pub fn new(codebase: &Codebase, tests: Vec<TracedTest>, boot_seconds: f64, shuffled: bool) -> Self {
        let mut probes = vec![ProbeTrace::default(); codebase.probe_count()];
        for mutant in &codebase.mutants {
            probes[mutant.probe as usize].watched = true;
        }
        Self { tests, probes, boot_seconds, shuffled, ..Self::default() }
    }

    pub fn at(&self, mutant: &PlannedMutant) -> &ProbeTrace {
        &self.probes[mutant.probe as usize]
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

    pub fn observation(&self, mutant: &PlannedMutant) -> Option<Observation> {
        let probe = self.at(mutant);
        let inputs = probe.tests.iter().fold(0, |all, (_, inputs)| all | inputs);
        let seen_whole = inputs != 0 && inputs != ANY_INPUT && !probe.in_setup;
        let infection = mutant.placement.infection.filter(|_| seen_whole)?;
        Some(Observation { infection, inputs, operands: probe.operands.clone() })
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

    pub fn credit(&mut self, probe: Probe, test: TestId, inputs: Inputs) {
        self.each([&probe], |probe| {
            probe.hit_by_test = true;
            if probe.watched {
                probe.tests.push((test, inputs));
            }
        });
    }

    pub fn each<'list>(
        &mut self,
        probes: impl IntoIterator<Item = &'list Probe>,
        mut change: impl FnMut(&mut ProbeTrace),
    ) {
        for &probe in probes {
            if let Some(probe) = self.probes.get_mut(probe as usize) {
                change(probe);
            }
        }
    }
}

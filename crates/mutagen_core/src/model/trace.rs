//! What the unmutated suite did: which tests reached which probes, and what ran outside them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::codebase::{Codebase, PlannedMutant, Probe};
use super::findings::Test;
use super::footprint::Footprint;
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
    pub iterations: u64,
    #[serde(skip)]
    pub footprint: Footprint,
    /// It has not been traced since it, or something that it used, changed.
    pub stale: bool,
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
    /// Its tests were not all traced in this run. Each that ran its unit stands in `tests`.
    pub assumed: bool,
    pub operands: Vec<(String, String)>,
    pub watched: bool,
}

impl ProbeTrace {
    /// Tests that never reach it may use what it computed.
    pub fn computed_once(&self) -> bool {
        self.varied || (self.hit_by_test && !self.repeated)
    }
}

/// A file, a variable, a program or a reflection that tests used.
#[derive(Clone, Debug, Default)]
pub struct InputTrace {
    /// A test that used it was run twice, and used it both times.
    pub repeated: bool,
    /// Tests that never use it may see what was made of it.
    pub used_once: bool,
}

/// What a line that calls a Rails macro did.
#[derive(Clone, Debug, Default)]
pub struct MacroTrace {
    pub adds_callbacks: bool,
    /// They are all validators of Rails' own, which do nothing but add errors.
    pub only_validates: bool,
    pub ran_in_setup: bool,
    /// The tests that ran a chain with one of its callbacks in it, and those in which it added an error.
    pub consulted_by: BTreeSet<TestId>,
    pub objected_in: BTreeSet<TestId>,
}

#[derive(Default)]
pub struct Trace {
    /// In the suite's usual order.
    pub tests: Vec<TracedTest>,
    /// Those that this run has traced. What is known of the others comes from the test map.
    pub traced: BTreeSet<TestId>,
    pub probes: Vec<ProbeTrace>,
    /// By name.
    pub inputs: BTreeMap<String, InputTrace>,
    /// Whether a test uses these once for all was found out when the map's tests were traced.
    pub known_uses: HashSet<Digest>,
    /// By `path:line`.
    pub macros: HashMap<String, MacroTrace>,
    /// What the boot and the suite's hooks used.
    pub setup_uses: BTreeSet<String>,
    /// The files that the run's own processes wrote.
    pub written: BTreeSet<String>,
    /// Classes that the sources open, and that were defined elsewhere.
    pub reopened: BTreeSet<String>,
    pub lasting_classes: BTreeSet<String>,
    /// The `loaded:` uses of tests.
    pub loaded_sources: BTreeSet<String>,
    pub symbols: BTreeSet<u32>,
    /// Real paths, each with its place in the order of loading, for all that setup loaded.
    pub setup_files: HashMap<String, usize>,
    /// Real paths that tests required, in order.
    pub late_files: Vec<String>,
    pub setup_iterations: u64,
    pub boot_seconds: f64,
    /// The plain suite's order differs from run to run, so any order is as good as the usual one.
    pub shuffled: bool,
    /// No traced test loaded project code in another process.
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
        Self { tests, probes, boot_seconds, shuffled, saw_every_load: true, ..Self::default() }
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

    /// A template's file is read only once, but each test that renders it says so.
    pub fn is_template(&self, input: &str) -> bool {
        input.split_once(':').is_some_and(|(_, path)| self.inputs.contains_key(&format!("template:{path}")))
    }

    pub fn input(&mut self, name: &str) -> &mut InputTrace {
        let new = || InputTrace { repeated: self.known_uses.contains(&Digest::of(name)), used_once: false };
        self.inputs.entry(name.to_owned()).or_insert_with(new)
    }

    pub fn traced_all(&self) -> bool {
        self.traced.len() == self.tests.len()
    }

    pub fn seconds_of(&self, tests: &[TestId]) -> f64 {
        tests.iter().map(|&test| self.test(test).seconds).sum()
    }

    pub fn suite_seconds(&self) -> f64 {
        self.tests.iter().map(|test| test.seconds).sum()
    }

    /// `earlier` is what was observed before, if some tests were only assumed to reach the mutant.
    pub fn observation(&self, mutant: &PlannedMutant, earlier: Option<Option<&Observation>>) -> Option<Observation> {
        let probe = self.at(mutant);
        let (earlier_inputs, operands) = match earlier {
            Some(earlier) => earlier.map(|it| (it.inputs, [&it.operands[..], &probe.operands].concat()))?,
            None => (0, probe.operands.clone()),
        };
        let seen = probe.tests.iter().filter(|(test, _)| earlier.is_none() || self.traced.contains(test));
        let inputs = seen.fold(earlier_inputs, |all, (_, inputs)| all | inputs);
        let seen_whole = inputs != 0 && inputs != ANY_INPUT && !probe.in_setup;
        let infection = mutant.placement.infection.filter(|_| seen_whole)?;
        let operands = BTreeSet::from_iter(operands).into_iter().take(OPERANDS_KEPT).collect();
        Some(Observation { infection, inputs, operands })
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
    }

    /// Takes over what an earlier boot's trace found out about the tests that it `traced`.
    pub fn carry_over(&mut self, earlier: Self) {
        let ids: HashMap<&str, TestId> = self.tests.iter().map(|test| test.key.as_str()).zip(0..).collect();
        let ids: HashMap<TestId, TestId> =
            earlier.traced.iter().filter_map(|&old| Some((old, *ids.get(earlier.test(old).key.as_str())?))).collect();
        let renumber = |tests: BTreeSet<TestId>| tests.iter().filter_map(|old| ids.get(old).copied()).collect();
        self.traced.extend(ids.values());
        for (probe, old) in self.probes.iter_mut().zip(earlier.probes) {
            let tests = old.tests.iter().filter_map(|(test, inputs)| Some((*ids.get(test)?, *inputs))).collect();
            let (in_setup, in_spawned_setup) = (probe.in_setup, probe.in_spawned_setup);
            *probe = ProbeTrace { tests, in_setup, in_spawned_setup, in_priming: false, ..old };
        }
        for (line, old) in earlier.macros {
            let ran_in_setup = self.macros.get(&line).is_some_and(|new| new.ran_in_setup);
            let (consulted_by, objected_in) = (renumber(old.consulted_by), renumber(old.objected_in));
            self.macros.insert(line, MacroTrace { ran_in_setup, consulted_by, objected_in, ..old });
        }
        for (name, old) in earlier.inputs {
            self.inputs.entry(name).or_insert(old);
        }
        self.written.extend(earlier.written);
        (self.late_files, self.seen_late) = (earlier.late_files, earlier.seen_late);
        self.saw_every_load = earlier.saw_every_load;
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

//! Which tests to run twice in a row.
//!
//! A probe whose count differs the second time is behind a value that is computed once, such as `@rate ||= ...`, which
//! later tests use without reaching the probe. A probe that was never seen twice has to be taken for such a one.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use crate::model::codebase::Probe;
use crate::model::trace::{TestId, Trace};
use crate::protocol::journal::Journal;

/// Each piece of the trace may spend this long on running all its tests twice.
pub const REPEAT_SECONDS: f64 = 3.0;

/// The tests that passed and were not repeated, each with the probes that it reached.
#[derive(Default)]
pub struct Repeats {
    candidates: BTreeMap<TestId, Vec<Probe>>,
}

impl Repeats {
    pub fn add(&mut self, journal: &Journal) {
        let once = journal.test_runs.iter().filter(|run| run.passed() && run.repeat.is_none());
        self.candidates.extend(once.filter_map(|run| Some((run.test?, run.reached().copied().collect()))));
    }

    /// Few and quick tests that between them reach every probe not yet seen twice, in the usual order.
    pub fn choose(self, trace: &Trace) -> Vec<TestId> {
        let mut missing: HashSet<Probe> = self.candidates.values().flatten().copied().collect();
        missing.retain(|&probe| trace.probes.get(probe as usize).is_some_and(|probe| !probe.repeated));
        let gain = |test: TestId, missing: &HashSet<Probe>| {
            let new = self.candidates[&test].iter().filter(|probe| missing.contains(probe)).count();
            (new as f64 / (trace.test(test).seconds + 0.001) * 1e6) as u64
        };
        // A test's gain only falls, so it is worked out again only when the test comes to the top.
        let mut best: BinaryHeap<_> = self.candidates.keys().map(|&test| (gain(test, &missing), test)).collect();
        let mut chosen = Vec::new();
        while let Some((earlier_gain @ 1.., test)) = best.pop() {
            match gain(test, &missing) {
                now if now < earlier_gain => best.push((now, test)),
                _ => {
                    self.candidates[&test].iter().for_each(|probe| _ = missing.remove(probe));
                    chosen.push(test);
                }
            }
        }
        chosen.sort_unstable();
        chosen
    }
}

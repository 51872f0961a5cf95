//! Which tests to run twice in a row.
//!
//! A probe whose count differs the second time is behind a value that is computed once, such as `@rate ||= ...`, which
//! later tests use without reaching the probe. A probe that was never seen twice has to be taken for such a one.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use crate::model::codebase::Probe;
use crate::model::footprint::may_be_kept;
use crate::model::trace::{TestId, Trace};
use crate::protocol::journal::Journal;

/// In a small suite, each piece of the trace may spend this long on running all its tests twice.
pub const REPEAT_SECONDS: f64 = 3.0;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reached {
    Probe(Probe),
    /// A file or a variable can be read once for all tests too.
    Input(String),
}

/// The tests that passed and were not repeated, each with what it reached that no repeated test had.
#[derive(Default)]
pub struct Repeats {
    candidates: BTreeMap<TestId, Vec<Reached>>,
}

impl Repeats {
    pub fn add(&mut self, journal: &Journal, trace: &Trace) {
        for run in journal.test_runs.iter().filter(|run| run.passed() && run.repeat.is_none()) {
            let inputs = run.uses.iter().filter(|name| may_be_kept(name)).cloned();
            let reached = run.reached().copied().map(Reached::Probe).chain(inputs.map(Reached::Input));
            self.candidates.extend(run.test.map(|test| (test, reached.filter(|it| it.is_in_doubt(trace)).collect())));
        }
    }

    /// Few and quick tests that between them reach all that has not been seen twice, in the usual order.
    pub fn choose(self, trace: &Trace) -> Vec<TestId> {
        let mut missing: HashSet<&Reached> = self.candidates.values().flatten().collect();
        missing.retain(|it| it.is_in_doubt(trace));
        let gain = |test: TestId, missing: &HashSet<&Reached>| {
            let new = self.candidates[&test].iter().filter(|it| missing.contains(it)).count();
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

impl Reached {
    fn is_in_doubt(&self, trace: &Trace) -> bool {
        match self {
            Self::Probe(probe) => {
                trace.probes.get(*probe as usize).is_some_and(|it| !it.repeated && (it.watched || !it.in_setup))
            }
            Self::Input(name) => {
                !trace.is_template(name)
                    && !trace.setup_uses.contains(name)
                    && trace.inputs.get(name).is_none_or(|it| !it.repeated)
            }
        }
    }
}

//! Which tests to run twice in a row.
//!
//! A probe whose count differs the second time is behind a value that is computed once, such as `@rate ||= ...`, which
//! later tests use without reaching the probe. A probe that was never seen twice has to be taken for such a one.
//! Seeing every method twice can cost half a suite, so a run sees those that its mutants need, and then the cheapest.

use std::collections::{BTreeMap, BinaryHeap, HashSet};

use crate::model::codebase::Probe;
use crate::model::footprint::{is_input, may_be_kept};
use crate::model::trace::{TestId, Trace};
use crate::protocol::journal::Journal;

/// In a small suite, each piece of the trace may spend this long on running all its tests twice.
pub const REPEAT_SECONDS: f64 = 3.0;
/// Of the traced tests' time: this much may be repeated only for the sake of the map.
const SHARE_FOR_THE_MAP: f64 = 0.075;

/// What must be seen twice, besides the mutants' own probes.
pub enum Wanted {
    Everything,
    Some {
        probes: HashSet<Probe>,
        /// They decide which tests a declaration's mutants face.
        reflections: bool,
        /// Later runs gain by whatever else is seen.
        keeps_map: bool,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Reached {
    Probe(Probe),
    /// A file or a variable can be read once for all tests too.
    Input(String),
}

/// The tests that passed and were not repeated, each with what it reached that no repeated test had.
pub struct Repeats {
    wanted: Wanted,
    /// For a method, or a mutant's site in it, a test that ran the method when the map was made. Without the tests that
    /// came before it then, it may get there only on a second run.
    past_visitors: Vec<(Probe, TestId)>,
    candidates: BTreeMap<TestId, Vec<Reached>>,
}

impl Repeats {
    pub fn new(wanted: Wanted, past_visitors: Vec<(Probe, TestId)>) -> Self {
        Self { wanted, past_visitors, candidates: BTreeMap::new() }
    }

    pub fn add(&mut self, journal: &Journal, trace: &Trace) {
        for run in journal.test_runs.iter().filter(|run| run.passed() && run.repeat.is_none()) {
            let inputs = run.uses.iter().filter(|name| may_be_kept(name)).cloned();
            let reached = run.reached().copied().map(Reached::Probe).chain(inputs.map(Reached::Input));
            self.candidates.extend(run.test.map(|test| (test, reached.filter(|it| it.is_in_doubt(trace)).collect())));
        }
    }

    /// Few and quick tests that between them reach what has not been seen twice, in the usual order.
    pub fn choose(&self, trace: &Trace) -> Vec<TestId> {
        let mut missing: HashSet<&Reached> = self.candidates.values().flatten().collect();
        missing.retain(|it| it.is_in_doubt(trace));
        let needed = missing.iter().copied().filter(|it| self.is_wanted(it, trace)).collect();
        let mut chosen = self.cover(needed, trace, f64::INFINITY);
        if matches!(self.wanted, Wanted::Some { keeps_map: true, .. }) {
            chosen.iter().flat_map(|test| &self.candidates[test]).for_each(|it| _ = missing.remove(it));
            let traced_seconds = trace.seconds_of(&Vec::from_iter(self.candidates.keys().copied()));
            chosen.extend(self.cover(missing, trace, REPEAT_SECONDS.max(traced_seconds * SHARE_FOR_THE_MAP)));
        }
        let unreached = self.past_visitors.iter().filter(|(site, _)| !trace.probes[*site as usize].hit_by_test);
        chosen.extend(unreached.map(|(_, test)| test).filter(|test| self.candidates.contains_key(test)));
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    fn is_wanted(&self, reached: &Reached, trace: &Trace) -> bool {
        match (reached, &self.wanted) {
            (_, Wanted::Everything) => true,
            (Reached::Probe(probe), Wanted::Some { probes, .. }) => {
                probes.contains(probe) || trace.probes[*probe as usize].watched
            }
            (Reached::Input(name), Wanted::Some { reflections, .. }) => *reflections && !is_input(name),
        }
    }

    /// Greedily, until nothing is missing or the seconds are spent.
    fn cover(&self, mut missing: HashSet<&Reached>, trace: &Trace, mut seconds: f64) -> Vec<TestId> {
        let gain = |test: TestId, missing: &HashSet<&Reached>| {
            let new = self.candidates[&test].iter().filter(|it| missing.contains(it)).count();
            (new as f64 / (trace.test(test).seconds + 0.001) * 1e6) as u64
        };
        // A test's gain only falls, so it is worked out again only when the test comes to the top.
        let mut best: BinaryHeap<_> = self.candidates.keys().map(|&test| (gain(test, &missing), test)).collect();
        let mut chosen = Vec::new();
        while let Some((earlier_gain @ 1.., test)) = best.pop().filter(|_| seconds > 0.0) {
            match gain(test, &missing) {
                now if now < earlier_gain => best.push((now, test)),
                _ => {
                    self.candidates[&test].iter().for_each(|probe| _ = missing.remove(probe));
                    seconds -= trace.test(test).seconds;
                    chosen.push(test);
                }
            }
        }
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

//! What the runs of one mutant showed, beyond their outcome: above all, what the verdict depends on.

use std::collections::HashSet;

use crate::model::codebase::MethodId;
use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::protocol::journal::{Journal, TestRun};

#[derive(Default)]
pub struct Evidence {
    pub in_effect: bool,
    /// The tests that finished, in any of its runs.
    tests_completed: HashSet<TestId>,
    /// Traced time of the tests that it passed.
    pub faced_seconds: f64,
    /// In the last run that it stopped: the tests, and the methods that they ran.
    pub kill_tests: Vec<TestId>,
    pub kill_methods: Vec<MethodId>,
    /// Methods that a passing test ran only with the mutant.
    pub detours: Vec<MethodId>,
    /// What it ran is not fully known, so any change to the project may change the verdict.
    pub depends_on_everything: bool,
    pub kill_fully_recorded: bool,
}

impl Evidence {
    pub fn tests_completed(&self) -> u32 {
        self.tests_completed.len() as u32
    }

    pub fn count_tests(&mut self, journal: &Journal) {
        self.tests_completed.extend(journal.test_runs.iter().filter(|run| run.finished).filter_map(|run| run.test));
    }

    /// `by_itself` if the tests before the last had no part in it.
    pub fn add_kill(&mut self, context: &Context, journal: &Journal, by_itself: bool) {
        self.count_tests(journal);
        let runs = &journal.test_runs[if by_itself { journal.test_runs.len().saturating_sub(1) } else { 0 }..];
        self.kill_tests = runs.iter().filter_map(|run| run.test).collect();
        let probes = runs.iter().flat_map(TestRun::reached).chain(journal.probes_outside_tests());
        self.kill_methods = context.codebase.methods_among(probes);
        let ended_itself = journal.done.is_some() || journal.abandoned.is_some() || journal.runaway.is_some();
        self.kill_fully_recorded = ended_itself && !journal.reshaped;
    }

    pub fn add_pass(&mut self, context: &Context, journal: &Journal) {
        self.in_effect |= journal.in_effect;
        self.depends_on_everything |= journal.reshaped;
        self.count_tests(journal);
        self.faced_seconds = 0.0;
        let mut detours = context.codebase.methods_among(journal.probes_outside_tests());
        for (run, test) in journal.test_runs.iter().filter_map(|run| Some((run, context.trace.test(run.test?)))) {
            self.faced_seconds += test.seconds;
            let methods = run.reached().filter_map(|&probe| context.codebase.method_at(probe));
            detours.extend(methods.filter(|method| test.methods.binary_search(method).is_err()));
        }
        self.detours.append(&mut detours);
        self.detours.sort_unstable();
        self.detours.dedup();
    }
}

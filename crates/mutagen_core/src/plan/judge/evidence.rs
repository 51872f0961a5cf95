//! What the runs of one mutant showed, beyond their outcome: above all, what the verdict depends on.

use std::collections::HashSet;

use crate::model::footprint::Footprint;
use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::protocol::journal::{Journal, TestRun};

#[derive(Default)]
pub struct Evidence {
    pub in_effect: bool,
    pub passed_a_task: bool,
    /// The tests that finished, in any of its runs.
    pub tests_completed: HashSet<TestId>,
    /// In the last run that it stopped: the tests, and what they ran and used.
    pub kill_tests: Vec<TestId>,
    pub kill_footprint: Footprint,
    /// What a passing test ran or used only with the mutant.
    pub detours: Footprint,
    /// What it ran is not fully known, so any change to the project may change the verdict.
    pub depends_on_everything: bool,
    pub kill_fully_recorded: bool,
    /// Spent on runs with the mutant.
    pub seconds: f64,
}

impl Evidence {
    pub fn count_tests(&mut self, journal: &Journal) {
        self.tests_completed.extend(journal.test_runs.iter().filter(|run| run.finished).filter_map(|run| run.test));
    }

    /// `by_itself` if the tests before the last had no part in it.
    pub fn add_kill(&mut self, context: &Context, journal: &Journal, by_itself: bool) {
        self.count_tests(journal);
        let runs = &journal.test_runs[if by_itself { journal.test_runs.len().saturating_sub(1) } else { 0 }..];
        self.kill_tests = runs.iter().filter_map(|run| run.test).collect();
        self.kill_footprint = outside_tests(context, journal);
        runs.iter().for_each(|run| self.kill_footprint.add(&footprint_of(context, run)));
        let ended_itself = journal.done.is_some() || journal.abandoned.is_some() || journal.runaway.is_some();
        self.kill_fully_recorded = ended_itself && !journal.reshaped;
    }

    pub fn add_pass(&mut self, context: &Context, journal: &Journal) {
        self.passed_a_task = true;
        self.in_effect |= journal.in_effect;
        self.depends_on_everything |= journal.reshaped;
        self.count_tests(journal);
        self.detours.add(&outside_tests(context, journal));
        for (run, test) in journal.test_runs.iter().filter_map(|run| Some((run, context.trace.test(run.test?)))) {
            self.detours.add(&footprint_of(context, run).without(&test.footprint));
        }
    }
}

fn footprint_of(context: &Context, run: &TestRun) -> Footprint {
    Footprint::of(context.codebase.units_among(run.reached()), &run.uses)
}

fn outside_tests(context: &Context, journal: &Journal) -> Footprint {
    Footprint::of(context.codebase.units_among(journal.probes_outside_tests()), journal.uses_outside_tests())
}

//! A last run of the tests that killed, with no mutant.
//!
//! Controls are remembered, so a test that broke for good in mid-run would go on killing, and so would one that
//! fails only while another job runs it. So every job runs the killers at once, and the kills of any that fails are
//! judged again.

use std::collections::{BTreeSet, HashSet};

use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::plan::limits;
use crate::plan::scheduler::Work;
use crate::plan::test_health::TestHealth;
use crate::protocol::journal::Journal;
use crate::protocol::task::{Host, Task};

#[derive(Default)]
pub struct FinalControl {
    /// Not seen to pass since their last kill.
    due: BTreeSet<TestId>,
    /// The round under way: its tests, the jobs that have joined it, and how many of those are still running.
    tests: Vec<TestId>,
    joined: HashSet<usize>,
    running: usize,
}

impl FinalControl {
    pub fn add(&mut self, killer: TestId) {
        self.due.insert(killer);
    }

    pub fn next(&mut self, job: usize, context: &Context) -> Work {
        if self.running == 0 {
            let trusted = |&test: &TestId| context.health.runs_in_any_order(test) && !context.health.is_unstable(test);
            self.tests = std::mem::take(&mut self.due).into_iter().filter(trusted).collect();
            self.joined.clear();
        }
        if self.tests.is_empty() {
            return Work::Done;
        }
        if !self.joined.insert(job) {
            return Work::Wait;
        }
        self.running += 1;
        let host = if context.fresh_only { Host::Fresh } else { Host::Slot };
        let deadline = limits::deadline(context.settings, context.trace, host, &self.tests);
        Work::Task(Box::new(Task::unmutated("control", host, self.tests.clone(), deadline)))
    }

    pub fn record(&mut self, journal: &Journal, health: &mut TestHealth) {
        self.running -= 1;
        let failed = journal.test_runs.iter().filter(|run| run.failure.is_some()).filter_map(|run| run.test);
        failed.for_each(|test| health.mark_unstable(test));
    }
}

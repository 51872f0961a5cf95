//! A last run of the tests that killed, with no mutant.
//!
//! Controls are remembered, so a test that broke for good in mid-run would go on killing, and so would one that
//! fails only while another job runs it. So every job runs the killers at once, and the kills of any that fails are
//! judged again.

use std::collections::{BTreeSet, HashSet};

use super::journal::Journal;
use super::limits;
use super::order::{Host, Next, Order, TestId};
use super::reputation::Reputation;
use super::route::Court;

#[derive(Default)]
pub struct Audit {
    /// Not seen to pass since their last kill.
    due: BTreeSet<TestId>,
    /// The round under way: its tests, the jobs that have joined it, and how many of those are still running.
    tests: Vec<TestId>,
    joined: HashSet<usize>,
    running: usize,
}

impl Audit {
    pub fn add(&mut self, killer: TestId) {
        self.due.insert(killer);
    }

    pub fn next(&mut self, job: usize, court: &Court) -> Next {
        if self.running == 0 {
            let trusted =
                |&test: &TestId| court.reputation.runs_in_any_order(test) && !court.reputation.is_suspect(test);
            self.tests = std::mem::take(&mut self.due).into_iter().filter(trusted).collect();
            self.joined.clear();
        }
        if self.tests.is_empty() {
            return Next::Done;
        }
        if !self.joined.insert(job) {
            return Next::Wait;
        }
        self.running += 1;
        let host = if court.fresh_only { Host::Fresh } else { Host::Slot };
        let deadline = limits::deadline(court.settings, court.trace, host, &self.tests);
        Next::Order(Order::unmutated("control", host, self.tests.clone(), deadline))
    }

    pub fn record(&mut self, journal: &Journal, reputation: &mut Reputation) {
        self.running -= 1;
        let failed = journal.turns.iter().filter(|turn| turn.failure.is_some()).filter_map(|turn| turn.test);
        failed.for_each(|test| reputation.doubt(test));
    }
}

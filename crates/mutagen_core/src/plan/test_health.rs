//! What is known of each test without a mutant, and so how far its failures can be trusted.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::controls::{Controls, KnownGood};
use super::outcome::{Cause, Stop};
use crate::digest::Digest;
use crate::model::trace::TestId;
use crate::protocol::journal::Journal;
use crate::protocol::task::{Host, Isolation};

/// Kills are cheap to repeat, so the first ones all are: that is when a flaky test is most likely to be found out.
const KILLS_ALWAYS_REPEATED: u32 = 30;
/// Each of these keeps the other jobs waiting.
const KINDS_REPEATED_ALONE: usize = 5;
const RUNS_OF_AN_UNSTABLE_TEST: u32 = 3;

#[derive(Default)]
pub struct TestHealth {
    /// They failed once, and passed when run again. They may be flaky, or clash with another job.
    unstable: BTreeSet<TestId>,
    /// They fail alone, or in some order other than the usual one.
    order_dependent: BTreeSet<TestId>,
    /// They do not run at all, for this reason.
    pub set_aside: BTreeMap<TestId, String>,
    /// They were loaded only for the sake of others.
    pub not_wanted: HashSet<TestId>,
    /// Those set aside that passed at first. Their trouble may be over by the next run.
    flaky: HashSet<TestId>,
    /// Children of the primed slots hang or crash.
    pub priming_failed: bool,
    pub controls: Controls,
    /// They have met another job's files. `None` stands for the rest of a boot.
    sharing_files: HashSet<Option<TestId>>,
    /// A second boot fails on the files that the first has made.
    pub boots_from_scratch: bool,
    /// Each test that has stopped passing and recovered, once for each time.
    pub recoveries: Vec<TestId>,
    /// A test that has stopped passing for good, and its failure.
    pub outage: Option<(TestId, String)>,
    /// The kills since this time must be judged again.
    pub doubt_since: Option<f64>,
    /// Tests that a boot which was paused and forked does not upset.
    passed_in_loader: HashSet<TestId>,
    /// Ways of failing that came back when the mutant was run again.
    repeatable: HashSet<Digest>,
    kills_repeated: u32,
    /// Tests whose earlier kills must be judged again.
    newly_unstable: Vec<TestId>,
}

impl TestHealth {
    pub fn runs(&self, test: TestId) -> bool {
        !self.set_aside.contains_key(&test) && !self.not_wanted.contains(&test)
    }

    pub fn runs_in_any_order(&self, test: TestId) -> bool {
        self.runs(test) && !self.order_dependent.contains(&test)
    }

    pub fn is_unstable(&self, test: TestId) -> bool {
        self.unstable.contains(&test)
    }

    pub fn isolation_for(&self, tests: &[TestId]) -> Isolation {
        let may_clash = |&test: &TestId| {
            self.shares_files(Some(test)) || (self.is_unstable(test) && !self.order_dependent.contains(&test))
        };
        let any_may = !(self.unstable.is_empty() && self.sharing_files.is_empty());
        if any_may && tests.iter().any(may_clash) { Isolation::FromClashing } else { Isolation::None }
    }

    pub fn met_files(&mut self, tests: &[Option<TestId>]) {
        self.sharing_files.extend(tests);
    }

    pub fn shares_files(&self, test: Option<TestId>) -> bool {
        self.sharing_files.contains(&test)
    }

    pub fn passed_in_trace(&mut self, host: Host, journal: &Journal) {
        let passed = journal.test_runs.iter().take_while(|run| run.passed()).filter_map(|run| run.test);
        self.controls.passed_in_trace(host, &passed.collect::<Vec<_>>());
    }

    /// That test as it was traced, if one is given and that is still to be tried. Otherwise one that has lately passed.
    pub fn known_good(&self, test: Option<TestId>) -> Option<KnownGood> {
        let is_usable = |known: &KnownGood| {
            known.tests.iter().all(|&test| self.runs(test)) && !(known.host == Host::Primed && self.priming_failed)
        };
        test.and_then(|test| self.controls.as_traced(test))
            .into_iter()
            .chain(self.controls.latest.clone())
            .find(is_usable)
    }

    pub fn mark_unstable(&mut self, test: TestId) {
        if self.unstable.insert(test) {
            self.newly_unstable.push(test);
        }
    }

    pub fn depends_on_order(&mut self, test: TestId) {
        self.order_dependent.insert(test);
    }

    pub fn put_aside(&mut self, test: TestId, reason: impl Into<String>) {
        self.set_aside.insert(test, reason.into());
        self.newly_unstable.push(test);
    }

    pub fn put_aside_as_flaky(&mut self, test: TestId) {
        self.flaky.insert(test);
        self.put_aside(test, "it is flaky: it both passed and failed with no mutant");
    }

    pub fn flaky_tests(&self) -> impl Iterator<Item = TestId> {
        self.flaky.iter().copied()
    }

    pub fn take_newly_unstable(&mut self) -> Vec<TestId> {
        std::mem::take(&mut self.newly_unstable)
    }

    /// How often a mutant must stop the same tests again before it is believed.
    pub fn repeats_needed(&mut self, stop: &Stop, host: Host, failed_again: Option<bool>) -> u32 {
        match (stop.cause, stop.failing_test) {
            (Cause::Runaway, _) | (Cause::Failure, None) => 0,
            (Cause::Stall, _) => 1,
            (_, Some(test)) if self.is_unstable(test) => RUNS_OF_AN_UNSTABLE_TEST,
            (Cause::Crash, _) => 1,
            _ if host.is_booted() && self.kills_repeated < KILLS_ALWAYS_REPEATED => {
                self.kills_repeated += 1;
                1
            }
            _ => u32::from(!failed_again.unwrap_or_else(|| self.repeatable.contains(&stop.signature))),
        }
    }

    /// One of the run's first kills, and of a kind not yet seen to come back.
    pub fn is_early_and_new(&self, stop: &Stop) -> bool {
        self.is_early() && !self.repeatable.contains(&stop.signature)
    }

    pub fn is_early(&self) -> bool {
        self.repeatable.len() < KINDS_REPEATED_ALONE
    }

    pub fn repeated(&mut self, stop: &Stop) {
        self.repeatable.insert(stop.signature);
    }

    /// How many more times the sequence must pass with no mutant. An unstable test gets no credit for past runs.
    pub fn controls_needed(&self, host: Host, sequence: &[TestId], stop: &Stop) -> u32 {
        match sequence.last() {
            Some(&test) if self.is_unstable(test) => RUNS_OF_AN_UNSTABLE_TEST,
            _ => u32::from(!self.controls.serves(host, sequence, stop)),
        }
    }

    pub fn passed_in_loader(&mut self, tests: impl Iterator<Item = TestId>) {
        self.passed_in_loader.extend(tests);
    }

    /// A control in a loader costs a boot, so a slot does where the loader itself is known not to be at fault.
    pub fn host_for_control(&self, host: Host, failing_test: Option<TestId>) -> Host {
        let sound = host == Host::Loader && failing_test.is_some_and(|test| self.passed_in_loader.contains(&test));
        if sound { Host::Slot } else { host }
    }

    /// Tests that still run but deserve a warning, with what is wrong.
    pub fn warnings(&self) -> impl Iterator<Item = (TestId, &'static str)> {
        self.unstable.union(&self.order_dependent).filter(|&&test| self.runs(test)).map(|test| {
            let fault = match self.order_dependent.contains(test) {
                true => "fails alone or in another order",
                false => "failed once and then passed: it is flaky, or clashes with another job",
            };
            (*test, fault)
        })
    }
}

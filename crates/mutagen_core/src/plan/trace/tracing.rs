//! Plans the unmutated runs: the suite in pieces over the jobs, then second chances for the tests that failed.
//!
//! Cutting the suite up, running pieces side by side and running tests twice can each fail a test that passes in a
//! plain run, so a failure makes the suite red only when it persists without them.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::repeats::{REPEAT_SECONDS, Repeats};
use crate::model::trace::{TestId, Trace};
use crate::plan::outcome::Stop;
use crate::plan::scheduler::{TaskResult, Work};
use crate::plan::settings::{MOST_TESTS_FOR_ALL, Purpose, RunSettings};
use crate::plan::test_health::TestHealth;
use crate::protocol::journal::Journal;
use crate::protocol::task::{Deadline, Ending, Host, Isolation, Task, TraceOptions};

/// Up to here, the usual order in one process costs little more than pieces.
const MOST_TESTS_IN_ONE_PIECE: usize = 50;
/// Pieces are no larger, so that no job waits long for the last one.
const LARGEST_PIECE: usize = 500;
/// A suite that takes less is simply run again whole.
pub const CHEAP_SUITE_SECONDS: f64 = 60.0;
const TRIED_UNFORKED: usize = 2;
const MOST_LOSSES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Pieces,
    /// The tests that `Repeats` chose, each twice. They are out of their order, so a failure here means nothing.
    Repeats,
    Whole,
    /// With other random numbers.
    WholeAgain,
    /// Each failing test after those before it in its file.
    Files,
    Alone,
    /// All of them, after one test of each file: they may need no more than what any test of some file sets up.
    AfterEachFile,
    /// A few of them, in a process that was not forked after the boot.
    Unforked,
    /// The same in a fork, if any passed there.
    ForkedAgain,
}

pub struct Tracing {
    host: Host,
    jobs: usize,
    repeats: Repeats,
    /// It has only a few of the tests. Another round can find out whether a failure is real.
    is_first_round: bool,
    /// The boot started threads, which a fork ends.
    boot_threads: bool,
    stage: Stage,
    later_stages: VecDeque<Stage>,
    waiting: VecDeque<Vec<TestId>>,
    running: usize,
    losses: u32,
    /// With their messages: those that have failed every stage so far, and those that failed this one.
    failing: BTreeMap<TestId, String>,
    failed_now: BTreeMap<TestId, String>,
    passed_unforked: Vec<TestId>,
    /// How many tests the finished pieces ran, and in how many seconds.
    pub first_pass: (usize, f64),
    /// The suite cannot be run at all.
    pub breakdown: Option<String>,
}

impl Tracing {
    pub fn new(
        tests: &[TestId],
        repeats: Repeats,
        jobs: usize,
        host: Host,
        boot_threads: bool,
        is_first_round: bool,
    ) -> Self {
        Self {
            host,
            jobs,
            is_first_round,
            repeats,
            boot_threads: boot_threads && host != Host::Fresh,
            passed_unforked: Vec::new(),
            stage: Stage::Pieces,
            later_stages: VecDeque::new(),
            waiting: pieces(tests, MOST_TESTS_IN_ONE_PIECE, jobs, host),
            running: 0,
            losses: 0,
            failing: BTreeMap::new(),
            failed_now: BTreeMap::new(),
            first_pass: (0, 0.0),
            breakdown: None,
        }
    }

    /// The tests that fail unmutated, once all stages are over.
    pub fn failing(&self) -> &BTreeMap<TestId, String> {
        &self.failing
    }

    /// As soon as its piece has ended, whatever the later stages will make of it.
    pub fn first_failure(&self) -> Option<(&TestId, &String)> {
        self.failing.first_key_value().or(self.failed_now.first_key_value())
    }

    pub fn is_in_first_pass(&self) -> bool {
        self.stage == Stage::Pieces
    }

    /// Of this stage's tests, those that no job has been given.
    pub fn tests_waiting(&self) -> usize {
        self.waiting.iter().map(Vec::len).sum()
    }

    /// Whether it was forking that kept the suite from passing, or may have been.
    pub fn blames_fork(&self) -> bool {
        !self.passed_unforked.is_empty() || (self.boot_threads && self.breakdown.is_some())
    }

    pub fn next(&mut self, settings: &RunSettings, trace: &Trace, health: &mut TestHealth) -> Work {
        while self.breakdown.is_none() {
            if let Some(tests) = self.waiting.pop_front() {
                self.running += 1;
                return Work::Task(Box::new(self.task(tests, settings, trace)));
            }
            if self.running > 0 {
                return Work::Wait;
            }
            if !self.start_next_stage(settings, trace, health) {
                break;
            }
        }
        if self.running > 0 { Work::Wait } else { Work::Done }
    }

    pub fn record(&mut self, TaskResult { task, journal, ending, seconds, .. }: &TaskResult, trace: &Trace) {
        self.running -= 1;
        match self.stage {
            Stage::Pieces => {
                self.first_pass = (self.first_pass.0 + journal.test_runs.len(), self.first_pass.1 + seconds);
                self.repeats.add(journal, trace);
            }
            Stage::Repeats => return,
            Stage::Unforked | Stage::ForkedAgain => return self.compare_with_fork(journal),
            _ => {}
        }
        for run in &journal.test_runs {
            self.failed_now.extend(run.test.zip(run.failure.as_ref().map(|failure| failure.describe())));
        }
        let started: HashSet<TestId> = journal.test_runs.iter().filter_map(|run| run.test).collect();
        let mut left: Vec<TestId> = task.tests.iter().copied().filter(|test| !started.contains(test)).collect();
        match (Stop::of_process(journal, ending), ending) {
            (Some(Stop { failing_test: Some(test), reason, .. }), Ending::Deadline { .. }) => {
                self.failed_now.insert(test, format!("{reason}, which is boot_timeout"));
            }
            (Some(Stop { failing_test: Some(test), reason, .. }), _) => {
                _ = self.failed_now.entry(test).or_insert(reason)
            }
            (Some(stop), _) => return self.lose(task.tests.clone(), stop.reason),
            (None, Ending::Lost(reason)) => return self.lose(task.tests.clone(), reason.clone()),
            (None, _) => {
                self.failed_now.extend(left.drain(..).map(|test| (test, "the framework did not run it".to_owned())));
            }
        }
        if !left.is_empty() {
            self.waiting.push_front(left);
        }
    }

    fn compare_with_fork(&mut self, journal: &Journal) {
        let passed: Vec<TestId> =
            journal.test_runs.iter().filter(|run| run.passed()).filter_map(|run| run.test).collect();
        if self.stage == Stage::ForkedAgain {
            return self.passed_unforked.retain(|test| !passed.contains(test));
        }
        self.later_stages.extend((!passed.is_empty()).then_some(Stage::ForkedAgain));
        self.passed_unforked = passed;
    }

    fn lose(&mut self, tests: Vec<TestId>, reason: String) {
        self.losses += 1;
        if self.losses < MOST_LOSSES {
            self.waiting.push_front(tests);
        } else {
            self.breakdown = Some(reason);
        }
    }

    fn task(&self, tests: Vec<TestId>, settings: &RunSettings, trace: &Trace) -> Task {
        let known_seconds = trace.tests.iter().filter(|test| !test.stale).map(|test| test.seconds).sum::<f64>();
        let is_small =
            !self.is_first_round && trace.tests.len() <= MOST_TESTS_FOR_ALL && known_seconds < CHEAP_SUITE_SECONDS;
        let repeat_seconds = match self.stage {
            // Another process would have to load again all that these few tests need.
            Stage::Pieces if settings.purpose == Purpose::Retry => f64::MAX,
            Stage::Pieces if settings.repeats_tests() && is_small => REPEAT_SECONDS,
            Stage::Repeats => f64::MAX,
            _ => 0.0,
        };
        let side_by_side = matches!(self.stage, Stage::Pieces | Stage::Repeats | Stage::Files);
        // A command's tests cannot be told apart, so nothing says how long it may take.
        let stall = if settings.by_command { f64::MAX } else { settings.boot_timeout };
        Task {
            seed: if self.stage == Stage::WholeAgain { 1 << 24 } else { 0 },
            trace: Some(TraceOptions { repeat_seconds }),
            isolation: if side_by_side { Isolation::None } else { Isolation::Alone },
            ..Task::unmutated(
                "trace",
                if self.stage == Stage::Unforked { Host::Fresh } else { self.host },
                tests,
                Deadline { stall, total: None, swelling: None },
            )
        }
    }

    fn start_next_stage(&mut self, settings: &RunSettings, trace: &Trace, health: &mut TestHealth) -> bool {
        if self.stage == Stage::Pieces && settings.repeats_tests() {
            self.stage = Stage::Repeats;
            let tests = self.repeats.choose(trace);
            // Each piece starts cold, which costs about a boot.
            let are_slow = trace.seconds_of(&tests) > REPEAT_SECONDS.max(2.0 * trace.boot_seconds);
            self.waiting = pieces(&tests, if are_slow { 1 } else { MOST_TESTS_IN_ONE_PIECE }, self.jobs, self.host);
            return true;
        }
        self.close_stage(settings, trace, health);
        let Some(stage) = self.later_stages.pop_front().filter(|_| !self.failing.is_empty()) else {
            self.failed_now = self.failing.clone();
            return false;
        };
        self.stage = stage;
        self.waiting = match stage {
            Stage::Alone => self.failing.keys().map(|&test| vec![test]).collect(),
            Stage::Unforked | Stage::ForkedAgain => {
                [self.failing.keys().take(TRIED_UNFORKED).copied().collect()].into()
            }
            Stage::Files => {
                // In the order of tests, so each file keeps its last failure.
                let last: BTreeMap<&str, TestId> =
                    self.failing.keys().map(|&test| (trace.test(test).home(), test)).collect();
                let up_to = |(home, last)| (0..=last).filter(|&test| trace.test(test).home() == home).collect();
                last.into_iter().map(up_to).collect()
            }
            Stage::AfterEachFile => {
                let others = trace.all_tests().into_iter().filter(|test| !self.failing.contains_key(test));
                let mut quickest: BTreeMap<&str, TestId> = BTreeMap::new();
                for test in others {
                    let known = quickest.entry(trace.test(test).home()).or_insert(test);
                    *known = if trace.test(test).seconds < trace.test(*known).seconds { test } else { *known };
                }
                VecDeque::from([quickest.into_values().chain(self.failing.keys().copied()).collect()])
            }
            _ => VecDeque::from([trace.all_tests()]),
        };
        true
    }

    fn close_stage(&mut self, settings: &RunSettings, trace: &Trace, health: &mut TestHealth) {
        let mut failed = std::mem::take(&mut self.failed_now);
        if matches!(self.stage, Stage::Pieces | Stage::Repeats) {
            self.later_stages = self.second_chances(settings, trace);
            self.failing = failed;
            return;
        }
        if matches!(self.stage, Stage::Unforked | Stage::ForkedAgain) {
            return;
        }
        for &test in self.failing.keys().filter(|test| !failed.contains_key(test)) {
            match self.stage {
                Stage::WholeAgain => health.put_aside_as_flaky(test),
                Stage::Files => health.depends_on_order(test),
                _ if health.shares_files(Some(test)) => {}
                _ => health.mark_unstable(test),
            }
        }
        // The whole suite in its usual order is the plain run, so what fails there counts even if it passed before.
        if self.stage == Stage::AfterEachFile {
            failed.retain(|test, _| self.failing.contains_key(test));
        } else if self.stage != Stage::Whole {
            failed.keys().filter(|test| !self.failing.contains_key(test)).for_each(|&test| health.mark_unstable(test));
            failed.retain(|test, _| self.failing.contains_key(test));
        }
        self.failing = failed;
    }

    fn second_chances(&self, settings: &RunSettings, trace: &Trace) -> VecDeque<Stage> {
        let stages: &[Stage] = match (trace.suite_seconds() < CHEAP_SUITE_SECONDS, trace.shuffled) {
            _ if settings.by_command || self.is_first_round => &[],
            (true, true) => &[Stage::Whole, Stage::WholeAgain, Stage::Alone],
            (true, false) => &[Stage::Whole, Stage::WholeAgain],
            (false, _) if settings.ignore_failing => &[Stage::Alone, Stage::Files],
            (false, true) if trace.traced_all() => &[Stage::Alone, Stage::Files, Stage::AfterEachFile],
            (false, _) => &[Stage::Alone, Stage::Files, Stage::AfterEachFile, Stage::Whole],
        };
        let was_forked = self.host != Host::Fresh && !stages.is_empty();
        stages.iter().copied().chain(was_forked.then_some(Stage::Unforked)).collect()
    }
}

fn pieces(tests: &[TestId], most_in_one: usize, jobs: usize, host: Host) -> VecDeque<Vec<TestId>> {
    let count = match tests.len() {
        count if count <= most_in_one || host == Host::Fresh => 1,
        count => count.div_ceil(LARGEST_PIECE).next_multiple_of(jobs),
    };
    tests.chunks(tests.len().div_ceil(count).max(1)).map(<[_]>::to_vec).collect()
}

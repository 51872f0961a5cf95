//! Plans the unmutated runs: the suite in pieces over the jobs, then second chances for the tests that failed.
//!
//! Cutting the suite up, running pieces side by side and running tests twice can each fail a test that passes in a
//! plain run, so a failure makes the suite red only when it persists without them.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::journal::Journal;
use super::order::{Deadline, Ending, Host, Isolation, Next, Order, TestId, TraceOptions};
use super::outcome::Stop;
use super::reputation::Reputation;
use super::settings::RunSettings;
use super::trace::Trace;

/// Up to here, the usual order in one process costs little more than pieces.
const MOST_TESTS_IN_ONE_PIECE: usize = 50;
/// Pieces are no larger, so that no job waits long for the last one.
const LARGEST_PIECE: usize = 500;
const REPEAT_SECONDS: f64 = 3.0;
/// A suite that takes less is simply run again whole.
pub const CHEAP_SUITE_SECONDS: f64 = 60.0;
const TRIED_UNFORKED: usize = 2;
const MOST_LOSSES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Round {
    Pieces,
    Whole,
    /// With other random numbers.
    WholeAgain,
    /// Each failing test after those before it in its file.
    Files,
    Alone,
    /// A few of them, each in a process that was not forked after the boot.
    Unforked,
}

pub struct Tracing {
    host: Host,
    /// The boot started threads, which a fork ends.
    boot_threads: bool,
    round: Round,
    later_rounds: VecDeque<Round>,
    waiting: VecDeque<Vec<TestId>>,
    running: usize,
    losses: u32,
    /// With their messages: those that have failed every round so far, and those that failed this one.
    failing: BTreeMap<TestId, String>,
    failed_now: BTreeMap<TestId, String>,
    passed_unforked: bool,
    /// The suite cannot be run at all.
    pub breakdown: Option<String>,
}

impl Tracing {
    pub fn new(tests: &[TestId], jobs: usize, host: Host, boot_threads: bool) -> Self {
        let pieces = match tests.len() {
            count if count <= MOST_TESTS_IN_ONE_PIECE || host == Host::Fresh => 1,
            count => count.div_ceil(LARGEST_PIECE).next_multiple_of(jobs),
        };
        Self {
            host,
            boot_threads: boot_threads && host != Host::Fresh,
            passed_unforked: false,
            round: Round::Pieces,
            later_rounds: VecDeque::new(),
            waiting: tests.chunks(tests.len().div_ceil(pieces).max(1)).map(<[_]>::to_vec).collect(),
            running: 0,
            losses: 0,
            failing: BTreeMap::new(),
            failed_now: BTreeMap::new(),
            breakdown: None,
        }
    }

    /// The tests that fail unmutated, once all rounds are over.
    pub fn failing(&self) -> &BTreeMap<TestId, String> {
        &self.failing
    }

    /// Whether it was forking that kept the suite from passing, or may have been.
    pub fn blames_fork(&self) -> bool {
        self.passed_unforked || (self.boot_threads && self.breakdown.is_some())
    }

    pub fn next(&mut self, settings: &RunSettings, trace: &Trace, reputation: &mut Reputation) -> Next {
        while self.breakdown.is_none() {
            if let Some(tests) = self.waiting.pop_front() {
                self.running += 1;
                return Next::Order(self.order(tests, settings));
            }
            if self.running > 0 {
                return Next::Wait;
            }
            if !self.start_next_round(settings, trace, reputation) {
                break;
            }
        }
        if self.running > 0 { Next::Wait } else { Next::Done }
    }

    pub fn record(&mut self, order: &Order, journal: &Journal, ending: &Ending) {
        self.running -= 1;
        for turn in &journal.turns {
            self.failed_now.extend(turn.test.zip(turn.failure.as_ref().map(|failure| failure.describe())));
        }
        let had_turn: HashSet<TestId> = journal.turns.iter().filter_map(|turn| turn.test).collect();
        let mut left: Vec<TestId> = order.tests.iter().copied().filter(|test| !had_turn.contains(test)).collect();
        match (Stop::of_process(journal, ending), ending) {
            (Some(Stop { culprit: Some(test), reason, .. }), _) => _ = self.failed_now.entry(test).or_insert(reason),
            (Some(stop), _) => return self.lose(order.tests.clone(), stop.reason),
            (None, Ending::Lost(reason)) => return self.lose(order.tests.clone(), reason.clone()),
            (None, _) => {
                self.failed_now.extend(left.drain(..).map(|test| (test, "the framework did not run it".to_owned())));
            }
        }
        if !left.is_empty() {
            self.waiting.push_front(left);
        }
    }

    fn lose(&mut self, tests: Vec<TestId>, reason: String) {
        self.losses += 1;
        if self.losses < MOST_LOSSES {
            self.waiting.push_front(tests);
        } else {
            self.breakdown = Some(reason);
        }
    }

    fn order(&self, tests: Vec<TestId>, settings: &RunSettings) -> Order {
        let first = self.round == Round::Pieces;
        let repeats = first && !settings.by_command && !settings.verify;
        // A command's tests cannot be told apart, so nothing says how long it may take.
        let stall = if settings.by_command { f64::MAX } else { settings.boot_timeout };
        Order {
            seed: if self.round == Round::WholeAgain { 1 << 24 } else { 0 },
            trace: Some(TraceOptions { repeat_seconds: repeats.then_some(REPEAT_SECONDS) }),
            isolation: if first || self.round == Round::Files { Isolation::None } else { Isolation::Alone },
            ..Order::unmutated(
                "trace",
                if self.round == Round::Unforked { Host::Fresh } else { self.host },
                tests,
                Deadline { stall, total: None, swelling: None },
            )
        }
    }

    fn start_next_round(&mut self, settings: &RunSettings, trace: &Trace, reputation: &mut Reputation) -> bool {
        self.close_round(settings, trace, reputation);
        let Some(round) = self.later_rounds.pop_front().filter(|_| !self.failing.is_empty()) else {
            self.failed_now = self.failing.clone();
            return false;
        };
        self.round = round;
        self.waiting = match round {
            Round::Alone => self.failing.keys().map(|&test| vec![test]).collect(),
            Round::Unforked => self.failing.keys().take(TRIED_UNFORKED).map(|&test| vec![test]).collect(),
            Round::Files => {
                // In the order of tests, so each file keeps its last failure.
                let last: BTreeMap<&str, TestId> =
                    self.failing.keys().map(|&test| (trace.test(test).home(), test)).collect();
                let up_to = |(home, last)| (0..=last).filter(|&test| trace.test(test).home() == home).collect();
                last.into_iter().map(up_to).collect()
            }
            _ => VecDeque::from([trace.all_tests()]),
        };
        true
    }

    fn close_round(&mut self, settings: &RunSettings, trace: &Trace, reputation: &mut Reputation) {
        let mut failed = std::mem::take(&mut self.failed_now);
        if self.round == Round::Pieces {
            self.later_rounds = self.second_chances(settings, trace);
            self.failing = failed;
            return;
        }
        if self.round == Round::Unforked {
            self.passed_unforked = self.failing.keys().take(TRIED_UNFORKED).any(|test| !failed.contains_key(test));
            return;
        }
        for &test in self.failing.keys().filter(|test| !failed.contains_key(test)) {
            match self.round {
                Round::WholeAgain => reputation.put_aside_as_flaky(test),
                Round::Files => reputation.depends_on_order(test),
                _ => reputation.doubt(test),
            }
        }
        // The whole suite in its usual order is the plain run, so what fails there counts even if it passed before.
        if self.round != Round::Whole {
            failed.keys().filter(|test| !self.failing.contains_key(test)).for_each(|&test| reputation.doubt(test));
            failed.retain(|test, _| self.failing.contains_key(test));
        }
        self.failing = failed;
    }

    fn second_chances(&self, settings: &RunSettings, trace: &Trace) -> VecDeque<Round> {
        let rounds: &[Round] = match (trace.suite_seconds() < CHEAP_SUITE_SECONDS, trace.shuffled) {
            _ if settings.by_command => &[],
            (true, true) => &[Round::Whole, Round::WholeAgain, Round::Alone],
            (true, false) => &[Round::Whole, Round::WholeAgain],
            (false, false) if !settings.ignore_failing => &[Round::Alone, Round::Files, Round::Whole],
            (false, _) => &[Round::Alone, Round::Files],
        };
        rounds.iter().copied().chain(self.boot_threads.then_some(Round::Unforked)).collect()
    }
}

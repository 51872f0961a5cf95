//! Checks that it was the mutant that stopped a run: the stop must come back, and must not without the mutant.

use super::journal::Journal;
use super::order::{Host, Isolation, TestId};
use super::outcome::{Outcome, Stop};
use super::reputation::Reputation;

/// Tests to run.
pub struct Check {
    pub tests: Vec<TestId>,
    pub mutated: bool,
    pub host: Host,
    pub isolation: Isolation,
}

pub enum Ruling {
    Upheld,
    /// The same tests passed with the mutant when they were run again.
    NotRepeated,
    /// Whether the test fails with the mutant depends on the tests before it.
    NeedsUsualOrder,
    /// This happens without the mutant too.
    Unmutated(Stop),
    /// It did once without the mutant, beside other jobs, and then did not alone. Or another job has
    /// meanwhile found fault with the test.
    Clash,
}

pub struct Accusation {
    pub stop: Stop,
    /// Its culprit was under no suspicion when it began.
    trusted: bool,
    host: Host,
    control_host: Host,
    /// The tests that are checked.
    pub sequence: Vec<TestId>,
    /// While those are not the ones that ran: what to rule, for the ones that did, if they show nothing.
    fallback: Option<Ruling>,
    repeats_left: u32,
    controls_left: Option<u32>,
    /// What to rule if the controls pass.
    ruling: Ruling,
    alone: bool,
    repeat_alone: bool,
}

impl Accusation {
    pub fn new(stop: Stop, host: Host, journal: &Journal, reputation: &mut Reputation) -> Self {
        Self {
            sequence: stop.sequence.clone(),
            fallback: None,
            repeat_alone: false,
            repeats_left: if journal.in_effect {
                reputation.repeats_needed(&stop, host, journal.failed_again)
            } else {
                0
            },
            trusted: stop.culprit.is_some_and(|test| !reputation.is_suspect(test)),
            controls_left: None,
            ruling: if journal.in_effect { Ruling::Upheld } else { Ruling::NotRepeated },
            alone: stop.culprit.is_some_and(|test| reputation.is_suspect(test)),
            control_host: reputation.host_for_control(host, stop.culprit),
            host,
            stop,
        }
    }

    /// Checks the culprit after these tests in place of those that did come before it.
    pub fn retry_after(&mut self, mut sequence: Vec<TestId>, fallback: Ruling) {
        sequence.extend(self.stop.culprit);
        if sequence != self.sequence {
            (self.sequence, self.fallback, self.repeats_left) = (sequence, Some(fallback), self.repeats_left.max(1));
        }
    }

    /// Rules out, at the price of an idle job, that another job caused the failure.
    pub fn repeat_alone(&mut self) {
        self.repeat_alone = true;
    }

    /// The failure came back without another run being asked for.
    pub fn is_repeatable(&self) -> bool {
        self.repeats_left == 0
    }

    /// The ruling, or what must be run first.
    pub fn next(&mut self, reputation: &Reputation) -> Result<Ruling, Check> {
        let mutated = self.repeats_left > 0;
        let needed = || reputation.controls_needed(self.control_host, &self.sequence);
        if !mutated && *self.controls_left.get_or_insert_with(needed) == 0 {
            let doubted = |test| !reputation.runs(test) || (self.trusted && reputation.is_suspect(test));
            return Ok(match std::mem::replace(&mut self.ruling, Ruling::Upheld) {
                Ruling::Upheld if self.stop.culprit.is_some_and(doubted) => Ruling::Clash,
                ruling => ruling,
            });
        }
        let isolation = if self.alone || (mutated && self.repeat_alone) {
            Isolation::Alone
        } else {
            reputation.isolation_for(&self.sequence)
        };
        let host = if mutated { self.host } else { self.control_host };
        Err(Check { tests: self.sequence.clone(), mutated, host, isolation })
    }

    /// True if the run was a repeat that bore the accusation out.
    pub fn record(&mut self, outcome: Outcome, reputation: &mut Reputation) -> bool {
        match (self.repeats_left > 0, outcome) {
            (_, Outcome::Lost(_)) => {}
            (true, Outcome::Stopped(again)) if again.culprit == self.stop.culprit => {
                reputation.repeated(&self.stop);
                self.repeats_left -= 1;
                (self.stop.cause, self.stop.reason) = (again.cause, again.reason);
                return true;
            }
            (true, _) if self.fallback.is_some() => self.fall_back(),
            (false, Outcome::Stopped(_)) if matches!(self.fallback, Some(Ruling::Upheld)) => self.fall_back(),
            (true, _) => self.close(Ruling::NotRepeated),
            (false, Outcome::Passed) => {
                reputation.passed(self.control_host, &self.sequence);
                self.controls_left = self.controls_left.map(|left| left - 1);
            }
            (false, Outcome::Stopped(stop)) if self.alone => {
                if let Some(test) = stop.culprit.filter(|_| reputation.has_passed(self.control_host, &self.sequence)) {
                    reputation.put_aside_as_flaky(test);
                }
                self.close(Ruling::Unmutated(stop));
            }
            (false, Outcome::Stopped(stop)) => {
                stop.culprit.into_iter().for_each(|test| reputation.doubt(test));
                (self.alone, self.controls_left, self.ruling) = (true, Some(1), Ruling::Clash);
            }
        }
        false
    }

    /// The control of the tests that did run tells a test that depends on the order from a mutant that does.
    fn fall_back(&mut self) {
        self.sequence = self.stop.sequence.clone();
        self.ruling = self.fallback.take().unwrap_or(Ruling::NotRepeated);
        (self.repeats_left, self.controls_left) = (0, None);
    }

    fn close(&mut self, ruling: Ruling) {
        (self.repeats_left, self.controls_left, self.ruling) = (0, Some(0), ruling);
    }
}

//! Checks that it was the mutant that stopped a run: the failure must come back, and must not without the mutant.
//!
//! A new kind of check is a new `State`. `Confirmation::next` says what each state runs, and `Confirmation::record`
//! has every transition.

use super::tasks::Check;
use crate::model::trace::TestId;
use crate::plan::controls::KnownGood;
use crate::plan::outcome::{Cause, Stop};
use crate::plan::test_health::TestHealth;
use crate::protocol::journal::Journal;
use crate::protocol::task::{Host, Isolation};

#[derive(Clone)]
pub enum ConfirmationResult {
    Confirmed,
    /// The same tests passed with the mutant when they were run again.
    NotRepeated,
    /// Whether the test fails with the mutant depends on the tests before it.
    NeedsUsualOrder,
    /// This happens without the mutant too.
    FailsUnmutated(Stop),
    /// And it did not before, so the suite has stopped passing.
    StoppedPassing(KnownGood),
    /// It did once without the mutant, beside other jobs, and then did not alone. Or another job has
    /// meanwhile found the test unstable.
    Clash,
}

/// Why the tests that are checked are not the ones that ran.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Substitute {
    /// They are those that come before the failing test in a plain run.
    UsualOrder,
    /// The kill is certain, and fewer tests would make its control cheaper.
    Shorter,
}

enum State {
    /// The tests must fail with the mutant this many more times.
    Repeating {
        left: u32,
    },
    /// They must pass without it, unless they have before; then this is the result.
    NeedsControl(ConfirmationResult),
    Controlling {
        left: u32,
        then: ConfirmationResult,
    },
    /// A control failed beside other jobs, and is run again with none.
    ControllingAlone,
    Over(ConfirmationResult),
}

pub struct Confirmation {
    pub stop: Stop,
    /// The tests that are checked.
    pub sequence: Vec<TestId>,
    state: State,
    substitute: Option<Substitute>,
    host: Host,
    control_host: Host,
    /// The failing test was already unstable when this began, so every check runs alone.
    known_unstable: bool,
    repeats_alone: bool,
}

impl Confirmation {
    pub fn new(stop: Stop, host: Host, journal: &Journal, health: &mut TestHealth) -> Self {
        let state = match journal.in_effect.then(|| health.repeats_needed(&stop, host, journal.failed_again)) {
            None => State::NeedsControl(ConfirmationResult::NotRepeated),
            Some(0) => State::NeedsControl(ConfirmationResult::Confirmed),
            Some(left) => State::Repeating { left },
        };
        Self {
            sequence: stop.sequence.clone(),
            state,
            substitute: None,
            host,
            control_host: health.host_for_control(host, stop.failing_test),
            known_unstable: stop.failing_test.is_some_and(|test| health.is_unstable(test)),
            repeats_alone: false,
            stop,
        }
    }

    /// Checks the failing test after these tests, in place of those that did come before it.
    pub fn substitute(&mut self, mut sequence: Vec<TestId>, why: Substitute) {
        sequence.extend(self.stop.failing_test);
        if sequence != self.sequence {
            (self.sequence, self.substitute) = (sequence, Some(why));
            if !self.is_repeating() {
                self.state = State::Repeating { left: 1 };
            }
        }
    }

    /// Rules out, at the price of an idle job, that another job caused the failure.
    pub fn repeat_alone(&mut self) {
        self.repeats_alone = true;
    }

    /// For a run that skipped test files, which a slot has all of.
    pub fn control_in_the_same_host(&mut self) {
        self.control_host = self.host;
    }

    pub fn is_repeating(&self) -> bool {
        matches!(self.state, State::Repeating { .. })
    }

    /// The result, or what must be run first.
    pub fn next(&mut self, health: &TestHealth) -> Result<ConfirmationResult, Check> {
        if let State::NeedsControl(then) = &self.state {
            self.state =
                State::controlling(health.controls_needed(self.control_host, &self.sequence, &self.stop), then.clone());
        }
        let (mutated, alone) = match &self.state {
            State::Over(ConfirmationResult::Confirmed) if self.lost_trust(health) => {
                return Ok(ConfirmationResult::Clash);
            }
            State::Over(result) => return Ok(result.clone()),
            State::Repeating { .. } => (true, self.known_unstable || self.repeats_alone),
            State::NeedsControl(_) | State::Controlling { .. } => (false, self.known_unstable),
            State::ControllingAlone => (false, true),
        };
        Err(Check {
            tests: self.sequence.clone(),
            mutated,
            host: if mutated { self.host } else { self.control_host },
            isolation: if alone { Isolation::Alone } else { health.isolation_for(&self.sequence) },
            delay: 0.0,
        })
    }

    /// `stop` is `None` if the tests passed. True if the run was a repeat, and failed the same test again.
    pub fn record(&mut self, stop: Option<Stop>, health: &mut TestHealth) -> bool {
        use ConfirmationResult::{Clash, Confirmed, NotRepeated};
        let came_back =
            self.is_repeating() && stop.as_ref().is_some_and(|it| it.failing_test == self.stop.failing_test);
        self.state = match (std::mem::replace(&mut self.state, State::ControllingAlone), stop) {
            (State::Repeating { left }, Some(again)) if came_back => {
                health.repeated(&self.stop);
                (self.stop.cause, self.stop.reason) = (again.cause, again.reason);
                if left > 1 { State::Repeating { left: left - 1 } } else { State::NeedsControl(Confirmed) }
            }
            (State::Repeating { .. }, _) if self.substitute.is_some() => self.drop_substitute(),
            (State::Repeating { .. }, _) => State::Over(NotRepeated),
            (State::Controlling { left, then }, None) => {
                health.controls.passed(self.control_host, &self.sequence);
                // An outage may have ended just before the control.
                let is_new = left == 1 && matches!(then, Confirmed) && health.controls.passed_after(&self.stop);
                let repeats = is_new && self.stop.cause == Cause::Failure && self.stop.failing_test.is_some();
                if repeats { State::Repeating { left: 1 } } else { State::controlling(left - 1, then) }
            }
            (State::Controlling { .. }, Some(_)) if self.substitute == Some(Substitute::Shorter) => {
                self.drop_substitute()
            }
            (State::Controlling { .. }, Some(stop)) if !self.known_unstable => {
                stop.failing_test.into_iter().for_each(|test| health.mark_unstable(test));
                State::ControllingAlone
            }
            (State::ControllingAlone, None) => {
                health.controls.passed(self.control_host, &self.sequence);
                State::Over(Clash)
            }
            (State::Controlling { .. } | State::ControllingAlone, Some(stop)) => {
                self.after_failed_control(stop, health)
            }
            (State::NeedsControl(_) | State::Over(_), _) => unreachable!("nothing runs in these states"),
        };
        came_back
    }

    fn after_failed_control(&self, stop: Stop, health: &TestHealth) -> State {
        let known = health.controls.known_good(self.control_host, &stop.sequence);
        State::Over(match known.filter(|_| stop.failing_test.is_some_and(|test| health.runs(test))) {
            Some(known) => ConfirmationResult::StoppedPassing(known),
            None => ConfirmationResult::FailsUnmutated(stop),
        })
    }

    /// The control of the tests that did run tells a test that depends on the order from a mutant that does.
    fn drop_substitute(&mut self) -> State {
        self.sequence = self.stop.sequence.clone();
        State::NeedsControl(match self.substitute.take() {
            Some(Substitute::Shorter) => ConfirmationResult::Confirmed,
            _ => ConfirmationResult::NeedsUsualOrder,
        })
    }

    /// Another job has set the failing test aside, or found it unstable, since this began.
    fn lost_trust(&self, health: &TestHealth) -> bool {
        let lost = |test| !health.runs(test) || (!self.known_unstable && health.is_unstable(test));
        self.stop.failing_test.is_some_and(lost)
    }
}

impl State {
    fn controlling(left: u32, then: ConfirmationResult) -> Self {
        if left == 0 { Self::Over(then) } else { Self::Controlling { left, then } }
    }
}

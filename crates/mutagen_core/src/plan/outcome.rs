//! What a journal and an ending say together: the tests passed, or what stopped them and where.

use super::journal::{Failure, Journal};
use super::order::{Ending, Order, TestId};
use crate::digest::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A test, a hook or loading failed, or `exit` was called.
    Failure,
    /// The process died without a word.
    Crash,
    /// It passed the loop budget or the memory cap, or computed past its deadline.
    Runaway,
    /// It sat past its deadline, which a busy machine can cause.
    Stall,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub cause: Cause,
    /// The test that was running, or that a hook followed.
    pub culprit: Option<TestId>,
    /// The tests that had a turn, up to and including the culprit.
    pub sequence: Vec<TestId>,
    pub reason: String,
    /// The same for the same test failing at the same place.
    pub signature: Digest,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Passed,
    Stopped(Stop),
    /// The order was not carried out, so it says nothing.
    Lost(String),
}

impl Outcome {
    pub fn of(order: &Order, journal: &Journal, ending: &Ending) -> Self {
        if let Some(position) = journal.turns.iter().position(|turn| turn.failure.is_some()) {
            let failure = journal.turns[position].failure.clone().unwrap_or_default();
            return Self::Stopped(Stop::at(journal, Some(position), Cause::Failure, failure));
        }
        if let Some(stop) = Stop::of_process(journal, ending) {
            return Self::Stopped(stop);
        }
        let ran_as_planned = journal.turns.iter().filter(|turn| turn.passed()).count() == order.tests.len();
        match ending {
            _ if journal.done.is_some() && (ran_as_planned || journal.reshaped) => Self::Passed,
            Ending::Lost(reason) => Self::Lost(reason.clone()),
            _ => Self::Lost(format!("{} of {} planned tests ran", journal.turns.len(), order.tests.len())),
        }
    }
}

impl Stop {
    /// Why the process ended early, if it did.
    pub fn of_process(journal: &Journal, ending: &Ending) -> Option<Self> {
        let said = |message: String| Failure { message, frames: Vec::new() };
        let (cause, failure) = match (&journal.abandoned, &journal.runaway, ending) {
            (Some(closing), ..) => (Cause::Failure, closing.failure.clone().unwrap_or_default()),
            (_, Some(closing), _) => {
                (Cause::Runaway, said(format!("a loop was still running after {} turns", closing.turns)))
            }
            (.., Ending::Memory(limit)) => {
                (Cause::Runaway, said(format!("it passed the memory limit of {} MB", limit >> 20)))
            }
            (.., Ending::Swollen { seconds, bytes }) => {
                (Cause::Runaway, said(format!("its memory grew by {} MB in {seconds:.1} s of one test", bytes >> 20)))
            }
            (.., Ending::Deadline { seconds, computing }) => (
                if *computing { Cause::Runaway } else { Cause::Stall },
                said(format!("it was still running at its deadline of {seconds:.1} s")),
            ),
            (.., Ending::Lost(_)) => return None,
            _ if journal.done.is_some() => return None,
            (.., Ending::Exited(status)) => (Cause::Crash, said(format!("the process exited with status {status}"))),
            (.., Ending::Signalled(name)) => (Cause::Crash, said(format!("the process died of SIG{name}"))),
        };
        let in_a_test = journal.done.is_none().then(|| journal.turns.len().checked_sub(1)).flatten();
        Some(Self::at(journal, in_a_test, cause, failure))
    }

    fn at(journal: &Journal, position: Option<usize>, cause: Cause, failure: Failure) -> Self {
        let culprit = position.and_then(|position| journal.turns[position].test);
        let turns = &journal.turns[..position.map_or(journal.turns.len(), |position| position + 1)];
        let kind = failure.message.split(':').next().unwrap_or_default();
        let outermost = failure.frames.last().map_or("", String::as_str);
        let signature = Digest::of_parts([format!("{culprit:?}").as_str(), kind, outermost]);
        let context = match position {
            Some(_) => "",
            None if journal.turns.is_empty() => "while loading: ",
            None => "after the last test: ",
        };
        Self {
            cause,
            culprit,
            sequence: turns.iter().filter_map(|turn| turn.test).collect(),
            reason: format!("{context}{}", failure.describe()),
            signature,
        }
    }
}

impl Failure {
    pub fn describe(&self) -> String {
        match self.frames.first() {
            Some(frame) => format!("{}\n  at {frame}", self.message),
            None => self.message.clone(),
        }
    }
}

//! What a journal and an ending say together: the tests passed, or what stopped them and where.

use crate::digest::Digest;
use crate::model::trace::TestId;
use crate::protocol::journal::{Failure, Journal};
use crate::protocol::task::{Ending, Task};

const KIND_WORDS: usize = 3;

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
    pub failing_test: Option<TestId>,
    /// The tests that were started, up to and including the failing one.
    pub sequence: Vec<TestId>,
    pub reason: String,
    /// The same for the same test failing at the same place.
    pub signature: Digest,
    /// The same for the same class of error, with a message that starts alike.
    pub kind: Digest,
}

/// The task was not carried out, so it says nothing.
pub struct Lost(pub String);

/// What stopped the tests, or `None` if they passed.
pub fn of(task: &Task, journal: &Journal, ending: &Ending) -> Result<Option<Stop>, Lost> {
    let runs = &journal.test_runs;
    if let Some(position) = runs.iter().position(|run| run.failure.is_some()) {
        let failure = runs[position].failure.clone().unwrap_or_default();
        return Ok(Some(Stop::at(journal, Some(position), Cause::Failure, failure)));
    }
    let ran_as_planned = runs.iter().filter(|run| run.passed()).count() == task.tests.len();
    match (Stop::of_process(journal, ending), ending) {
        // No one test is to blame, and another run would be stopped in another.
        (Some(stop), &Ending::Deadline { seconds, .. }) if task.deadline.is_for_all_tests(seconds) => Ok(Some(Stop {
            failing_test: None,
            sequence: task.tests.clone(),
            reason: format!("its {} tests were still running after {seconds:.1} s in all", task.tests.len()),
            ..stop
        })),
        (Some(stop), _) => Ok(Some(stop)),
        _ if journal.done.is_some() && (ran_as_planned || journal.reshaped) => Ok(None),
        (_, Ending::Lost(reason)) => Err(Lost(reason.clone())),
        _ => Err(Lost(format!("{} of {} planned tests ran", runs.len(), task.tests.len()))),
    }
}

impl Stop {
    /// Why the process ended early, if it did.
    pub fn of_process(journal: &Journal, ending: &Ending) -> Option<Self> {
        let said = |message: String| Failure { message, frames: Vec::new() };
        let (cause, failure) = match (&journal.abandoned, &journal.runaway, ending) {
            (Some(closing), ..) => (Cause::Failure, closing.failure.clone().unwrap_or_default()),
            (_, Some(closing), _) => {
                (Cause::Runaway, said(format!("a loop was still running after {} turns", closing.iterations)))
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
        let in_a_test = journal.done.is_none().then(|| journal.test_runs.len().checked_sub(1)).flatten();
        Some(Self::at(journal, in_a_test, cause, failure))
    }

    fn at(journal: &Journal, position: Option<usize>, cause: Cause, failure: Failure) -> Self {
        let failing_test = position.and_then(|position| journal.test_runs[position].test);
        let runs = &journal.test_runs[..position.map_or(journal.test_runs.len(), |position| position + 1)];
        let class = failure.message.split(": ").next().unwrap_or_default();
        let words = failure.message.split(|it: char| !(it.is_alphabetic() || ": ".contains(it))).next();
        let kind = Digest::of_parts(words.unwrap_or_default().split(' ').take(KIND_WORDS));
        let outermost = failure.frames.last().map_or("", String::as_str);
        let signature = Digest::of_parts([format!("{failing_test:?}").as_str(), class, outermost]);
        let context = match position {
            Some(_) => "",
            None if journal.test_runs.is_empty() => "while loading: ",
            None => "after the last test: ",
        };
        Self {
            cause,
            failing_test,
            sequence: runs.iter().filter_map(|run| run.test).collect(),
            reason: format!("{context}{}", failure.describe()),
            signature,
            kind,
        }
    }
}

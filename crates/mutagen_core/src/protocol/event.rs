//! How a job answers a command. Each event comes with the journal lines that the command's processes wrote.

use serde::Deserialize;

use super::command::Command;
use super::task::Ending;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Booted(Boot),
    /// Only for a boot that skipped files: they may be what it lacked.
    BootFailed,
    SlotStarted {
        threads: Vec<String>,
        /// In words: what its forks would share, so that one mutant's tests could sway the next's.
        shared: Vec<String>,
    },
    Ran(TaskEnd),
    Primed {
        passed: bool,
    },
    /// For the commands that have nothing to report.
    Done,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Boot {
    pub seconds: f64,
    /// Fewer than were asked for, if they cannot each have a database.
    pub jobs: usize,
    /// Where each background thread was started, as `path:line`.
    pub threads: Vec<String>,
    /// Which of the project's tests the run does not use.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TaskEnd {
    pub ending: Ending,
    pub seconds: f64,
    /// Seconds since the run began.
    pub at: f64,
}

/// The controller's mistake: it did not follow the planner.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum OutOfTurn {
    #[error("job {0} asked for a command before it answered its last")]
    StillBusy(usize),
    #[error("job {0} answered a command that it was not given")]
    NotAsked(usize),
    #[error("job {0} gave an answer that does not fit its command")]
    WrongAnswer(usize),
}

impl Event {
    pub fn answers(&self, command: &Command) -> bool {
        match command {
            Command::Boot { skipped_files } => {
                matches!(self, Self::Booted(_)) || (matches!(self, Self::BootFailed) && !skipped_files.is_empty())
            }
            Command::StartSlot => matches!(self, Self::SlotStarted { .. }),
            Command::Run { .. } => matches!(self, Self::Ran(_)),
            Command::Prime { .. } => matches!(self, Self::Primed { .. }),
            _ => matches!(self, Self::Done),
        }
    }
}

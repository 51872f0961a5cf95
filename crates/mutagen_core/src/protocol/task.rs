//! One child process: the tests that it is to run, with which mutant and limits, and how it ended.

use serde::{Deserialize, Serialize};

use crate::model::codebase::Probe;
use crate::model::trace::TestId;

/// Where a child is forked from, warmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    /// A fork of a slot that has run a few tests.
    Primed,
    /// A process with the project and its tests loaded.
    Slot,
    /// A boot that is paused before the mutant's file.
    Loader,
    /// A process that has loaded nothing.
    Fresh,
}

impl Host {
    /// Its children have no booting left to do.
    pub fn is_booted(self) -> bool {
        matches!(self, Self::Primed | Self::Slot)
    }
}

/// What else may run at the same time. Tests that share a file or a port fail only in company.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Isolation {
    #[default]
    None,
    /// No other task that may clash: one with an unstable test, or one that shares files.
    FromClashing,
    Alone,
}

#[derive(Clone, Debug, Serialize)]
pub struct Task {
    pub host: Host,
    /// For the process list.
    pub title: String,
    pub tests: Vec<TestId>,
    pub fail_fast: bool,
    /// A test that fails within this many seconds is run once more in the same process.
    pub retry_within: f64,
    pub seed: u32,
    pub deadline: Deadline,
    pub trace: Option<TraceOptions>,
    /// The real path of the mutant's file, or of the first to load of a pool's. A control names it too, so that it forks
    /// from the same place.
    pub file: Option<String>,
    /// The probes and branches to turn on.
    pub switches: Vec<(Probe, u32)>,
    /// The mutants whose edits are written into their files as those load.
    pub splices: Vec<usize>,
    /// Test files that a child which finishes a boot need not load.
    pub skipped_files: Vec<String>,
    /// A fresh process is to find none of the files that the boot and the suite's hooks made.
    pub from_scratch: bool,
    /// Seconds to wait first.
    pub delay: f64,
    #[serde(skip)]
    pub isolation: Isolation,
}

impl Task {
    pub fn is_mutated(&self) -> bool {
        !(self.switches.is_empty() && self.splices.is_empty())
    }

    /// All the tests, whichever fail.
    pub fn unmutated(title: &str, host: Host, tests: Vec<TestId>, deadline: Deadline) -> Self {
        Self {
            host,
            title: title.to_owned(),
            tests,
            fail_fast: false,
            retry_within: 0.0,
            seed: 0,
            deadline,
            trace: None,
            file: None,
            switches: Vec::new(),
            splices: Vec::new(),
            skipped_files: Vec::new(),
            from_scratch: false,
            delay: 0.0,
            isolation: Isolation::None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct TraceOptions {
    /// Each test that passes is run a second time, until that has taken this long.
    pub repeat_seconds: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Deadline {
    /// Seconds without a test starting or finishing.
    pub stall: f64,
    pub total: Option<f64>,
    /// CPU seconds in one test after which it is stopped if its memory has swollen too.
    pub swelling: Option<f64>,
}

impl Deadline {
    /// Whether the limit that a child passed was `total`.
    pub fn is_for_all_tests(self, seconds: f64) -> bool {
        self.total.is_some_and(|total| (seconds - total).abs() < (seconds - self.stall).abs())
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exited(i32),
    Signalled(String),
    /// Stopped at its deadline after this many seconds. `computing` if it spent them on the CPU, so that a busy
    /// machine cannot be the cause.
    Deadline {
        seconds: f64,
        computing: bool,
    },
    /// Stopped after this many CPU seconds in one test, in which it grew by this many bytes.
    Swollen {
        seconds: f64,
        bytes: u64,
    },
    /// Stopped on passing this many bytes.
    Memory(u64),
    /// The worker that should have run it failed, for this reason.
    Lost(String),
}

//! What the planner asks of a job. `lib/mutagen/engine/commands.rb` has a method for each command.

use serde::Serialize;

use super::task::Task;
use crate::model::trace::TestId;

/// Iterations of loops, and CPU seconds. A test is stopped once it has passed both. The last is the iterations of a
/// loop that keeps slowing down.
pub type LoopBudget = (u64, f64, u64);

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    /// The job must answer with an `Event` before it asks again.
    Command(Command),
    /// There may be work once another job has answered.
    Wait,
    Done,
    CannotJudge(CannotJudge),
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case", tag = "name")]
pub enum Command {
    /// Ends any earlier boot, loads the project and all but these test files, and makes a database for each job.
    Boot {
        skipped_files: Vec<String>,
    },
    /// Forks the job's slot from the boot, and runs the suite's first hooks there.
    StartSlot,
    /// Ends the boot and the job's slots. Their threads may hold a port or a lock that a fresh process needs.
    StopForks,
    StartTrace {
        /// How many of the suite's files this round runs, and how many there are, if it does not run all.
        files: Option<(usize, usize)>,
        tests: usize,
        jobs: usize,
    },
    Run {
        task: Task,
    },
    EndTrace {
        plan: WorkerPlan,
    },
    /// Has the slot do what each child would otherwise do on its first test.
    Warm,
    /// Runs these tests in a fork of the slot, which then serves as `Host::Primed`.
    Prime {
        tests: Vec<TestId>,
    },
    StartJudging {
        forecast: Forecast,
    },
    /// Runs the suite's last hooks, and ends the job's slots.
    TearDown,
}

/// Why there can be no verdicts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CannotJudge {
    NoTests,
    Breakdown(String),
    /// Each test's name, place and failure.
    Failing(Vec<(String, String, String)>),
    NothingLoaded,
    /// A test that passed no longer does: its name and its failure.
    Outage(String, String),
}

/// What workers need to know from the trace.
#[derive(Clone, Debug, Serialize)]
pub struct WorkerPlan {
    pub budgets: Vec<LoopBudget>,
    pub setup_budget: LoopBudget,
    pub late_files: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Forecast {
    /// Those that this round does not kill will go on to another.
    pub kills_only: bool,
    pub mutants: usize,
    pub load_time_mutants: usize,
    /// On one job.
    pub seconds: f64,
    pub load_time_seconds: f64,
    pub load_time_faces_all_tests: bool,
}

//! What the controller and the planner tell each other, besides orders.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::limits::LoopBudget;
use crate::model::findings::Status;

/// What the controller knows of the boot.
#[derive(Debug, Deserialize)]
pub struct Boot {
    pub seconds: f64,
    pub jobs: usize,
    /// Where each background thread was started, as `path:line`.
    pub threads: Vec<String>,
    /// Which of the project's tests the run does not use.
    #[serde(default)]
    pub notices: Vec<String>,
}

/// Why there can be no verdicts.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    NoTests,
    Breakdown(String),
    /// Each test's name, place and failure.
    Failing(Vec<(String, String, String)>),
    NothingLoaded,
}

/// What workers need to know from the trace.
#[derive(Debug, Serialize)]
pub struct WorkerPlan<'run> {
    pub budgets: Vec<LoopBudget>,
    pub setup_budget: LoopBudget,
    pub late_files: &'run [String],
}

#[derive(Debug, Serialize)]
pub struct RunStatus<'run> {
    pub counts: BTreeMap<Status, usize>,
    pub reused: usize,
    /// Why the cache did not answer for more.
    pub cache_losses: Option<&'run str>,
    pub needs_boot: bool,
    pub fresh_only: bool,
}

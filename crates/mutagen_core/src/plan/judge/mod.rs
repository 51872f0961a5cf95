//! From tasks to verdicts: a trial for each mutant, and a confirmation for each failure.

pub mod confirmation;
pub mod cost;
pub mod evidence;
pub mod final_control;
pub mod forecast;
pub mod judging;
pub mod outage;
pub mod outlook;
pub mod pool;
pub mod results;
pub mod stats;
pub mod tasks;
pub mod trial;
pub mod verdict;

//! Every decision of a run. It starts no process: `Planner` gives commands, and the controller answers with events.

mod choose;
mod controls;
mod judge;
mod limits;
mod news;
mod opening;
mod outcome;
mod phases;
mod rounds;
mod run;
mod scheduler;
pub mod settings;
mod test_health;
#[cfg(test)]
mod tests;
mod time_left;
mod trace;
mod unrun;

pub use phases::Planner;

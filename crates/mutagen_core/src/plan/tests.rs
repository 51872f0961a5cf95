//! The planner, driven as the controller drives it, with a simulated project in place of Ruby.

mod controller;
mod costs;
mod generated;
mod large;
mod project;
mod protocol;
mod reuse;
mod unreliable;
mod verdicts;
mod worker;

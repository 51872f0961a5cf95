//! What is kept between runs, and what a change to the project takes away from it.

mod outline;
pub mod snapshot;
pub mod stored;
pub mod verdicts;

//! What is kept between runs, and what a change to the project takes away from it.

pub mod entry;
pub mod format_1;
mod packing;
pub mod snapshot;
mod staleness;
pub mod stored;
mod update;
pub mod verdicts;

//! What the planner and the Ruby side say to each other. Commands go out; events and journals come back.

pub mod command;
pub mod event;
pub mod journal;
pub mod task;

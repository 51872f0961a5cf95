//! What is known of a project and its tests. It decides nothing.

pub mod codebase;
pub mod findings;
pub mod observation;
pub mod trace;
mod uncovered;

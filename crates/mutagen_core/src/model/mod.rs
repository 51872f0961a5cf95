//! What is known of a project and its tests. It decides nothing.

pub mod findings;
pub mod observation;
mod uncovered;

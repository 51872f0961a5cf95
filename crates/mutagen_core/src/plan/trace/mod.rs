//! The runs with no mutant that come first: they show that the suite passes, and which tests reach what.

pub mod needed;
pub mod recording;
pub mod repeats;
pub mod tracing;

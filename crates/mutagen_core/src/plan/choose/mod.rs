//! Which tests a mutant faces, in what order, and in which process.

pub mod context;
pub mod likely;
pub mod named_tests;
pub mod priming;
pub mod ranking;
pub mod reach;
pub mod related;
pub mod route;
pub mod test_plan;

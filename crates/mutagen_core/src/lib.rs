//! Mutagen's decisions, as data in and data out. The Ruby layer reads files, starts processes and prints.

pub mod cache;
pub mod catalog;
pub mod digest;
pub mod filters;
pub mod findings;
pub mod instrument;
pub mod mutant;
pub mod names;
pub mod observation;
pub mod operators;
pub mod outline;
pub mod plan;
pub mod report;
pub mod selection;
pub mod source;
mod walk;

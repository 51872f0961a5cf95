//! Mutagen's decisions, as data in and data out. The Ruby layer reads files, starts processes and prints.

pub mod activation;
pub mod cache;
pub mod digest;
pub mod instrument;
pub mod model;
pub mod mutate;
pub mod names;
pub mod plan;
pub mod protocol;
pub mod report;
pub mod syntax;

//! Makes the mutants of a project, and chooses among them.

pub mod catalog;
pub mod filters;
pub mod mutant;
pub mod operators;
pub mod selection;
mod settings;
pub mod vocabulary;
pub(crate) mod walk;

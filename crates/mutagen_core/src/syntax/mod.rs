//! What Ruby code says: its tree, and all that is worked out from the tree. Mutating and instrumenting share it.

mod children;
pub(crate) mod core_methods;
pub mod declarations;
mod edit;
mod encoding;
mod hashes;
pub(crate) mod heredocs;
pub(crate) mod instance_variables;
pub(crate) mod leaks_state;
pub(crate) mod locals;
mod masking;
pub(crate) mod nodes;
mod parallel;
mod parse;
mod source;
pub(crate) mod stances;
pub(crate) mod subjects;
pub mod template;
pub mod test_outline;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
pub(crate) mod views;

pub use children::children;
pub use edit::{Edit, Edits};
pub use parallel::in_parallel;
pub use parse::{MAX_BYTES, MAX_DEPTH, ParseError, Parsed};
pub use source::{Position, Source};

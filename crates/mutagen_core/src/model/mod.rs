//! What is known of a project and its tests. It decides nothing.

mod callees;
pub mod codebase;
pub mod findings;
pub mod footprint;
pub mod impact;
mod lineage;
pub mod mentions;
pub mod observation;
pub mod test_files;
pub mod test_map;
pub mod trace;
mod uncovered;

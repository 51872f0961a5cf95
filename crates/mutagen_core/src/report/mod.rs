//! The results of a run: the saved JSON, what is computed from it, and every way to show it.
//!
//! A [`Report`] holds all that its renderers need, sources included, so `merge` and `report` work without a checkout.

mod baseline;
mod build;
mod gate;
mod json;
mod lookup;
mod merge;
mod model;
mod render;
mod run_info;
mod score;
mod second_suite;
#[cfg(test)]
mod tests;

pub use baseline::{Baseline, BaselineChange};
pub use gate::GateOutcome;
pub use json::LoadError;
pub use lookup::{Entry, LookupError};
pub use merge::{MergeError, merge};
pub use model::{FileReport, Location, MutantReport, Position, Report};
pub use render::{Comparison, Format, PlainRuns, RenderOptions, UnknownFormat};
pub use run_info::{Gate, GatedScore, RunInfo, Sample, Scope, Shard};
pub use score::Tally;

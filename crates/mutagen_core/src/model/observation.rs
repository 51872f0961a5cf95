//! What the probes saw at a site while the unmutated suite ran.

use serde::{Deserialize, Serialize};

pub use crate::instrument::infection::*;

/// All that the suite supplied to one mutant's site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub infection: Infection,
    pub inputs: Inputs,
    /// A few distinct left and right operands, as Ruby prints them. Only numbers, booleans and nil are kept.
    pub operands: Vec<(String, String)>,
}

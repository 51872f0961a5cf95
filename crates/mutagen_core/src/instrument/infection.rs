//! The kinds of input that a probe tells apart, and on which of them a mutant differs from the original.

use serde::{Deserialize, Serialize};

/// Kinds of input, as bits. `lib/mutagen/worker/probes.rb` sets them.
pub type Inputs = u8;

/// A comparison of two numbers had its left side below, equal to or above its right.
pub const LESS: Inputs = 1;
pub const EQUAL: Inputs = 2;
pub const GREATER: Inputs = 4;
/// A condition was truthy or falsy.
pub const TRUTHY: Inputs = 8;
pub const FALSY: Inputs = 16;
/// Operands that were not plain numbers, so nothing follows from them.
pub const OPAQUE: Inputs = 32;
/// Arithmetic on numbers had a right side that changes nothing (`+ 0`, `* 1`), or one that does.
pub const NEUTRAL: Inputs = 64;
pub const EFFECTIVE: Inputs = 128;

/// What a site's probe watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Watched {
    Comparison,
    Condition,
    Arithmetic,
}

/// The inputs under which a mutant gives another value than the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Infection {
    pub watched: Watched,
    pub differs_on: Inputs,
}

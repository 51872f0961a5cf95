//! Samples and shards. Both go by a hash of the id, so a mutant keeps its place as other code changes.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::mutate::mutant::Mutant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub total: u32,
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.total)
    }
}

/// Counted before sharding, without ignored mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub size: usize,
    pub population: usize,
    #[serde(default)]
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Amount {
    Count(usize),
    Percent(f64),
}

impl Amount {
    /// Rounded up, so that a small share of a few mutants is not an empty pass.
    fn of(self, population: usize) -> usize {
        // Without it, the error in 2.2 * 500 would round 11 up to 12.
        const FLOAT_ERROR: f64 = 1e-9;
        match self {
            Self::Count(count) => count,
            Self::Percent(percent) => ((percent * population as f64 / 100.0 - FLOAT_ERROR).ceil() as usize).max(1),
        }
    }
}

/// Keeps the drawn mutants and the ignored ones, which take no time and no place in the sample.
pub fn sample(mutants: &mut Vec<&Mutant>, amount: Amount, seed: u64) -> Option<Sample> {
    let mut ranked: Vec<_> = mutants.iter().copied().filter(|mutant| mutant.ignored.is_none()).collect();
    let (size, population) = (amount.of(ranked.len()), ranked.len());
    if size >= population {
        return None;
    }
    ranked.sort_by_cached_key(|mutant| Digest::of_parts([b"sample", &seed.to_le_bytes()[..], mutant.id.as_bytes()]));
    let drawn: HashSet<_> = ranked[..size].iter().map(|mutant| &mutant.id).collect();
    mutants.retain(|mutant| mutant.ignored.is_some() || drawn.contains(&mutant.id));
    Some(Sample { size, population, seed })
}

pub fn belongs_to(shard: Shard, id: &str) -> bool {
    Digest::of_parts(["shard", id]).0.checked_rem(shard.total.into()).map(|slot| slot + 1) == Some(shard.index.into())
}

//! Writes many footprints in little room. Neighbours share most of theirs, so each row holds only the numbers in which
//! it differs from the row before, as the gaps between them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::model::footprint::Footprint;

#[derive(Default, Serialize, Deserialize)]
pub struct PackedFootprints {
    uses: Vec<Digest>,
    /// Units, and indexes into `uses`.
    rows: Vec<[Vec<u32>; 2]>,
}

impl PackedFootprints {
    pub fn of(footprints: &[&Footprint]) -> Self {
        let uses: HashSet<Digest> = footprints.iter().flat_map(|footprint| &footprint.uses).copied().collect();
        let mut uses: Vec<Digest> = uses.into_iter().collect();
        uses.sort_unstable();
        let mut previous = [Vec::new(), Vec::new()];
        let row = |footprint: &&Footprint| {
            let indexes = footprint.uses.iter().map(|name| uses.partition_point(|other| other < name) as u32);
            let lists = [footprint.units.clone(), indexes.collect()];
            let row = [0, 1].map(|list| to_gaps(difference(&previous[list], &lists[list])));
            previous = lists;
            row
        };
        Self { rows: footprints.iter().map(row).collect(), uses }
    }

    /// `None` if it is damaged.
    pub fn unpack(self) -> Option<Vec<Footprint>> {
        let mut lists = [Vec::new(), Vec::new()];
        let footprint = |row: [Vec<u32>; 2]| {
            lists = [0, 1].map(|list| difference(&lists[list], &from_gaps(row[list].iter().copied())));
            let uses = lists[1].iter().map(|&index| self.uses.get(index as usize).copied()).collect::<Option<_>>()?;
            Some(Footprint { units: lists[0].clone(), uses })
        };
        self.rows.into_iter().map(footprint).collect()
    }
}

pub fn to_gaps(sorted: impl IntoIterator<Item = u32>) -> Vec<u32> {
    sorted.into_iter().scan(0, |last, number| Some(number - std::mem::replace(last, number))).collect()
}

pub fn from_gaps(gaps: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let sums = gaps.into_iter().scan(0u32, |sum, gap| {
        *sum = sum.saturating_add(gap);
        Some(*sum)
    });
    sums.collect()
}

/// The numbers that are in just one of two sorted lists.
fn difference(mut one: &[u32], mut other: &[u32]) -> Vec<u32> {
    let mut only_one = Vec::with_capacity(one.len());
    while let ([first, rest @ ..], [other_first, other_rest @ ..]) = (one, other) {
        only_one.extend((first != other_first).then_some(*first.min(other_first)));
        (one, other) =
            (if first <= other_first { rest } else { one }, if other_first <= first { other_rest } else { other });
    }
    only_one.extend(one.iter().chain(other));
    only_one
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_footprints_come_back_as_they_were() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let footprint = |_| {
                let uses: Vec<String> = (0..random.u8(..9)).map(|_| format!("env:{}", random.u8(..12))).collect();
                Footprint::of((0..random.u8(..40)).map(|_| random.u32(..60)).collect(), &uses)
            };
            let footprints: Vec<Footprint> = (0..seed).map(footprint).collect();
            let packed = PackedFootprints::of(&footprints.iter().collect::<Vec<_>>());
            assert_eq!(packed.unpack(), Some(footprints), "seed {seed}");
        }
    }
}

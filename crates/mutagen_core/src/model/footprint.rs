//! What a test ran and used.

use serde::{Deserialize, Serialize};

use super::codebase::UnitId;
use crate::digest::Digest;

/// The uses that have a digest, which a change to the project can alter. `worker/probes/` writes their names.
const INPUTS: [&str; 5] = ["file:", "template:", "list:", "env:", "program"];
/// The uses that a change to a declaration bears on.
const NAMES: [&str; 2] = ["class:", "loaded:"];
/// Likewise, but by reflection, whose result is often kept for later tests.
const REFLECTIONS: [&str; 3] = ["const:", "fetched:", "walked:"];

/// Both lists are sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footprint {
    pub units: Vec<UnitId>,
    /// The digests of names such as `file:config/rates.yml` and `class:Order`.
    pub uses: Vec<Digest>,
}

impl Footprint {
    pub fn of<'list>(units: Vec<UnitId>, uses: impl IntoIterator<Item = &'list String>) -> Self {
        let is_kept = |name: &&String| may_be_kept(name) || NAMES.iter().any(|kind| name.starts_with(kind));
        let mut footprint = Self::default();
        footprint.add(&Self { units, uses: uses.into_iter().filter(is_kept).map(Digest::of).collect() });
        footprint
    }

    pub fn ran(&self, unit: UnitId) -> bool {
        self.units.binary_search(&unit).is_ok()
    }

    pub fn used(&self, name: Digest) -> bool {
        self.uses.binary_search(&name).is_ok()
    }

    pub fn add(&mut self, other: &Self) {
        merge(&mut self.units, &other.units);
        merge(&mut self.uses, &other.uses);
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.units.retain(|&unit| !other.ran(unit));
        self.uses.retain(|&name| !other.used(name));
        self
    }

    /// Takes each old unit's number in today's codebase. False if a unit that it ran is gone.
    pub fn renumber(&mut self, numbers: &[Option<UnitId>]) -> bool {
        let count = self.units.len();
        self.units = self.units.iter().filter_map(|&unit| *numbers.get(unit as usize)?).collect();
        self.units.sort_unstable();
        self.units.len() == count
    }
}

pub fn is_input(name: &str) -> bool {
    INPUTS.iter().any(|kind| name.starts_with(kind))
}

/// One test may use it once for all that follow.
pub fn may_be_kept(name: &str) -> bool {
    is_input(name) || REFLECTIONS.iter().any(|kind| name.starts_with(kind))
}

fn merge<Item: Ord + Copy>(list: &mut Vec<Item>, more: &[Item]) {
    list.extend(more);
    list.sort();
    list.dedup();
}

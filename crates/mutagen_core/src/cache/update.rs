//! Brings what was stored up to date with the project: marks the stale tests, and drops the verdicts that may differ.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::entry::Dependencies;
use super::snapshot::differing;
use super::snapshot::{Snapshot, UnitState};
use super::staleness::Staleness;
use super::stored::Stored;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, UnitId};
use crate::model::test_map::TestMap;

pub struct Loss {
    /// `None` if nothing that matters has changed.
    pub why: Option<String>,
    pub test_files: BTreeSet<String>,
}

/// `fatal` names changes that are already known to leave nothing standing.
pub fn bring_up_to_date(
    stored: &mut Stored,
    map: &mut TestMap,
    (snapshot, inputs): (Snapshot, BTreeMap<String, Digest>),
    codebase: &Codebase,
    fatal: Vec<String>,
) -> Loss {
    let old = std::mem::replace(&mut stored.snapshot, snapshot);
    let changed_inputs = differing(&std::mem::replace(&mut stored.inputs, inputs), &stored.inputs);
    let settings = differing(&old.conditions.of_verdicts, &stored.snapshot.conditions.of_verdicts);
    let (ran_what_is_gone, leaking_method_is_gone) = renumber(stored, map, &old, codebase);

    let mut staleness = Staleness::between(&old, &stored.snapshot, changed_inputs, codebase, map);
    staleness.add_listings(&old, &stored.snapshot, stored.inputs.keys());
    let Staleness { names, impact, test_files, declarations_changed } = staleness;
    let escapes = match () {
        () if !fatal.is_empty() => Some("any test may depend on that".to_owned()),
        () if leaking_method_is_gone => Some("what a method did that is now gone could outlast a test".to_owned()),
        () => impact.escapes.clone(),
    };
    let names: Vec<String> = fatal.into_iter().chain(names).chain(settings.iter().cloned()).collect();
    if names.is_empty() {
        return Loss { why: None, test_files };
    }
    stored.generation += 1;
    if let Some(consequence) = escapes {
        map.make_all_stale(stored.generation);
        (stored.entries, stored.inputs) = Default::default();
        return Loss { why: Some(format!("{} changed, and {consequence}", some_of(&names))), test_files };
    }

    map.has_every_test &= test_files.is_empty() && !declarations_changed;
    // Whether a failing test stops the run is a setting.
    let set_aside: HashSet<Digest> =
        stored.set_aside.iter().map(|(id, _)| *id).filter(|_| !settings.is_empty()).collect();
    for (test, ran_what_is_gone) in map.tests.iter_mut().zip(ran_what_is_gone) {
        if ran_what_is_gone || impact.touches(&test.footprint, &test.files) || set_aside.contains(&test.test.id) {
            (test.stale, test.since) = (true, stored.generation);
        }
    }
    stored.entries.retain(|_, entry| {
        let files = match &entry.dependencies {
            Dependencies::Everything => return false,
            Dependencies::Kill { test_files } => &test_files[..],
            Dependencies::Survival { .. } | Dependencies::Unreached => &[],
        };
        // A mutant that ran at load has a footprint for its tests, but none for what made them the ones to face.
        let is_exposed = declarations_changed && (entry.in_declaration || entry.judgement.load_time);
        settings.is_empty() && !is_exposed && !impact.touches(&entry.footprint, files)
    });
    Loss { why: Some(format!("{} changed", some_of(&names))), test_files }
}

/// Gives every unit today's number, and drops the verdicts that needed one that is gone. Returns for each test whether
/// it ran such a unit, and whether one was a method whose effects could outlast a test.
fn renumber(stored: &mut Stored, map: &mut TestMap, old: &Snapshot, codebase: &Codebase) -> (Vec<bool>, bool) {
    let today: HashMap<Digest, UnitId> = codebase.units.iter().map(|unit| unit.key).zip(0..).collect();
    let numbers: Vec<Option<UnitId>> = old.units().map(|UnitState(key, ..)| today.get(&key).copied()).collect();
    let is_gone = |(id, UnitState(key, _, is_block))| !is_block && !today.contains_key(&key) && map.may_leak(id);
    let leaking_method_is_gone = (0..).zip(old.units()).any(is_gone);

    for units in [&mut map.leaking_units, &mut map.unchecked_units] {
        *units = units.iter().filter_map(|&unit| *numbers.get(unit as usize)?).collect();
    }
    stored.entries.retain(|_, entry| entry.footprint.renumber(&numbers));
    (map.tests.iter_mut().map(|test| !test.footprint.renumber(&numbers)).collect(), leaking_method_is_gone)
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 3;
    match names.len().checked_sub(SHOWN) {
        Some(more @ 1..) => format!("{} and {more} more", names[..SHOWN].join(", ")),
        _ => names.join(", "),
    }
}

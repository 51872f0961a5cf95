//! Chooses a few tests to run before forking children.
//!
//! The first tests in a process take several times as long as later ones: libraries load, caches fill. A fork of a
//! slot that has run a few tests spares its children that, but serves only mutants that those tests did not reach.

use std::collections::{HashMap, HashSet};

use super::context::Context;
use super::route::Reach;
use crate::model::codebase::Probe;
use crate::model::trace::TestId;
use crate::protocol::task::Host;

const FEWEST_MUTANTS: usize = 12;
const MOST_TESTS: usize = 16;
const MOST_TESTS_OF_A_FILE: usize = 3;
/// Of the mutants that could use the primed slot.
const SHARE_GIVEN_UP: f64 = 0.15;
/// Priming may take this long for each mutant that gains by it, or as long as a typical test.
const SECONDS_PER_MUTANT: f64 = 0.002;

/// `waiting` says which mutants have no verdict yet. The tests come in the usual order.
pub fn choose(context: &Context, waiting: impl Fn(usize) -> bool) -> Vec<TestId> {
    let mut mutants_at: HashMap<Probe, usize> = HashMap::new();
    for (_, mutant) in context.codebase.mutants.iter().enumerate().filter(|(index, _)| waiting(*index)) {
        let route = context.route(mutant);
        if route.host == Host::Slot && route.reach == Reach::Direct && mutant.placement.branch.is_some() {
            *mutants_at.entry(mutant.probe).or_default() += 1;
        }
    }
    let mutants: usize = mutants_at.values().sum();
    if mutants < FEWEST_MUTANTS || context.settings.by_command {
        return Vec::new();
    }
    let mut reached: Vec<Vec<Probe>> = vec![Vec::new(); context.trace.tests.len()];
    for &probe in mutants_at.keys() {
        context.trace.probes[probe as usize].tests.iter().for_each(|(test, _)| reached[*test as usize].push(probe));
    }

    let mut candidates = context.trace.all_tests();
    candidates.retain(|&test| context.health.runs_in_any_order(test) && !context.health.is_unstable(test));
    // Files that no mutant is judged by would warm the wrong code.
    let useful: HashSet<&str> = candidates
        .iter()
        .filter(|&&test| !reached[test as usize].is_empty())
        .map(|&test| context.trace.test(test).home())
        .collect();
    candidates.retain(|&test| useful.contains(context.trace.test(test).home()));
    candidates.sort_by_cached_key(|&test| reached[test as usize].iter().map(|probe| mutants_at[probe]).sum::<usize>());

    let mut mutants_left = mutants as f64 * SHARE_GIVEN_UP;
    let mut seconds_left =
        mutants as f64 * (SECONDS_PER_MUTANT + context.trace.suite_seconds() / reached.len() as f64 / 20.0);
    let mut chosen: Vec<TestId> = Vec::new();
    for test in candidates {
        let traced = context.trace.test(test);
        let given_up = reached[test as usize].iter().filter_map(|probe| mutants_at.get(probe)).sum::<usize>() as f64;
        let from_its_file = chosen.iter().filter(|&&other| context.trace.test(other).home() == traced.home()).count();
        let seconds = traced.seconds + traced.hook_seconds;
        if given_up > mutants_left || seconds > seconds_left || from_its_file == MOST_TESTS_OF_A_FILE {
            continue;
        }
        (mutants_left, seconds_left) = (mutants_left - given_up, seconds_left - seconds);
        reached[test as usize].iter().for_each(|probe| _ = mutants_at.remove(probe));
        chosen.push(test);
        if chosen.len() == MOST_TESTS {
            break;
        }
    }
    chosen.sort_unstable();
    chosen
}

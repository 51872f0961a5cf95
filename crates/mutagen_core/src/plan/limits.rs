//! How long, and how many turns of a loop, a mutant is given.

use super::order::{Deadline, Host, TestId};
use super::settings::RunSettings;
use super::trace::Trace;

const FEWEST_TURNS: u64 = 50_000;
const TURNS_MULTIPLIER: u64 = 100;
const LEAST_CPU_SECONDS: f64 = 0.07;
/// Tests that are each within their limit may together be this many limits late.
const STALLS_IN_TOTAL: f64 = 4.0;
/// A test that is merely slow gets all of the minimum timeout. One whose data keeps growing gets this share.
const SWELLING_SHARE: f64 = 0.2;

/// Turns of a loop, and CPU seconds. A test is stopped once it has passed both.
pub type LoopBudget = (u64, f64);

pub fn loop_budget(settings: &RunSettings, turns: u64, seconds: f64) -> LoopBudget {
    ((turns * TURNS_MULTIPLIER).max(FEWEST_TURNS), LEAST_CPU_SECONDS + seconds * settings.timeout_multiplier)
}

pub fn deadline(settings: &RunSettings, trace: &Trace, host: Host, tests: &[TestId]) -> Deadline {
    let seconds = tests.iter().map(|&test| trace.test(test)).map(|test| test.slowest + test.hook_seconds);
    let boot = if host.is_booted() { 0.0 } else { trace.boot_seconds };
    let allowed = settings.timeout_multiplier * (boot + seconds.clone().fold(0.0, f64::max));
    let stall = settings.minimum_timeout + allowed;
    Deadline {
        stall,
        total: Some(stall * STALLS_IN_TOTAL + settings.timeout_multiplier * seconds.sum::<f64>()),
        swelling: Some(settings.minimum_timeout * SWELLING_SHARE + allowed),
    }
}

//! How long, and how many iterations of a loop, a mutant is given.

use super::settings::RunSettings;
use crate::model::trace::{TestId, Trace};
use crate::protocol::command::LoopBudget;
use crate::protocol::task::{Deadline, Host};

const FEWEST_ITERATIONS: u64 = 50_000;
const FEWEST_SLOWING_ITERATIONS: u64 = 2_000;
const ITERATIONS_MULTIPLIER: u64 = 100;
const LEAST_CPU_SECONDS: f64 = 0.07;
/// Tests that are each within their limit may together be this many limits late.
const STALLS_IN_TOTAL: f64 = 4.0;
/// A test that is merely slow gets all of the minimum timeout. One whose data keeps growing gets this share.
const SWELLING_SHARE: f64 = 0.2;

/// One for each test, and one for all that runs outside tests: loading and hooks.
pub fn loop_budgets(settings: &RunSettings, trace: &Trace) -> (Vec<LoopBudget>, LoopBudget) {
    let most_iterations = trace.tests.iter().map(|test| test.iterations).max().unwrap_or(0);
    let slowest_hooks = trace.tests.iter().map(|test| test.hook_seconds).fold(0.0, f64::max);
    let budget = |iterations: u64, seconds: f64| {
        // Any test may have to compute what another had left memoized for it in the trace.
        let allowance = |fewest| (iterations * ITERATIONS_MULTIPLIER).max(fewest) + most_iterations;
        let seconds = LEAST_CPU_SECONDS + seconds * settings.timeout_multiplier;
        (allowance(FEWEST_ITERATIONS), seconds, allowance(FEWEST_SLOWING_ITERATIONS))
    };
    let budgets = trace.tests.iter().map(|test| budget(test.iterations, test.slowest)).collect();
    (budgets, budget(trace.setup_iterations.max(most_iterations), trace.boot_seconds + slowest_hooks))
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

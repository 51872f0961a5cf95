//! How long judging should take, and what would shorten it.

use super::trial::MutantTrial;
use crate::plan::choose::context::Context;
use crate::protocol::command::Forecast;
use crate::protocol::task::Host;

/// Typical of tested code.
const SURVIVING_SHARE: f64 = 0.2;
/// A kill takes a few tests, counting its repeat and its control.
const TESTS_PER_KILL: f64 = 3.0;
const FORK_SECONDS: f64 = 0.008;

pub fn forecast<'queue>(context: &mut Context, trials: impl Iterator<Item = &'queue MutantTrial>) -> Forecast {
    let mut forecast = Forecast { load_time_faces_all_tests: context.faces_all_tests(), ..Forecast::default() };
    for trial in trials {
        let mutant = &context.codebase.mutants[trial.index];
        let tests = context.can_see(mutant, trial.route.reach);
        let all = context.trace.seconds_of(&tests);
        let start = match trial.route.host {
            Host::Primed | Host::Slot => FORK_SECONDS,
            Host::Loader => context.trace.boot_seconds / 2.0,
            Host::Fresh => context.trace.boot_seconds,
        };
        let kill = start + all / tests.len().max(1) as f64 * TESTS_PER_KILL;
        let seconds = start + SURVIVING_SHARE * all + (1.0 - SURVIVING_SHARE) * kill.min(all + start);
        forecast.mutants += 1;
        forecast.seconds += seconds;
        if trial.route.load_time {
            forecast.load_time_mutants += 1;
            forecast.load_time_seconds += seconds;
        }
    }
    forecast
}

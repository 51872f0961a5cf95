//! How long judging should take, and what would shorten it.

use super::tasks::start_seconds;
use super::trial::MutantTrial;
use crate::plan::choose::context::{Context, Round};
use crate::protocol::command::Forecast;

/// Typical of tested code.
const SURVIVING_SHARE: f64 = 0.2;
/// A kill takes a few tests, counting its repeat and its control.
const TESTS_PER_KILL: f64 = 3.0;

pub fn forecast<'queue>(context: &mut Context, trials: impl Iterator<Item = &'queue MutantTrial>) -> Forecast {
    let mut forecast = Forecast { kills_only: context.round == Round::KillFirst, ..Forecast::default() };
    for trial in trials {
        let seconds = expected_seconds(context, trial);
        forecast.mutants += 1;
        forecast.seconds += seconds;
        if trial.route.load_time {
            forecast.load_time_faces_all_tests |= context.faces_all_tests(&context.codebase.mutants[trial.index]);
            forecast.load_time_mutants += 1;
            forecast.load_time_seconds += seconds;
        }
    }
    forecast
}

pub fn expected_seconds(context: &mut Context, trial: &MutantTrial) -> f64 {
    let mut tests = context.can_see(&context.codebase.mutants[trial.index], trial.route.reach);
    tests.retain(|&test| trial.plan.still_counts(context, test) && !trial.plan.passed.contains(&test));
    let (start, all) = (start_seconds(context, trial.route.host), context.trace.seconds_of(&tests));
    let kill = start + all / tests.len().max(1) as f64 * TESTS_PER_KILL;
    start + SURVIVING_SHARE * all + (1.0 - SURVIVING_SHARE) * kill.min(all + start)
}

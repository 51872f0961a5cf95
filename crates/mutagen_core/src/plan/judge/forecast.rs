//! How long judging should take, and what would shorten it.

use super::cost::Cost;
use super::outlook::Outlook;
use super::trial::MutantTrial;
use crate::plan::choose::context::{Context, Round};
use crate::protocol::command::Forecast;

pub fn forecast<'queue>(
    context: &mut Context,
    trials: impl Iterator<Item = &'queue MutantTrial>,
    outlook: &mut Outlook,
) -> Forecast {
    let mut forecast = Forecast { kills_only: context.round == Round::KillFirst, ..Forecast::default() };
    for trial in trials {
        let cost = Cost::of(context, trial);
        let seconds = cost.expected();
        outlook.plan(trial, cost);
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

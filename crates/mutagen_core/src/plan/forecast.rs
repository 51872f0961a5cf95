//! How long judging should take, and what would shorten it.

use serde::Serialize;

use super::case::Case;
use super::order::Host;
use super::route::{Court, Reach};

/// Typical of tested code.
const SURVIVING_SHARE: f64 = 0.2;
/// A kill takes a few tests, counting its repeat and its control.
const TESTS_PER_KILL: f64 = 3.0;
const FORK_SECONDS: f64 = 0.008;

#[derive(Debug, Default, Serialize)]
pub struct Forecast {
    pub mutants: usize,
    pub load_time_mutants: usize,
    /// On one job.
    pub seconds: f64,
    pub load_time_seconds: f64,
    pub load_time_faces_all_tests: bool,
}

impl Forecast {
    pub fn of<'queue>(court: &mut Court, cases: impl Iterator<Item = &'queue Case>) -> Self {
        let mut forecast = Self { load_time_faces_all_tests: court.faces_all_tests(), ..Self::default() };
        for case in cases {
            let target = &court.codebase.targets[case.target];
            let tests = match case.route.reach {
                Reach::Direct => court.reaching(target),
                reach => court.wider(target, reach),
            };
            let all = court.trace.seconds_of(&tests);
            let start = match case.route.host {
                Host::Primed | Host::Slot => FORK_SECONDS,
                Host::Loader => court.trace.boot_seconds / 2.0,
                Host::Fresh => court.trace.boot_seconds,
            };
            let kill = start + all / tests.len().max(1) as f64 * TESTS_PER_KILL;
            let seconds = start + SURVIVING_SHARE * all + (1.0 - SURVIVING_SHARE) * kill.min(all + start);
            forecast.mutants += 1;
            forecast.seconds += seconds;
            if case.route.load_time {
                forecast.load_time_mutants += 1;
                forecast.load_time_seconds += seconds;
            }
        }
        forecast
    }
}

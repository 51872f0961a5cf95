//! Tells trouble with one mutant's runs from a suite that has stopped passing, and waits for such a suite to recover.

use super::tasks::Check;
use crate::model::trace::TestId;
use crate::plan::controls::KnownGood;
use crate::plan::outcome::{Lost, Stop};
use crate::plan::test_health::TestHealth;
use crate::protocol::task::{Host, Isolation};

/// Seconds before each try. A database server restarts within their sum.
const WAITS: [f64; 7] = [0.0, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

pub enum SuiteState {
    Sound,
    Recovered,
    Down {
        test: TestId,
        reason: String,
        /// That test ran and failed. Otherwise no test could start.
        is_its_own: bool,
    },
}

pub struct OutageCheck {
    known: KnownGood,
    failures: usize,
    /// Other jobs may be waiting for the same recovery.
    recoveries: usize,
}

impl OutageCheck {
    pub fn new(known: KnownGood, health: &TestHealth) -> Self {
        Self { known, failures: 0, recoveries: health.recoveries.len() }
    }

    /// For tests that have just failed.
    pub fn after_failure(known: KnownGood, health: &mut TestHealth) -> Self {
        let mut check = Self::new(known, health);
        check.note_failure(health);
        check
    }

    pub fn next(&self, health: &TestHealth) -> Check {
        let KnownGood { host, tests, .. } = self.known.clone();
        let isolation = if self.failures == 0 { health.isolation_for(&tests) } else { Isolation::Alone };
        Check { tests, mutated: false, host, isolation, delay: WAITS[self.failures] }
    }

    /// `None` while there are tries left.
    pub fn record(&mut self, outcome: Result<Option<Stop>, Lost>, health: &mut TestHealth) -> Option<SuiteState> {
        let (failing_test, reason) = match outcome {
            Ok(None) => return Some(self.after_pass(health)),
            // A trace skips the `before_mutant` hooks, so such a process may never have worked.
            Ok(Some(Stop { failing_test: None, .. })) if self.failures == 0 && self.known.passed_at.is_none() => {
                return Some(SuiteState::Sound);
            }
            Ok(Some(stop)) => (stop.failing_test, stop.reason),
            Err(Lost(reason)) => (None, reason),
        };
        self.note_failure(health);
        (self.failures == WAITS.len()).then(|| SuiteState::Down {
            test: failing_test.unwrap_or(self.last_test()),
            reason,
            is_its_own: failing_test.is_some(),
        })
    }

    fn note_failure(&mut self, health: &mut TestHealth) {
        self.failures += 1;
        // The warm-up since the trace may be what a fork fails by.
        if self.known.passed_at.is_none() {
            self.known.host = Host::Fresh;
        }
        if self.failures == 1 {
            let since = self.known.passed_at.unwrap_or(0.0);
            health.doubt_since = Some(health.doubt_since.map_or(since, |earlier| earlier.min(since)));
        }
    }

    fn after_pass(&self, health: &mut TestHealth) -> SuiteState {
        health.controls.passed(self.known.host, &self.known.tests);
        if self.failures == 0 {
            return SuiteState::Sound;
        }
        if self.recoveries == health.recoveries.len() {
            let test = self.last_test();
            health.recoveries.contains(&test).then(|| health.put_aside_as_flaky(test));
            health.recoveries.push(test);
        }
        SuiteState::Recovered
    }

    fn last_test(&self) -> TestId {
        *self.known.tests.last().expect("a test has passed")
    }
}

//! The sequences of tests that have passed with no mutant, and whether that still shows anything.
//!
//! A service can go down in mid-run, and then every mutant seems to kill. So a control serves only for a while, and
//! only for kinds of failure that one has followed.

use std::collections::{HashMap, HashSet};

use super::outcome::Stop;
use crate::digest::Digest;
use crate::model::trace::TestId;
use crate::protocol::task::Host;

/// A control serves this long, or this many times as long as it took.
const FRESH_SECONDS: f64 = 5.0;
const FRESH_FOR_ITS_COST: f64 = 20.0;

/// Tests whose failure now would show that the suite has stopped passing.
#[derive(Clone)]
pub struct KnownGood {
    pub host: Host,
    pub tests: Vec<TestId>,
    /// `None` if they have passed only in a trace.
    pub passed_at: Option<f64>,
}

#[derive(Default)]
pub struct Controls {
    /// Seconds since the run began, and those that the last task took.
    pub now: f64,
    pub last_task_seconds: f64,
    /// From when, and until when, each serves.
    passes: HashMap<(Host, Digest), (f64, f64)>,
    kinds: HashSet<Digest>,
    /// What each trace's task passed before any failure.
    traced_sequences: Vec<(Host, Vec<TestId>)>,
    /// One test that has passed lately, first in its process.
    pub latest: Option<KnownGood>,
}

impl Controls {
    pub fn passed(&mut self, host: Host, sequence: &[TestId]) {
        let until = self.now + FRESH_SECONDS.max(self.last_task_seconds * FRESH_FOR_ITS_COST);
        let from = self.now - self.last_task_seconds;
        self.passes.extend(beginnings(sequence).map(|beginning| ((host, beginning), (from, until))));
        let is_as_cheap = self.latest.as_ref().is_none_or(|it| it.passed_at.is_none() || it.host == Host::Fresh);
        // A loader would have to be paused at the same file.
        if let Some(&test) = sequence.first().filter(|_| host.is_booted() || (host == Host::Fresh && is_as_cheap)) {
            self.latest = Some(KnownGood { host, tests: vec![test], passed_at: Some(from) });
        }
    }

    /// Returns whether that kind of failure is new.
    pub fn passed_after(&mut self, stop: &Stop) -> bool {
        self.kinds.insert(stop.kind)
    }

    pub fn passed_in_trace(&mut self, host: Host, sequence: &[TestId]) {
        self.traced_sequences.push((host, sequence.to_vec()));
        if let Some(&test) = sequence.first() {
            self.latest = Some(KnownGood { host, tests: vec![test], passed_at: None });
        }
    }

    /// A trace's pass counts only for a fresh process: the warm-up since then may be what a fork fails by.
    pub fn known_good(&self, host: Host, sequence: &[TestId]) -> Option<KnownGood> {
        let passed_at = self.passes.get(&(host, whole(sequence))).map(|&(from, _)| from);
        let was_traced = host == Host::Fresh && self.traced_sequences.iter().any(|(_, it)| it.starts_with(sequence));
        (passed_at.is_some() || was_traced).then(|| KnownGood { host, tests: sequence.to_vec(), passed_at })
    }

    /// The shortest sequence that the test passed at the end of in a trace, unless it has passed as a control too.
    pub fn as_traced(&self, test: TestId) -> Option<KnownGood> {
        let up_to_it = self.traced_sequences.iter().filter_map(|(host, sequence)| {
            Some((*host, &sequence[..=sequence.iter().position(|&other| other == test)?]))
        });
        let (host, tests) = up_to_it.min_by_key(|(_, tests)| tests.len())?;
        let has_passed = [host, Host::Fresh].iter().any(|&host| self.passes.contains_key(&(host, whole(tests))));
        (!has_passed).then(|| KnownGood { host, tests: tests.to_vec(), passed_at: None })
    }

    pub fn serves(&self, host: Host, sequence: &[TestId], stop: &Stop) -> bool {
        self.kinds.contains(&stop.kind)
            && self.passes.get(&(host, whole(sequence))).is_some_and(|&(_, until)| self.now <= until)
    }
}

fn whole(sequence: &[TestId]) -> Digest {
    beginnings(sequence).last().unwrap_or_default()
}

/// A digest of each beginning of the sequence, from none of it to all.
fn beginnings(sequence: &[TestId]) -> impl Iterator<Item = Digest> {
    let longer = sequence.iter().scan(Digest::default(), |digest, &test| {
        *digest = Digest::of_parts([digest.0.to_le_bytes(), u64::from(test).to_le_bytes()]);
        Some(*digest)
    });
    std::iter::once(Digest::default()).chain(longer)
}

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

#[derive(Default)]
pub struct Controls {
    /// Seconds since the run began, and those that the last task took.
    pub now: f64,
    pub last_task_seconds: f64,
    /// From when, and until when, each serves.
    passes: HashMap<(Host, Digest), (f64, f64)>,
    kinds: HashSet<Digest>,
    traced: HashSet<Digest>,
}

impl Controls {
    pub fn passed(&mut self, host: Host, sequence: &[TestId]) {
        let until = self.now + FRESH_SECONDS.max(self.last_task_seconds * FRESH_FOR_ITS_COST);
        let from = self.now - self.last_task_seconds;
        self.passes.extend(beginnings(sequence).map(|beginning| ((host, beginning), (from, until))));
    }

    /// Returns whether that kind of failure is new.
    pub fn passed_after(&mut self, stop: &Stop) -> bool {
        self.kinds.insert(stop.kind)
    }

    pub fn passed_in_trace(&mut self, sequence: &[TestId]) {
        self.traced.extend(beginnings(sequence));
    }

    pub fn last_pass(&self, host: Host, sequence: &[TestId]) -> Option<f64> {
        self.passes.get(&(host, whole(sequence))).map(|&(from, _)| from)
    }

    pub fn has_passed_in_trace(&self, sequence: &[TestId]) -> bool {
        self.traced.contains(&whole(sequence))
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

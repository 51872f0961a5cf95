//! Puts first the tests most likely to kill a mutant per second spent.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::digest::Digest;
use crate::model::codebase::{Codebase, PlannedMutant, Probe, bare_name};
use crate::model::test_files::{is_named_after, stem_of};
use crate::model::trace::{PastKillers, TestId, Trace};

/// What starting any test costs.
const TEST_OVERHEAD_SECONDS: f64 = 0.0005;
/// Past the best few tests, those that share slow context hooks stay together.
const BEST_FEW: usize = 6;
const SLOW_HOOK_SECONDS: f64 = 0.02;
const KILLERS_KEPT: usize = 8;

#[derive(Clone, Copy, Default)]
struct Record {
    kills: u32,
    /// Mutants that it let through and another test killed.
    misses: u32,
}

#[derive(Default)]
pub struct Ranking {
    by_subject: HashMap<Digest, HashMap<TestId, Record>>,
    by_site: HashMap<Probe, TestId>,
    by_file: HashSet<(usize, TestId)>,
    pub past: PastKillers,
}

impl Ranking {
    pub fn new(past: PastKillers) -> Self {
        Self { past, ..Self::default() }
    }

    /// `related` is sorted.
    pub fn rank(
        &self,
        codebase: &Codebase,
        trace: &Trace,
        mutant: &PlannedMutant,
        tests: &mut [TestId],
        related: &[TestId],
    ) {
        let subject = subject_of(codebase, mutant);
        let (records, past) = (self.by_subject.get(&subject), self.past.get(&subject));
        let stem = stem_of(codebase.path_of(mutant));
        let name = bare_name(&mutant.subject);
        let probe = trace.at(mutant);
        tests.sort_by_cached_key(|&id| {
            let test = trace.test(id);
            let mut prior = match probe.tests.binary_search_by_key(&id, |(test, _)| *test) {
                Ok(found) if !infects(mutant, probe.tests[found].1) && !probe.in_setup => return u64::MAX,
                Ok(_) => 0.03,
                Err(_) if related.binary_search(&id).is_ok() => 0.01,
                Err(_) => 0.001,
            };
            prior *= if test.test.file.contains(stem) { 5.0 } else { 1.0 };
            prior *= if test.test.name.contains(name) { 4.0 } else { 1.0 };
            prior += if past.is_some_and(|past| past.contains(&test.test.id)) { 1.0 } else { 0.0 };
            prior += if self.has_killed_in(mutant.file, id) { 0.2 } else { 0.0 };
            prior += if self.by_site.get(&mutant.probe) == Some(&id) { 1.0 } else { 0.0 };
            let record = records.and_then(|records| records.get(&id)).copied().unwrap_or_default();
            let chance = (f64::from(record.kills) + prior) / f64::from(1 + record.kills + record.misses);
            ((test.seconds + TEST_OVERHEAD_SECONDS) / chance * 1e6) as u64
        });
        if tests.len() > BEST_FEW {
            keep_hook_sharers_together(trace, &mut tests[BEST_FEW..]);
        }
    }

    pub fn has_killed_in(&self, file: usize, test: TestId) -> bool {
        self.by_file.contains(&(file, test))
    }

    /// `sequence` ends with the killer.
    pub fn learn(&mut self, codebase: &Codebase, trace: &Trace, mutant: &PlannedMutant, sequence: &[TestId]) {
        let Some((&killer, missed)) = sequence.split_last() else { return };
        let subject = subject_of(codebase, mutant);
        let records = self.by_subject.entry(subject).or_default();
        records.entry(killer).or_default().kills += 1;
        for &test in missed {
            records.entry(test).or_default().misses += 1;
        }
        self.by_site.insert(mutant.probe, killer);
        self.by_file.insert((mutant.file, killer));

        let (past, id) = (self.past.entry(subject).or_default(), trace.test(killer).test.id);
        past.retain(|&other| other != id);
        past.insert(0, id);
        past.truncate(KILLERS_KEPT);
    }
}

/// Tests that someone would add to, for a report: those of the file's own test file first, and then the narrowest.
pub fn nearest_first(codebase: &Codebase, trace: &Trace, mutant: &PlannedMutant, tests: &mut [TestId]) {
    let source = codebase.path_of(mutant);
    let (stem, name) = (stem_of(source), bare_name(&mutant.subject));
    // `user/role.rb` has its tests in `user/role_test.rb`, or else in `user_test.rb`.
    let folder = source.rsplit('/').nth(1).unwrap_or_default();
    let shared_folders =
        |file: &str| file.rsplit('/').zip(source.rsplit('/')).skip(1).take_while(|(a, b)| a == b).count();
    tests.sort_by_cached_key(|&id| {
        let (test, file) = (trace.test(id), trace.test(id).home());
        let kinship = match () {
            () if is_named_after(file, source) => 3 + shared_folders(file),
            () if is_named_after(file, folder) => 2,
            () => usize::from(test.test.file.contains(stem)),
        };
        (Reverse(kinship), !test.test.name.contains(name), test.footprint.units.len(), test.test.id)
    });
}

fn infects(mutant: &PlannedMutant, inputs: u8) -> bool {
    inputs == 0 || mutant.placement.infection.is_none_or(|infection| infection.differs_on & inputs != 0)
}

pub fn subject_of(codebase: &Codebase, mutant: &PlannedMutant) -> Digest {
    Digest::of_parts([codebase.path_of(mutant), &mutant.subject])
}

fn keep_hook_sharers_together(trace: &Trace, tests: &mut [TestId]) {
    let has_slow_hooks = |test: TestId| trace.test(test).hook_seconds > SLOW_HOOK_SECONDS;
    if !tests.iter().any(|&test| has_slow_hooks(test)) {
        return;
    }
    let mut first_places: HashMap<&str, usize> = HashMap::new();
    let mut places: HashMap<TestId, usize> = HashMap::new();
    for (place, &test) in tests.iter().enumerate() {
        let shared = has_slow_hooks(test).then(|| *first_places.entry(trace.test(test).home()).or_insert(place));
        places.insert(test, shared.unwrap_or(place));
    }
    tests.sort_by_key(|test| (places[test], *test));
}

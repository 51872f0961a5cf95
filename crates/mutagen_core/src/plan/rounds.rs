//! Whether a run begins with only its likely tests.
//!
//! A kill needs just a failing test and its control. So where a few files are likely to kill most mutants, a first round
//! boots with only those, and the rest of the suite is loaded and traced only if some mutant outlives them.

use std::collections::{BTreeSet, HashSet};

use super::run::Run;
use super::settings::{MOST_TESTS_FOR_ALL, Purpose};
use crate::model::codebase::PlannedMutant;
use crate::model::test_files::TestFile;
use crate::model::trace::TracedTest;
use crate::plan::choose::context::Round;
use crate::plan::choose::likely::Clues;

/// A smaller suite is simply run.
const FEWEST_TESTS: usize = 100;
/// Among more, some will survive. The first round is then worth its boot only if the suite is large.
const MOST_MUTANTS: usize = 100;
const LARGEST_SHARE: f64 = 1.0 / 3.0;
/// If the map leaves no more to trace than this many boots would take, a first round cannot save much.
const BOOTS: f64 = 3.0;

impl Run {
    pub(super) fn choose_first_round(&mut self) {
        let mutants = self.codebase.mutants.iter().zip(&self.judgements);
        let waiting: Vec<&PlannedMutant> =
            mutants.filter(|(_, judgement)| judgement.is_none()).map(|it| it.0).collect();
        let settings = &self.settings;
        if settings.has_one_round() {
            (self.round, self.likely_files) = (Round::KillFirst, self.named_tests.files());
            return;
        }
        let needs_all = settings.by_command || settings.matrix || !settings.coverage || self.cache.may_be_red();
        if needs_all || settings.purpose == Purpose::Trace {
            return;
        }
        if settings.purpose == Purpose::Reach {
            (self.round, self.likely_files) = (Round::KillFirst, self.named_tests.unmapped_files());
            return;
        }
        let (killers, changed) = (&self.ranking.past, self.cache.changed_test_files());
        let clues = Clues { codebase: &self.codebase, map: &self.map, killers, given: &settings.likely_files, changed };
        let suite = self.suite();
        let mut files = clues.likely_files(&suite, &waiting);
        if settings.is_quick() {
            files.extend(clues.mapped_files(&waiting));
        }
        if settings.purpose == Purpose::Rerun {
            files.extend(self.few_new_files(&suite));
        }
        let beyond_likely = self.left_to_trace(&suite, &files);
        let (unmapped, seconds) = beyond_likely;
        let leaves_much = unmapped >= FEWEST_TESTS / 2 || seconds > BOOTS * self.map.boot_seconds;
        let round = match () {
            () if files.is_empty() || suite.iter().all(|file| files.contains(&file.source.path)) => Round::Complete,
            () if settings.is_quick() => Round::Quick,
            () if leaves_much && self.pays_to_kill_first(&suite, &files, &waiting) => Round::KillFirst,
            () => Round::Complete,
        };
        (self.round, self.likely_files, self.beyond_likely) = (round, files, beyond_likely);
    }

    pub(super) fn skipped_files(&self) -> Vec<String> {
        let is_wanted = |path: &str| self.round == Round::Complete || self.likely_files.contains(path);
        self.codebase.test_files.unneeded(&self.settings.suite_files, is_wanted)
    }

    /// A mutant is run again to see whether a new test kills it, and the map cannot know of that test.
    fn few_new_files(&self, suite: &[&TestFile]) -> Vec<String> {
        let mapped: HashSet<&str> = self.map.tests.iter().map(TracedTest::home).collect();
        let is_new = |path: &String| !mapped.contains(&**path) || self.cache.changed_test_files().contains(path);
        let new = suite.iter().filter(|file| is_new(&file.source.path));
        let are_few = new.clone().map(|file| file.outline.tests).sum::<usize>() < FEWEST_TESTS;
        new.filter(|_| are_few).map(|file| file.source.path.clone()).collect()
    }

    fn pays_to_kill_first(&self, suite: &[&TestFile], likely: &BTreeSet<String>, waiting: &[&PlannedMutant]) -> bool {
        let count = |files: &mut dyn Iterator<Item = &&TestFile>| files.map(|file| file.outline.tests).sum::<usize>();
        let (all, few) =
            (count(&mut suite.iter()), count(&mut suite.iter().filter(|it| likely.contains(&it.source.path))));
        let has_new_mutants = waiting.is_empty() || waiting.iter().any(|mutant| self.cache.entry(mutant).is_none());
        let is_narrow = all >= FEWEST_TESTS && few as f64 <= all as f64 * LARGEST_SHARE;
        is_narrow && (waiting.len() <= MOST_MUTANTS || all > MOST_TESTS_FOR_ALL) && has_new_mutants
    }

    fn left_to_trace(&self, suite: &[&TestFile], likely: &BTreeSet<String>) -> (usize, f64) {
        let tests = &self.map.tests;
        let mapped: HashSet<&str> = tests.iter().map(TracedTest::home).collect();
        let is_other = |path: &str| !likely.contains(path);
        let unmapped = suite.iter().filter(|it| is_other(&it.source.path) && !mapped.contains(&*it.source.path));
        let needed = self.needs().among(tests).into_iter().map(|test| &tests[test as usize]);
        let seconds: f64 = needed.filter(|test| is_other(test.home())).map(|test| test.seconds).sum();
        (unmapped.map(|file| file.outline.tests).sum(), seconds)
    }
}

//! Which test files are likely to kill the mutants, going by what is known before anything has booted.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use regex::bytes::Regex;

use super::ranking::subject_of;
use super::related::impact_of;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, PlannedMutant, UnitId, bare_name, last_segment, owner_of};
use crate::model::impact::Impact;
use crate::model::mentions;
use crate::model::test_files::{TestFile, is_named_after};
use crate::model::test_map::TestMap;
use crate::model::trace::{PastKillers, TracedTest};

/// Files that merely name the class or run the code are taken until they make up this share of the suite's tests.
const SHARE_OF_TESTS: f64 = 0.04;

pub struct Clues<'run> {
    pub codebase: &'run Codebase,
    pub map: &'run TestMap,
    pub killers: &'run PastKillers,
    /// The files that the user changed or named.
    pub given: &'run [String],
    /// Those that differ from the cache's. That may be an old one, so these count for less.
    pub changed: &'run BTreeSet<String>,
}

impl Clues<'_> {
    pub fn likely_files(&self, suite: &[&TestFile], mutants: &[&PlannedMutant]) -> BTreeSet<String> {
        let sources: BTreeSet<&str> = mutants.iter().map(|mutant| self.codebase.path_of(mutant)).collect();
        let past = mutants.iter().filter_map(|mutant| self.killers.get(&subject_of(self.codebase, mutant)));
        let past: HashSet<&Digest> = past.flatten().collect();
        let killers = self.map.tests.iter().filter(|test| past.contains(&test.test.id));
        let killers: HashSet<&str> = killers.map(TracedTest::home).collect();
        let is_sure = |path: &String| {
            self.given.contains(path) || killers.contains(&**path) || sources.iter().any(|it| is_named_after(path, it))
        };
        let (sure, others): (Vec<&TestFile>, Vec<&TestFile>) = suite.iter().partition(|it| is_sure(&it.source.path));

        let tests_in = |files: &[&TestFile]| files.iter().map(|file| file.outline.tests).sum::<usize>() as f64;
        let mut room = tests_in(suite) * SHARE_OF_TESTS - tests_in(&sure);
        let mut chosen = sure;
        for file in self.by_promise(others, mutants) {
            if file.outline.tests as f64 <= room || chosen.is_empty() {
                room -= file.outline.tests as f64;
                chosen.push(file);
            }
        }
        chosen.iter().map(|file| file.source.path.clone()).collect()
    }

    /// The files of the tests that ran the mutants' code or could see their declarations, stale or not.
    pub fn mapped_files(&self, mutants: &[&PlannedMutant]) -> BTreeSet<String> {
        let units: HashSet<UnitId> = mutants.iter().filter_map(|mutant| mutant.unit).collect();
        let in_declarations = mutants.iter().filter(|mutant| mutant.unit.is_none());
        let mut impacts: Vec<Impact> = in_declarations.map(|it| impact_of(self.codebase, self.map, it)).collect();
        impacts.push(Impact { units, ..Impact::default() });
        let named =
            self.map.tests.iter().filter(|test| impacts.iter().any(|it| it.touches(&test.footprint, &test.files)));
        named.map(|test| test.home().to_owned()).collect()
    }

    /// Those that give any sign of using the code, with the most signs per test first.
    fn by_promise<'files>(&self, files: Vec<&'files TestFile>, mutants: &[&PlannedMutant]) -> Vec<&'files TestFile> {
        let words = |word: fn(&str) -> &str| {
            let words: BTreeSet<&str> = mutants.iter().map(|mutant| word(&mutant.subject)).collect();
            mentions::of_words(words.into_iter().map(|it| it.trim_end_matches(['?', '!', '=']).to_owned()))
        };
        let (classes, methods) = (words(|subject| last_segment(owner_of(subject))), words(bare_name));
        let units: HashSet<UnitId> = mutants.iter().filter_map(|mutant| mutant.unit).collect();
        let mut ran_them: HashMap<&str, usize> = HashMap::new();
        for test in &self.map.tests {
            *ran_them.entry(test.home()).or_default() +=
                test.footprint.units.iter().filter(|it| units.contains(it)).count();
        }
        let promise = |file: &TestFile| {
            let count =
                |pattern: &Option<Regex>| pattern.as_ref().map_or(0, |it| it.find_iter(&file.source.bytes).count());
            let (classes, ran) = (count(&classes), ran_them.get(&*file.source.path).copied().unwrap_or(0));
            let signs = classes + 5 * (ran + if classes > 0 { count(&methods) } else { 0 });
            let is_changed = self.changed.contains(&file.source.path);
            (signs + usize::from(is_changed)) * if is_changed { 10_000 } else { 1000 } / file.outline.tests.max(1)
        };
        let mut files: Vec<_> = files.into_iter().map(|file| (promise(file), file)).filter(|it| it.0 > 0).collect();
        files.sort_by_key(|(promise, _)| Reverse(*promise));
        files.into_iter().map(|(_, file)| file).collect()
    }
}

//! Which tests can see a mutant.

use std::collections::HashSet;

use super::context::{Context, Round};
use super::related::RelatedTests;
use super::route::{Reach, Route};
use crate::instrument::Unit;
use crate::model::codebase::{PlannedMutant, owner_of};
use crate::model::trace::TestId;
use crate::plan::settings::{LoadTime, QUICK_SUITE_SECONDS};

impl Context<'_> {
    /// In the usual order, as are all lists here.
    pub fn reaching(&self, mutant: &PlannedMutant) -> Vec<TestId> {
        let tests = self.trace.at(mutant).tests.iter().map(|(test, _)| *test);
        tests.filter(|&test| self.health.runs(test)).collect()
    }

    pub fn has_tests(&self, mutant: &PlannedMutant, route: Route) -> bool {
        route.load_time || !self.reaching(mutant).is_empty()
    }

    pub fn reaches(&self, mutant: &PlannedMutant, test: TestId) -> bool {
        self.trace.at(mutant).tests.binary_search_by_key(&test, |(test, _)| *test).is_ok()
    }

    /// The tests that may set the mutant's state before this one sees it in a plain run: those that reach it, or run
    /// a method of its file that writes such state. There are none to speak of if the plain order is random.
    pub fn setters_before(&self, mutant: &PlannedMutant, reach: Reach, test: TestId) -> Vec<TestId> {
        const MOST: usize = 40;
        if reach != Reach::LeaksState || self.trace.shuffled {
            return Vec::new();
        }
        let file = &self.codebase.files[mutant.file];
        let may_write = |unit: &Unit| unit.leaks_state || self.map.lasting_classes.contains(owner_of(&unit.name));
        let methods = (file.first_unit..).zip(&file.layout.units);
        let writers: Vec<_> = methods.filter(|(_, unit)| may_write(unit)).map(|(method, _)| method).collect();
        let writes = |test| writers.iter().any(|writer| self.trace.test(test).footprint.ran(*writer));
        let sets = |&earlier: &TestId| self.reaches(mutant, earlier) || writes(earlier);
        let mut tests: Vec<_> = (0..test).filter(sets).filter(|&test| self.health.runs_in_any_order(test)).collect();
        // The first fills any memo, and the last leave what the test finds.
        if tests.len() > MOST {
            tests.drain(1..=tests.len() - MOST);
        }
        tests
    }

    pub fn is_quick_suite(&self) -> bool {
        self.trace.suite_seconds() < QUICK_SUITE_SECONDS
    }

    /// Whether a mutant that can affect any test faces them all, and not just the related ones.
    pub fn faces_all_tests(&mut self, mutant: &PlannedMutant) -> bool {
        let settings = self.settings;
        let by_choice = !settings.coverage || settings.load_time == Some(LoadTime::All);
        self.round == Round::Complete
            && settings.faces_all_tests(self.trace.tests.len())
            && (by_choice || mutant.unit.is_some() || self.is_quick_suite() || !self.related_to(mutant).exact)
    }

    pub fn related_to(&mut self, mutant: &PlannedMutant) -> &RelatedTests {
        self.related.of(self.codebase, self.map, self.trace, mutant)
    }

    /// The tests that are known to have to do with it.
    pub fn near(&mut self, mutant: &PlannedMutant, route: Route) -> HashSet<TestId> {
        let mut tests: HashSet<TestId> = self.reaching(mutant).into_iter().collect();
        if route.load_time {
            tests.extend(&self.related_to(mutant).tests);
        }
        tests
    }

    pub fn can_see(&mut self, mutant: &PlannedMutant, reach: Reach) -> Vec<TestId> {
        if reach == Reach::Direct { self.reaching(mutant) } else { self.wider(mutant, reach) }
    }

    /// The whole suite or, where that is too large, the tests that have to do with the mutant.
    pub fn wider(&mut self, mutant: &PlannedMutant, reach: Reach) -> Vec<TestId> {
        let mut tests = self.trace.all_tests();
        if !self.faces_all_tests(mutant) {
            let mut chosen: HashSet<TestId> = self.reaching(mutant).into_iter().collect();
            if reach != Reach::Direct {
                chosen.extend(&self.related_to(mutant).tests);
            }
            let fussy = chosen.iter().filter(|&&test| !self.health.runs_in_any_order(test));
            let whole_files: HashSet<&str> = fussy.map(|&test| self.trace.test(test).home()).collect();
            tests.retain(|test| chosen.contains(test) || whole_files.contains(self.trace.test(*test).home()));
        }
        tests.retain(|&test| self.health.runs(test));
        tests
    }
}

//! How a mutant gets into the app, and which tests can see it.

use std::collections::HashSet;

use super::context::Context;
use crate::model::codebase::PlannedMutant;
use crate::model::trace::TestId;
use crate::protocol::task::Host;

/// Which tests a mutant can affect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nowhere,
    /// Those that reach it.
    Direct,
    /// Any, through what it did while the project loaded. Their order does not matter.
    AtLoad,
    /// Any that runs after one that reaches it.
    LeaksState,
}

#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub host: Host,
    pub reach: Reach,
    pub load_time: bool,
    /// Its file's place in the order of loading.
    pub loaded_at: usize,
}

impl Context<'_> {
    /// A mutant is forked only from a process that has never run its site, or, if it is spliced, loaded its file.
    pub fn route(&self, mutant: &PlannedMutant) -> Route {
        let probe = self.trace.at(mutant);
        let path = self.settings.real_path(self.codebase.path_of(mutant));
        let loaded_at = self.trace.setup_files.get(&path).copied();
        let host = match mutant.placement.branch {
            _ if self.fresh_only || probe.in_spawned_setup => Host::Fresh,
            _ if probe.in_setup => Host::Loader,
            None if loaded_at.is_some() => Host::Loader,
            _ => Host::Slot,
        };
        let reached = probe.in_setup || probe.hit_by_test;
        let load_time = probe.in_setup || (reached && mutant.placement.at_load);
        let reach = match () {
            () if self.settings.verify || (!reached && !self.settings.coverage) => Reach::LeaksState,
            () if !reached => Reach::Nowhere,
            () if self.settings.by_command => Reach::Direct,
            () if self.fresh_only || (probe.hit_by_test && self.leaks_state(mutant)) => Reach::LeaksState,
            () if probe.in_setup => Reach::AtLoad,
            () if load_time || probe.computed_once() || !self.settings.coverage => Reach::LeaksState,
            () => Reach::Direct,
        };
        let primed =
            self.trace.primed && !probe.in_priming && reach == Reach::Direct && mutant.placement.branch.is_some();
        let host = if primed && host == Host::Slot { Host::Primed } else { host };
        Route { host, reach, load_time, loaded_at: loaded_at.unwrap_or(usize::MAX) }
    }

    /// Its method writes state that later tests see, or runs in the same test as one that may store its result.
    pub fn leaks_state(&self, mutant: &PlannedMutant) -> bool {
        let keepers = mutant.method.map_or(&[][..], |method| self.codebase.keepers_of(method));
        let runs_a_keeper = |(test, _): &(TestId, _)| {
            keepers.iter().any(|keeper| self.trace.test(*test).methods.binary_search(keeper).is_ok())
        };
        mutant.placement.leaks_state || (!keepers.is_empty() && self.trace.at(mutant).tests.iter().any(runs_a_keeper))
    }

    /// False only if it is certain that the mutant's file is never loaded.
    pub fn is_loaded(&self, mutant: &PlannedMutant) -> bool {
        let file = &self.codebase.files[mutant.file];
        let probes = &self.trace.probes[file.first_probe as usize..][..file.layout.probes() as usize];
        !self.trace.saw_every_load
            || self.trace.has_loaded(&self.settings.real_path(&file.source.path))
            || probes.iter().any(|probe| probe.hit_by_test)
    }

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
        let methods = (file.first_method..).zip(&file.layout.units);
        let writers: Vec<_> = methods.filter(|(_, unit)| unit.leaks_state).map(|(method, _)| method).collect();
        let writes = |test| writers.iter().any(|writer| self.trace.test(test).methods.binary_search(writer).is_ok());
        let sets = |&earlier: &TestId| self.reaches(mutant, earlier) || writes(earlier);
        let mut tests: Vec<_> = (0..test).filter(sets).filter(|&test| self.health.runs_in_any_order(test)).collect();
        // The first fills any memo, and the last leave what the test finds.
        if tests.len() > MOST {
            tests.drain(1..=tests.len() - MOST);
        }
        tests
    }

    pub fn faces_all_tests(&self) -> bool {
        self.settings.faces_all_tests(self.trace.tests.len())
    }

    pub fn related_to(&mut self, mutant: &PlannedMutant) -> Vec<TestId> {
        self.related.tests(self.codebase, self.trace, mutant).to_vec()
    }

    pub fn can_see(&mut self, mutant: &PlannedMutant, reach: Reach) -> Vec<TestId> {
        if reach == Reach::Direct { self.reaching(mutant) } else { self.wider(mutant, reach) }
    }

    /// The whole suite or, where that is too large, the tests that have to do with the mutant.
    pub fn wider(&mut self, mutant: &PlannedMutant, reach: Reach) -> Vec<TestId> {
        let mut tests = self.trace.all_tests();
        if !self.faces_all_tests() {
            let mut chosen: HashSet<TestId> = self.reaching(mutant).into_iter().collect();
            if reach != Reach::Direct {
                chosen.extend(self.related_to(mutant));
            }
            let fussy = chosen.iter().filter(|&&test| !self.health.runs_in_any_order(test));
            let whole_files: HashSet<&str> = fussy.map(|&test| self.trace.test(test).home()).collect();
            tests.retain(|test| chosen.contains(test) || whole_files.contains(self.trace.test(*test).home()));
        }
        tests.retain(|&test| self.health.runs(test));
        tests
    }
}

//! Which tests a run must trace. The test map answers for the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::repeats::{Repeats, Wanted};
use crate::cache::entry::{Dependencies, Entry};
use crate::cache::verdicts::Cache;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, PlannedMutant, Probe, UnitId};
use crate::model::findings::Judgement;
use crate::model::test_map::TestMap;
use crate::model::trace::{ANY_INPUT, TestId, Trace, TracedTest};
use crate::plan::choose::related;
use crate::plan::settings::{LoadTime, Purpose, QUICK_SUITE_SECONDS, RunSettings};
use crate::syntax::declarations::DeclarationKind;

/// How much must be known of the tests that reach a mutant.
enum Need {
    Nothing,
    /// Which of those that have changed since this generation do.
    Changes(u32),
    Everything,
}

pub struct Needs<'run> {
    pub settings: &'run RunSettings,
    pub codebase: &'run Codebase,
    pub cache: &'run Cache,
    pub map: &'run TestMap,
    /// By mutant.
    pub judgements: &'run [Option<Judgement>],
}

impl Needs<'_> {
    /// Fills in what the map knows of the tests that the boot listed.
    pub fn restore(&self, trace: &mut Trace) {
        for test in &mut trace.tests {
            if let Some(old) = self.map.entry(&test.key).filter(|old| old.files == test.files) {
                *test = TracedTest { test: test.test.clone(), ..old.clone() };
            }
        }
        // Whether these are computed once was found out when their tests were traced.
        let fresh = || self.map.tests.iter().filter(|test| !test.stale).map(|test| &test.footprint);
        let mut known_units = vec![false; self.codebase.units.len()];
        fresh().flat_map(|it| &it.units).for_each(|&unit| known_units[unit as usize] = true);
        self.map.unchecked_units.iter().for_each(|&unit| known_units[unit as usize] = false);
        for (unit, known) in self.codebase.units.iter().zip(known_units) {
            let probe = &mut trace.probes[unit.probe as usize];
            probe.repeated |= known && !probe.watched;
        }
        trace.known_uses = fresh().flat_map(|it| &it.uses).copied().collect();
        trace.known_uses.retain(|name| !self.map.unchecked_uses.contains(name));
    }

    /// The stale ones, and those that may reach a mutant that is yet to be judged.
    pub fn among(&self, tests: &[TracedTest]) -> BTreeSet<TestId> {
        let mut since_by_unit: HashMap<UnitId, Option<u32>> = HashMap::new();
        let mut chosen: BTreeSet<TestId> = (0..).zip(tests).filter(|(_, it)| it.stale).map(|(id, _)| id).collect();
        let mut declarations = HashSet::new();
        if self.settings.purpose == Purpose::Trace {
            chosen.extend(self.to_check(tests));
        }
        for (index, need) in self.needs(tests) {
            let mutant = &self.codebase.mutants[index];
            let since = match need {
                Need::Nothing => continue,
                Need::Changes(generation) => Some(generation),
                Need::Everything => None,
            };
            let start = self.codebase.declaration_of(mutant).map(|declaration| declaration.range.start);
            match mutant.unit {
                Some(unit) if self.map.methods_only && self.codebase.unit(unit).is_block => {
                    return (0..).take(tests.len()).collect();
                }
                Some(unit) => _ = since_by_unit.entry(unit).and_modify(|it| *it = since.min(*it)).or_insert(since),
                None if declarations.insert((mutant.file, start)) => chosen.extend(self.for_declaration(mutant, tests)),
                None => {}
            }
        }
        let may_reach = |test: &TracedTest| {
            let mut sinces = test.footprint.units.iter().filter_map(|unit| since_by_unit.get(unit));
            sinces.any(|since| since.is_none_or(|since| test.since > since))
        };
        chosen.extend((0..).zip(tests).filter(|(_, test)| may_reach(test)).map(|(id, _)| id));
        chosen
    }

    /// For a trace of these tests, which have their entries in the map still.
    pub fn repeats(&self, trace: &Trace, tests: &[TestId]) -> Repeats {
        Repeats::new(self.to_see_twice(), self.past_visitors(trace, tests))
    }

    /// Quick tests that between them ran and used all that has not been seen twice.
    fn to_check(&self, tests: &[TracedTest]) -> Vec<TestId> {
        let (mut units, mut uses) = (self.map.unchecked_units.clone(), self.map.unchecked_uses.clone());
        let mut chosen: Vec<TestId> = (0..).take(tests.len()).collect();
        chosen.sort_by(|&one, &other| tests[one as usize].seconds.total_cmp(&tests[other as usize].seconds));
        chosen.retain(|&test| {
            let (footprint, left) = (&tests[test as usize].footprint, units.len() + uses.len());
            footprint.units.iter().for_each(|unit| _ = units.remove(unit));
            footprint.uses.iter().for_each(|name| _ = uses.remove(name));
            units.len() + uses.len() < left
        });
        chosen
    }

    fn past_visitors(&self, trace: &Trace, tests: &[TestId]) -> Vec<(Probe, TestId)> {
        let mut slowest_first = tests.to_vec();
        slowest_first.sort_by(|&one, &other| trace.test(other).seconds.total_cmp(&trace.test(one).seconds));
        let mut quickest = vec![None; self.codebase.units.len()];
        for test in slowest_first {
            trace.test(test).footprint.units.iter().for_each(|&unit| quickest[unit as usize] = Some(test));
        }
        let sites = self.waiting().filter_map(|mutant| Some((mutant.probe, quickest[mutant.unit? as usize]?)));
        let entries = self.codebase.units.iter().zip(&quickest).filter_map(|(unit, test)| Some((unit.probe, (*test)?)));
        sites.chain(entries).collect()
    }

    /// Only a test that reads a constant can see its mutants, unless a method that names it computes a value once.
    fn to_see_twice(&self) -> Wanted {
        if self.settings.purpose == Purpose::Trace {
            return Wanted::Everything;
        }
        let mut constants = HashSet::new();
        let is_first_in_a_constant = |mutant: &&PlannedMutant| {
            let declaration = self.codebase.declaration_of(mutant).filter(|_| mutant.unit.is_none());
            declaration.is_some_and(|it| matches!(it.kind, DeclarationKind::Constant(_)) && constants.insert(it.digest))
        };
        let mutants = self.waiting().filter(is_first_in_a_constant);
        let readers = mutants.flat_map(|mutant| related::impact_of(self.codebase, self.map, mutant).units);
        // A site that only a second call reaches has not been hit, so its method stands for it.
        let probes = readers
            .chain(self.waiting().filter_map(|mutant| mutant.unit))
            .map(|unit| self.codebase.unit(unit).probe)
            .collect();
        let reflections = self.waiting().any(|mutant| mutant.unit.is_none());
        Wanted::Some { probes, reflections, keeps_map: self.cache.is_enabled() }
    }

    /// A survivor has passed the tests that were not traced again, so it is enough to know which of them may reach it.
    pub fn assume_reach(&self, trace: &mut Trace) {
        for (index, _) in self.needs(&trace.tests).into_iter().filter(|(_, need)| matches!(need, Need::Changes(_))) {
            let mutant = &self.codebase.mutants[index];
            let Some(unit) = mutant.unit.filter(|_| self.cache.survived_in(mutant, false).is_some()) else { continue };
            let ran_it = |test: &TestId| !trace.traced.contains(test) && trace.test(*test).footprint.ran(unit);
            for test in trace.all_tests().into_iter().filter(ran_it).collect::<Vec<_>>() {
                trace.credit(mutant.probe, test, ANY_INPUT);
                trace.each([&mutant.probe], |probe| (probe.assumed, probe.repeated) = (true, true));
            }
        }
    }

    /// Code that runs once is credited only to the first test that needs it. If that test no longer does, another may.
    pub fn lost_a_site(&self, trace: &Trace) -> bool {
        let is_lost = |mutant: &PlannedMutant| {
            let ran_once = match mutant.unit {
                Some(unit) => self.map.may_leak(unit),
                None => self.map.methods_only || self.map.loaded_sources.contains(&self.loading_of(mutant)),
            };
            ran_once && !trace.at(mutant).in_setup && !trace.at(mutant).hit_by_test
        };
        let was_unreached =
            |mutant| self.cache.entry(mutant).is_some_and(|it| it.dependencies == Dependencies::Unreached);
        self.waiting().any(|mutant| is_lost(mutant) && !was_unreached(mutant))
    }

    fn waiting(&self) -> impl Iterator<Item = &PlannedMutant> {
        let mutants = self.codebase.mutants.iter().zip(self.judgements);
        mutants.filter(|(_, judgement)| judgement.is_none()).map(|(mutant, _)| mutant)
    }

    fn needs(&self, tests: &[TracedTest]) -> Vec<(usize, Need)> {
        // Tracing a quick suite again costs little, and keeps the report's lists of tests exact.
        let is_quick = self.map.seconds() < QUICK_SUITE_SECONDS;
        let since: HashMap<Digest, u32> = tests.iter().map(|test| (test.test.id, test.since)).collect();
        let need = |(mutant, judgement): (&PlannedMutant, &Option<Judgement>)| {
            let entry = self.cache.entry(mutant).filter(|_| !is_quick && self.settings.purpose != Purpose::Rerun);
            let is_unchanged = |test, generation| since.get(test).is_some_and(|&since| since <= generation);
            match entry {
                _ if judgement.is_some() && !(is_quick && self.cache.project_changed()) => Need::Nothing,
                Some(Entry { dependencies: Dependencies::Unreached, generation, .. }) => Need::Changes(*generation),
                Some(Entry { dependencies: Dependencies::Survival { wide: false }, generation, judgement, .. })
                    if judgement.covered_by.iter().any(|test| is_unchanged(test, *generation)) =>
                {
                    Need::Changes(*generation)
                }
                _ => Need::Everything,
            }
        };
        self.codebase.mutants.iter().zip(self.judgements).map(need).enumerate().collect()
    }

    /// Some test must load its file. A callback's tests are known only once those of its class have been traced.
    fn for_declaration(&self, mutant: &PlannedMutant, tests: &[TracedTest]) -> Vec<TestId> {
        let loading = self.loading_of(mutant);
        let is_callback = self.codebase.declaration_of(mutant).is_some_and(related::is_callback);
        let faces_them =
            is_callback && self.cache.entry(mutant).is_none() && self.settings.load_time != Some(LoadTime::Skip);
        let users = faces_them.then(|| related::impact_of(self.codebase, self.map, mutant));
        let is_needed = |test: &TracedTest| {
            test.footprint.used(loading) || users.as_ref().is_some_and(|it| it.touches(&test.footprint, &test.files))
        };
        (0..).zip(tests).filter(|(_, test)| is_needed(test)).map(|(id, _)| id).collect()
    }

    fn loading_of(&self, mutant: &PlannedMutant) -> Digest {
        Digest::of(format!("loaded:{}", self.codebase.path_of(mutant)))
    }
}

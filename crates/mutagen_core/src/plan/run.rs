//! What a run has found out so far. `phases.rs` decides what happens to it next.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Serialize;

use super::settings::{Purpose, RunSettings};
use super::test_health::TestHealth;
use crate::cache::verdicts::{Cache, Found};
use crate::digest::Digest;
use crate::model::codebase::Codebase;
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::model::test_files::TestFile;
use crate::model::test_map::TestMap;
use crate::model::trace::Trace;
use crate::plan::choose::context::{Context, Round};
use crate::plan::choose::named_tests::{NamedTests, Reached};
use crate::plan::choose::ranking::Ranking;
use crate::plan::choose::related::Related;
use crate::plan::judge::results::Results;
use crate::plan::judge::stats::Stats;
use crate::plan::trace::needed::Needs;
use crate::protocol::command::CannotJudge;

pub struct Run {
    pub settings: RunSettings,
    pub codebase: Codebase,
    pub cache: Cache,
    pub stats: Stats,
    pub(super) map: TestMap,
    /// By mutant.
    pub(super) judgements: Vec<Option<Judgement>>,
    pub(super) reused: usize,
    /// The mutants whose judgements nobody has been told of.
    pub(super) news: Vec<usize>,
    pub(super) named_tests: NamedTests,
    /// Its name, its place and its failure.
    pub(super) failing_named_test: Option<(String, String, String)>,
    /// Forking changes how this project behaves.
    pub(super) fresh_only: bool,
    pub(super) round: Round,
    /// The files whose tests a round that is not complete may run.
    pub(super) likely_files: BTreeSet<String>,
    /// What a complete round would trace besides: so many tests that the map lacks, and the seconds of others.
    pub(super) beyond_likely: (usize, f64),
    /// In any round, with a mutant or without.
    pub(super) tests_run: HashSet<Digest>,
    /// These belong to the present boot.
    pub(super) trace: Trace,
    pub(super) health: TestHealth,
    pub(super) ranking: Ranking,
    pub(super) related: Related,
    /// If the suite cannot run in forks, these threads may be why.
    pub(super) boot_threads: bool,
    pub(super) libraries: Vec<String>,
    pub(super) notices: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct RunStatus<'run> {
    pub counts: BTreeMap<Status, usize>,
    pub reused: usize,
    /// Why the cache did not answer for more.
    pub cache_losses: Option<&'run str>,
    pub needs_boot: bool,
}

impl Run {
    pub(super) fn new(settings: RunSettings, codebase: Codebase, (cache, map): (Cache, TestMap)) -> Self {
        let kept = |mutant| cache.judgement(mutant).filter(|_| settings.purpose != Purpose::Rerun);
        let judgements: Vec<_> = codebase.mutants.iter().map(kept).collect();
        Self {
            reused: judgements.iter().flatten().count(),
            news: (0..judgements.len()).collect(),
            named_tests: NamedTests::new(&settings.named_tests, &codebase, &map),
            failing_named_test: None,
            judgements,
            stats: Stats::default(),
            round: Round::Complete,
            likely_files: BTreeSet::new(),
            beyond_likely: (0, 0.0),
            tests_run: HashSet::new(),
            trace: Trace::default(),
            health: TestHealth::default(),
            ranking: Ranking::new(cache.past_killers()),
            related: Related::default(),
            fresh_only: false,
            boot_threads: false,
            libraries: Vec::new(),
            notices: Vec::new(),
            settings,
            codebase,
            cache,
            map,
        }
    }

    pub fn status(&self) -> RunStatus<'_> {
        let mut counts = BTreeMap::new();
        for judgement in &self.judgements {
            *counts.entry(judgement.as_ref().map_or(Status::Pending, |judgement| judgement.status)).or_default() += 1;
        }
        RunStatus { counts, reused: self.reused, cache_losses: self.cache.losses(), needs_boot: self.needs_boot() }
    }

    fn needs_boot(&self) -> bool {
        if matches!(self.settings.purpose, Purpose::Reach | Purpose::Former) {
            return !self.settings.by_command && !self.named_tests.unmapped_files().is_empty();
        }
        if self.settings.purpose == Purpose::Retry {
            let needs_all = self.settings.by_command || self.settings.matrix || !self.settings.coverage;
            return !needs_all && !self.is_judged() && !self.named_tests.files().is_empty();
        }
        // After any change the tests must be seen to pass, even if every verdict still stands.
        self.reused < self.judgements.len()
            || self.cache.project_changed()
            || self.cache.may_be_red()
            || (self.settings.purpose == Purpose::Trace && !self.map.is_fresh())
    }

    /// The code that the named tests reach.
    pub fn reached(&self) -> Reached {
        self.named_tests.reached(&self.codebase, &self.trace, self.settings.purpose == Purpose::Former)
    }

    /// The files that the project's own tests and hooks wrote.
    pub fn written_files(&self) -> &BTreeSet<String> {
        &self.trace.written
    }

    /// The cache as it should now be stored, given what another run may have stored meanwhile.
    pub fn cache_bytes(&mut self, meanwhile: Option<Found>) -> Vec<u8> {
        meanwhile.into_iter().for_each(|found| self.cache.absorb(found, &mut self.map));
        if !self.trace.tests.is_empty() {
            self.cache.keep_remarks(self.set_aside(), self.all_notices());
        }
        self.cache.to_bytes(&self.map, &self.ranking.past)
    }

    pub fn findings(&self, timings: Timings) -> Findings {
        let ids = self.codebase.mutants.iter().map(|mutant| mutant.id.clone());
        let judgements =
            ids.zip(&self.judgements).filter_map(|(id, judgement)| Some((id, judgement.clone()?))).collect();
        // A verdict from the cache may name a test that this run did not load.
        let listed: HashSet<Digest> = self.trace.tests.iter().map(|test| test.test.id).collect();
        let has_all = self.round == Round::Complete && !listed.is_empty();
        let mapped = self.map.tests.iter().filter(|test| !has_all && !listed.contains(&test.test.id));
        let (set_aside, notices) = match listed.is_empty() {
            true => (self.cache.set_aside().to_vec(), self.cache.notices().to_vec()),
            false => (self.set_aside(), self.all_notices().into_iter().chain(self.notices_of_unrun_tests()).collect()),
        };
        let tests = self.trace.tests.iter().chain(mapped).map(|test| test.test.clone()).collect();
        Findings { tests, judgements, set_aside, notices, reused: self.reused, timings }
    }

    pub(super) fn outage(&mut self) -> CannotJudge {
        let (test, reason) = self.health.outage.take().unwrap_or_default();
        let test = &self.trace.test(test).test;
        CannotJudge::Outage(format!("{} ({}:{})", test.name, test.file, test.line), reason)
    }

    pub(super) fn is_judged(&self) -> bool {
        self.judgements.iter().all(Option::is_some)
    }

    pub(super) fn suite(&self) -> Vec<&TestFile> {
        let paths: HashSet<&String> = self.settings.suite_files.iter().collect();
        self.codebase.test_files.0.iter().filter(|file| paths.contains(&file.source.path)).collect()
    }

    pub(super) fn needs(&self) -> Needs<'_> {
        let Self { settings, codebase, cache, map, judgements, .. } = self;
        Needs { settings, codebase, cache, map, judgements }
    }

    pub(super) fn parts(&mut self) -> (Context<'_>, Results<'_>) {
        let context = Context {
            settings: &self.settings,
            codebase: &self.codebase,
            trace: &self.trace,
            map: &self.map,
            round: self.round,
            fresh_only: self.fresh_only,
            health: &mut self.health,
            ranking: &mut self.ranking,
            related: &mut self.related,
        };
        let (judgements, news) = (&mut self.judgements, &mut self.news);
        (context, Results { judgements, news, cache: &mut self.cache, stats: &mut self.stats })
    }

    fn all_notices(&self) -> Vec<String> {
        let warnings = self.health.warnings().map(|(test, fault)| {
            let test = &self.trace.test(test).test;
            format!("{} ({}:{}) {fault}.", test.name, test.file, test.line)
        });
        // Each round's boot gives its notices again.
        let mut seen = HashSet::new();
        self.notices.iter().cloned().chain(warnings).filter(|notice| seen.insert(notice.clone())).collect()
    }

    /// Those of this boot's tests, and what the cache knew of the others.
    fn set_aside(&self) -> Vec<(Digest, String)> {
        let listed: HashSet<Digest> = self.trace.tests.iter().map(|test| test.test.id).collect();
        let earlier =
            self.cache.set_aside().iter().filter(|(id, _)| self.round != Round::Complete && !listed.contains(id));
        let own = self.health.set_aside.iter().map(|(&test, why)| (self.trace.test(test).test.id, why.clone()));
        own.chain(earlier.cloned()).collect()
    }
}

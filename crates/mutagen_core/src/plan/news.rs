//! What a run can tell while it is under way. Nothing here bears on a verdict.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::run::Run;
use crate::digest::Digest;
use crate::model::findings::{Findings, Status};
use crate::model::trace::TestId;

#[derive(Debug, Default, Serialize)]
pub struct Situation {
    pub counts: BTreeMap<Status, usize>,
    /// While judging: the mutants that this round has yet to finish with.
    pub waiting: usize,
    pub seconds_left: f64,
    /// That time holds only if the likely tests kill every mutant.
    pub may_go_on: bool,
    /// The name, the place and the failure of a test that failed unmutated, and will get a second chance.
    pub failing: Option<(String, String, String)>,
}

impl Run {
    /// The verdicts that have come since the last call. The first has those of the cache.
    pub fn take_news(&mut self) -> Vec<(String, Status)> {
        let verdict =
            |index: usize| Some((self.codebase.mutants[index].id.clone(), self.judgements[index].as_ref()?.status));
        self.news.drain(..).filter_map(verdict).collect()
    }

    /// The test's name, its place and its failure.
    pub(super) fn describe(&self, (&test, failure): (&TestId, &String)) -> (String, String, String) {
        let test = &self.trace.test(test).test;
        (test.name.clone(), format!("{}:{}", test.file, test.line), failure.clone())
    }

    /// Only these mutants' verdicts, and the tests that those name.
    pub fn findings_on(&self, ids: &HashSet<&str>) -> Findings {
        let mutants = self.codebase.mutants.iter().zip(&self.judgements).filter(|it| ids.contains(&*it.0.id));
        let judgements = mutants.filter_map(|(mutant, judgement)| Some((mutant.id.clone(), judgement.clone()?)));
        let findings = Findings { judgements: judgements.collect(), ..Findings::default() };
        let named = findings.judgements.values().flat_map(|it| it.covered_by.iter().chain(&it.killed_by));
        let mut named: HashSet<Digest> = named.copied().collect();
        let tests = self.trace.tests.iter().chain(&self.map.tests).filter(|test| named.remove(&test.test.id));
        Findings { tests: tests.map(|test| test.test.clone()).collect(), ..findings }
    }
}

//! Makes a report from a catalog, and fills in what the engine found.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::json::FORMAT_VERSION;
use super::model::*;
use super::run_info::RunInfo;
use crate::digest::Digest;
use crate::model::findings::{Findings, Judgement, Status, Test};
use crate::mutate::catalog::{Catalog, MutatedFile};
use crate::mutate::mutant::Mutant;
use crate::syntax::Source;

/// Without a cap, a report would grow as mutants times tests.
const LISTED_TESTS: usize = 20;

impl Report {
    /// Every selected mutant is `Pending` or `Ignored`.
    pub fn new(catalog: &Catalog, selected: &HashSet<&str>, run: RunInfo) -> Self {
        let mut report = Self {
            schema_version: "2".into(),
            framework: Framework { name: "Mutagen".into(), version: env!("CARGO_PKG_VERSION").into() },
            thresholds: run.gate.thresholds(),
            performance: Performance::default(),
            files: catalog.files.iter().filter_map(|file| file_report(file, selected)).collect(),
            test_files: BTreeMap::new(),
            mutagen: RunData {
                format_version: FORMAT_VERSION,
                run,
                partial: false,
                out_of_time: false,
                sources: source_digests(catalog),
                baseline: None,
                unparsed: catalog.unparsed.clone(),
                notices: Vec::new(),
                set_aside: Vec::new(),
                reused: 0,
            },
        };
        report.normalize();
        report
    }

    /// A mutant without a judgement stays `Pending`, which makes the report partial.
    pub fn record(&mut self, mut findings: Findings) {
        let listed_tests = if self.mutagen.run.matrix { usize::MAX } else { LISTED_TESTS };
        for mutant in self.files.values_mut().flat_map(|file| &mut file.mutants) {
            if let Some(judgement) = findings.judgements.remove(&mutant.id) {
                judge(mutant, judgement, listed_tests);
            }
        }
        for Test { id, name, file, line } in findings.tests {
            let location = TestLocation { start: Position { line: line.max(1), column: 1 } };
            self.test_files.entry(file).or_default().tests.push(TestReport { location, name, id });
        }
        self.mutagen.set_aside.extend(findings.set_aside.into_iter().map(|(test, reason)| SetAside { test, reason }));
        self.mutagen.notices.extend(findings.notices);
        self.mutagen.reused = findings.reused;
        self.performance = Performance {
            setup: findings.timings.setup_ms.round() as u64,
            initial_run: findings.timings.trace_ms.round() as u64,
            mutation: findings.timings.judge_ms.round() as u64,
        };
        self.normalize();
    }

    /// A copy with no other mutants.
    pub fn among(&self, ids: &HashSet<&str>) -> Self {
        let mut report = self.clone();
        report.files.values_mut().for_each(|file| file.mutants.retain(|mutant| ids.contains(&*mutant.id)));
        report.files.retain(|_, file| !file.mutants.is_empty());
        report.normalize();
        report
    }

    /// Records that the time limit ended the run. That matters only if it left a mutant without a verdict.
    pub fn mark_out_of_time(&mut self) {
        self.mutagen.out_of_time = self.mutagen.partial;
    }

    /// The report's files that have since been edited, or that the catalog lacks.
    pub fn changed_sources(&self, catalog: &Catalog) -> Vec<&str> {
        let current = source_digests(catalog);
        let changed = |path: &&String| current.get(*path) != self.mutagen.sources.get(*path);
        self.files.keys().filter(changed).map(String::as_str).collect()
    }
}

fn source_digests(catalog: &Catalog) -> BTreeMap<String, Digest> {
    catalog.files.iter().map(|file| (file.source.path.clone(), Digest::of(&file.source.bytes))).collect()
}

fn file_report(file: &MutatedFile, selected: &HashSet<&str>) -> Option<(String, FileReport)> {
    let MutatedFile { source, mutants } = file;
    let chosen = mutants.iter().filter(|mutant| selected.contains(mutant.id.as_str()));
    let mutants: Vec<_> = chosen.map(|mutant| mutant_report(source, mutant)).collect();
    let language = if source.template().is_some_and(|template| template.has_markup) { "erb" } else { "ruby" };
    (!mutants.is_empty())
        .then(|| (source.path.clone(), FileReport { language: language.into(), source: source.text().into(), mutants }))
}

fn mutant_report(source: &Source, mutant: &Mutant) -> MutantReport {
    let position = |offset| {
        let position = source.position(offset);
        Position { line: position.line as u32, column: position.column as u32 }
    };
    let location = |range: &Range<usize>| Location { start: position(range.start), end: position(range.end) };
    let expression = mutant.swap.as_ref().map(|swap| &swap.range).filter(|range| **range != mutant.edit.range);
    MutantReport {
        id: mutant.id.clone(),
        operator: mutant.operator.into(),
        description: mutant.description.clone(),
        location: location(&mutant.edit.range),
        replacement: source.decode(&mutant.edit.text).into(),
        status: if mutant.ignored.is_some() { Status::Ignored } else { Status::Pending },
        status_reason: mutant.ignored.clone(),
        covered_by: Vec::new(),
        killed_by: Vec::new(),
        tests_completed: 0,
        duration: 0,
        load_time: false,
        mutagen: MutantData {
            subject: mutant.subject.clone(),
            wordless_id: mutant.wordless_id.clone(),
            expression: expression.map(location),
            ..MutantData::default()
        },
    }
}

fn judge(mutant: &mut MutantReport, judgement: Judgement, listed_tests: usize) {
    mutant.status = judgement.status;
    mutant.status_reason = judgement.reason;
    mutant.covered_by = judgement.covered_by.iter().take(listed_tests).copied().collect();
    mutant.killed_by = judgement.killed_by;
    mutant.tests_completed = judgement.tests_completed;
    mutant.duration = judgement.duration_ms.round() as u64;
    mutant.load_time = judgement.load_time;
    mutant.mutagen.reaching_tests = judgement.reaching_tests.max(judgement.covered_by.len() as u32);
    // Observations are kept to explain survivors.
    mutant.mutagen.observation = judgement.observation.filter(|_| judgement.status == Status::Survived);
    mutant.mutagen.expression.take_if(|_| mutant.mutagen.observation.is_none());
}

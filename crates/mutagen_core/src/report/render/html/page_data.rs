//! What the page's script draws. Every diff and sentence is worked out here, as for the other formats.

use std::collections::HashMap;

use serde::Serialize;

use super::highlight::{self, Span};
use crate::digest::Digest;
use crate::model::findings::Status;
use crate::report::gate::GateOutcome;
use crate::report::lookup::Entry;
use crate::report::model::Thresholds;
use crate::report::render::excerpt::{self, Extent, Row};
use crate::report::render::view::{View, all_tests};
use crate::report::render::{explain, matrix, methods, overview, words};
use crate::report::run_info::{RunInfo, Scope};
use crate::syntax::in_parallel;

const NEAREST_TESTS: usize = 8;
const DIFF: Extent = Extent { context: 0, run: 15 };
const STATUSES: [Status; 7] = [
    Status::Survived,
    Status::NoCoverage,
    Status::RuntimeError,
    Status::Pending,
    Status::Killed,
    Status::Timeout,
    Status::Ignored,
];

/// An index into `Page::texts`. Mutants repeat most of each other's words.
type Text = usize;
/// An index into `Page::tests`.
type Test = usize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page<'a> {
    /// Why a file's mutants are not all there.
    part: Option<&'static str>,
    interval: Option<String>,
    counts: String,
    gate: GateOutcome,
    thresholds: Thresholds,
    notes: Vec<String>,
    verdicts: [(Status, &'static str); 7],
    /// For each method whose whole body can go unnoticed, the mutant that shows it.
    unnoticed: Vec<&'a str>,
    /// Each test with what it catches: those that catch something, and those that do not.
    matrix: Option<[Vec<(Test, String)>; 2]>,
    files: Vec<File<'a>>,
    /// Place and name.
    tests: Vec<(String, &'a str)>,
    texts: Vec<String>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    source: &'a str,
    spans: Vec<Span>,
    mutants: Vec<Mutant<'a>>,
}

#[derive(Serialize)]
struct Mutant<'a> {
    id: &'a str,
    status: Status,
    accepted: bool,
    /// Line and column.
    at: (u32, u32),
    /// In UTF-16 units.
    range: (usize, usize),
    operator: Text,
    subject: Text,
    change: Text,
    why: Text,
    reason: Text,
    /// Sign, line, and the text before, in and after the edit.
    diff: Vec<(char, usize, [Text; 3])>,
    killers: Vec<Test>,
    nearest: Vec<Test>,
    reaching: u32,
}

struct Builder<'a, 'view> {
    view: &'view View<'a>,
    tests: HashMap<Digest, Test>,
    texts: HashMap<String, Text>,
}

impl<'a> Page<'a> {
    pub fn of(view: &View<'a>) -> Self {
        let report = view.report;
        let tally = report.tally();
        let tests = all_tests(report).enumerate().map(|(index, test)| (test.id, index)).collect();
        let mut builder = Builder { view, tests, texts: HashMap::new() };
        let unnoticed = methods::survivors(report).into_iter().filter(|method| method.body_unnoticed());
        Self {
            part: part_of(&report.mutagen.run),
            interval: overview::interval(report, &tally),
            counts: overview::counts(&tally),
            gate: report.gate(),
            thresholds: report.thresholds,
            notes: overview::notes(view),
            verdicts: STATUSES.map(|status| (status, words::verdict(status))),
            unnoticed: unnoticed.map(|method| method.entries[0].mutant.id.as_str()).collect(),
            matrix: report.mutagen.run.matrix.then(|| builder.matrix()),
            files: builder.files(),
            tests: all_tests(report).map(|test| (test.place(), test.name)).collect(),
            texts: builder.into_texts(),
        }
    }
}

fn part_of(run: &RunInfo) -> Option<&'static str> {
    match () {
        () if run.sample.is_some() => Some("A sample of its mutants"),
        () if run.shard.is_some() => Some("One shard of its mutants"),
        () => (run.scope == Scope::Mutants).then_some("Only the selected mutants"),
    }
}

impl<'a> Builder<'a, '_> {
    fn files(&mut self) -> Vec<File<'a>> {
        let view = self.view;
        let spans = in_parallel(view.report.files.keys(), |path| highlight::spans(view.lines(path)));
        let files = view.report.files.iter().zip(spans).map(|((path, file), spans)| File {
            path,
            source: &file.source,
            spans,
            mutants: file.mutants.iter().map(|mutant| self.mutant(Entry { path, file, mutant })).collect(),
        });
        files.collect()
    }

    fn mutant(&mut self, entry: Entry<'a>) -> Mutant<'a> {
        let (mutant, lines) = (entry.mutant, self.view.lines(entry.path));
        let range = lines.range(mutant.location);
        Mutant {
            id: &mutant.id,
            status: mutant.status,
            accepted: mutant.mutagen.accepted,
            at: (mutant.location.start.line, mutant.location.start.column),
            range: (lines.units(range.start), lines.units(range.end)),
            operator: self.text(&mutant.operator),
            subject: self.text(&mutant.mutagen.subject),
            change: self.text(&mutant.description),
            why: self.text(&explain::why(self.view, entry)),
            reason: self.text(mutant.status_reason.as_deref().unwrap_or_default()),
            diff: excerpt::rows(lines, mutant, DIFF).into_iter().map(|row| self.row(row)).collect(),
            killers: self.tests(&mutant.killed_by).collect(),
            nearest: self.tests(&mutant.covered_by).take(NEAREST_TESTS).collect(),
            reaching: mutant.mutagen.reaching_tests,
        }
    }

    fn row(&mut self, row: Row) -> (char, usize, [Text; 3]) {
        match row {
            Row::Code { change, line, parts } => (change.sign(), line, parts.map(|part| self.text(&part))),
            Row::Omitted(count) => (' ', 0, [&excerpt::omission(count), "", ""].map(|part| self.text(part))),
        }
    }

    fn matrix(&self) -> [Vec<(Test, String)>; 2] {
        let (catching, idle) = matrix::rows(self.view.report);
        [catching, idle].map(|rows| rows.iter().map(|row| (self.tests[&row.test.id], row.record.summary())).collect())
    }

    fn tests(&self, ids: &[Digest]) -> impl Iterator<Item = Test> {
        ids.iter().filter_map(|id| self.tests.get(id).copied())
    }

    fn text(&mut self, text: &str) -> Text {
        let next = self.texts.len();
        self.texts.get(text).copied().unwrap_or_else(|| *self.texts.entry(text.into()).or_insert(next))
    }

    fn into_texts(self) -> Vec<String> {
        let mut texts: Vec<_> = self.texts.into_iter().collect();
        texts.sort_unstable_by_key(|(_, index)| *index);
        texts.into_iter().map(|(text, _)| text).collect()
    }
}

//! Reports here are made from hand-placed edits, so that they stay as they are when an operator changes.

mod advice;
mod baseline;
mod explanations;
mod formats;
mod gate;
mod json;
mod merge;
mod properties;
mod text;
mod time_limit;

use std::collections::HashSet;

use super::*;
use crate::digest::Digest;
use crate::model::findings::{Findings, Judgement, Status, Test};
use crate::mutate::catalog::{Catalog, MutatedFile};
use crate::mutate::mutant::Mutant;
use crate::syntax::Edit;
use crate::syntax::Source;

const PLAIN: RenderOptions = RenderOptions { color: false, actions: false };

/// A project, with the verdicts that its run would find.
#[derive(Clone, Default)]
struct Project {
    catalog: Catalog,
    findings: Findings,
}

impl Project {
    /// One file, with a mutant for each status: `m0`, `m1` and so on.
    fn with(statuses: &[Status]) -> Self {
        let mut project = Self::default();
        project.file("lib/a.rb", &(0..statuses.len()).map(|index| format!("f({index})\n")).collect::<String>());
        for (index, status) in statuses.iter().enumerate() {
            project.edit(&format!("m{index}"), "A#f", &format!("f({index})"), "nil", *status);
        }
        project
    }

    fn file(&mut self, path: &str, text: &str) {
        self.catalog.files.push(MutatedFile { source: Source::new(path, text), mutants: Vec::new() });
    }

    /// Mutates the first `from` in the latest file.
    fn edit(&mut self, id: &str, subject: &str, from: &str, to: &str, status: Status) -> &mut Judgement {
        let file = self.catalog.files.last_mut().unwrap();
        let start = file.source.text().find(from).unwrap();
        file.mutants.push(Mutant {
            id: id.into(),
            wordless_id: None,
            operator: "statement",
            edit: Edit { range: start..start + from.len(), text: to.into() },
            swap: None,
            description: format!("replaced `{}` with `{to}`", from.lines().next().unwrap()),
            subject: subject.into(),
            ignored: None,
        });
        self.findings.judgements.entry(id.into()).or_insert(Judgement { status, ..Judgement::default() })
    }

    fn latest_mutant(&mut self) -> &mut Mutant {
        self.catalog.files.last_mut().unwrap().mutants.last_mut().unwrap()
    }

    fn test(&mut self, name: &str, line: u32) -> Digest {
        let id = Digest::of(name);
        self.findings.tests.push(Test { id, name: name.into(), file: "spec/a_spec.rb".into(), line });
        id
    }

    fn report(&self) -> Report {
        self.run(RunInfo::default(), |_| true)
    }

    fn run(&self, run: RunInfo, selects: impl Fn(&str) -> bool) -> Report {
        let ids = self.catalog.files.iter().flat_map(|file| &file.mutants).map(|mutant| mutant.id.as_str());
        let selected: HashSet<_> = ids.filter(|id| selects(id)).collect();
        let mut report = Report::new(&self.catalog, &selected, run);
        // With nothing to judge, nothing boots, and so no test is known.
        if !selected.is_empty() {
            report.record(self.findings.clone());
        }
        report
    }

    fn shard(&self, index: u32, total: u32) -> (String, Report) {
        let run = RunInfo { shard: Some(Shard { index, total }), ..RunInfo::default() };
        let report = self.run(run, |id| Digest::of(id).0 % u64::from(total) == u64::from(index - 1));
        (format!("shard-{index}.json"), saved_and_loaded(&report))
    }
}

fn saved_and_loaded(report: &Report) -> Report {
    Report::from_json("report.json", report.render(Format::Json, &PLAIN).as_bytes()).unwrap()
}

fn parsed(report: &Report, format: Format) -> serde_json::Value {
    serde_json::from_str(&report.render(format, &PLAIN)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

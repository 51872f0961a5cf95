//! A report with the indexes that renderers need.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use super::advice;
use super::lines::Lines;
use crate::digest::Digest;
use crate::report::lookup::Entry;
use crate::report::model::Report;
use crate::syntax::in_parallel;

pub struct View<'a> {
    pub report: &'a Report,
    lines: HashMap<&'a str, Lines<'a>>,
    tests: HashMap<Digest, Test<'a>>,
    /// By file and mutant. It takes a parse, so it is worked out only for the files that are asked about.
    advice: HashMap<&'a str, OnceLock<HashMap<&'a str, String>>>,
}

#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub id: Digest,
    pub name: &'a str,
    pub file: &'a str,
    pub line: u32,
}

impl<'a> View<'a> {
    pub fn of(report: &'a Report) -> Self {
        let lines = report.files.iter().map(|(path, file)| (path.as_str(), Lines::of(&file.source))).collect();
        let advice = report.files.keys().map(|path| (path.as_str(), OnceLock::new())).collect();
        Self { report, lines, advice, tests: all_tests(report).map(|test| (test.id, test)).collect() }
    }

    pub fn lines(&self, path: &str) -> &Lines<'a> {
        &self.lines[path]
    }

    /// What would kill a survivor.
    pub fn advice(&self, Entry { path, mutant, .. }: Entry) -> &str {
        let of_file = |path| advice::for_survivors(path, &self.report.files[path], self.lines(path));
        let by_id = self.advice[path].get_or_init(|| in_parallel([path], of_file).remove(0));
        by_id.get(mutant.id.as_str()).map_or(advice::GENERAL, String::as_str)
    }

    /// Passes over ids that the report does not describe.
    pub fn tests(&self, ids: &[Digest]) -> impl Iterator<Item = Test<'a>> {
        ids.iter().filter_map(|id| self.tests.get(id).copied())
    }

    /// GitHub wants paths from the root of the repository, which may lie above the project.
    pub fn repository_path(&self, path: &str) -> String {
        match self.report.mutagen.run.prefix.trim_end_matches('/') {
            "" => path.into(),
            prefix => format!("{prefix}/{path}"),
        }
    }
}

/// By file, then by line.
pub fn all_tests(report: &Report) -> impl Iterator<Item = Test<'_>> {
    report.test_files.iter().flat_map(|(file, listed)| {
        listed.tests.iter().map(move |test| Test {
            id: test.id,
            name: &test.name,
            file,
            line: test.location.start.line,
        })
    })
}

impl Test<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Test<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}  {}", self.place(), self.name)
    }
}

impl Entry<'_> {
    /// `file:line:column`, which terminals and editors can open.
    pub(super) fn place(&self) -> String {
        let start = self.mutant.location.start;
        format!("{}:{}:{}", self.path, start.line, start.column)
    }
}

//! A report with the indexes that renderers need.

use std::collections::HashMap;
use std::fmt;

use super::lines::Lines;
use crate::digest::Digest;
use crate::report::lookup::Entry;
use crate::report::model::Report;

pub struct View<'a> {
    pub report: &'a Report,
    lines: HashMap<&'a str, Lines<'a>>,
    tests: HashMap<Digest, Test<'a>>,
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
        Self { report, lines, tests: all_tests(report).map(|test| (test.id, test)).collect() }
    }

    pub fn lines(&self, path: &str) -> &Lines<'a> {
        &self.lines[path]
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

//! Groups the mutants that need a test: by method, and within it by statement.

use std::collections::HashMap;

use super::statements;
use super::view::View;
use crate::model::findings::Status;
use crate::report::lookup::Entry;
use crate::report::model::{MutantReport, Report};
use crate::syntax::in_parallel;

pub struct Method<'a> {
    pub subject: &'a str,
    pub path: &'a str,
    /// Never empty.
    pub entries: Vec<Entry<'a>>,
}

/// One thing to do: the missed mutants of a statement, or of a method that is missed as a whole.
pub struct Finding<'a> {
    pub lead: Entry<'a>,
    pub others: Vec<Entry<'a>>,
}

impl<'a> Method<'a> {
    pub fn body_unnoticed(&self) -> bool {
        self.entries.iter().any(|entry| replaces_whole_body(entry.mutant))
    }

    /// `file:from-to`, which `mutagen run` takes as a target.
    pub fn span(&self) -> String {
        let locations = || self.entries.iter().map(|entry| entry.mutant.location);
        let first = locations().map(|location| location.start.line).min().unwrap_or(1);
        match locations().map(|location| location.end.line).max() {
            Some(last) if last > first => format!("{}:{first}-{last}", self.path),
            _ => format!("{}:{first}", self.path),
        }
    }

    fn findings(&self, statement_lines: &HashMap<&str, usize>) -> Vec<Finding<'a>> {
        let is_whole = self.entries[0].mutant.operator == "body";
        let statement = |entry: &Entry| (!is_whole).then(|| statement_lines[entry.mutant.id.as_str()]);
        let groups = in_groups(self.entries.iter().copied(), statement);
        groups.into_iter().map(|mut others| Finding { lead: others.remove(0), others }).collect()
    }
}

impl Finding<'_> {
    /// The others need not be listed: the test that kills the lead is the one to write first.
    pub fn is_whole_method(&self) -> bool {
        self.lead.mutant.operator == "body"
    }
}

/// A survivor that shows that no test depends on anything its method does.
pub fn replaces_whole_body(mutant: &MutantReport) -> bool {
    mutant.status == Status::Survived && mutant.operator == "body"
}

/// Methods whose whole body can go unnoticed come first.
pub fn survivors(report: &Report) -> Vec<Method<'_>> {
    let mut methods = group(report, Status::Survived);
    methods.sort_by_cached_key(|method| !method.body_unnoticed());
    methods
}

pub fn uncovered(report: &Report) -> Vec<Method<'_>> {
    group(report, Status::NoCoverage)
}

/// For each of the methods.
pub fn findings<'a>(view: &View, methods: &[Method<'a>]) -> Vec<Vec<Finding<'a>>> {
    let files = in_groups(methods.iter().flat_map(|method| &method.entries), |entry| entry.path);
    let lines = in_parallel(&files, |entries| {
        let mutants: Vec<_> = entries.iter().map(|entry| entry.mutant).collect();
        statements::first_lines(entries[0].path, view.lines(entries[0].path), &mutants)
    });
    let ids = files.iter().flatten().map(|entry| entry.mutant.id.as_str());
    let statement_lines = ids.zip(lines.into_iter().flatten()).collect();
    methods.iter().map(|method| method.findings(&statement_lines)).collect()
}

/// Survivors, then uncovered mutants, for formats that can show only so many. Every method gets a turn before any
/// gets a second.
pub fn ranked<'a>(view: &View<'a>) -> Vec<Finding<'a>> {
    let in_turns = |methods: Vec<Method<'a>>| {
        let numbered = findings(view, &methods).into_iter().flat_map(|findings| findings.into_iter().enumerate());
        let mut findings: Vec<_> = numbered.collect();
        findings.sort_by_key(|(turn, _)| *turn);
        findings.into_iter().map(|(_, finding)| finding)
    };
    in_turns(survivors(view.report)).chain(in_turns(uncovered(view.report))).collect()
}

pub fn total(methods: &[Method]) -> usize {
    methods.iter().map(|method| method.entries.len()).sum()
}

/// In source order, without the mutants that the baseline accepts. The mutant of a whole body leads its method.
fn group(report: &Report, status: Status) -> Vec<Method<'_>> {
    let missed = report.entries().filter(|entry| entry.mutant.status == status && !entry.mutant.mutagen.accepted);
    let method = |mut entries: Vec<_>| {
        entries.sort_by_key(|entry: &Entry| entry.mutant.operator != "body");
        let Entry { path, mutant, .. } = entries[0];
        Method { subject: &mutant.mutagen.subject, path, entries }
    };
    in_groups(missed, |entry| (entry.path, &entry.mutant.mutagen.subject)).into_iter().map(method).collect()
}

/// In the order of their first items.
fn in_groups<Item, Key: Eq + std::hash::Hash>(
    items: impl Iterator<Item = Item>,
    key: impl Fn(&Item) -> Key,
) -> Vec<Vec<Item>> {
    let (mut groups, mut indexes) = (Vec::new(), HashMap::new());
    for item in items {
        let index = *indexes.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        groups[index].push(item);
    }
    groups
}

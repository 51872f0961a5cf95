//! Groups the mutants that need a test by the method that they are in.

use std::collections::HashMap;

use super::explain::replaces_whole_body;
use crate::model::findings::Status;
use crate::report::lookup::Entry;
use crate::report::model::Report;

pub struct Method<'a> {
    pub subject: &'a str,
    pub path: &'a str,
    /// Never empty.
    pub entries: Vec<Entry<'a>>,
}

impl Method<'_> {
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
}

/// Methods whose whole body can go unnoticed come first, each led by the mutant that shows it.
pub fn survivors(report: &Report) -> Vec<Method<'_>> {
    let mut methods = group(report, Status::Survived);
    for method in &mut methods {
        method.entries.sort_by_key(|entry| !replaces_whole_body(entry.mutant));
    }
    methods.sort_by_cached_key(|method| !method.body_unnoticed());
    methods
}

pub fn uncovered(report: &Report) -> Vec<Method<'_>> {
    group(report, Status::NoCoverage)
}

/// Survivors, then uncovered mutants, for formats that can show only so many. Every method gets a turn before any
/// gets a second.
pub fn ranked(report: &Report) -> Vec<Entry<'_>> {
    let in_turns = |methods: Vec<_>| {
        let numbered = methods.into_iter().flat_map(|method: Method| method.entries.into_iter().enumerate());
        let mut entries: Vec<_> = numbered.collect();
        entries.sort_by_key(|(turn, _)| *turn);
        entries.into_iter().map(|(_, entry)| entry)
    };
    in_turns(survivors(report)).chain(in_turns(uncovered(report))).collect()
}

pub fn total(methods: &[Method]) -> usize {
    methods.iter().map(|method| method.entries.len()).sum()
}

/// In source order, without the mutants that the baseline accepts.
fn group(report: &Report, status: Status) -> Vec<Method<'_>> {
    let mut methods = Vec::new();
    let mut indexes = HashMap::new();
    for entry in report.entries().filter(|entry| entry.mutant.status == status && !entry.mutant.mutagen.accepted) {
        let (subject, path) = (entry.mutant.mutagen.subject.as_str(), entry.path);
        let index = *indexes.entry((path, subject)).or_insert_with(|| {
            methods.push(Method { subject, path, entries: Vec::new() });
            methods.len() - 1
        });
        methods[index].entries.push(entry);
    }
    methods
}

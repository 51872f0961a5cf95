//! A line for each verdict, for a run to print as it goes. An editor's pattern for `short` must not match these.

use super::options::RenderOptions;
use super::view::View;
use super::words::verdict;
use super::{escape, overview};
use crate::report::lookup::Entry;
use crate::report::model::Report;

impl Report {
    /// It leaves out what the baseline accepts.
    pub fn news(&self, options: &RenderOptions) -> String {
        let view = View::of(self);
        let line = |entry: Entry| {
            let (mutant, killer) = (entry.mutant, view.tests(&entry.mutant.killed_by).next());
            let by = killer.map(|test| format!(" by {}", test.place())).unwrap_or_default();
            let line =
                format!("{}  {}  {} [{}]{by}", verdict(mutant.status), entry.place(), mutant.description, mutant.id);
            escape::controls(&line) + "\n"
        };
        let lines: String = self.entries().filter(|entry| !entry.mutant.mutagen.accepted).map(line).collect();
        if options.actions { escape::commands(&lines) } else { lines }
    }

    /// "12 mutants: 9 killed, 3 survived"
    pub fn totals(&self) -> String {
        overview::counts(&self.tally())
    }
}

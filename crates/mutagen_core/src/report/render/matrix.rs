//! Which tests catch which mutants. Only a run that tried every reaching test can tell.

use std::collections::HashMap;

use super::view::{Test, all_tests};
use super::words::count;
use crate::digest::Digest;
use crate::report::model::Report;

/// The report's `killedBy` lists have the rest.
const NAMED_MUTANTS: usize = 8;

pub struct Row<'a> {
    pub test: Test<'a>,
    pub record: Record<'a>,
}

#[derive(Default)]
pub struct Record<'a> {
    pub reaches: usize,
    pub catches: Vec<&'a str>,
    /// How many of those no other test catches.
    pub alone: usize,
}

/// The tests that catch a mutant, most first, and those that catch none, led by those that reach the most.
pub fn rows(report: &Report) -> (Vec<Row<'_>>, Vec<Row<'_>>) {
    let mut records: HashMap<Digest, Record> = HashMap::new();
    for mutant in report.entries().map(|entry| entry.mutant) {
        for test in &mutant.covered_by {
            records.entry(*test).or_default().reaches += 1;
        }
        for test in &mutant.killed_by {
            let record = records.entry(*test).or_default();
            record.catches.push(&mutant.id);
            record.alone += usize::from(mutant.killed_by.len() == 1);
        }
    }
    let rows = all_tests(report).map(|test| Row { test, record: records.remove(&test.id).unwrap_or_default() });
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| std::cmp::Reverse((row.record.catches.len(), row.record.reaches)));
    rows.into_iter().partition(|row| !row.record.catches.is_empty())
}

impl Record<'_> {
    /// "catches 3, 1 of them alone: id, id, id" or "reaches 4 mutants".
    pub fn summary(&self) -> String {
        let named = self.catches[..self.catches.len().min(NAMED_MUTANTS)].join(", ");
        let more = if self.catches.len() > NAMED_MUTANTS { ", …" } else { "" };
        match self.catches.len() {
            0 => format!("reaches {}", count(self.reaches, "mutant")),
            caught => format!("catches {caught} ({} alone): {named}{more}", self.alone),
        }
    }
}

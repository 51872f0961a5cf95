//! Adds what a project's second suite says of the mutants that its first missed.

use std::collections::HashMap;

use super::model::{MutantReport, Report};
use crate::model::findings::Status;

impl Report {
    pub fn add_suite(&mut self, second: Report) {
        let mut verdicts: HashMap<String, MutantReport> =
            second.files.into_values().flat_map(|file| file.mutants).map(|it| (it.id.clone(), it)).collect();
        for mutant in self.files.values_mut().flat_map(|file| &mut file.mutants) {
            let Some(other) = verdicts.remove(&mutant.id) else { continue };
            match (mutant.status, other.status) {
                (_, Status::NoCoverage | Status::Ignored | Status::Pending) => {}
                (Status::Survived, Status::Survived) => add_survival(mutant, other),
                _ => *mutant = other,
            }
        }
        for (path, file) in second.test_files {
            self.test_files.entry(path).or_default().tests.extend(file.tests);
        }
        self.mutagen.notices.extend(second.mutagen.notices);
        self.mutagen.set_aside.extend(second.mutagen.set_aside);
        let unfinished = "The second suite did not finish, so it may kill some of the survivors.";
        self.mutagen.notices.extend(second.mutagen.partial.then(|| unfinished.to_owned()));
        self.normalize();
    }
}

fn add_survival(mutant: &mut MutantReport, other: MutantReport) {
    mutant.covered_by.extend(other.covered_by);
    mutant.tests_completed += other.tests_completed;
    mutant.duration += other.duration;
    mutant.mutagen.reaching_tests += other.mutagen.reaching_tests;
    match (&mut mutant.mutagen.observation, other.mutagen.observation) {
        (Some(own), Some(other)) => own.inputs |= other.inputs,
        (own, _) => *own = None,
    }
}

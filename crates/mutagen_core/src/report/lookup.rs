//! Finds mutants in a report.

use super::model::{FileReport, MutantReport, Report};

/// A mutant with the file that it is in.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub path: &'a str,
    pub file: &'a FileReport,
    pub mutant: &'a MutantReport,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LookupError {
    #[error("The report has no mutant {0:?}. `mutagen report` prints the ids that it has.")]
    Unknown(String),
    #[error("The ids of {count} mutants start with {prefix:?}. Give more of the id.")]
    Ambiguous { prefix: String, count: usize },
}

impl Report {
    /// By path, then by position.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.files.iter().flat_map(|(path, file)| file.mutants.iter().map(move |mutant| Entry { path, file, mutant }))
    }

    /// The files of the tests that killed the mutant, then of those that reach it.
    pub fn test_files_of(&self, mutant: &MutantReport) -> Vec<&str> {
        let mut paths = Vec::new();
        for id in mutant.killed_by.iter().chain(&mutant.covered_by) {
            let holder = self.test_files.iter().find(|(_, file)| file.tests.iter().any(|test| test.id == *id));
            paths.extend(holder.map(|(path, _)| path.as_str()).filter(|path| !paths.contains(path)));
        }
        paths
    }

    /// Takes an id, or enough of its start to tell it from the others.
    pub fn find(&self, id: &str) -> Result<Entry<'_>, LookupError> {
        let matches: Vec<_> = self.entries().filter(|entry| entry.mutant.id.starts_with(id)).collect();
        match matches[..] {
            [] => Err(LookupError::Unknown(id.into())),
            [only] => Ok(only),
            _ => (matches.iter().copied().find(|entry| entry.mutant.id == id))
                .ok_or_else(|| LookupError::Ambiguous { prefix: id.into(), count: matches.len() }),
        }
    }
}

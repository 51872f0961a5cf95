//! Every mutant of a set of files.

mod ids;
mod mutator;

use serde::{Deserialize, Serialize};

use crate::mutate::mutant::Mutant;
pub use crate::mutate::settings::{MutationSettings, SettingsError};
use crate::syntax::{Source, in_parallel};
use mutator::Mutator;

#[derive(Clone, Debug)]
pub struct MutatedFile {
    pub source: Source,
    /// In source order.
    pub mutants: Vec<Mutant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnparsedFile {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// Sorted by path.
    pub files: Vec<MutatedFile>,
    pub unparsed: Vec<UnparsedFile>,
}

impl Catalog {
    pub fn build(mut sources: Vec<Source>, settings: &MutationSettings) -> Result<Self, SettingsError> {
        let mutator = Mutator::new(settings)?;
        sources.sort_by(|a, b| a.path.cmp(&b.path));
        sources.dedup_by(|a, b| a.path == b.path);
        let results = in_parallel(&sources, |source| source.parse().map(|parsed| mutator.mutants(source, &parsed)));

        let mut catalog = Self::default();
        for (source, result) in sources.into_iter().zip(results) {
            match result {
                Ok(mutants) => catalog.files.push(MutatedFile { source, mutants: mutants? }),
                Err(error) => catalog.unparsed.push(UnparsedFile { path: source.path, reason: error.to_string() }),
            }
        }
        ids::make_unique(catalog.files.iter_mut().flat_map(|file| &mut file.mutants));
        Ok(catalog)
    }
}

//! Every mutant of a set of files.

mod ids;
mod mutator;

use serde::{Deserialize, Serialize};

use crate::mutate::mutant::Mutant;
use crate::names::UnknownName;
use crate::syntax::{Source, in_parallel};
use mutator::Mutator;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MutationSettings {
    /// Operator names, `default` or `all`. Empty means the default set.
    pub operators: Vec<String>,
    /// Adds the `rails` operator to the default set.
    pub rails: bool,
    pub disabled_filters: Vec<String>,
    pub skip_calls: Vec<String>,
    pub skip_subjects: Vec<String>,
}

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

/// A mistake of the user's, in the settings or in a `# mutagen:disable` comment.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    UnknownName(#[from] UnknownName),
    #[error("`{entry}` in {setting} is not a valid pattern: {cause}")]
    BadPattern { setting: &'static str, entry: String, cause: String },
    #[error("{path}:{line}: the mutagen comment names an {unknown} Put `--` before a reason.")]
    BadComment { path: String, line: usize, unknown: UnknownName },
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

//! Which mutants the user asks for.

use serde::{Deserialize, Serialize};

use super::vocabulary::Vocabulary;
use crate::names::UnknownName;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MutationSettings {
    /// Operator names, `default` or `all`. Empty means the default set.
    pub operators: Vec<String>,
    /// Adds the operators for Rails to the default set.
    pub rails: bool,
    pub vocabulary: Vocabulary,
    pub disabled_filters: Vec<String>,
    pub skip_calls: Vec<String>,
    pub skip_subjects: Vec<String>,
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

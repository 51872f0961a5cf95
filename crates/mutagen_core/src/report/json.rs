//! Reads and writes the stored formats: reports and baselines.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::model::Report;

pub(super) const FORMAT_VERSION: u32 = 1;
const MAX_MEBIBYTES: u64 = 1024;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{name} is larger than {MAX_MEBIBYTES} MiB, the most that Mutagen reads. Is it the right file?")]
    TooLarge { name: String },
    #[error("{name} is not a Mutagen {kind}, or is damaged: {cause}")]
    Malformed { name: String, kind: &'static str, cause: serde_json::Error },
    #[error(
        "{name} is a {kind} in format {found}, and this Mutagen reads format {FORMAT_VERSION}. \
         Use the Mutagen that wrote it, or write it again with this one."
    )]
    OtherVersion { name: String, kind: &'static str, found: u32 },
}

/// The part that every version of every stored format has.
#[derive(Deserialize)]
struct Header {
    mutagen: Version,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    format_version: u32,
}

impl Report {
    /// Lets a caller refuse a file before reading it.
    pub fn check_size(name: &str, bytes: u64) -> Result<(), LoadError> {
        if bytes > MAX_MEBIBYTES << 20 { Err(LoadError::TooLarge { name: name.into() }) } else { Ok(()) }
    }

    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        let mut report: Self = load(name, "report", bytes)?;
        report.normalize();
        Ok(report)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a report has only string keys") + "\n"
    }
}

pub(super) fn load<Stored: DeserializeOwned>(
    name: &str,
    kind: &'static str,
    bytes: &[u8],
) -> Result<Stored, LoadError> {
    Report::check_size(name, bytes.len() as u64)?;
    let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(bytes);
    let malformed = |cause| LoadError::Malformed { name: name.into(), kind, cause };
    match serde_json::from_str::<Header>(&text).map_err(malformed)?.mutagen.format_version {
        FORMAT_VERSION => serde_json::from_str(&text).map_err(malformed),
        found => Err(LoadError::OtherVersion { name: name.into(), kind, found }),
    }
}

//! What a caller can ask of a rendering.

use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Github,
    Sarif,
    Html,
    Short,
    Gitlab,
    Junit,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("There is no format {0:?}. The formats are {names}.", names = Format::NAMES.join(", "))]
pub struct UnknownFormat(String);

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RenderOptions {
    pub color: bool,
    /// The output goes to GitHub Actions, which would obey a workflow command in the user's text.
    pub actions: bool,
}

impl Format {
    pub const NAMES: [&str; 9] = ["text", "json", "markdown", "github", "sarif", "html", "short", "gitlab", "junit"];
    const ALL: [Self; 9] = {
        use Format::*;
        [Text, Json, Markdown, Github, Sarif, Html, Short, Gitlab, Junit]
    };
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let index = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        index.map(|index| Self::ALL[index]).ok_or_else(|| UnknownFormat(name.into()))
    }
}

//! The formats that a report can be shown in.

use std::str::FromStr;

use serde::Deserialize;

use super::lookup::LookupError;
use super::model::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Github,
    Sarif,
    Html,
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

pub struct Comparison {
    pub agreed: bool,
    pub text: String,
}

impl Format {
    pub const NAMES: [&str; 6] = ["text", "json", "markdown", "github", "sarif", "html"];
    const ALL: [Self; 6] = [Self::Text, Self::Json, Self::Markdown, Self::Github, Self::Sarif, Self::Html];
}

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let index = Self::NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
        index.map(|index| Self::ALL[index]).ok_or_else(|| UnknownFormat(name.into()))
    }
}

impl Report {
    pub fn render(&self, format: Format, _: &RenderOptions) -> String {
        if format == Format::Json { self.to_json() } else { self.gate().message + "\n" }
    }
    pub fn annotations(&self) -> String {
        String::new()
    }
    pub fn step_summary(&self) -> String {
        self.gate().message
    }
    pub fn listing(&self, _diffs: bool, _: &RenderOptions) -> String {
        self.entries().map(|entry| format!("{} {}\n", entry.mutant.id, entry.path)).collect()
    }
    pub fn show(&self, id: &str, _: &RenderOptions) -> Result<String, LookupError> {
        Ok(format!("{:?}\n", self.find(id)?.mutant))
    }
    pub fn compare(&self, _fresh: &Report, _: &RenderOptions) -> Comparison {
        unimplemented!("the renderers follow in the next commit")
    }
}

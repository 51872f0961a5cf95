//! The formats that a report can be shown in.

mod advice;
mod comparison;
mod detail;
mod escape;
mod excerpt;
mod explain;
mod github;
mod gitlab;
mod html;
mod junit;
mod lines;
mod listing;
mod markdown;
mod matrix;
mod methods;
mod news;
mod options;
mod overview;
mod sarif;
mod short;
mod statements;
mod terminal;
mod text;
mod view;
mod words;

use super::lookup::LookupError;
use super::model::Report;
pub use comparison::{Comparison, PlainRuns};
pub use options::{Format, RenderOptions, UnknownFormat};
use view::View;

impl Report {
    pub fn render(&self, format: Format, options: &RenderOptions) -> String {
        match format {
            Format::Text => text::render(&View::of(self), options),
            Format::Github => {
                self.annotations() + &self.render(Format::Text, &RenderOptions { actions: true, ..*options })
            }
            Format::Markdown if options.actions => escape::commands(&markdown::render(&View::of(self), usize::MAX)),
            Format::Markdown => markdown::render(&View::of(self), usize::MAX),
            Format::Json => escape::commands_in_json(self.to_json()),
            Format::Sarif => escape::commands_in_json(sarif::render(&View::of(self))),
            Format::Short if options.actions => escape::commands(&short::render(&View::of(self))),
            Format::Short => short::render(&View::of(self)),
            Format::Gitlab => escape::commands_in_json(gitlab::render(&View::of(self))),
            Format::Junit => escape::commands_in_xml(&junit::render(&View::of(self))),
            Format::Html => html::render(&View::of(self)),
        }
    }

    /// Workflow commands for GitHub Actions, one a line.
    pub fn annotations(&self) -> String {
        github::annotations(&View::of(self))
    }

    pub fn step_summary(&self) -> String {
        markdown::render(&View::of(self), github::SUMMARY_BYTES)
    }

    /// All that a reader must know to trust the verdicts, as terminal text.
    pub fn notes(&self, options: &RenderOptions) -> String {
        let mut out = terminal::Terminal::new(options);
        text::notes(&mut out, &overview::notes(&View::of(self)));
        out.finish()
    }

    pub fn listing(&self, diffs: bool, options: &RenderOptions) -> String {
        listing::render(&View::of(self), diffs, options)
    }

    /// All that is known of one mutant.
    pub fn show(&self, id: &str, options: &RenderOptions) -> Result<String, LookupError> {
        Ok(detail::render(&View::of(self), self.find(id)?, options))
    }

    pub fn compare(&self, runs: &PlainRuns, options: &RenderOptions) -> Comparison {
        comparison::compare(&View::of(self), runs, options)
    }
}

//! The `skip_calls` and `skip_subjects` settings.

use regex::Regex;

use super::filter::Candidate;
use crate::mutate::settings::{MutationSettings, SettingsError};
use crate::mutate::walk::Site;
use crate::syntax::views::Call;

pub struct Skips {
    calls: Vec<(String, Regex)>,
    subjects: Vec<(String, Regex)>,
}

impl Skips {
    pub fn new(settings: &MutationSettings) -> Result<Self, SettingsError> {
        Ok(Self {
            // A call matches whatever comes before it in the chain, and a class stands for all that is in it.
            calls: compile("skip_calls", &settings.skip_calls, r"(^|\.|::)", "$")?,
            subjects: compile("skip_subjects", &settings.skip_subjects, "^", r"($|[#.]|::)")?,
        })
    }

    pub fn reason(&self, candidate: &Candidate) -> Option<String> {
        let site = candidate.site;
        let names_subject =
            |pattern: &Regex| pattern.is_match(site.subject()) || pattern.is_match(site.subject_in_ids());
        if let Some((entry, _)) = self.subjects.iter().find(|(_, pattern)| names_subject(pattern)) {
            return Some(format!("skip_subjects lists `{entry}`"));
        }
        let is_in = |pattern: &Regex| candidate.is_in_call(|call| pattern.is_match(&dotted_name(site, call)));
        self.calls.iter().find(|(_, pattern)| is_in(pattern)).map(|(entry, _)| format!("skip_calls lists `{entry}`"))
    }
}

/// An entry is a name in which `*` stands for anything, or a `/regexp/`.
fn compile(
    setting: &'static str,
    entries: &[String],
    start: &str,
    end: &str,
) -> Result<Vec<(String, Regex)>, SettingsError> {
    let compile_entry = |entry: &String| {
        let pattern = match entry.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(regexp) => regexp.to_owned(),
            None => format!("{start}{}{end}", regex::escape(entry.trim_start_matches("::")).replace(r"\*", ".*")),
        };
        match Regex::new(&pattern) {
            Ok(pattern) => Ok((entry.clone(), pattern)),
            Err(error) => Err(SettingsError::BadPattern { setting, entry: entry.clone(), cause: error.to_string() }),
        }
    };
    entries.iter().map(compile_entry).collect()
}

/// Such as `Rails.cache.write`, without arguments, blocks or safe navigation.
fn dotted_name(site: Site, call: &Call) -> String {
    let links: Vec<Call> = call.chain().collect();
    let root = links.last().and_then(|first| first.receiver).map(|root| site.source.decode(site.text(root)));
    let names: Vec<&str> = root.as_deref().into_iter().chain(links.iter().rev().map(|link| link.name)).collect();
    names.join(".")
}

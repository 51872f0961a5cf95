//! The survivors that a project has accepted, so that only new ones fail a run.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::json::{self, FORMAT_VERSION, LoadError};
use super::lookup::Entry;
use super::model::Report;
use super::run_info::Scope;
use crate::digest::Digest;
use crate::model::findings::Status;
use crate::mutate::operators::edition_of;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Baseline {
    #[serde(default)]
    mutagen: Header,
    accepted: BTreeSet<Accepted>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
struct Header {
    /// Of the mutants that it was written for. The first release named none.
    edition: Option<u32>,
}

/// Only the ids are matched; the rest is for reviewers. There is no line number, which every edit above would change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Accepted {
    file: String,
    #[serde(default)]
    subject: String,
    #[serde(default)]
    change: String,
    id: String,
    #[serde(default, rename = "wordlessId", skip_serializing_if = "Option::is_none")]
    wordless_id: Option<String>,
    /// Written by people, and kept for as long as the entry is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaselineChange {
    pub added: usize,
    pub removed: usize,
    pub total: usize,
}

impl Baseline {
    pub fn from_json(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        json::load(name, "baseline", bytes)
    }

    /// One entry a line, sorted, so that diffs are easy to review.
    pub fn to_json(&self) -> String {
        let line = |entry| format!("\n    {}", serde_json::to_string(entry).expect("an entry is only strings"));
        let entries = self.accepted.iter().map(line).collect::<Vec<_>>().join(",");
        let edition = self.mutagen.edition.map(|edition| format!(", \"edition\": {edition}")).unwrap_or_default();
        let header = format!("{{ \"formatVersion\": {FORMAT_VERSION}{edition} }}");
        format!("{{\n  \"mutagen\": {header},\n  \"accepted\": [{entries}\n  ]\n}}\n")
    }

    /// Accepts the report's survivors, and drops the entries that the report shows to be dead or gone.
    pub fn update(&mut self, report: &Report) -> BaselineChange {
        let statuses: HashMap<_, _> = report.entries().map(|it| (it.mutant.id.as_str(), it.mutant.status)).collect();
        self.mutagen.edition = self.mutagen.edition.max(report.edition());
        self.accepted = self.as_worded_in(report);
        let before = self.accepted.len();
        self.accepted.retain(|entry| match statuses.get(entry.id.as_str()) {
            Some(status) => !matches!(status, Status::Killed | Status::Timeout),
            None => !report.has_every_mutant_of(&entry.file),
        });
        let kept = self.accepted.len();

        let known = self.ids();
        let is_new = |entry: &Entry| entry.mutant.undetected() && !known.contains(entry.mutant.id.as_str());
        let new: Vec<_> = report.entries().filter(is_new).map(Accepted::of).collect();
        self.accepted.extend(new);
        BaselineChange { added: self.accepted.len() - kept, removed: before - kept, total: self.accepted.len() }
    }

    /// The entries with the ids that their mutants have in this report, where a message may have been reworded.
    fn as_worded_in(&self, report: &Report) -> BTreeSet<Accepted> {
        let known = self.ids();
        let by_id: HashMap<_, _> = report.entries().map(|it| (&it.mutant.id, it)).collect();
        let unknown = report.entries().filter(|it| !known.contains(it.mutant.id.as_str()));
        let reworded: HashMap<_, _> =
            unknown.filter_map(|it| Some((it.mutant.mutagen.wordless_id.as_ref()?, it))).collect();
        let renew = |entry: &Accepted| match by_id.get(&entry.id) {
            Some(same) => Accepted { wordless_id: same.mutant.mutagen.wordless_id.clone(), ..entry.clone() },
            None => match entry.wordless_id.as_ref().and_then(|id| reworded.get(id)) {
                Some(successor) => Accepted { note: entry.note.clone(), ..Accepted::of(*successor) },
                None => entry.clone(),
            },
        };
        self.accepted.iter().map(renew).collect()
    }

    fn ids(&self) -> HashSet<&str> {
        self.accepted.iter().map(|entry| entry.id.as_str()).collect()
    }
}

impl Accepted {
    fn of(Entry { path, mutant, .. }: Entry) -> Self {
        let (subject, change) = (mutant.mutagen.subject.clone(), mutant.description.clone());
        let (id, wordless_id) = (mutant.id.clone(), mutant.mutagen.wordless_id.clone());
        Self { file: path.into(), subject, change, id, wordless_id, note: None }
    }
}

impl Report {
    /// Marks the survivors that the baseline lists. From then on the gate fails on any other survivor, unless
    /// the baseline is too old to have had the choice.
    pub fn accept(&mut self, baseline: &Baseline) {
        let ids: HashSet<_> = baseline.as_worded_in(self).into_iter().map(|entry| entry.id).collect();
        let edition = baseline.mutagen.edition.unwrap_or(1);
        let files = self.files.iter_mut();
        for (path, mutant) in files.flat_map(|(path, file)| file.mutants.iter_mut().map(move |it| (path, it))) {
            mutant.mutagen.accepted = mutant.undetected() && ids.contains(mutant.id.as_str());
            let is_missed = mutant.undetected() && !mutant.mutagen.accepted || mutant.status == Status::RuntimeError;
            mutant.mutagen.newer_than_baseline = is_missed && edition_of(&mutant.operator, path) > edition;
        }
        self.mutagen.baseline = Some(Digest::of_parts(BTreeSet::from_iter(baseline.ids())));
    }

    fn edition(&self) -> Option<u32> {
        self.mutagen.run.settings.get("edition")?.as_u64()?.try_into().ok()
    }

    fn has_every_mutant_of(&self, path: &str) -> bool {
        let data = &self.mutagen;
        let in_scope = match data.run.scope {
            Scope::Project => !data.unparsed.iter().any(|file| file.path == path),
            Scope::Files => data.sources.contains_key(path),
            Scope::Mutants => false,
        };
        in_scope && data.run.shard.is_none() && data.run.sample.is_none() && !data.partial
    }
}

impl fmt::Display for BaselineChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { added, removed, total } = self;
        let noun = if *total == 1 { "survivor" } else { "survivors" };
        write!(formatter, "The baseline accepts {total} {noun}: {added} added, {removed} removed.")
    }
}

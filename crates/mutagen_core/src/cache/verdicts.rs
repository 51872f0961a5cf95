//! The cache during a run. What a change could affect is dropped or marked stale on opening, so it always describes
//! one state of the project.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::entry::{Dependencies, Entry};
use super::format_1::Format1;
use super::snapshot::{Conditions, Snapshot};
use super::stored::Stored;
use super::stored::log_line;
use super::update::Loss;
use super::update::bring_up_to_date;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, PlannedMutant};
use crate::model::findings::{Judgement, Status};
use crate::model::footprint::{Footprint, is_input};
use crate::model::test_map::TestMap;
use crate::model::trace::PastKillers;

/// What is on disk.
pub enum Found {
    /// With why.
    Nothing(&'static str),
    Current(Box<(Stored, TestMap)>),
    Old(Box<Format1>),
}

/// Digests of the project as it is now, apart from its sources and tests.
#[derive(Debug, Default, Deserialize)]
pub struct Today {
    pub conditions: Conditions,
    /// For the names that `Found::input_names` gave.
    pub inputs: BTreeMap<String, Digest>,
    /// The run stores no verdict, so those that were reached under other settings can stay.
    pub keeps_settings: bool,
    /// For `Format1::migrate`.
    pub old_digests: BTreeMap<String, Digest>,
}

#[derive(Default)]
pub struct Cache {
    stored: Stored,
    /// Off, it keeps nothing.
    enabled: bool,
    project_changed: bool,
    /// Why verdicts were dropped.
    losses: Option<String>,
    changed_test_files: BTreeSet<String>,
    /// Inputs that have been used, and have no digest yet.
    new_inputs: BTreeSet<String>,
    /// Files that the tests themselves change.
    not_inputs: BTreeSet<String>,
    /// Set once the document is on disk, so that the log can add to it.
    logging_for: Option<Digest>,
    log: Vec<u8>,
    /// A verdict depends on an input that the document on disk does not have, so the log cannot take it.
    needs_rewriting: bool,
}

impl Found {
    pub fn read(document: &[u8], log: &[u8]) -> Self {
        if document.is_empty() {
            return Self::Nothing("there is no cache yet");
        }
        let current = Stored::read(document, log).map(|current| Self::Current(Box::new(current)));
        let old = || Format1::read(document, log).map(|old| Self::Old(Box::new(old)));
        current.or_else(old).unwrap_or(Self::Nothing("the cache is damaged or from a newer Mutagen"))
    }

    /// `None` for a cache that has not kept them.
    pub fn missed(self) -> Option<BTreeSet<String>> {
        let Self::Current(current) = self else { return None };
        let Stored { missed, entries, .. } = current.0;
        (!missed.is_empty() || entries.values().all(|entry| !is_missed(&entry.judgement))).then_some(missed)
    }

    pub fn caught(self) -> BTreeSet<String> {
        if let Self::Current(current) = self { current.0.caught } else { BTreeSet::new() }
    }

    pub fn input_names(&self) -> Vec<String> {
        match self {
            Self::Nothing(_) => Vec::new(),
            Self::Current(current) => current.0.inputs.keys().cloned().collect(),
            Self::Old(old) => old.input_names(),
        }
    }
}

impl Cache {
    pub fn open(found: Found, today: Today, codebase: &Codebase) -> (Self, TestMap) {
        let mut snapshot = Snapshot::of(codebase, today.conditions);
        let (mut stored, mut map, old_changes) = match found {
            Found::Current(current) => (current.0, current.1, Vec::new()),
            Found::Old(old) => old.migrate(codebase, (&snapshot, &today.inputs), today.old_digests),
            Found::Nothing(why) => {
                let (stored, losses) = (Stored { snapshot, ..Stored::default() }, Some(why.to_owned()));
                return (Self { stored, enabled: true, losses, ..Self::default() }, TestMap::default());
            }
        };
        if today.keeps_settings {
            snapshot.conditions.of_verdicts.clone_from(&stored.snapshot.conditions.of_verdicts);
        }
        let Loss { why, test_files } =
            bring_up_to_date(&mut stored, &mut map, (snapshot, today.inputs), codebase, old_changes);
        let cache = Self { stored, enabled: true, project_changed: why.is_some(), ..Self::default() };
        (Self { losses: why, changed_test_files: test_files, ..cache }, map)
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub fn project_changed(&self) -> bool {
        self.project_changed
    }

    pub fn may_be_red(&self) -> bool {
        self.stored.may_be_red
    }

    pub fn set_may_be_red(&mut self, may_be_red: bool) {
        self.stored.may_be_red = may_be_red;
    }

    pub fn losses(&self) -> Option<&str> {
        self.losses.as_deref()
    }

    pub fn changed_test_files(&self) -> &BTreeSet<String> {
        &self.changed_test_files
    }

    pub fn generation(&self) -> u32 {
        self.stored.generation
    }

    pub fn past_killers(&self) -> PastKillers {
        self.stored.killers.clone()
    }

    /// Even one that holds only for the tests that have not gone stale since its generation.
    pub fn entry(&self, mutant: &PlannedMutant) -> Option<&Entry> {
        self.stored.entries.get(&mutant.key)
    }

    /// The verdict, if it stands as it is.
    pub fn judgement(&self, mutant: &PlannedMutant) -> Option<Judgement> {
        let entry = self.entry(mutant)?;
        let stands = entry.generation == self.generation() || matches!(entry.dependencies, Dependencies::Kill { .. });
        stands.then(|| entry.judgement.clone())
    }

    /// The generation in which the mutant survived all the tests that it must face, but for those changed since.
    pub fn survived_in(&self, mutant: &PlannedMutant, must_be_wide: bool) -> Option<u32> {
        let entry = self.entry(mutant)?;
        matches!(entry.dependencies, Dependencies::Survival { wide } if wide || !must_be_wide)
            .then_some(entry.generation)
    }

    pub fn set_aside(&self) -> &[(Digest, String)] {
        &self.stored.set_aside
    }

    /// What a run that boots nothing is to say of the suite.
    pub fn keep_remarks(&mut self, set_aside: Vec<(Digest, String)>, notices: Vec<String>) {
        (self.stored.set_aside, self.stored.notices) = (set_aside, notices);
    }

    pub fn notices(&self) -> &[String] {
        &self.stored.notices
    }

    pub fn note_inputs<'names>(&mut self, names: impl IntoIterator<Item = &'names String>) {
        let is_known = |name: &String| self.stored.inputs.contains_key(name) || self.not_inputs.contains(name);
        let is_new = |name: &&String| is_input(name) && !is_known(name);
        self.new_inputs.extend(names.into_iter().filter(is_new).cloned());
    }

    pub fn new_inputs(&self) -> &BTreeSet<String> {
        &self.new_inputs
    }

    pub fn input_names(&self) -> impl Iterator<Item = &String> {
        self.stored.inputs.keys().chain(&self.new_inputs)
    }

    /// A digest of `None` is for a file that the tests themselves change, which is no input.
    pub fn set_inputs(&mut self, digests: BTreeMap<String, Option<Digest>>) {
        for (name, digest) in digests {
            self.new_inputs.remove(&name);
            match digest {
                Some(digest) => _ = self.stored.inputs.entry(name).or_insert(digest),
                None => {
                    self.stored.inputs.remove(&name);
                    self.not_inputs.insert(name);
                }
            }
        }
    }

    pub fn store(
        &mut self,
        mutant: &PlannedMutant,
        judgement: &Judgement,
        dependencies: Dependencies,
        used: Footprint,
    ) {
        if !self.enabled {
            return;
        }
        let Stored { missed, caught, .. } = &mut self.stored;
        let (own, other) = if is_missed(judgement) { (missed, caught) } else { (caught, missed) };
        own.insert(mutant.id.clone());
        other.remove(&mutant.id);
        let mut footprint = used;
        footprint.add(&Footprint::of(mutant.unit.into_iter().collect(), []));
        // It ran only the changed tests, so what the others ran still counts.
        let survived = |dependencies: &Dependencies| matches!(dependencies, Dependencies::Survival { .. });
        if let Some(earlier) = self.entry(mutant).filter(|it| survived(&it.dependencies) && survived(&dependencies)) {
            footprint.add(&earlier.footprint);
        }
        let (in_declaration, generation) = (mutant.placement.unit.is_none(), self.generation());
        let entry = Entry { judgement: judgement.clone(), dependencies, footprint, in_declaration, generation };
        if self.new_inputs.iter().any(|name| entry.footprint.used(Digest::of(name))) {
            self.needs_rewriting = true;
        } else {
            self.write_log(mutant, Some(&entry));
        }
        self.stored.entries.insert(mutant.key, entry);
    }

    /// For a verdict that stands while the tests that reach its mutant have changed.
    pub fn refresh(&mut self, mutant: &PlannedMutant, judgement: &Judgement) {
        if let Some(entry) = self.stored.entries.get_mut(&mutant.key) {
            entry.judgement = judgement.clone();
        }
    }

    pub fn forget(&mut self, mutant: &PlannedMutant) {
        self.stored.entries.remove(&mutant.key);
        self.write_log(mutant, None);
    }

    /// Lines to append to the log, or `None` if the document must be written again.
    pub fn take_log(&mut self) -> Option<Vec<u8>> {
        Some(std::mem::take(&mut self.log)).filter(|_| !std::mem::take(&mut self.needs_rewriting))
    }

    /// Takes in the verdicts that another run of the same project stored meanwhile.
    pub fn absorb(&mut self, other: Found, map: &mut TestMap) {
        let Found::Current(other) = other else { return };
        let (other, other_map) = *other;
        let same_inputs =
            other.inputs.iter().all(|(name, it)| self.stored.inputs.get(name).is_none_or(|own| own == it));
        let same_code = serde_json::to_vec(&other.snapshot).ok() == serde_json::to_vec(&self.stored.snapshot).ok();
        if !(same_inputs && same_code && other.generation == self.generation()) {
            return;
        }
        self.stored.inputs.extend(other.inputs);
        map.absorb(other_map);
        for (key, entry) in other.entries {
            if self.stored.entries.get(&key).is_none_or(|own| own.generation < entry.generation) {
                self.stored.entries.insert(key, entry);
            }
        }
    }

    pub fn to_bytes(&mut self, map: &TestMap, killers: &PastKillers) -> Vec<u8> {
        self.stored.killers.clone_from(killers);
        self.logging_for = Some(self.stored.state());
        self.stored.to_bytes(map)
    }

    fn write_log(&mut self, mutant: &PlannedMutant, entry: Option<&Entry>) {
        if let Some(state) = self.logging_for {
            self.log.extend(log_line(state, mutant.key, entry));
        }
    }
}

fn is_missed(judgement: &Judgement) -> bool {
    matches!(judgement.status, Status::Survived | Status::NoCoverage)
}

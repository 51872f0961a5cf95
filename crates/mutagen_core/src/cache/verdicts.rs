//! Verdicts, the trace and past killers, kept between runs. What a change could affect is dropped on opening, so
//! the cache always describes one state of the project.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::snapshot::{Differences, Snapshot};
use super::stored::log_line;
use super::stored::{Dependencies, Entry, FORMAT_VERSION, Stored};
use crate::digest::Digest;
use crate::model::codebase::{Codebase, MethodId, PlannedMutant};
use crate::model::findings::{Findings, Judgement};
use crate::model::trace::{PastKillers, TestId, Trace, TracedTest};

#[derive(Default)]
pub struct Cache {
    stored: Stored,
    /// Off, it keeps nothing.
    enabled: bool,
    project_changed: bool,
    /// Why verdicts were dropped.
    losses: Option<String>,
    /// Set once the document is on disk, so that the log can add to it.
    logging_for: Option<Digest>,
    log: Vec<u8>,
}

impl Cache {
    pub fn open(stored: Result<Stored, &str>, snapshot: Snapshot, codebase: &Codebase) -> Self {
        let (mut stored, changes, losses) = match stored {
            Ok(stored) => {
                let changes = snapshot.changes_since(&stored.snapshot);
                (stored, changes, None)
            }
            Err(why) => (Stored::default(), Differences::default(), Some(why.to_owned())),
        };
        let project_changed = !changes.is_empty();
        let losses = losses.or_else(|| project_changed.then(|| drop_affected(&mut stored, &changes, codebase)));
        stored.generation += u32::from(project_changed);
        stored.snapshot = snapshot;
        stored.mutagen_cache = FORMAT_VERSION;
        Self { stored, enabled: true, project_changed, losses, ..Self::default() }
    }

    pub fn project_changed(&self) -> bool {
        self.project_changed
    }

    pub fn losses(&self) -> Option<&str> {
        self.losses.as_deref()
    }

    pub fn generation(&self) -> u32 {
        self.stored.generation
    }

    pub fn past_killers(&self) -> PastKillers {
        self.stored.killers.clone()
    }

    /// The verdict, if it stands as it is.
    pub fn judgement(&self, mutant: &PlannedMutant) -> Option<Judgement> {
        let entry = self.stored.entries.get(&mutant.key)?;
        let stands = entry.generation == self.generation() || matches!(entry.dependencies, Dependencies::Kill { .. });
        stands.then(|| entry.judgement.clone())
    }

    /// The generation in which the mutant survived all the tests that it must face, but for those changed since.
    pub fn survived_in(&self, mutant: &PlannedMutant, must_be_wide: bool) -> Option<u32> {
        let entry = self.stored.entries.get(&mutant.key)?;
        matches!(entry.dependencies, Dependencies::Survival { wide, .. } if wide || !must_be_wide)
            .then_some(entry.generation)
    }

    pub fn tests_completed(&self, mutant: &PlannedMutant) -> u32 {
        self.stored.entries.get(&mutant.key).map_or(0, |entry| entry.judgement.tests_completed)
    }

    /// Fills in the tests whose trace still stands, and returns those that must run: the new and the changed, and any
    /// that could reach one of the wanted mutants.
    pub fn restore_trace<'run>(
        &self,
        tests: &mut [TracedTest],
        wanted: impl Iterator<Item = &'run PlannedMutant>,
    ) -> Vec<TestId> {
        let methods: Option<HashSet<MethodId>> = wanted.map(|mutant| mutant.method).collect();
        let known: HashMap<&str, &TracedTest> =
            self.stored.tests.iter().map(|test| (test.key.as_str(), test)).collect();
        let mut to_trace = Vec::new();
        for (id, test) in (0..).zip(tests) {
            let old = known.get(test.key.as_str()).filter(|old| old.files == test.files);
            if let Some(&old) = old {
                *test = TracedTest { test: test.test.clone(), ..old.clone() };
            }
            let may_reach = |methods: &HashSet<MethodId>| test.methods.iter().any(|method| methods.contains(method));
            if old.is_none() || methods.as_ref().is_none_or(may_reach) {
                to_trace.push(id);
            }
        }
        to_trace
    }

    pub fn set_aside<'cache>(&'cache self, tests: &'cache [TracedTest]) -> impl Iterator<Item = (TestId, &'cache str)> {
        let reasons: HashMap<Digest, &str> =
            self.stored.set_aside.iter().map(|(id, why)| (*id, why.as_str())).collect();
        (0..).zip(tests).filter_map(move |(id, test)| Some((id, *reasons.get(&test.test.id)?)))
    }

    pub fn adopt_trace(
        &mut self,
        codebase: &Codebase,
        trace: &Trace,
        set_aside: &BTreeMap<TestId, String>,
        notices: &[String],
    ) {
        if !self.enabled {
            return;
        }
        let leaking_methods = (0..).zip(&codebase.methods).filter(|(_, method)| {
            let probe = &trace.probes[method.probe as usize];
            probe.in_setup || probe.computed_once() || (method.leaks_state && probe.hit_by_test)
        });
        self.stored.leaking_methods.extend(leaking_methods.map(|(id, _)| id));
        self.stored.tests = trace.tests.clone();
        self.stored.set_aside = set_aside.iter().map(|(&test, why)| (trace.test(test).test.id, why.clone())).collect();
        self.stored.notices = notices.to_vec();
    }

    /// Files from outside the project become known only once it has run. Their paths are relative to it.
    pub fn add_outside_files(&mut self, digests: BTreeMap<String, Digest>) {
        for (path, digest) in digests {
            if self.stored.snapshot.shared.insert(path.clone(), digest).is_none() {
                self.stored.outside_files.push(path);
            }
        }
    }

    pub fn store(&mut self, mutant: &PlannedMutant, judgement: &Judgement, mut dependencies: Dependencies) {
        if !self.enabled {
            return;
        }
        // It ran only the changed tests, so what the others ran still counts.
        let earlier = self.stored.entries.get(&mutant.key).map(|entry| &entry.dependencies);
        if let (Dependencies::Survival { detours, .. }, Some(Dependencies::Survival { detours: more, .. })) =
            (&mut dependencies, earlier)
        {
            detours.extend(more);
            detours.sort_unstable();
            detours.dedup();
        }
        let entry =
            Entry { judgement: judgement.clone(), method: mutant.method, dependencies, generation: self.generation() };
        self.write_log(mutant, Some(&entry));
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

    /// Lines to append to the log.
    pub fn take_log(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.log)
    }

    /// What a run that boots nothing can report of the suite.
    pub fn findings(&self) -> Findings {
        Findings {
            tests: self.stored.tests.iter().map(|test| test.test.clone()).collect(),
            set_aside: self.stored.set_aside.clone(),
            notices: self.stored.notices.clone(),
            ..Findings::default()
        }
    }

    /// Takes in the verdicts that another run of the same project stored meanwhile.
    pub fn absorb(&mut self, other: Stored) {
        if other.state() == self.stored.state() {
            for (key, entry) in other.entries {
                if self.stored.entries.get(&key).is_none_or(|own| own.generation < entry.generation) {
                    self.stored.entries.insert(key, entry);
                }
            }
        }
    }

    pub fn to_bytes(&mut self, killers: &PastKillers) -> Vec<u8> {
        self.stored.killers.clone_from(killers);
        self.logging_for = Some(self.stored.state());
        serde_json::to_vec(&self.stored).expect("the cache serialises")
    }

    fn write_log(&mut self, mutant: &PlannedMutant, entry: Option<&Entry>) {
        if let Some(state) = self.logging_for {
            self.log.extend(log_line(state, mutant.key, entry.cloned()));
        }
    }
}

/// Returns why.
fn drop_affected(stored: &mut Stored, changes: &Differences, codebase: &Codebase) -> String {
    if let Some(cause) = cause_to_drop_all(stored, changes, codebase) {
        let Stored { killers, outside_files, .. } = std::mem::take(stored);
        *stored = Stored { killers, outside_files, ..Stored::default() };
        return cause;
    }
    stored.tests.retain(|test| !changes.touch(&test.methods, &test.files));
    stored.entries.retain(|_, entry| {
        !changes.touch(entry.method.as_slice(), &[])
            && match &entry.dependencies {
                Dependencies::Everything => false,
                Dependencies::Kill { methods, test_files } => !changes.touch(methods, test_files),
                Dependencies::Survival { detours, .. } => !changes.touch(detours, &[]),
            }
    });
    let methods = changes.methods.iter().map(|&method| codebase.method_name(method).to_owned());
    format!("{} changed", some_of(methods.chain(changes.test_files.iter().cloned()).collect()))
}

fn cause_to_drop_all(stored: &Stored, changes: &Differences, codebase: &Codebase) -> Option<String> {
    if !changes.shared.is_empty() {
        return Some(format!("{} changed, and any test may depend on that", some_of(changes.shared.clone())));
    }
    let reaches_far = |&&method: &&MethodId| {
        let shares_a_test = |keeper: &MethodId| {
            stored.tests.iter().any(|test| [keeper, &method].iter().all(|one| test.methods.binary_search(one).is_ok()))
        };
        stored.leaking_methods.contains(&method)
            || codebase.methods[method as usize].leaks_state
            || codebase.keepers_of(method).iter().any(shares_a_test)
    };
    let name = codebase.method_name(*changes.methods.iter().find(reaches_far)?);
    Some(format!("{name} changed, and what it does can outlast a test"))
}

fn some_of(names: Vec<String>) -> String {
    const SHOWN: usize = 3;
    match names.len().checked_sub(SHOWN) {
        Some(more @ 1..) => format!("{} and {more} more", names[..SHOWN].join(", ")),
        _ => names.join(", "),
    }
}

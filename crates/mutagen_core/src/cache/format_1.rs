//! Reads a cache of format 1, and turns it into today's.
//!
//! It knew which methods each test ran, and took all else for something that any test may depend on. The map that is
//! made of it does the same, until a change makes every test stale.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::entry::{Dependencies, Entry};
use super::snapshot::Snapshot;
use super::snapshot::differing;
use super::stored::Stored;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, UnitId};
use crate::model::findings::{Judgement, Test};
use crate::model::footprint::Footprint;
use crate::model::test_files::TestFile;
use crate::model::test_map::TestMap;
use crate::model::trace::{PastKillers, TracedTest};
use crate::syntax::test_outline::TestOutline;

const TEST_OUTLINE: &str = "the code outside tests in ";

#[derive(Deserialize)]
pub struct Format1 {
    mutagen_cache: u32,
    generation: u32,
    snapshot: OldSnapshot,
    /// Relative to the project.
    pub outside_files: Vec<String>,
    far_reaching: Vec<u32>,
    tests: Vec<OldTest>,
    set_aside: Vec<(Digest, String)>,
    notices: Vec<String>,
    entries: HashMap<Digest, OldEntry>,
    killers: PastKillers,
}

/// Methods went by their places in `methods`.
#[derive(Serialize, Deserialize)]
struct OldSnapshot {
    shared: BTreeMap<String, Digest>,
    methods: Vec<Digest>,
    test_files: BTreeMap<String, Digest>,
}

#[derive(Deserialize)]
struct OldTest {
    test: Test,
    key: String,
    files: Vec<String>,
    seconds: f64,
    slowest: f64,
    hook_seconds: f64,
    turns: u64,
    methods: Vec<u32>,
    classes: Vec<String>,
    since: u32,
}

#[derive(Deserialize)]
struct OldEntry {
    judgement: Judgement,
    method: Option<u32>,
    dependencies: OldDependencies,
    generation: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldDependencies {
    Everything,
    Kill { methods: Vec<u32>, test_files: Vec<String> },
    Survival { detours: Vec<u32>, wide: bool },
}

#[derive(Deserialize)]
struct OldLogLine {
    state: Digest,
    key: Digest,
    entry: Option<OldEntry>,
}

impl Format1 {
    pub fn read(document: &[u8], log: &[u8]) -> Option<Self> {
        let mut old = serde_json::from_slice::<Self>(document).ok().filter(|old| old.mutagen_cache == 1)?;
        let state = Digest::of(serde_json::to_vec(&(old.generation, &old.snapshot)).ok()?);
        let lines = log.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<OldLogLine>(line).ok());
        for line in lines.filter(|line| line.state == state) {
            match line.entry {
                Some(entry) => old.entries.insert(line.key, entry),
                None => old.entries.remove(&line.key),
            };
        }
        Some(old)
    }

    /// The uses that stand for all that it depended on.
    pub fn input_names(&self) -> Vec<String> {
        let outside = self.outside_files.iter().map(|path| format!("file:{path}"));
        outside.chain(["program".to_owned(), "env:*".to_owned()]).collect()
    }

    /// `shared` has today's digests of the files, variables and settings, as format 1 made them. Also returns the
    /// names of those that have changed, which leave nothing standing.
    pub fn migrate(
        self,
        codebase: &Codebase,
        today: (&Snapshot, &BTreeMap<String, Digest>),
        shared: BTreeMap<String, Digest>,
    ) -> (Stored, TestMap, Vec<String>) {
        let changed = self.changes_to_shared(codebase, shared);
        let ids: Vec<UnitId> = (0..).zip(&codebase.units).filter(|(_, it)| !it.is_block).map(|(id, _)| id).collect();
        let units = |methods: &[u32]| methods.iter().filter_map(|&method| ids.get(method as usize).copied()).collect();

        let mut snapshot = today.0.clone();
        let methods = snapshot.sources.values_mut().flat_map(|source| &mut source.units).filter(|unit| !unit.2);
        methods.zip(&self.snapshot.methods).for_each(|(unit, &digest)| unit.1 = digest);
        snapshot.test_files.retain(|path, _| self.snapshot.test_files.contains_key(path));
        for (path, &digest) in &self.snapshot.test_files {
            snapshot.test_files.entry(path.clone()).or_default().digest = digest;
        }

        let mut map = TestMap {
            leaking_units: BTreeSet::from_iter::<Vec<_>>(units(&self.far_reaching)),
            shared_uses: self.input_names().iter().map(Digest::of).collect(),
            tests: self.tests.into_iter().map(|test| test.migrate(units)).collect(),
            methods_only: true,
            ..TestMap::default()
        };
        map.tests.sort_by(|one, other| one.key.cmp(&other.key));
        let stored = Stored {
            missed: Default::default(),
            caught: BTreeSet::new(),
            generation: self.generation,
            snapshot,
            inputs: today.1.clone(),
            may_be_red: false,
            set_aside: self.set_aside,
            notices: self.notices,
            entries: self.entries.into_iter().map(|(key, entry)| (key, entry.migrate(units))).collect(),
            killers: self.killers,
        };
        (stored, map, changed)
    }

    fn changes_to_shared(&self, codebase: &Codebase, mut shared: BTreeMap<String, Digest>) -> Vec<String> {
        for file in codebase.files.iter().filter(|file| file.source.template().is_none()) {
            let methods = file.layout.units.iter().filter(|unit| !unit.is_block);
            let parts = methods.map(|unit| unit.key).chain([file.layout.skeleton]).map(|part| part.0.to_le_bytes());
            shared.insert(format!("the code outside methods in {}", file.source.path), Digest::of_parts(parts));
        }
        // What a test file shares is worked out differently now, so an edited one must share no more than its requires.
        for TestFile { source, outline, .. } in &codebase.test_files.0 {
            let name = format!("{TEST_OUTLINE}{}", source.path);
            let digest = match self.snapshot.test_files.get(&source.path) == Some(&outline.digest) {
                true => self.snapshot.shared.get(&name).copied(),
                false => outline.shared.map(|_| outline.digest).or_else(|| TestOutline::digest_of_requires(source)),
            };
            shared.extend(digest.map(|digest| (name, digest)));
        }
        differing(&shared, &self.snapshot.shared).into_iter().collect()
    }
}

impl OldTest {
    fn migrate(self, units: impl Fn(&[u32]) -> Vec<UnitId>) -> TracedTest {
        let Self { test, key, files, seconds, slowest, hook_seconds, turns: iterations, methods, classes, since } =
            self;
        let classes: Vec<String> = classes.iter().map(|class| format!("class:{class}")).collect();
        let footprint = Footprint::of(units(&methods), &classes);
        TracedTest { test, key, files, seconds, slowest, hook_seconds, iterations, footprint, stale: false, since }
    }
}

impl OldEntry {
    fn migrate(self, units: impl Fn(&[u32]) -> Vec<UnitId>) -> Entry {
        let (dependencies, mut methods) = match self.dependencies {
            OldDependencies::Everything => (Dependencies::Everything, Vec::new()),
            OldDependencies::Kill { methods, test_files } => (Dependencies::Kill { test_files }, methods),
            OldDependencies::Survival { detours, wide } => (Dependencies::Survival { wide }, detours),
        };
        methods.extend(self.method);
        Entry {
            judgement: self.judgement,
            dependencies,
            footprint: Footprint::of(units(&methods), []),
            in_declaration: self.method.is_none(),
            generation: self.generation,
        }
    }
}

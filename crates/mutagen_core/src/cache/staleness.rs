//! What has changed between two states of a project, and which tests that makes stale. docs/cache.md has the table.

use std::collections::{BTreeSet, HashMap};

use super::snapshot::differing;
use super::snapshot::{Snapshot, SourceState, UnitState};
use crate::digest::Digest;
use crate::model::codebase::{Codebase, last_segment};
use crate::model::impact::describe_use;
use crate::model::impact::{Impact, ImpactFinder};
use crate::model::test_map::TestMap;
use crate::syntax::declarations::{Declaration, DeclarationKind};
use crate::syntax::template::Template;

#[derive(Default)]
pub struct Staleness {
    /// What changed, by names that are fit to show.
    pub names: Vec<String>,
    pub impact: Impact,
    pub test_files: BTreeSet<String>,
    /// Some code outside methods is among them.
    pub declarations_changed: bool,
}

struct Comparison<'run> {
    old: &'run Snapshot,
    new: &'run Snapshot,
    codebase: &'run Codebase,
    map: &'run TestMap,
    finder: ImpactFinder<'run>,
    found: Staleness,
}

impl Staleness {
    /// The map's units already have today's numbers. `inputs` are the uses whose digests have changed.
    pub fn between(
        old: &Snapshot,
        new: &Snapshot,
        inputs: BTreeSet<String>,
        codebase: &Codebase,
        map: &TestMap,
    ) -> Self {
        let finder = ImpactFinder::new(codebase, map);
        let mut comparison = Comparison { old, new, codebase, map, finder, found: Self::default() };
        for name in differing(&old.conditions.of_tests, &new.conditions.of_tests) {
            comparison.any_test_may_see(name);
        }
        comparison.compare_units();
        comparison.compare_declarations();
        comparison.compare_test_files();
        comparison.compare_requires();
        let Comparison { mut finder, mut found, .. } = comparison;
        if !found.names.is_empty() {
            finder.used_by_tests("program");
        }
        for name in inputs {
            finder.used(&name);
            found.names.push(describe_use(&name));
        }
        if map.methods_only && found.declarations_changed {
            finder.escape(|| "any test may depend on that".to_owned());
        }
        Self { impact: finder.finish(), ..found }
    }

    /// Listings leave out the sources and the tests, as the boot makes many that only look for code to load.
    pub fn add_listings<'names>(&mut self, old: &Snapshot, new: &Snapshot, uses: impl Iterator<Item = &'names String>) {
        if !old.sources.keys().eq(new.sources.keys()) || !old.test_files.keys().eq(new.test_files.keys()) {
            self.impact.uses.extend(uses.filter(|name| name.starts_with("list:")).map(Digest::of));
        }
    }
}

impl Comparison<'_> {
    fn any_test_may_see(&mut self, name: String) {
        self.finder.escape(|| format!("any test may depend on {name}"));
        self.found.names.push(name);
    }

    /// A unit that is new or gone has a declaration that is.
    fn compare_units(&mut self) {
        let old: HashMap<Digest, Digest> = self.old.units().map(|UnitState(key, digest, _)| (key, digest)).collect();
        for (id, unit) in (0..).zip(&self.codebase.units) {
            if old.get(&unit.key).is_some_and(|&digest| digest != unit.digest) {
                self.finder.unit(id);
                self.found.declarations_changed |= unit.is_block;
                self.found.names.push(if unit.is_block && !Template::is_at(&unit.name) {
                    format!("a block in {}", unit.name)
                } else {
                    unit.name.clone()
                });
            }
        }
    }

    fn compare_declarations(&mut self) {
        let namespaces = |snapshot: &Snapshot| -> HashMap<Digest, String> {
            let all = snapshot.sources.values().flat_map(|source| &source.declarations);
            all.filter(|it| is_namespace(it)).map(|it| (it.digest, it.owner.clone())).collect()
        };
        let (old_namespaces, new_namespaces) = (namespaces(self.old), namespaces(self.new));
        // Opening a class again says nothing.
        let is_reopening =
            |it: &Declaration| old_namespaces.contains_key(&it.digest) && new_namespaces.contains_key(&it.digest);
        let none = SourceState::default();
        for path in self.old.sources.keys().chain(self.new.sources.keys()).collect::<BTreeSet<_>>() {
            let [old, new] = [self.old, self.new].map(|it| &it.sources.get(path).unwrap_or(&none).declarations);
            // Tests may have rendered it before it was a source.
            if Template::is_at(path) && !self.old.sources.contains_key(path) {
                self.finder.used_by_tests(&format!("template:{path}"));
                self.found.names.push(path.clone());
            }
            let changed = changed_declarations(old, new);
            if changed.is_empty() {
                continue;
            }
            self.found.declarations_changed = true;
            self.found.names.push(format!("the code outside methods in {path}"));
            // Some test must show that the file still loads.
            self.finder.used_by_tests(&format!("loaded:{path}"));
            for declaration in changed.into_iter().filter(|it| !is_reopening(it)) {
                let is_known = old_namespaces.values().any(|owner| *owner == declaration.owner);
                self.add_declaration(declaration, is_known);
            }
        }
    }

    /// `owner_is_known` if the sources had its class before.
    fn add_declaration(&mut self, declaration: &Declaration, owner_is_known: bool) {
        let owner = &declaration.owner;
        self.finder.declaration(declaration);
        match &declaration.kind {
            DeclarationKind::Namespace { superclass } => {
                superclass.iter().for_each(|name| self.finder.heir_of(name));
                if superclass.is_none() && !owner_is_known && self.map.may_have_seen(last_segment(owner)) {
                    self.finder.escape(|| format!("{owner} may be a library's, which any test may use"));
                }
            }
            // A library may read it.
            DeclarationKind::Constant(name) if self.map.may_have_seen(name) => {
                self.finder.used_by_tests(&format!("class:{owner}"));
            }
            _ => {}
        }
    }

    fn compare_test_files(&mut self) {
        self.found.test_files = differing(&self.old.test_files, &self.new.test_files);
        for path in self.found.test_files.clone() {
            let outlines = [self.old, self.new].map(|snapshot| snapshot.test_files.get(&path));
            let classes: Vec<String> = outlines.iter().flatten().flat_map(|outline| outline.classes.clone()).collect();
            self.finder.test_file(&path, &classes);
            outlines.iter().flatten().flat_map(|it| &it.superclasses).for_each(|name| self.finder.heir_of(name));
            if outlines[0].and_then(|old| old.shared) == outlines[1].and_then(|new| new.shared) {
                self.found.names.push(path);
            } else {
                self.any_test_may_see(format!("the code outside tests in {path}"));
            }
        }
    }

    /// A file is loaded for all the tests if any of them requires it.
    fn compare_requires(&mut self) {
        let required = |snapshot: &Snapshot| -> BTreeSet<String> {
            snapshot.test_files.values().flat_map(|outline| outline.requires.iter().cloned()).collect()
        };
        let (old, new) = (required(self.old), required(self.new));
        let new_sources = self.new.sources.keys().filter(|path| !self.old.sources.contains_key(*path));
        let new_features: Vec<&str> =
            new_sources.flat_map(|path| [path.as_str(), path.rsplit_once("lib/").map_or("", |it| it.1)]).collect();
        let tests: Vec<&String> = self.new.test_files.keys().chain(self.old.test_files.keys()).collect();
        for name in old.symmetric_difference(&new) {
            let is_a_test = tests.iter().any(|path| format!("/{path}").ends_with(&format!("/{name}.rb")));
            if !is_a_test && !new_features.contains(&&*format!("{name}.rb")) {
                self.any_test_may_see(format!("whether {name} is required"));
            }
        }
    }
}

fn is_namespace(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Namespace { .. })
}

/// Those that only one version of a file has, and those that have changed places.
fn changed_declarations<'list>(old: &'list [Declaration], new: &'list [Declaration]) -> Vec<&'list Declaration> {
    let split = |own: &'list [Declaration], other: &[Declaration]| -> (Vec<_>, Vec<_>) {
        let mut left: HashMap<Digest, i32> = HashMap::new();
        other.iter().for_each(|it| *left.entry(it.digest).or_default() += 1);
        own.iter().partition(|it| *left.entry(it.digest).and_modify(|count| *count -= 1).or_insert(-1) >= 0)
    };
    let ((kept, removed), (still_there, added)) = (split(old, new), split(new, old));
    let moved = kept.into_iter().zip(still_there).filter(|(was, is)| was.digest != is.digest).map(|(_, is)| is);
    removed.into_iter().chain(added).chain(moved).collect()
}

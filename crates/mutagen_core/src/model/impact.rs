//! Which tests can see a class, a constant or a method.
//!
//! The cache asks this of what has changed, to find the stale tests. The planner asks it of a declaration that a
//! mutant edits, to find the tests that the mutant must face.

use std::collections::{BTreeSet, HashSet};

use regex::bytes::Regex;

use super::codebase::{Codebase, UnitId, bare_name, last_segment, owner_of};
use super::footprint::Footprint;
use super::lineage::Lineage;
use super::test_map::TestMap;
use super::{callees, mentions};
use crate::digest::Digest;
use crate::syntax::declarations::{Declaration, DeclarationKind};

const CODE_ENDINGS: [&str; 8] = [".rb", ".rake", ".ru", ".erb", ".haml", ".slim", ".jbuilder", ".builder"];
const MIXINS: [&str; 2] = ["include", "prepend"];

#[derive(Clone, Debug, Default)]
pub struct Impact {
    /// Why tests beyond those that it `touches` may see it too.
    pub escapes: Option<String>,
    pub units: HashSet<UnitId>,
    pub uses: HashSet<Digest>,
    pub test_files: BTreeSet<String>,
}

impl Impact {
    pub fn touches(&self, footprint: &Footprint, files: &[String]) -> bool {
        files.iter().any(|file| self.test_files.contains(file))
            || (!self.units.is_empty() && footprint.units.iter().any(|unit| self.units.contains(unit)))
            || (!self.uses.is_empty() && footprint.uses.iter().any(|name| self.uses.contains(name)))
    }
}

pub struct ImpactFinder<'run> {
    codebase: &'run Codebase,
    map: &'run TestMap,
    lineage: Lineage<'run>,
    /// The classes, constants and units that have been followed.
    seen: HashSet<String>,
    impact: Impact,
}

impl<'run> ImpactFinder<'run> {
    pub fn new(codebase: &'run Codebase, map: &'run TestMap) -> Self {
        Self { codebase, map, lineage: Lineage::of(codebase), seen: HashSet::new(), impact: Impact::default() }
    }

    pub fn finish(self) -> Impact {
        self.impact
    }

    pub fn escape(&mut self, why: impl FnOnce() -> String) {
        self.impact.escapes.get_or_insert_with(why);
    }

    /// For a unit whose body is, or may act, other than it was.
    pub fn unit(&mut self, id: UnitId) {
        let unit = self.codebase.unit(id);
        self.impact.units.insert(id);
        let writes = self.map.writes_lasting_state(unit);
        if !(writes || self.map.may_leak(id)) || !self.seen.insert(format!("unit:{id}")) {
            return;
        }
        match self.declaration_around(id).filter(|_| !writes) {
            // It ran as part of that declaration, as the block in `NAMES = ROLES.map { ... }` does.
            Some(declaration) => self.declaration(declaration),
            None => self.escape(|| format!("what {} does can outlast a test", unit.name)),
        }
    }

    /// For a declaration that was added, removed or edited.
    pub fn declaration(&mut self, declaration: &Declaration) {
        let owner = &declaration.owner;
        for callee in callees::of(self.codebase, &self.lineage, declaration) {
            let name = &callee.name;
            if callee.leaks_state {
                self.escape(|| format!("{owner} calls {name} as it loads, and what that does can outlast a test"));
            } else if name.contains('.') {
                // A class method may keep what it is given.
                self.class(owner_of(name));
            }
        }
        match &declaration.kind {
            DeclarationKind::Constant(name) => self.constant(owner, name),
            DeclarationKind::Method(name) => self.method(owner, name),
            DeclarationKind::Macro(name) if MIXINS.contains(&name.as_str()) => self.mixin(declaration),
            DeclarationKind::Namespace { .. } | DeclarationKind::Macro(_) => self.class(owner),
            DeclarationKind::Other => self.escape(|| format!("any test may depend on what {owner} does as it loads")),
        }
    }

    pub fn class(&mut self, name: &str) {
        if !self.seen.insert(name.to_owned()) {
            return;
        }
        if matches!(name, "main" | "Object") || self.map.reopened.contains(name) {
            return self.escape(|| format!("any test may use {name}"));
        }
        let own = (0..).zip(&self.codebase.units).filter(|(_, unit)| owner_of(&unit.name) == name);
        self.impact.units.extend(own.map(|(id, _)| id));
        self.used(&format!("class:{name}"));
        let watched = self.lineage.is_watched(name);
        let walks = self.lineage.ancestors(name).into_iter().chain(name.rsplit_once("::").map(|it| it.0.to_owned()));
        for name in walks.map(|name| format!("walked:{name}")).chain([format!("fetched:{name}")]) {
            if watched { self.used_by_tests(&name) } else { self.used(&name) }
        }
        self.follow_name(last_segment(name), watched);
    }

    /// For a class that has one more descendant, or one fewer.
    pub fn heir_of(&mut self, superclass: &str) {
        self.lineage.ancestors(superclass).iter().for_each(|name| self.used(&format!("walked:{name}")));
    }

    pub fn constant(&mut self, owner: &str, name: &str) {
        if self.seen.insert(format!("const:{owner}::{name}")) {
            self.used(&format!("const:{name}"));
            self.used(&format!("class:{owner}::{name}"));
            self.used(&format!("fetched:{owner}::{name}"));
            self.used(&format!("walked:{owner}"));
            self.follow_name(name, false);
        }
    }

    /// The module's constants can now be named as the class's, and hide those that it inherits.
    fn mixin(&mut self, declaration: &Declaration) {
        self.class(&declaration.owner);
        let is_mixed_in = |it: &&Declaration| declaration.constants.iter().any(|name| name == last_segment(&it.owner));
        for declared in self.codebase.declarations().filter(is_mixed_in) {
            let DeclarationKind::Constant(name) = &declared.kind else { continue };
            let scoped = format!("{}::{name}", last_segment(&declaration.owner));
            self.follow_mentions(&mentions::of_constant(&scoped), &scoped, false);
        }
    }

    /// A method that overrides nothing, and that no code names, is seen by no test.
    fn method(&mut self, owner: &str, name: &str) {
        let reflection = mentions::of_reflection();
        let reflects =
            self.units_matching(&reflection).iter().any(|&id| owner_of(&self.codebase.unit(id).name) == owner);
        let seen_before = self.map.may_have_seen(name);
        if seen_before || reflects {
            self.class(owner);
            let ancestors = self.lineage.ancestors(owner);
            for (id, unit) in (0..).zip(&self.codebase.units) {
                match bare_name(&unit.name) {
                    // It is this method, with other parameters, or the one that this overrides.
                    bare if bare == name && ancestors.contains(owner_of(&unit.name)) => self.unit(id),
                    bare if bare == name || bare == "method_missing" => _ = self.impact.units.insert(id),
                    _ => {}
                }
            }
        }
        if !(seen_before && self.lineage.is_watched(owner)) {
            self.follow_mentions(&mentions::of_method(name), name, false);
        }
        self.test_files_matching(&reflection);
    }

    /// For something that was read, by the name of its use.
    pub fn used(&mut self, name: &str) {
        self.impact.uses.insert(Digest::of(name));
        if self.map.may_be_shared(Digest::of(name)) {
            self.escape(|| format!("any test may depend on {}", describe_use(name)));
        }
    }

    /// Whether or not the setup used it too.
    pub fn used_by_tests(&mut self, name: &str) {
        self.impact.uses.insert(Digest::of(name));
    }

    pub fn test_file(&mut self, path: &str, classes: &[String]) {
        if self.impact.test_files.insert(path.to_owned()) {
            self.impact.test_files.extend(self.codebase.test_files.heirs(classes.iter().cloned()));
        }
    }

    /// `watched` if every use of it is seen, wherever the code that names it passes it on to.
    fn follow_name(&mut self, name: &str, watched: bool) {
        let naming = self.codebase.declarations().filter(|it| it.constants.iter().any(|constant| constant == name));
        for declaration in naming {
            match &declaration.kind {
                DeclarationKind::Constant(derived) if watched => self.constant_of_watched(derived),
                DeclarationKind::Namespace { .. } => self.class(&declaration.owner),
                _ if watched => {}
                _ => self.declaration(declaration),
            }
        }
        self.follow_mentions(&mentions::of_constant(name), name, watched);
    }

    fn constant_of_watched(&mut self, name: &str) {
        if self.seen.insert(format!("watched:{name}")) {
            self.follow_name(name, true);
        }
    }

    fn follow_mentions(&mut self, pattern: &Regex, name: &str, watched: bool) {
        for id in self.units_matching(pattern) {
            if watched { _ = self.impact.units.insert(id) } else { self.unit(id) }
        }
        if self.test_files_matching(pattern) && !watched {
            self.escape(|| format!("a test file names {name} in code that other files may use"));
        }
        let is_code = |name: &str, text: &[u8]| {
            CODE_ENDINGS.iter().any(|ending| name.ends_with(ending)) || text.windows(2).any(|pair| pair == b"<%")
        };
        for (file, _) in self.codebase.texts.iter().filter(|(file, text)| pattern.is_match(text) && is_code(file, text))
        {
            if watched { self.used_by_tests(file) } else { self.used(file) }
        }
    }

    /// True if a match is in code that is not private to the tests of its file.
    fn test_files_matching(&mut self, pattern: &Regex) -> bool {
        let files: Vec<_> = self.codebase.test_files.0.iter().filter(|it| pattern.is_match(&it.source.bytes)).collect();
        let new = files.iter().filter(|file| self.impact.test_files.insert(file.source.path.clone()));
        let classes: Vec<String> = new.flat_map(|file| file.outline.classes.iter().cloned()).collect();
        self.impact.test_files.extend(self.codebase.test_files.heirs(classes));
        files.iter().any(|file| file.shares(pattern))
    }

    /// The innermost one around each match.
    fn units_matching(&self, pattern: &Regex) -> BTreeSet<UnitId> {
        let mut found = BTreeSet::new();
        for file in &self.codebase.files {
            for at in pattern.find_iter(&file.source.bytes).map(|it| it.start()) {
                let around = (file.first_unit..).zip(&file.layout.units).filter(|(_, unit)| unit.range.contains(&at));
                found.extend(around.max_by_key(|(_, unit)| unit.range.start).map(|(id, _)| id));
            }
        }
        found
    }

    fn declaration_around(&self, id: UnitId) -> Option<&'run Declaration> {
        let unit = Some(self.codebase.unit(id)).filter(|unit| unit.is_block)?;
        let file = self.codebase.files.iter().rfind(|file| file.first_unit <= id && !file.layout.units.is_empty())?;
        file.layout.declarations.iter().rfind(|declaration| declaration.range.start <= unit.range.start)
    }
}

/// As a message names it.
pub fn describe_use(name: &str) -> String {
    match name.split_once(':') {
        Some(("env", "*")) => "the environment".to_owned(),
        Some(("env", variable)) => format!("${variable}"),
        Some(("list", folder)) => format!("the list of files in {folder}"),
        Some(("walked", name)) => format!("the list of {name}'s constants or subclasses"),
        Some((_, rest)) => rest.to_owned(),
        None => "a file that another program may read".to_owned(),
    }
}

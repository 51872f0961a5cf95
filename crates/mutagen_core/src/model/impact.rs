//! Which tests can see a class, a constant or a method.
//!
//! The cache asks this of what has changed, to find the stale tests. The planner asks it of a declaration that a
//! mutant edits, to find the tests that the mutant must face.

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::bytes::Regex;

use super::codebase::{Codebase, UnitId, bare_name, last_segment, owner_of};
use super::footprint::Footprint;
use super::test_map::TestMap;
use crate::digest::Digest;
use crate::instrument::Unit;
use crate::model::mentions;
use crate::syntax::declarations::{Declaration, DeclarationKind};

/// Workers see every use of an heir of these (`worker/probes/class_usage.rb`), however a test came by it.
const WATCHED_BASES: [&str; 5] =
    ["ActiveRecord::Base", "ActionController::Base", "ActionController::API", "ActiveJob::Base", "ActionMailer::Base"];
const CODE_ENDINGS: [&str; 8] = [".rb", ".rake", ".ru", ".erb", ".haml", ".slim", ".jbuilder", ".builder"];
const HOOKS: [&str; 5] = ["inherited", "included", "extended", "prepended", "initialize"];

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
    /// By the last segment of a class's name.
    superclasses: HashMap<&'run str, &'run str>,
    /// The classes and constants that have been followed.
    seen: HashSet<String>,
    impact: Impact,
}

impl<'run> ImpactFinder<'run> {
    pub fn new(codebase: &'run Codebase, map: &'run TestMap) -> Self {
        let superclasses = declarations(codebase).filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Namespace { superclass } => {
                Some((last_segment(&declaration.owner), superclass.as_deref()?))
            }
            _ => None,
        });
        Self { codebase, map, superclasses: superclasses.collect(), seen: HashSet::new(), impact: Impact::default() }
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
        if !self.impact.units.insert(id) || !(unit.leaks_state || self.map.leaking_units.contains(&id)) {
            return;
        }
        match self.declaration_around(id).filter(|_| !unit.leaks_state) {
            // It ran as part of that declaration, as the block in `NAMES = ROLES.map { ... }` does.
            Some(declaration) => self.declaration(declaration),
            None => self.escape(|| format!("what {} does can outlast a test", unit.name)),
        }
    }

    /// For a declaration that was added, removed or edited.
    pub fn declaration(&mut self, declaration: &Declaration) {
        let owner = &declaration.owner;
        if let Some(writer) = self.writer_called_by(declaration) {
            self.escape(|| format!("{owner} calls {writer} as it loads, and what that does can outlast a test"));
        }
        match &declaration.kind {
            DeclarationKind::Constant(name) => self.constant(owner, name),
            DeclarationKind::Method(name) => self.method(owner, name),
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
        self.follow_name(last_segment(name), self.is_watched(name));
    }

    pub fn constant(&mut self, owner: &str, name: &str) {
        if self.seen.insert(format!("const:{name}")) {
            self.used(&format!("const:{name}"));
            self.used(&format!("class:{owner}::{name}"));
            self.follow_name(name, false);
            let lists_them = |it: &&Declaration| it.owner == owner && it.calls.iter().any(|call| call == "constants");
            declarations(self.codebase).filter(lists_them).for_each(|declaration| self.declaration(declaration));
            self.follow_mentions(&mentions::of_constant("constants"), name, true);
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
            let in_its_place = |unit: &Unit| [name, "method_missing"].contains(&bare_name(&unit.name));
            self.impact
                .units
                .extend((0..).zip(&self.codebase.units).filter(|(_, it)| in_its_place(it)).map(|(id, _)| id));
        }
        if !(seen_before && self.is_watched(owner)) {
            self.follow_mentions(&mentions::of_method(name), name, false);
        }
        self.test_files_matching(&reflection);
    }

    /// For something that was read, by the name of its use.
    pub fn used(&mut self, name: &str) {
        self.impact.uses.insert(Digest::of(name));
        if self.map.shared_uses.contains(&Digest::of(name)) {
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
        let naming = declarations(self.codebase).filter(|it| it.constants.iter().any(|constant| constant == name));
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

    /// A method of the project's that writes lasting state, and that the declaration may call or set off.
    fn writer_called_by(&self, declaration: &Declaration) -> Option<&'run str> {
        let may_call = |unit: &&Unit| {
            let (name, owner) = (bare_name(&unit.name), last_segment(owner_of(&unit.name)));
            let names_owner = declaration.constants.iter().any(|constant| constant == owner);
            let called = declaration.calls.iter().any(|call| call == name);
            matches!(&declaration.kind, DeclarationKind::Macro(called) if called == name)
                || (called && (names_owner || owner == last_segment(&declaration.owner)))
                || (names_owner && HOOKS.contains(&name))
        };
        let writers = self.codebase.units.iter().filter(|unit| unit.leaks_state && !unit.is_block);
        writers.into_iter().find(may_call).map(|unit| unit.name.as_str())
    }

    fn is_watched(&self, class: &str) -> bool {
        let next = |class: &&str| self.superclasses.get(last_segment(class)).copied();
        let mut ancestors = std::iter::successors(Some(class), next).take(self.superclasses.len() + 1);
        ancestors.any(|ancestor| WATCHED_BASES.contains(&ancestor.trim_start_matches("::")))
    }
}

/// As a message names it.
pub fn describe_use(name: &str) -> String {
    match name.split_once(':') {
        Some(("env", "*")) => "the environment".to_owned(),
        Some(("env", variable)) => format!("${variable}"),
        Some(("list", folder)) => format!("the list of files in {folder}"),
        Some((_, rest)) => rest.to_owned(),
        None => "a file that another program may read".to_owned(),
    }
}

fn declarations(codebase: &Codebase) -> impl Iterator<Item = &Declaration> {
    codebase.files.iter().flat_map(|file| &file.layout.declarations)
}

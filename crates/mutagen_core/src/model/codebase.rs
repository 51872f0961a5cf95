//! The project's source files with their probes numbered as one, and the mutants to judge.

use std::collections::{HashMap, HashSet};

use crate::digest::Digest;
use crate::instrument::{Layout, Placement};
use crate::mutate::catalog::Catalog;
use crate::mutate::mutant::Mutant;
use crate::syntax::{Edit, Source, in_parallel};

pub type Probe = u32;
/// An index into `Codebase::methods`.
pub type MethodId = u32;

pub struct CodeFile {
    pub source: Source,
    pub layout: Layout,
    pub first_probe: Probe,
    pub first_method: MethodId,
}

pub struct Method {
    pub name: String,
    pub probe: Probe,
    pub digest: Digest,
    pub leaks_state: bool,
}

/// A mutant that this run is to judge, with its place among the probes.
pub struct PlannedMutant {
    pub id: String,
    pub subject: String,
    pub edit: Edit,
    pub file: usize,
    pub placement: Placement,
    pub probe: Probe,
    pub method: Option<MethodId>,
    /// Its name in the cache. An id alone may pass to an equal edit nearby when code is removed.
    pub key: Digest,
}

#[derive(Default)]
pub struct Codebase {
    pub files: Vec<CodeFile>,
    pub methods: Vec<Method>,
    pub mutants: Vec<PlannedMutant>,
    method_at: Vec<Option<MethodId>>,
    /// By a method's bare name: the methods that call one of that name, and keep the result beyond the test.
    keepers: HashMap<String, Vec<MethodId>>,
}

impl Codebase {
    /// `others` are the project's source files that the catalog may lack. They are instrumented too, for loop
    /// budgets and so that the cache knows which of their methods ran.
    pub fn new(catalog: &Catalog, selected: &HashSet<String>, others: Vec<Source>) -> Self {
        let mut by_path: HashMap<String, (Source, Vec<&Mutant>)> =
            others.into_iter().map(|source| (source.path.clone(), (source, Vec::new()))).collect();
        for file in &catalog.files {
            let wanted = |mutant: &&Mutant| mutant.ignored.is_none() && selected.contains(&mutant.id);
            by_path
                .insert(file.source.path.clone(), (file.source.clone(), file.mutants.iter().filter(wanted).collect()));
        }
        let mut files: Vec<_> = by_path.into_values().collect();
        files.sort_by(|one, other| one.0.path.cmp(&other.0.path));

        let mut codebase = Self::default();
        for (layout, source, mutants) in in_parallel(files, |(source, mutants)| {
            (Layout::of(&source, mutants.iter().map(|mutant| mutant.edits())), source, mutants)
        }) {
            codebase.add(source, layout, &mutants);
        }
        codebase
    }

    pub fn probe_count(&self) -> usize {
        self.method_at.len()
    }

    pub fn method_at(&self, probe: Probe) -> Option<MethodId> {
        self.method_at.get(probe as usize).copied().flatten()
    }

    pub fn methods_among<'probes>(&self, probes: impl IntoIterator<Item = &'probes Probe>) -> Vec<MethodId> {
        let mut methods: Vec<_> = probes.into_iter().filter_map(|&probe| self.method_at(probe)).collect();
        methods.sort_unstable();
        methods.dedup();
        methods
    }

    pub fn method_name(&self, method: MethodId) -> &str {
        &self.methods[method as usize].name
    }

    /// The methods, in any file, that may keep this one's result beyond the test.
    pub fn keepers_of(&self, method: MethodId) -> &[MethodId] {
        self.keepers.get(bare_name(self.method_name(method))).map_or(&[], Vec::as_slice)
    }

    pub fn path_of(&self, mutant: &PlannedMutant) -> &str {
        &self.files[mutant.file].source.path
    }

    /// Each file's path and switched code.
    pub fn instrumented(&self) -> Vec<(&str, Vec<u8>)> {
        self.files
            .iter()
            .map(|file| (file.source.path.as_str(), file.layout.render(&file.source, file.first_probe)))
            .collect()
    }

    pub fn spliced(&self, mutant: &PlannedMutant) -> Vec<u8> {
        let file = &self.files[mutant.file];
        in_parallel([&mutant.edit], |edit| file.layout.splice(&file.source, edit, file.first_probe)).remove(0)
    }

    fn add(&mut self, source: Source, layout: Layout, mutants: &[&Mutant]) {
        let (first_probe, first_method) = (self.method_at.len() as Probe, self.methods.len() as MethodId);
        self.method_at.resize((first_probe + layout.probes()) as usize, None);
        for unit in &layout.units {
            let probe = first_probe + unit.probe;
            self.method_at[probe as usize] = Some(self.methods.len() as MethodId);
            for supplier in &unit.suppliers {
                self.keepers.entry(supplier.clone()).or_default().push(self.methods.len() as MethodId);
            }
            self.methods.push(Method {
                name: unit.name.clone(),
                probe,
                digest: unit.digest,
                leaks_state: unit.leaks_state,
            });
        }
        for (&mutant, &placement) in mutants.iter().zip(&layout.placements) {
            let home = placement.unit.map(|unit| &layout.units[unit]);
            let place = home.map(|unit| format!("{} {}", unit.key, mutant.edit.range.start.abs_diff(unit.range.start)));
            self.mutants.push(PlannedMutant {
                key: Digest::of_parts([mutant.id.as_bytes(), place.unwrap_or_default().as_bytes(), &mutant.edit.text]),
                id: mutant.id.clone(),
                subject: mutant.subject.clone(),
                edit: mutant.edit.clone(),
                file: self.files.len(),
                placement,
                probe: first_probe + placement.probe,
                method: placement.unit.map(|unit| first_method + unit as MethodId),
            });
        }
        self.files.push(CodeFile { source, layout, first_probe, first_method });
    }
}

/// `total` for `Task#total`.
pub fn bare_name(subject: &str) -> &str {
    subject.rsplit(['#', '.']).next().unwrap_or(subject)
}

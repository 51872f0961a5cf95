//! The state of a project, by content alone, and how two states differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::cache::outline;
use crate::digest::Digest;
use crate::model::codebase::{Codebase, MethodId};
use crate::syntax::{Source, in_parallel};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// What any verdict may depend on, by a name fit to show: settings, Ruby, data files, and the code outside
    /// methods and tests.
    pub shared: BTreeMap<String, Digest>,
    /// Method bodies. While `shared` is equal, so are the methods and their order.
    methods: Vec<Digest>,
    test_files: BTreeMap<String, Digest>,
}

#[derive(Debug, Default)]
pub struct Differences {
    pub shared: Vec<String>,
    pub methods: BTreeSet<MethodId>,
    pub test_files: BTreeSet<String>,
}

impl Snapshot {
    /// `inputs` has everything but the source and test files.
    pub fn of(codebase: &Codebase, test_sources: &[Source], inputs: BTreeMap<String, Digest>) -> Self {
        let mut shared = inputs;
        for file in &codebase.files {
            let parts = file.layout.units.iter().map(|unit| unit.key).chain([file.layout.skeleton]);
            let digest = Digest::of_parts(parts.map(|part| part.0.to_le_bytes()));
            shared.insert(format!("the code outside methods in {}", file.source.path), digest);
        }
        for (source, outline) in test_sources.iter().zip(in_parallel(test_sources, outline::shared_by_tests)) {
            shared.extend(outline.map(|digest| (format!("the code outside tests in {}", source.path), digest)));
        }
        Self {
            shared,
            methods: codebase.methods.iter().map(|method| method.digest).collect(),
            test_files: test_sources.iter().map(|source| (source.path.clone(), Digest::of(&source.bytes))).collect(),
        }
    }

    pub fn changes_since(&self, old: &Self) -> Differences {
        let methods = (0..).zip(self.methods.iter().zip(&old.methods));
        Differences {
            shared: differing(&self.shared, &old.shared).into_iter().collect(),
            methods: methods.filter(|(_, (new, old))| new != old).map(|(method, _)| method).collect(),
            test_files: differing(&self.test_files, &old.test_files),
        }
    }
}

impl Differences {
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty() && self.methods.is_empty() && self.test_files.is_empty()
    }

    pub fn touch(&self, methods: &[MethodId], test_files: &[String]) -> bool {
        methods.iter().any(|method| self.methods.contains(method))
            || test_files.iter().any(|file| self.test_files.contains(file))
    }
}

fn differing(one: &BTreeMap<String, Digest>, other: &BTreeMap<String, Digest>) -> BTreeSet<String> {
    one.keys().chain(other.keys()).filter(|&name| one.get(name) != other.get(name)).cloned().collect()
}

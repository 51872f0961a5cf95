//! Which classes inherit from which, going by the sources. A name stands for every class that ends in it.

use std::collections::{BTreeSet, HashMap};

use super::codebase::{Codebase, last_segment};
use crate::syntax::declarations::DeclarationKind;

/// Workers see every use of an heir of these (`worker/probes/class_usage.rb`), however a test came by it.
const WATCHED_BASES: [&str; 5] =
    ["ActiveRecord::Base", "ActionController::Base", "ActionController::API", "ActiveJob::Base", "ActionMailer::Base"];

pub struct Lineage<'run> {
    /// By the last segment of a name: each full name, and its superclass as it is written.
    classes: HashMap<&'run str, BTreeSet<(&'run str, Option<&'run str>)>>,
}

impl<'run> Lineage<'run> {
    pub fn of(codebase: &'run Codebase) -> Self {
        let mut classes: HashMap<_, BTreeSet<_>> = HashMap::new();
        for declaration in codebase.declarations() {
            if let DeclarationKind::Namespace { superclass } = &declaration.kind {
                let owner = declaration.owner.as_str();
                classes.entry(last_segment(owner)).or_default().insert((owner, superclass.as_deref()));
            }
        }
        Self { classes }
    }

    /// All that a name may stand for, and their superclasses.
    pub fn ancestors(&self, name: &str) -> BTreeSet<String> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![name]);
        while let Some(name) = pending.pop().map(|name| name.trim_start_matches("::")) {
            if found.insert(name.to_owned()) {
                pending.extend(self.named(name).flat_map(|(full, superclass)| [Some(full), superclass]).flatten());
            }
        }
        found
    }

    pub fn is_watched(&self, class: &str) -> bool {
        let next = |class: &&str| {
            let own = self.named(class).find(|(full, superclass)| full == class && superclass.is_some());
            own.map_or_else(|| self.named(class).find_map(|(_, superclass)| superclass), |(_, superclass)| superclass)
        };
        let mut ancestors = std::iter::successors(Some(class), next).take(self.classes.len() + 1);
        ancestors.any(|ancestor| WATCHED_BASES.contains(&ancestor.trim_start_matches("::")))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (&'run str, Option<&'run str>)> {
        let name = name.trim_start_matches("::");
        let fits = move |full: &str| full.strip_suffix(name).is_some_and(|it| it.is_empty() || it.ends_with("::"));
        self.classes.get(last_segment(name)).into_iter().flatten().copied().filter(move |(full, _)| fits(full))
    }
}

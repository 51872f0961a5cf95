//! The project's test files, and how they depend on each other.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use regex::bytes::Regex;

use crate::model::mentions;
use crate::syntax::template::Template;
use crate::syntax::test_outline::TestOutline;
use crate::syntax::{Source, in_parallel};

pub struct TestFile {
    pub source: Source,
    pub outline: TestOutline,
    shared_places: Vec<Range<usize>>,
}

impl TestFile {
    fn new(source: Source) -> Self {
        let (outline, shared_places) = TestOutline::of(&source);
        Self { source, outline, shared_places }
    }

    /// Whether it is found in code that the tests of other files may use.
    pub fn shares(&self, pattern: &Regex) -> bool {
        self.shared_places.iter().any(|place| pattern.is_match(&self.source.bytes[place.clone()]))
    }
}

/// Sorted by path.
#[derive(Default)]
pub struct TestFiles(pub Vec<TestFile>);

impl TestFiles {
    pub fn new(mut sources: Vec<Source>) -> Self {
        sources.sort_by(|one, other| one.path.cmp(&other.path));
        Self(in_parallel(sources, TestFile::new))
    }

    /// The files that inherit, include or reopen one of these classes, and so on down.
    pub fn heirs(&self, classes: impl IntoIterator<Item = String>) -> BTreeSet<String> {
        let (mut heirs, mut seen) = (BTreeSet::new(), HashSet::new());
        let mut pending: Vec<String> = classes.into_iter().collect();
        while !pending.is_empty() {
            let pattern = mentions::of_words(pending.drain(..).filter(|class| seen.insert(class.clone())));
            for file in self.0.iter().filter(|file| pattern.as_ref().is_some_and(|it| it.is_match(&file.source.bytes)))
            {
                heirs.insert(file.source.path.clone());
                pending.extend(file.outline.classes.iter().cloned());
            }
        }
        heirs
    }

    /// Of `suite`, the files that need not load for those `wanted` to behave as in a plain run.
    pub fn unneeded(&self, suite: &[String], wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let suite: HashSet<&String> = suite.iter().collect();
        let files = self.0.iter().filter(|file| suite.contains(&file.source.path));
        let (needed, mut others): (Vec<_>, Vec<_>) =
            files.partition(|file| file.outline.shared.is_some() || wanted(&file.source.path));
        // What one file requires is loaded for every test. A test may also inherit from one of another file.
        let mut required: HashSet<&String> = needed.iter().flat_map(|file| &file.outline.requires).collect();
        let classes = mentions::of_words(others.iter().flat_map(|file| file.outline.classes.iter().cloned()));
        let named = classes.iter().flat_map(|it| needed.iter().flat_map(|file| it.find_iter(&file.source.bytes)));
        let named: HashSet<&[u8]> = named.map(|found| found.as_bytes()).collect();
        let is_named = |file: &TestFile| file.outline.classes.iter().any(|class| named.contains(class.as_bytes()));
        others.retain(|file| {
            file.outline.requires.iter().filter(|name| required.insert(name)).count() == 0 && !is_named(file)
        });
        others.into_iter().map(|file| file.source.path.clone()).collect()
    }
}

/// Whether it is named as the tests of that source file usually are.
pub fn is_named_after(test_file: &str, source: &str) -> bool {
    let test = stem_of(test_file);
    let names = [test.strip_suffix("_test"), test.strip_suffix("_spec"), test.strip_prefix("test_")];
    // A view is tested with its component, or with the controller or mailer that its folder is named after.
    let names_view = |name: &str| {
        let mut parts = source.rsplit('/');
        parts.next().and_then(|file| file.split('.').next()) == Some(name)
            || parts.next() == Some(name.trim_end_matches("_controller"))
    };
    names.into_iter().flatten().any(|name| name == stem_of(source) || Template::is_at(source) && names_view(name))
}

/// `order` for `app/models/order.rb`.
pub fn stem_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path).trim_end_matches(".rb")
}

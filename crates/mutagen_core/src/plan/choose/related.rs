//! Finds the tests that use a file's classes or constants, whether or not they run a line of it.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::codebase::{CodeFile, Codebase, MethodId, PlannedMutant};
use crate::model::trace::{TestId, Trace};
use crate::syntax::Source;

static ASSIGNED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^\s*(?:\w+::)*([A-Z]\w*)\s*(?:\|\|)?=[^=~>]").expect("a valid pattern"));

pub struct Related {
    test_sources: Vec<Source>,
    found: HashMap<(usize, String), Vec<TestId>>,
}

impl Related {
    pub fn new(test_sources: Vec<Source>) -> Self {
        Self { test_sources, found: HashMap::new() }
    }

    /// In the usual order.
    pub fn tests(&mut self, codebase: &Codebase, trace: &Trace, mutant: &PlannedMutant) -> &[TestId] {
        let class = mutant.subject.split(['#', '.']).next().unwrap_or_default();
        let test_sources = &self.test_sources;
        self.found
            .entry((mutant.file, class.to_owned()))
            .or_insert_with(|| find(codebase, trace, test_sources, &codebase.files[mutant.file], class))
    }
}

fn find(codebase: &Codebase, trace: &Trace, test_sources: &[Source], home: &CodeFile, class: &str) -> Vec<TestId> {
    let own_name = class.rsplit("::").next().unwrap_or(class);
    let mut names = constants_assigned(&home.source.bytes);
    names.push(own_name.to_owned());
    names.extend(derived_constants(codebase, &any_of(&names)));
    let mention = any_of(&names);
    // Such as `class Admin < User` and `include Archivable`.
    let heir = Regex::new(&format!(r"(?:<|include|extend|prepend)\s+[\w:]*\b{}\b", regex::escape(own_name)));

    let mut methods = HashSet::new();
    for file in &codebase.files {
        let bytes = &file.source.bytes;
        let whole = std::ptr::eq(file, home) || heir.as_ref().is_ok_and(|heir| heir.is_match(bytes));
        if whole || mention.is_match(bytes) {
            let units = (file.first_method..).zip(&file.layout.units);
            methods.extend(
                units.filter(|(_, unit)| whole || mention.is_match(&bytes[unit.range.clone()])).map(|(id, _)| id),
            );
        }
    }
    let test_files: HashSet<&str> = test_sources
        .iter()
        .filter(|source| mention.is_match(&source.bytes))
        .map(|source| source.path.as_str())
        .collect();

    let uses = |&test: &TestId| {
        let test = trace.test(test);
        test.files.iter().any(|file| test_files.contains(file.as_str()))
            || test.classes.iter().any(|used| used == class)
            || test.methods.iter().any(|method: &MethodId| methods.contains(method))
    };
    trace.all_tests().into_iter().filter(uses).collect()
}

fn constants_assigned(code: &[u8]) -> Vec<String> {
    ASSIGNED.captures_iter(code).map(|found| String::from_utf8_lossy(&found[1]).into_owned()).collect()
}

/// Constants that are assigned on a line that mentions one of the file's names.
fn derived_constants(codebase: &Codebase, mention: &Regex) -> Vec<String> {
    let files = codebase.files.iter().filter(|file| mention.is_match(&file.source.bytes));
    let lines = files.flat_map(|file| file.source.bytes.split(|&byte| byte == b'\n'));
    lines.filter(|line| mention.is_match(line)).flat_map(constants_assigned).collect()
}

fn any_of(names: &[String]) -> Regex {
    let alternatives: Vec<String> = names.iter().map(|name| regex::escape(name)).collect();
    let pattern = format!(r"(?-u:\b)(?:{})(?-u:\b)", alternatives.join("|"));
    regex::bytes::RegexBuilder::new(&pattern).size_limit(1 << 30).build().expect("escaped names make a valid pattern")
}

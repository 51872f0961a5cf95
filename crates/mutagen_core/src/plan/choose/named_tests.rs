//! The code that some tests reach: those that a target names, or that a diff changes or deletes.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::{Range, RangeInclusive};

use lib_ruby_parser::Node;
use serde::Serialize;

use crate::digest::Digest;
use crate::model::codebase::{CodeFile, Codebase, bare_name, last_segment, owner_of};
use crate::model::test_files::is_named_after;
use crate::model::test_map::TestMap;
use crate::model::trace::{Trace, TracedTest};
use crate::plan::settings::TestChoice;
use crate::syntax::declarations::{Declaration, DeclarationKind};
use crate::syntax::nodes::subtree;
use crate::syntax::test_outline::{holds_its_own_tests, is_test};
use crate::syntax::{Source, in_parallel};

type Lines = RangeInclusive<usize>;
/// First and last lines, by source.
type Code = BTreeMap<String, BTreeSet<(usize, usize)>>;

#[derive(Debug, Default, Serialize)]
pub struct Reached {
    pub lines: Code,
    /// Kept apart: what rewritten tests reached before, or reach today if they run changed code. By file and name.
    pub rewritten: BTreeMap<String, BTreeMap<String, Code>>,
    /// The test files of which the map cannot say.
    pub unknown: Vec<String>,
}

struct NamedFile {
    choice: TestChoice,
    /// Where its chosen tests start. `None` if the file is gone.
    scopes: Option<Vec<Lines>>,
    /// Its entries in the map before this run, which is all that is known of a deleted test.
    earlier: Vec<TracedTest>,
}

#[derive(Default)]
pub struct NamedTests(Vec<NamedFile>);

impl NamedTests {
    pub fn new(choices: &[TestChoice], codebase: &Codebase, map: &TestMap) -> Self {
        Self(in_parallel(choices, |choice| {
            let file = codebase.test_files.0.iter().find(|file| file.source.path == choice.path);
            let earlier = map.tests.iter().filter(|test| test.files.contains(&choice.path)).cloned().collect();
            NamedFile { choice: choice.clone(), scopes: file.map(|file| scopes(&file.source, choice)), earlier }
        }))
    }

    pub fn files(&self) -> BTreeSet<String> {
        let chosen = self.0.iter().filter(|file| file.scopes.as_ref().is_some_and(|scopes| !scopes.is_empty()));
        chosen.map(|file| file.choice.path.clone()).collect()
    }

    /// Those that must be traced before the map can say.
    pub fn unmapped_files(&self) -> BTreeSet<String> {
        let is_known = |file: &NamedFile| !file.earlier.is_empty() && file.earlier.iter().all(|test| !test.stale);
        let files = self.0.iter().filter(|file| file.scopes.is_some() && !is_known(file));
        files.map(|file| file.choice.path.clone()).collect()
    }

    pub fn has(&self, test: &TracedTest) -> bool {
        self.0.iter().any(|file| file.has(test))
    }

    pub fn reached(&self, codebase: &Codebase, trace: &Trace, is_former: bool) -> Reached {
        let (mut reached, unmapped) = (Reached::default(), self.unmapped_files());
        for file in &self.0 {
            let path = &file.choice.path;
            let listed: Vec<&TracedTest> = trace.tests.iter().filter(|test| test.files.contains(path)).collect();
            let is_listed = !listed.is_empty() || file.scopes.is_none();
            reached.unknown.extend((!is_listed && unmapped.contains(path)).then(|| path.clone()));
            let present = if is_listed { listed } else { file.earlier.iter().collect() };
            let names: HashSet<&String> = present.iter().map(|test| &test.test.name).collect();
            let deleted = file.earlier.iter().filter(|test| !names.contains(&test.test.name));
            let deleted = deleted.filter(|_| !file.choice.removed.is_empty() && !file.choice.former_is_traced);
            let (rewritten, mut tests): (Vec<&TracedTest>, Vec<_>) = (present.iter().filter(|it| file.has(it)))
                .partition(|it| file.choice.is_rewritten && (is_former || file.runs_changed_code(it, codebase)));
            tests.extend(deleted);
            let words = file.choice.removed.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
            // An old test may fail before it gets to what it names, so those names count as its reach.
            let none = HashSet::new();
            let is_compared = file.choice.is_rewritten && (is_former || file.choice.former_is_traced);
            file.add_reach(&mut reached.lines, codebase, &tests, if is_compared { &none } else { &words });
            for test in rewritten {
                let code = reached.rewritten.entry(path.clone()).or_default().entry(test.test.name.clone());
                file.add_reach(code.or_default(), codebase, &[test], if is_former { &words } else { &none });
            }
        }
        reached
    }
}

impl NamedFile {
    fn has(&self, test: &TracedTest) -> bool {
        // The line of a shared example is in another file.
        let is_within = |scope: &Lines| match test.test.file == self.choice.path {
            true => scope.contains(&(test.test.line as usize)),
            false => *scope == EVERY_LINE,
        };
        test.files.contains(&self.choice.path) && self.scopes.iter().flatten().any(is_within)
    }

    /// No test runs a line outside the units, so there any use of the file counts.
    fn runs_changed_code(&self, test: &TracedTest, codebase: &Codebase) -> bool {
        codebase.files.iter().any(|file| {
            self.choice.changed_code.get(&file.source.path).into_iter().flatten().any(|&(first, last)| {
                let units = (file.first_unit..).zip(&file.layout.units).map(|(id, it)| (id, span(file, &it.range)));
                let mut changed = units.filter(|&(_, (start, end))| start <= last && first <= end).peekable();
                match changed.peek() {
                    Some(_) => changed.any(|(id, _)| test.footprint.ran(id)),
                    None => file.layout.declarations.iter().any(|it| uses_class(test, file, it)),
                }
            })
        })
    }

    fn add_reach(&self, code: &mut Code, codebase: &Codebase, tests: &[&TracedTest], words: &HashSet<&str>) {
        for file in &codebase.files {
            let lines = self.lines_reached(file, tests, words);
            if !lines.is_empty() {
                code.entry(file.source.path.clone()).or_default().extend(lines);
            }
        }
    }

    /// `words` are those of the code that went. The map forgets a deleted test, so the methods that it named count too.
    fn lines_reached(&self, file: &CodeFile, tests: &[&TracedTest], words: &HashSet<&str>) -> Vec<(usize, usize)> {
        let is_subject = is_named_after(&self.choice.path, &file.source.path);
        let was_named = |name: &str| {
            words.contains(bare_name(name).trim_end_matches(['?', '!', '=']))
                && (is_subject || words.contains(last_segment(owner_of(name))))
        };
        let units = (file.first_unit..).zip(&file.layout.units).filter(|(id, unit)| {
            tests.iter().any(|test| test.footprint.ran(*id)) || (!unit.is_block && was_named(&unit.name))
        });
        // No test runs a class's body, which is why only those of its own file count for it.
        let is_used = |declaration: &&Declaration| {
            matches!(declaration.kind, DeclarationKind::Macro(_) | DeclarationKind::Constant(_))
                && tests.iter().any(|test| uses_class(test, file, declaration))
        };
        let declarations = file.layout.declarations.iter().filter(|_| is_subject);
        let ranges = units.map(|(_, unit)| &unit.range).chain(declarations.filter(is_used).map(|it| &it.range));
        ranges.map(|range| span(file, range)).collect()
    }
}

fn span(file: &CodeFile, range: &Range<usize>) -> (usize, usize) {
    (file.source.line(range.start), file.source.line(range.end.saturating_sub(1)))
}

fn uses_class(test: &TracedTest, file: &CodeFile, declaration: &Declaration) -> bool {
    test.footprint.used(Digest::of(format!("class:{}", declaration.owner)))
        || (file.first_unit..).take(file.layout.units.len()).any(|unit| test.footprint.ran(unit))
}

const EVERY_LINE: Lines = 1..=usize::MAX;

/// Call it within `in_parallel`.
fn scopes(source: &Source, choice: &TestChoice) -> Vec<Lines> {
    let root = source.parse().ok().and_then(|parsed| parsed.ast);
    let (mut tests, mut groups, mut helpers): (Vec<Lines>, Vec<Lines>, Vec<Lines>) = Default::default();
    for node in root.iter().flat_map(|root| subtree(root)) {
        let lines = || source.line(node.expression().begin)..=source.line(node.expression().end.saturating_sub(1));
        match node {
            _ if is_test(node) => tests.push(lines()),
            _ if holds_its_own_tests(node) => groups.push(lines()),
            Node::Def(_) | Node::Defs(_) | Node::Block(_) => helpers.push(lines()),
            _ => {}
        }
    }
    helpers.retain(|it| !tests.iter().any(|test| it.contains(test.start())));
    let lost_code = |part: &&Lines| choice.gaps.iter().any(|gap| part.contains(gap) && part.contains(&(gap + 1)));
    let shortened = tests.iter().chain(&helpers).filter(lost_code).map(|it| (*it.start(), *it.end()));

    let mut scopes = Vec::new();
    for (first, last) in choice.lines.iter().copied().chain(shortened) {
        let touched: Vec<_> = tests.iter().filter(|it| *it.start() <= last && first <= *it.end()).cloned().collect();
        let around = groups.iter().filter(|it| it.contains(&first) && it.contains(&last)).max_by_key(|it| it.start());
        match around {
            None if touched.is_empty() || first == 1 => scopes.push(EVERY_LINE),
            Some(group) if touched.is_empty() => scopes.push(group.clone()),
            _ => scopes.extend(touched.into_iter().chain([first..=last])),
        }
    }
    scopes
}

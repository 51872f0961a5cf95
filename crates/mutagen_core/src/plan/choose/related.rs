//! The tests that have to do with a mutant whose effect is not confined to the tests that run its line.

use std::collections::{HashMap, HashSet};

use crate::model::codebase::{Codebase, PlannedMutant, owner_of};
use crate::model::impact::{Impact, ImpactFinder};
use crate::model::test_files::is_named_after;
use crate::model::test_map::TestMap;
use crate::model::trace::{MacroTrace, TestId, Trace};
use crate::syntax::Source;
use crate::syntax::declarations::{Declaration, DeclarationKind};

const CALLBACK_PREFIXES: [&str; 6] = ["validate", "before_", "after_", "around_", "prepend_", "append_"];

#[derive(Clone)]
pub struct RelatedTests {
    /// In the usual order.
    pub tests: Vec<TestId>,
    /// No other test can see the mutant.
    pub exact: bool,
}

#[derive(Default)]
pub struct Related {
    /// By file, by subject or the start of a declaration, and by whether the mutant drops that whole.
    found: HashMap<(usize, String, Option<usize>, bool), RelatedTests>,
}

impl Related {
    pub fn of(&mut self, codebase: &Codebase, map: &TestMap, trace: &Trace, mutant: &PlannedMutant) -> &RelatedTests {
        let declaration = edited_declaration(codebase, mutant);
        let drops_it = declaration
            .is_some_and(|it| mutant.edit.range.start <= it.range.start && it.range.end <= mutant.edit.range.end);
        let key = (mutant.file, owner_of(&mutant.subject).to_owned(), declaration.map(|it| it.range.start), drops_it);
        self.found.entry(key).or_insert_with(|| {
            let impact = impact_of(codebase, map, mutant);
            let source = &codebase.files[mutant.file].source;
            let acted = declaration.and_then(|it| where_callback_acted(trace, source, it, drops_it));
            let is_related = |&id: &TestId| {
                let test = trace.test(id);
                is_named_after(test.home(), &source.path)
                    || match &acted {
                        Some(acted) if trace.traced.contains(&id) => acted.contains(&id),
                        _ => impact.touches(&test.footprint, &test.files),
                    }
            };
            let is_contained = impact.escapes.is_none() && !map.methods_only;
            let exact = match acted {
                Some(_) => is_contained || trace.traced_all(),
                None => is_contained && declaration.is_some_and(is_plain_constant),
            };
            RelatedTests { tests: trace.all_tests().into_iter().filter(is_related).collect(), exact }
        })
    }
}

/// That of its declaration or, for a mutant in a method or a block, of its class and its file's constants.
pub fn impact_of(codebase: &Codebase, map: &TestMap, mutant: &PlannedMutant) -> Impact {
    let mut finder = ImpactFinder::new(codebase, map);
    let file = &codebase.files[mutant.file];
    let declaration = edited_declaration(codebase, mutant);
    declaration.into_iter().for_each(|declaration| finder.declaration(declaration));
    if declaration.is_some_and(|it| it.kind != DeclarationKind::Other) {
        return finder.finish();
    }
    finder.class(owner_of(&mutant.subject));
    for declaration in file.layout.declarations.iter().filter(|it| matches!(it.kind, DeclarationKind::Constant(_))) {
        finder.declaration(declaration);
    }
    let mut impact = finder.finish();
    impact.units.extend((file.first_unit..).take(file.layout.units.len()));
    impact
}

/// Going by its name. An association adds callbacks too, but does more.
pub fn is_callback(declaration: &Declaration) -> bool {
    matches!(&declaration.kind, DeclarationKind::Macro(name) if CALLBACK_PREFIXES.iter().any(|it| name.starts_with(it)))
}

fn edited_declaration<'run>(codebase: &'run Codebase, mutant: &PlannedMutant) -> Option<&'run Declaration> {
    codebase.declaration_of(mutant).filter(|_| mutant.unit.is_none())
}

/// Working out its value hands nothing to another object, which might keep it.
fn is_plain_constant(declaration: &Declaration) -> bool {
    let only_computes =
        |call: &String| call == "freeze" || (!call.starts_with(char::is_alphabetic) && call != "<<" && call != "[]=");
    matches!(declaration.kind, DeclarationKind::Constant(_))
        && (declaration.constants.is_empty() || declaration.calls.iter().all(only_computes))
}

/// The traced tests in which it was consulted, or, for a validation that is dropped, in which it added an error.
fn where_callback_acted(
    trace: &Trace,
    source: &Source,
    declaration: &Declaration,
    drops_it: bool,
) -> Option<HashSet<TestId>> {
    let lines = source.line(declaration.range.start)..=source.line(declaration.range.end);
    let seen: Vec<&MacroTrace> =
        lines.filter_map(|line| trace.macros.get(&format!("{}:{line}", source.path))).collect();
    if !is_callback(declaration) || seen.is_empty() || seen.iter().any(|it| !it.adds_callbacks || it.ran_in_setup) {
        return None;
    }
    // A confirmation or an acceptance also gives the class new attributes.
    let text = source.decode(&source.bytes[declaration.range.clone()]);
    if text.contains("confirmation") || text.contains("acceptance") {
        return None;
    }
    // A test may count the query that checks uniqueness.
    let takes_only_errors = drops_it && !text.contains("uniqueness");
    let tests = seen
        .iter()
        .flat_map(|it| if takes_only_errors && it.only_validates { &it.objected_in } else { &it.consulted_by });
    Some(tests.copied().collect())
}

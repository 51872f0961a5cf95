//! What would kill a survivor, from its edit and the code around it.
//!
//! Each piece of advice names an input and an assertion, since either may be what the tests lack. Where the edit takes
//! code away, it also names the code that is redundant if there is no such input.

mod branches;
mod calls;
mod declarations;
mod edit;
mod effects;
mod literals;
mod operators;
mod rails;
mod wording;

use std::collections::HashMap;

use super::lines::Lines;
use crate::model::findings::Status;
use crate::mutate::vocabulary::Vocabulary;
use crate::mutate::walk::File;
use crate::report::model::FileReport;
use crate::syntax::Source;
use crate::syntax::tree::Tree;
use edit::Edit;
use wording::or_redundant;

/// For an edit whose kind is unknown, as in a report of a later version.
pub const GENERAL: &str = "Add a test with an input for which the edit gives another result, and assert on that \
                           result. If no test could tell, the code may be redundant.";

/// By the ids of a file's survivors. Call it within `in_parallel`.
pub fn for_survivors<'a>(path: &str, report: &'a FileReport, lines: &Lines) -> HashMap<&'a str, String> {
    let source = Source::new(path, lines.text);
    let Some(root) = source.parse().ok().and_then(|parsed| parsed.ast) else { return HashMap::new() };
    let (tree, vocabulary) = (Tree::of(&source, &root), Vocabulary::default());
    let file = File::new(&source, &tree, &vocabulary);
    let survivors = report.mutants.iter().filter(|mutant| mutant.status == Status::Survived);
    survivors
        .filter_map(|mutant| Some((&*mutant.id, for_edit(&Edit::find(&file, mutant, lines.range(mutant.location))?)?)))
        .collect()
}

fn for_edit(edit: &Edit) -> Option<String> {
    match edit.mutant.operator.as_str() {
        "arithmetic" | "assignment" | "bitwise" => operators::for_arithmetic(edit),
        "body" => effects::for_body(edit),
        "boolean" => operators::for_logic(edit).or_else(|| Some(literals::for_literal(edit))),
        "branch" => branches::for_arm(edit),
        "call" => calls::for_call(edit),
        "collection" => literals::for_item(edit),
        "comparison" => operators::for_comparison(edit),
        "conditional" => branches::for_condition(edit),
        "literal" => Some(literals::for_literal(edit)),
        "negation" | "range" | "regexp" | "safe_navigation" => operators::for_sign(edit),
        "operand" => operators::for_operand(edit),
        "statement" => Some(or_redundant(&effects::for_statement(edit.statement()), "the statement")),
        "view" => Some(or_redundant(&effects::for_output(edit.statement()), "the tag")),
        _ => rails::for_description(edit).or_else(|| declarations::for_removal(edit)),
    }
}

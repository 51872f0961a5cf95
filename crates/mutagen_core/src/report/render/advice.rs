//! What would kill a survivor, by the kind of its edit. Code that can go with no effect may be redundant, so such advice
//! names the missing input or says that, and never asks only for an assertion.

use crate::report::model::MutantReport;

/// For a call that was dropped: the input on which it does something.
const DROPPED_CALLS: [(&str, &str); 13] = [
    ("uniq distinct", "duplicates"),
    ("compact compact_blank", "a nil among the elements"),
    ("flatten", "a nested list"),
    ("sort sort_by reverse order", "several elements that start in another order"),
    ("strip lstrip rstrip chomp", "whitespace at the ends"),
    ("squish squeeze", "repeated spaces or letters"),
    ("downcase", "capital letters"),
    ("upcase capitalize", "small letters"),
    ("abs", "a negative number"),
    ("round", "a number that needs rounding"),
    ("clamp", "a number outside the limits"),
    ("where", "a record that this condition must leave out"),
    ("limit", "more records than the limit"),
];

/// For a call that became its opposite: the input on which the two differ.
const SWAPPED_CALLS: [(&str, &str); 5] = [
    ("any? all?", "elements of which only some match"),
    ("min max min_by max_by minimum maximum first last shift pop", "several elements that differ"),
    ("floor ceil", "a number that is not whole"),
    ("start_with? end_with? delete_prefix delete_suffix", "a string that has it at one end only"),
    ("ljust rjust", "a string that is shorter than the width"),
];

const CHECK_THE_RESULT: &str = "Assert on the exact result.";

/// `original` is the code that the mutant replaces.
pub fn for_edit(mutant: &MutantReport, original: &str) -> String {
    let removed = mutant.description.strip_prefix("removed ");
    let name = first_word(removed.unwrap_or(original).trim_start_matches("the arm "));
    let input =
        |table: &[(&str, &'static str)]| table.iter().find(|it| it.0.split(' ').any(|it| it == name)).map(|it| it.1);
    match (mutant.operator.as_str(), removed.and(input(&DROPPED_CALLS))) {
        ("body", _) => for_body(&mutant.replacement).into(),
        ("call", Some(input)) => or_redundant(&format!("Add a test with {input}"), "the call"),
        ("rails", Some(input)) if mutant.description.ends_with("from the query") => {
            or_redundant(&format!("Add a test with {input}"), "the clause")
        }
        ("call", None) => input(&SWAPPED_CALLS).map_or(CHECK_THE_RESULT.into(), |it| format!("Add a test with {it}.")),
        ("rails", _) => for_rails(name, removed.is_some(), mutant.load_time),
        ("statement", _) => or_redundant("Assert on what this statement does", "it"),
        ("conditional" | "branch", _) => for_branch(mutant, name),
        ("boolean", _) if matches!(name, "true" | "false") => or_redundant("Add a test that needs this value", "it"),
        ("boolean", _) => or_redundant("Add a test where one side is true and the other is not", "one side"),
        ("comparison", _) if is_boundary(original, &mutant.replacement) => {
            "Add a test with both sides equal. If the result is the same there either way, no test can tell.".into()
        }
        ("comparison" | "negation", _) => or_redundant("Add a test whose result depends on this", "it"),
        ("arithmetic", _) => "Assert on the exact result, with operands other than 0 and 1.".into(),
        ("assignment", _) if original.contains("||=") => or_redundant("Add a test where it is already set", "the `||`"),
        ("safe_navigation", _) => or_redundant("Add a test where the receiver is nil", "the `&`"),
        ("range", _) => "Add a test with the value at the range's end.".into(),
        ("regexp", _) => "Add a test with a string that only one of the two patterns matches.".into(),
        ("literal" | "collection", _) => or_redundant("Assert on a result that holds or needs this value", "it"),
        _ => super::rails_advice::for_edit(mutant).map_or(CHECK_THE_RESULT.into(), |it| or_redundant(it, "it")),
    }
}

/// For a condition that had the result which the edit takes away.
pub fn for_idle_condition() -> String {
    or_redundant(
        "Both ways gave what the tests check: assert on what differs, or add an input where they do",
        "the condition",
    )
}

fn or_redundant(advice: &str, what: &str) -> String {
    format!("{advice}. If no test could tell, {what} may be redundant.")
}

fn for_body(value: &str) -> &'static str {
    match value {
        "true" => "Add a test in which it returns false, and assert on that.",
        "false" => "Add a test in which it returns true, and assert on that.",
        "[]" | "{}" | "\"\"" => "Add a test in which it returns something, and assert on that.",
        _ => "Assert on what it returns or does. If nothing needs that, the method may be redundant.",
    }
}

fn for_branch(mutant: &MutantReport, name: &str) -> String {
    let (advice, what) = match mutant.description.as_str() {
        "removed the `else` branch" => ("Add a test that takes the `else`, and assert on what it gives", "the branch"),
        it if it.starts_with("swapped") => ("Assert on a result that differs between the branches", "the condition"),
        _ if name == "rescue" => ("Add a test that raises this error, and assert on what follows", "the `rescue`"),
        it if it.starts_with("removed") => ("Add a test that takes this arm, and assert on what it gives", "the arm"),
        _ if mutant.replacement == "true" => ("Add a test where the condition is false and that matters", "it"),
        _ => ("Add a test where the condition is true and that matters", "it"),
    };
    or_redundant(advice, what)
}

fn for_rails(name: &str, is_removal: bool, is_declaration: bool) -> String {
    let advice = match name {
        _ if !is_removal => return "Add a test in which this call fails, and assert that it raises.".into(),
        "dependent" => "Destroy an owner that has such records, and assert on what becomes of them",
        "if" | "unless" | "only" | "except" => "Add a test where this option holds it back, and assert that it does",
        _ if name.starts_with("skip_") => {
            "Add a request that the skipped filter would stop, and assert on the response"
        }
        _ if name.ends_with("_action") => "Add a request that needs this filter, and assert on the response",
        _ if ["before_", "after_", "around_"].iter().any(|it| name.starts_with(it)) => {
            "Add a test that sets off this callback, and assert on what it does"
        }
        _ if is_declaration => "Add a test with a record that breaks only this rule, and assert that it is invalid",
        _ => "Send this parameter in a request, and assert that it takes effect",
    };
    or_redundant(advice, "it")
}

fn is_boundary(original: &str, replacement: &str) -> bool {
    original.replace('=', "") == replacement.replace('=', "") && original.contains(['<', '>'])
}

fn first_word(code: &str) -> &str {
    let is_part = |character: char| character.is_alphanumeric() || matches!(character, '_' | '?');
    code.split(|character| !is_part(character)).find(|word| !word.is_empty()).unwrap_or_default()
}

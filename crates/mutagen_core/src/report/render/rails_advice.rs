//! What would kill a survivor of the operators that edit Rails' idioms.

use crate::report::model::MutantReport;

/// An operator, words of which one is in the description, and the advice. The first row that fits is taken.
const ADVICE: [(&str, &[&str], &str); 28] = [
    ("scope", &["past its owner"], "Add a test with a record of another owner, and assert that it is left out"),
    ("scope", &["from the query"], "Add a test with a record that this scope must leave out, or put elsewhere"),
    ("scope", &["uniqueness"], "Add a test with the same value in another scope, and assert that it is valid"),
    ("scope", &[], "Add a test with a record that matches all but this key, and assert that it is left out"),
    (
        "access",
        &["from `only:`"],
        "Add a request for this action that needs the declaration, and assert on the response",
    ),
    ("access", &["from `except:`"], "Add a request for this action that the declaration would stop"),
    (
        "access",
        &["`rate_limit"],
        "Exceed the limit in a test, with a cache store that counts, and assert on the refusal",
    ),
    ("access", &["`protect_from"], "Send a request without its token while `allow_forgery_protection` is on"),
    (
        "access",
        &["`only", "`except", "`if", "`unless"],
        "Add a request that is not exempt, and assert that it is refused",
    ),
    ("access", &[], "Add a request that needs this, and assert on the response"),
    ("response", &["the status"], "Assert on the exact status of this response"),
    ("response", &["redirected"], "Assert on where this redirects to"),
    ("response", &["from the JSON"], "Assert on this key of the JSON"),
    ("response", &[], "Add a request that raises this error, and assert on the response"),
    ("query", &["`distinct`"], "Add a test in which the query would find a record twice"),
    ("query", &["asc`", "ASC`"], "Assert on the order of several records"),
    ("query", &["`AND`", "`OR`"], "Add a test with a record that meets one side and not the other"),
    ("query", &["`>` with `>=`", "`>=` with `>`", "`<` with `<=`", "`<=` with `<`"], "Add a record right on the limit"),
    ("query", &[], "Assert on which records are found, with one on each side of this condition"),
    ("transaction", &["`with_lock`"], "Add a test with a stale copy of the record, or in which a later step fails"),
    ("transaction", &[], "Make a later step fail in a test, and assert that the earlier ones are undone"),
    ("time", &[], "Add a test with a time between the two, or assert on the exact time"),
    ("macro", &["the limit"], "Add a test with the first value past the limit, and assert that it is invalid"),
    ("macro", &["the recipient"], "Assert on all the recipients of this mail"),
    ("macro", &["`on:", "`:on "], "Add a test of another event, and assert that this does not apply to it"),
    ("macro", &[], "Add a test that needs this declaration, and assert on what it does"),
    ("operand", &[], "Add a test in which this part alone decides the condition"),
    ("view", &[], "Assert that the output holds what this tag prints, in a test where it prints something"),
];

pub fn for_edit(mutant: &MutantReport) -> Option<&'static str> {
    let fits = |words: &[&str]| words.is_empty() || words.iter().any(|word| mutant.description.contains(word));
    ADVICE.iter().find(|(operator, words, _)| *operator == mutant.operator && fits(words)).map(|row| row.2)
}

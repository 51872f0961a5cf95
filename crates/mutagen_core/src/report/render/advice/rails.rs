//! Advice for the edits of queries, responses and other Rails idioms, which their descriptions tell apart.

use super::edit::Edit;
use super::wording::or_redundant;
use crate::mutate::walk::Site;

/// An operator, words of which one is in the description, the advice, and what is redundant if no test can follow it.
/// The first row that fits is taken.
#[rustfmt::skip]
const ADVICE: &[(&str, &[&str], &str, &str)] = &[
    ("rails", &["removed `order(", "removed `order "],
     "Add a test with records whose ids are in another order than this, and assert on the order", "the clause"),
    ("rails", &["removed `limit(", "removed `limit "],
     "Add a test with more records than the limit, and assert on how many come", "the clause"),
    ("rails", &["` from the query"],
     "Add a test with a record that only this condition leaves out, and assert that it is left out", "the clause"),
    ("rails", &["replaced `find_by!`", "replaced `first!`", "replaced `last!`", "replaced `take!`"],
     "Add a test where no record is found, and assert on `RecordNotFound` or the 404", "the `!`"),
    ("rails", &["replaced `destroy!`"],
     "Add a test where a callback aborts this, and assert that it raises `RecordNotDestroyed`", "the `!`"),
    ("rails", &["!` with `"],
     "Add a test where this record fails a validation or a callback aborts, and assert that it raises", "the `!`"),
    ("scope", &["past its owner"],
     "Add a test where a record of another owner would match, and assert that it is left out", "the owner"),
    ("scope", &["` from the query"],
     "Add a test with records that this scope must leave out or reorder, and assert on which come, in order",
     "the scope"),
    ("scope", &["from the uniqueness rule"],
     "Add a test with the same value in another scope, and assert that it is valid", "the scope"),
    ("scope", &["from the conditions"],
     "Add a test where a record matches all but this key, and assert on whether it is found", "the key"),
    ("response", &["replaced the status"], "Assert on the exact status of this response", "the status"),
    ("response", &["redirected elsewhere"], "Assert on the exact address that this redirects to", "the redirect"),
    ("response", &["` from the JSON"], "Assert on the exact keys of this JSON", "the key"),
    ("query", &["`distinct`"],
     "Add a test where the query would find a record twice, and assert that it comes once", "`distinct`"),
    ("query", &["asc`", "ASC`"],
     "Add a test with records that differ in this column, and assert on their order", "the order"),
    ("query", &["`AND`", "`OR`"],
     "Add a test with a record that meets just one side, and assert on whether it is found", "one side"),
    ("query", &["`>` with `>=`", "`>=` with `>`", "`<` with `<=`", "`<=` with `<`"],
     "Add a test with a record right on the limit, and assert on whether it is found", "the condition"),
    ("query", &[""],
     "Add a test with a record on each side of this condition, and assert on which is found", "the condition"),
    ("transaction", &["`with_lock`"],
     "Change the row behind a loaded record in a test, and assert that the block sees the change", "the lock"),
    ("transaction", &[""],
     "Make a step fail after an earlier one has written, and assert that the write is undone", "the transaction"),
    ("time", &["?` with"],
     "Add tests with an earlier and a later time, and assert on the exact result of each", "the check"),
    ("time", &[""],
     "Add a test with a time between the old and the new one, or assert on the exact time", "the time"),
    ("macro", &["` by one"],
     "Add a test with the first value that this limit refuses, and assert on the error", "the limit"),
    ("macro", &["removed the recipient"], "Assert on all the recipients of this mail", "the recipient"),
];

pub fn for_description(edit: &Edit) -> Option<String> {
    if edit.says("redirected elsewhere") && is_fallback(edit.site) {
        return Some(or_redundant(
            "Add a request without a referrer, and assert on where it is redirected",
            "the fallback",
        ));
    }
    let mut of_operator = ADVICE.iter().filter(|row| row.0 == edit.mutant.operator);
    let (.., advice, redundant) = of_operator.find(|row| row.1.iter().any(|words| edit.says(words)))?;
    Some(or_redundant(advice, redundant))
}

fn is_fallback(address: Site) -> bool {
    address.outwards().skip(1).find_map(Site::call).is_some_and(|call| call.name.starts_with("redirect_back"))
}

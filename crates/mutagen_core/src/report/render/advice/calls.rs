//! Advice for a call that was dropped, or replaced with its opposite.

use super::edit::Edit;
use super::operators::deciding;
use super::wording::{look_up, or_equivalent, or_redundant};
use crate::syntax::views::{Block, Call};

/// What the receiver must have for the call to do something.
const DROPPED: &[(&str, &str)] = &[
    ("uniq distinct", "has duplicates"),
    ("compact", "has a nil"),
    ("compact_blank", "has a blank element"),
    ("flatten", "has a nested list"),
    ("sort sort_by", "has several elements out of order"),
    ("reverse", "has several elements that differ"),
    ("strip", "has spaces at its ends"),
    ("lstrip", "starts with a space"),
    ("rstrip", "ends with a space"),
    ("chomp", "has the ending that this takes off"),
    ("squish squeeze", "has repeated spaces"),
    ("downcase", "has capital letters"),
    ("upcase capitalize", "is in small letters"),
    ("abs", "is negative"),
    ("round", "has more digits than this keeps"),
    ("clamp", "is outside the limits"),
];

/// What the receiver must have for the call and its opposite to differ.
const SWAPPED: &[(&str, &str)] = &[
    ("any? all? select* reject* keep_if delete_if filter find_all", "has elements of which only some match"),
    ("take_while drop_while", "has elements of which only the first match"),
    ("min* max* first last shift pop", "has several elements that differ"),
    ("keys values", "has keys that differ from its values"),
    ("floor ceil", "is not whole"),
    ("positive? negative?", "is not 0"),
    (
        "start_with? end_with? delete_prefix delete_suffix",
        "has that text only at its start, and one where it has it only at its end",
    ),
    ("ljust rjust", "is shorter than the width"),
    ("upcase downcase", "has letters"),
];

pub fn for_call(edit: &Edit) -> Option<String> {
    let call = Call::through_block(edit.site.node)?;
    let (receiver, name) = (edit.site.quote(call.receiver?), format!("this `{}`", call.name));
    let is_dropped = edit.mutant.description.starts_with("removed");
    let is_given_a_test = !call.arguments.is_empty() || Block::of(edit.site.with_block().node).is_some();
    let input = match call.name {
        "any?" | "all?" if !is_given_a_test => Some("is empty, or else has both truthy and falsy elements"),
        name => look_up(if is_dropped { DROPPED } else { SWAPPED }, name),
    };
    let Some(input) = input else {
        let advice = format!("Add a test for each answer of {name}, and assert on the exact result of each");
        return Some(or_redundant(&advice, "the check"));
    };
    let alone = if call.name.ends_with('?') { deciding(edit.site.with_block()) } else { "" };
    let advice = format!("Add a test where {receiver} {input}{alone}, and assert on the exact result");
    // Where either case will do, later code sets the case again.
    Some(if is_dropped || call.name.ends_with("case") { or_redundant(&advice, &name) } else { or_equivalent(&advice) })
}

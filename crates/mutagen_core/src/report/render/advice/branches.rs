//! Advice for a condition that was forced, and for a branch or an arm that was removed.

use lib_ruby_parser::Node;

use super::edit::Edit;
use super::wording::or_redundant;
use crate::mutate::walk::Site;
use crate::syntax::nodes::{last_expression, range};
use crate::syntax::views::{Call, Conditional};

pub fn for_condition(edit: &Edit) -> Option<String> {
    let site = edit.site;
    if edit.says("removed the `else`") {
        let advice = "Add a test that takes the `else`, and assert on exactly what it gives or does";
        return Some(or_redundant(advice, "the `else`"));
    }
    let conditional = site.outwards().find_map(Site::condition_of)?;
    // With an observation, the sentence before this one has quoted the condition.
    let name = if edit.mutant.mutagen.observation.is_some() { "it".into() } else { site.quote(conditional.condition) };
    let outcome = !edit.mutant.description.ends_with("`true`");
    let (advice, redundant) = for_outcome(site, &conditional, outcome, &name);
    Some(or_redundant(&advice, redundant))
}

/// The test that needs the condition to have this outcome, and the code that can go if there is none.
pub fn for_outcome(site: Site, conditional: &Conditional, outcome: bool, name: &str) -> (String, &'static str) {
    let input = format!("Add a test where {name} is {}", if outcome { "true" } else { "false or nil" });
    let Conditional { if_true, if_false, .. } = *conditional;
    let is_short = |branch| !site.text(branch).contains(&b'\n');
    let shown = |branch| if is_short(branch) { site.quote(branch) } else { "the branch".into() };
    let (rest, redundant) = match if outcome { (if_true, if_false) } else { (if_false, if_true) } {
        (Some(taken), _) if raises(taken) => (", and assert on the error's class and message".into(), "this check"),
        (Some(taken), None) if leaves(taken) => {
            (" and going on would give another result, and assert on the result".into(), "this guard")
        }
        (None, Some(other)) if leaves(other) || raises(other) => {
            (", and assert on what the code after this guard gives or does".into(), "the condition and that code")
        }
        (Some(_), None) if site.is_in_markup() => {
            (", and assert that the page has what only this branch gives".into(), "the whole branch")
        }
        (None, Some(_)) if site.is_in_markup() => {
            (", and assert that the page lacks what this branch gives".into(), "the condition")
        }
        (Some(taken), None) => {
            (format!(" and {} makes a difference, and assert on that", shown(taken)), "the whole branch")
        }
        (None, Some(other)) => {
            (format!(" and {} would make a difference, and assert that it is skipped", shown(other)), "the condition")
        }
        (taken, other) => {
            let is_first = taken.map(|it| range(it).start) < other.map(|it| range(it).start);
            (
                " and the other branch would give another result, and assert on the exact result".into(),
                if is_first { "the condition and its first branch" } else { "the condition and its second branch" },
            )
        }
    };
    (input + &rest, redundant)
}

pub fn for_arm(edit: &Edit) -> Option<String> {
    let site = edit.site;
    if edit.says("swapped the branches") {
        let advice = "Add a test where the two branches give different results, and assert on the exact result";
        return Some(or_redundant(advice, "the condition"));
    }
    if !edit.says("removed the arm") {
        let outcome = if edit.mutant.description.ends_with("`true`") { "fails" } else { "passes" };
        let advice = format!("Add a test that matches the pattern and {outcome} this guard, and assert on the result");
        return Some(or_redundant(&advice, "the guard or its arm"));
    }
    let arms = edit.removed().into_iter().chain(site.outwards());
    arms.into_iter().find_map(|arm| match arm.node {
        Node::RescueBody(it) => {
            let error = it.exc_list.as_deref().map_or("an error".into(), |list| site.quote(list));
            let advice = format!("Add a test where the guarded code raises {error}, and assert on what follows");
            Some(or_redundant(&advice, "this `rescue`"))
        }
        Node::When(_) | Node::InPattern(_) => {
            let advice = format!(
                "Add a test that matches {} and that the later arms would treat differently, and assert on the result",
                arm.children().next()?.quoted()
            );
            Some(or_redundant(&advice, "the arm"))
        }
        _ => None,
    })
}

pub fn leaves(branch: &Node) -> bool {
    matches!(last_expression(branch), Node::Return(_) | Node::Next(_) | Node::Break(_))
}

fn raises(branch: &Node) -> bool {
    Call::of(last_expression(branch)).is_some_and(|call| call.raises())
}

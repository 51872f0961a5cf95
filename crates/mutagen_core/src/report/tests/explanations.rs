use super::*;
use crate::model::observation::*;

/// What `show` says of a survivor that edits `expression`, once the probes have seen `inputs`.
fn explained(expression: &str, differs_on: Inputs, inputs: Inputs, operands: &[(&str, &str)]) -> String {
    let mut project = Project::default();
    project.file("lib/a.rb", &format!("ok if {expression}\n"));
    let watched = if differs_on & (TRUTHY | FALSY) == 0 { Watched::Comparison } else { Watched::Condition };
    let infection = Infection { watched, differs_on: differs_on | OPAQUE };
    let operands = operands.iter().map(|(left, right)| (left.to_string(), right.to_string())).collect();
    let judgement = project.edit("m", "main", &expression[1..2], "_", Status::Survived);
    (judgement.tests_completed, judgement.observation) = (3, Some(Observation { infection, inputs, operands }));
    project.latest_mutant().swap = Some(Edit { range: 6..6 + expression.len(), text: Vec::new() });
    saved_and_loaded(&project.report()).show("m", &PLAIN).unwrap()
}

#[test]
fn an_input_that_never_came_is_named_with_the_operands_that_did() {
    assert_has(
        &explained("age >= 18", EQUAL, LESS | GREATER, &[("17", "18"), ("19", "18")]),
        "`age >= 18` was never reached with both sides equal; seen: 17, 19.",
    );
    assert_has(&explained("18 < age", LESS | GREATER, EQUAL, &[("18", "18")]), "with unequal sides; seen: 18.");
    assert_has(&explained("10 < age", GREATER, LESS, &[("10", "30")]), "left side above its right; seen: 30.");
    assert_has(&explained("sum + tax", EFFECTIVE, NEUTRAL, &[("5", "0")]), "gives another result; seen: (5, 0).");
    assert_has(&explained("paid? &&\n  sent?", FALSY, TRUTHY, &[]), "`paid? && sent?` was never reached with a false");
}

#[test]
fn an_input_that_came_and_made_no_difference_is_named() {
    let text = explained("age >= 18", LESS | GREATER, LESS | OPAQUE, &[("17", "18")]);
    assert_has(&text, "`age >= 18` was reached with its left side below its right; seen: 17.");
}

#[test]
fn the_outcome_of_a_condition_is_known_whatever_it_compares() {
    assert_has(&explained("role == other", TRUTHY, FALSY | OPAQUE, &[]), "was never reached with a true result.");
}

#[test]
fn nothing_is_claimed_when_the_probes_could_not_tell() {
    for inputs in [OPAQUE, LESS | OPAQUE, 0] {
        assert_has(&explained("day >= today", EQUAL, inputs, &[]), "3 tests ran and passed with the edit.");
    }
}

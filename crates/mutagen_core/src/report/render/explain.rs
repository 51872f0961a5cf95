//! Says in plain words why a mutant got its verdict. Code in these sentences is between backticks.

use std::collections::HashSet;

use super::methods::{Finding, replaces_whole_body};
use super::view::View;
use super::words::{clip, count};
use crate::model::findings::Status;
use crate::model::observation::{EFFECTIVE, EQUAL, FALSY, GREATER, Inputs, LESS, OPAQUE, Observation, TRUTHY, Watched};
use crate::report::lookup::Entry;
use crate::report::model::MutantReport;

const EXPRESSION_LENGTH: usize = 70;

/// Each completes "was reached with". A pair comes before the two that it stands for.
const INPUTS: [(Inputs, &str); 7] = [
    (LESS | GREATER, "unequal sides"),
    (LESS, "its left side below its right"),
    (EQUAL, "both sides equal"),
    (GREATER, "its left side above its right"),
    (TRUTHY, "a true result"),
    (FALSY, "a false or nil result"),
    (EFFECTIVE, "operands for which the edit gives another result"),
];

/// The engine's own `status_reason` adds to this.
pub fn why(view: &View, entry: Entry) -> String {
    let mutant = entry.mutant;
    let sentence = match mutant.status {
        Status::Survived => {
            let observed = mutant.mutagen.observation.as_ref().and_then(|it| observed(it, &expression(view, entry)));
            return format!("{} {}", observed.unwrap_or_else(|| unobserved(mutant)), view.advice(entry));
        }
        Status::Killed => "The tests fail with this edit, and pass without it.",
        Status::Timeout => "With this edit the tests ran past a limit on time, loops or memory. That counts as caught.",
        Status::NoCoverage => "No test reaches this code. Write one that does, unless nothing needs it.",
        Status::RuntimeError => "Mutagen could not judge this mutant. It counts against the score.",
        Status::Ignored => "This mutant is left out, and does not count toward the score.",
        Status::Pending => "This mutant has not been judged. `mutagen run FILE:LINE` judges it.",
    };
    sentence.into()
}

/// Introduces a finding's other mutants.
pub fn others(finding: &Finding) -> String {
    let edits = count(finding.others.len(), "more edit");
    if finding.is_whole_method() {
        format!("The tests miss {edits} in this method. Start with this one.")
    } else {
        format!("The tests miss {edits} in this statement:")
    }
}

/// Those that are worth listing, each with its explanation unless that has been given.
pub fn each_other<'a>(view: &View, finding: &Finding<'a>) -> Vec<(Entry<'a>, Option<String>)> {
    let mut given = HashSet::from([why(view, finding.lead)]);
    let listed = finding.others.iter().filter(|_| !finding.is_whole_method());
    listed.map(|&entry| (entry, Some(why(view, entry)).filter(|why| given.insert(why.clone())))).collect()
}

/// `None` if operands that the probes could not compare leave it open whether the value changed.
fn observed(observation: &Observation, expression: &str) -> Option<String> {
    let telling = observation.infection.differs_on & !OPAQUE;
    let seen = seen(&observation.operands, expression);
    // A comparison that is a condition has one probe for both, and its outcome is known whatever its operands are.
    let is_open = observation.inputs & OPAQUE != 0 && observation.infection.watched != Watched::Condition;
    if observation.inputs & telling != 0 {
        Some(format!("`{expression}` was reached with {}{seen}.", inputs(observation.inputs & telling, " and with ")))
    } else if observation.inputs != 0 && !is_open && telling != 0 {
        Some(format!("`{expression}` was never reached with {}{seen}.", inputs(telling, " or with ")))
    } else {
        None
    }
}

fn unobserved(mutant: &MutantReport) -> String {
    let tests = match mutant.tests_completed {
        0 => "The tests pass".into(),
        1 => "1 test ran and passed".into(),
        number => format!("{} ran and passed", count(number as usize, "test")),
    };
    let how = if replaces_whole_body(mutant) { "without this method's body" } else { "with the edit" };
    format!("{tests} {how}.")
}

fn inputs(mut set: Inputs, joint: &str) -> String {
    let mut names = Vec::new();
    for (input, name) in INPUTS {
        if set & input == input {
            set &= !input;
            names.push(name);
        }
    }
    names.join(joint)
}

/// A side that the expression spells out, like the 18 of `age >= 18`, is not repeated.
fn seen(operands: &[(String, String)], expression: &str) -> String {
    let words = || expression.split([' ', '(', ')']).filter(|word| !word.is_empty());
    let fixed_left = operands.iter().all(|(left, _)| words().next() == Some(left));
    let fixed_right = operands.iter().all(|(_, right)| words().next_back() == Some(right));
    let value = |(left, right): &(String, String)| match (fixed_left, fixed_right) {
        (_, true) => left.clone(),
        (true, false) => right.clone(),
        (false, false) => format!("({left}, {right})"),
    };
    let values: Vec<_> = operands.iter().map(value).collect();
    if values.is_empty() { String::new() } else { format!("; seen: {}", values.join(", ")) }
}

/// On one line.
fn expression(view: &View, Entry { path, mutant, .. }: Entry) -> String {
    let lines = view.lines(path);
    let text = &lines.text[lines.range(mutant.mutagen.expression.unwrap_or(mutant.location))];
    clip(&text.split_whitespace().take(EXPRESSION_LENGTH).collect::<Vec<_>>().join(" "), EXPRESSION_LENGTH)
}

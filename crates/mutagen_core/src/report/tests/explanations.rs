use super::*;
use crate::model::observation::*;
use crate::mutate::catalog::MutationSettings;

/// What `show` says of a survivor that edits `expression`, once the probes have seen `inputs`.
fn explained(expression: &str, differs_on: Inputs, inputs: Inputs, operands: &[(&str, &str)]) -> String {
    let mut project = Project::default();
    project.file("lib/a.rb", &format!("ok if {expression}\n"));
    let infection = Infection { watched: Watched::Comparison, differs_on: differs_on | OPAQUE };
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
        "`age >= 18` was never reached with both sides equal; seen: 17, 19.\nThe tests never supplied the input",
    );
    assert_has(&explained("18 < age", LESS | GREATER, EQUAL, &[("18", "18")]), "with unequal sides; seen: 18.");
    assert_has(&explained("10 < age", GREATER, LESS, &[("10", "30")]), "left side above its right; seen: 30.");
    assert_has(&explained("sum + tax", EFFECTIVE, NEUTRAL, &[("5", "0")]), "gives another result; seen: (5, 0).");
    assert_has(&explained("paid? &&\n  sent?", FALSY, TRUTHY, &[]), "`paid? && sent?` was never reached with a false");
}

#[test]
fn a_condition_that_made_no_difference_may_be_redundant() {
    let text = explained("age >= 18", LESS | GREATER, LESS | OPAQUE, &[("17", "18")]);
    assert_has(&text, "`age >= 18` was reached with its left side below its right; seen: 17.\nBoth ways gave");
    assert_has(&text, "the condition may be redundant.");
    assert_has(
        &explained("age >= 18", EQUAL, EQUAL, &[("18", "18")]),
        "If it is the same either way, no test can tell.",
    );
}

/// With the real operators, so that the advice follows their wording.
#[test]
fn the_advice_names_the_missing_input_for_each_kind_of_edit() {
    let cases = [
        ("def f = tags.uniq.size", "removed `.uniq`", "with duplicates. If no test could tell, the call may be"),
        ("def f = tags.first", "with `last`", "with several elements that differ"),
        ("def f = a && b", "with `||`", "one side is true and the other is not"),
        ("def f = day < today", "with `<=`", "with both sides equal"),
        ("def f? = a", "with `true`", "in which it returns false"),
        ("def f; a; rescue E; b; end", "removed the arm", "raises this error"),
        ("def f = A.where(a: 1).count", "from the query", "a record that this condition must leave out"),
        ("def f = a.save!", "with `save`", "assert that it raises"),
        ("def f = params.permit(:a, :b)", "removed `:a`", "Send this parameter"),
        ("validates :a, presence: true", "removed `validates", "breaks only this rule"),
        ("validates :a, presence: true, if: :b?", "removed `if:", "where this option holds it back"),
        ("before_action :a", "removed `before", "a request that needs this filter"),
        ("after_commit :a", "removed `after", "sets off this callback"),
        ("has_many :a, dependent: :destroy", "removed `dependent", "Destroy an owner"),
    ];
    for (code, edit, advice) in cases {
        let source = Source::new("app/a.rb", format!("class A < B\n  {code}\nend\n"));
        let settings = MutationSettings { rails: true, ..MutationSettings::default() };
        let mut project = Project { catalog: Catalog::build(vec![source], &settings).unwrap(), ..Project::default() };
        let mutant = project.catalog.files[0].mutants.iter().find(|it| it.description.contains(edit)).expect(edit);
        let judgement =
            Judgement { status: Status::Survived, load_time: !code.starts_with("def"), ..Judgement::default() };
        project.findings.judgements.insert(mutant.id.clone(), judgement);
        assert_has(&project.report().render(Format::Short, &PLAIN), advice);
    }
}

#[test]
fn nothing_is_claimed_when_the_probes_could_not_tell() {
    for inputs in [OPAQUE, LESS | OPAQUE, 0] {
        assert_has(&explained("day >= today", EQUAL, inputs, &[]), "3 tests ran and passed with the edit. Assert");
    }
}

//! With the real operators, so that the advice follows their edits and their wording.

use super::*;
use crate::mutate::catalog::MutationSettings;
use crate::mutate::operators;

const GENERAL: &str = "an input for which the edit gives another result";

/// A report in which the mutants whose descriptions have `edit` survive.
fn surviving(path: &str, code: &str, edit: &str) -> Report {
    // `collection` would take the edits of lists from the Rails operators.
    let operators = operators::all().iter().map(|it| it.name.to_string()).filter(|it| it != "collection").collect();
    surviving_of(operators, path, code, edit)
}

fn surviving_of(operators: Vec<String>, path: &str, code: &str, edit: &str) -> Report {
    let settings = MutationSettings { rails: true, operators, ..MutationSettings::default() };
    let catalog = Catalog::build(vec![Source::new(path, code)], &settings).unwrap();
    let mut project = Project { catalog, ..Project::default() };
    for mutant in project.catalog.files[0].mutants.iter().filter(|it| it.description.contains(edit)) {
        let judgement = Judgement { status: Status::Survived, ..Judgement::default() };
        project.findings.judgements.insert(mutant.id.clone(), judgement);
    }
    saved_and_loaded(&project.report())
}

/// Each case is a class's body, part of a mutant's description, and part of its advice.
fn assert_advice(cases: &[(&str, &str, &str)]) {
    for (code, edit, advice) in cases {
        let report = surviving("app/controllers/a.rb", &format!("class A < B\n  {code}\nend\n"), edit);
        assert_has(&report.render(Format::Short, &PLAIN), advice);
    }
}

#[test]
fn a_forced_condition_asks_for_the_other_outcome_and_names_what_may_be_redundant() {
    assert_advice(&[
        ("def f; raise E if a; b; end", "`a` with `false`", "`a` is true, and assert on the error's class"),
        ("def f; return unless a; b; end", "`a` with `true`", "`a` is false or nil and going on would give another"),
        ("def f; log(1) if a; b; end", "`a` with `true`", "`log(1)` would make a difference, and assert that it is"),
        ("def f; b if a; c; end", "`a` with `false`", "the whole branch may be redundant"),
        ("def f = a ? b : c", "`a` with `false`", "`a` is true and the other branch would give another result"),
        ("def f = a ? b : c", "`a` with `true`", "the condition and its second branch may be redundant"),
        ("def f; a; rescue E; b; end", "removed the arm", "the guarded code raises `E`"),
        ("def f; case a when B then 1 when C then 2 end; end", "the arm `when C", "matches `C`"),
    ]);
}

#[test]
fn an_operator_asks_for_the_operands_that_tell_it_from_its_replacement() {
    assert_advice(&[
        ("def f = day < today", "with `<=`", "where `day` equals `today`, and"),
        ("def f = a && day < today", "with `<=`", "equals `today` while the rest of the condition lets that decide"),
        ("def f = day < today", "with `>`", "`day` below and above `today`"),
        ("def f = a && b", "with `||`", "just one of `a` and `b` is truthy"),
        ("def f; c if a || b; end", "removed `|| b`", "`b` is true and `a` is not"),
        ("def f? = a && b", "removed `&& b`", "`a` is true and `b` is not, and assert on the outcome"),
        ("def f = a / b", "with `*`", "`a` is not 0 and `b` is not 1"),
        ("def f(a); a ||= b; c(a); end", "with `=`", "`a` is already set"),
        ("def f = tags.any?", "with `all?`", "`tags` is empty"),
        ("def f = tags.any?(&:a)", "with `all?`", "only some match"),
        ("def f = tags.uniq.size", "removed `.uniq`", "`tags` has duplicates"),
        ("def f = tags.first", "with `last`", "`tags` has several elements that differ"),
        ("def f = a&.b", "with `.`", "`a` is nil"),
        ("def f = /\\Aa/", "removed `\\A`", "other text before the match"),
    ]);
}

#[test]
fn a_literal_asks_for_what_its_use_needs() {
    assert_advice(&[
        ("def f = size < 0", "`0` with `1`", "where `size` is 0,"),
        ("def f = size > 0", "`0` with `1`", "where `size` is 1,"),
        ("def f = 3 <= size", "`3` with `0`", "where `size` is 2,"),
        ("def f(a = 5) = a", "`5`", "passes no `a`"),
        ("def f = a || 'x'", "`'x'`", "where `a` is nil"),
        ("def f = a.join(', ')", "`', '`", "two or more elements"),
        ("SIZES = { small: 4 }", "`4`", "uses this value of `SIZES`"),
        ("def f; @done = true; a; end", "`true` with", "reads `@done` after this"),
        ("validates :a, numericality: { greater_than: 0 }", "`0` with `1`", "just inside and just outside"),
    ]);
}

#[test]
fn a_removed_statement_or_body_asks_for_an_input_on_which_it_does_something() {
    assert_advice(&[
        ("def f? = a", "with `true`", "where it returns false or nil"),
        ("def f; head :forbidden unless admin?; end", "the body", "where `admin?` is false or nil"),
        ("def f; return if a; b; end", "the body", "in a test where `a` is false"),
        ("def f = a.map(&:b)", "the body", "where that is not `[]`"),
        ("def f; @a = b; c; end", "removed `@a", "gives `@a` a new, truthy value"),
        ("def f; @a &&= b; c; end", "removed `@a", "`@a` is truthy before this and changes here"),
        ("def f; @a = nil; c; end", "removed `@a", "`@a` is set before this"),
        ("def f; a.each { b }; c; end", "removed `a.each", "`a` is not empty"),
        ("def f; a.destroy_all; c; end", "removed `a.destroy", "something for this to remove"),
    ]);
}

#[test]
fn a_rails_edit_asks_for_the_record_or_the_request_that_is_missing() {
    assert_advice(&[
        ("def f = A.where(a: 1).count", "from the query", "only this condition leaves out"),
        ("def f = A.order(:a).to_a", "from the query", "ids are in another order"),
        ("def f = redirect_back_or_to(a)", "redirected", "a request without a referrer"),
        ("def f = redirect_to(a)", "redirected", "the exact address"),
        ("def f = a.save!", "with `save`", "fails a validation"),
        ("def f = A.find_by!(a: b)", "with `find_by`", "no record is found"),
        ("def f = params.permit(:a, :b)", "removed `:b`", "Send `:b` in a request"),
        ("def f = params.expect!(a: [:b, :c])", "removed `:b`", "Send `:b` in a request"),
        ("validates :a, presence: true", "removed `validates", "breaks only this rule"),
        ("validates :a, presence: true, if: :b?", "removed `if:", "Break the rule while `:b?` is false"),
        ("after_create_commit :a", "removed `after", "Create a record in a test where `:a` has something to do"),
        ("has_many :a, dependent: :destroy", "removed `dependent", "Destroy an owner"),
        ("before_action :a", "removed `before", "a request that `:a` must refuse"),
        ("before_action :a, :b", "removed `:b`", "a request that `:b` must refuse"),
    ]);
}

#[test]
fn a_filter_that_gains_an_action_and_one_that_loses_it_ask_for_opposite_outcomes() {
    let cases = [
        ("before_action :a, only: [:b, :c]", "`:b` from", "`:b`", "is"),
        ("before_action :a, except: [:b, :c]", "`:b` from", "`:b`", "is not"),
        ("skip_before_action :a, only: [:b, :c]", "`:b` from", "`:b`", "is not"),
        ("before_action :a, only: :b", "removed `only", "an action that is not listed", "is not"),
        ("allow_unauthenticated_access only: :b", "removed `only", "an action that is not listed", "is"),
    ];
    for (code, edit, action, outcome) in cases {
        let (request, assertion) = (format!("Request {action} in"), format!("that it {outcome} affected"));
        assert_advice(&[(code, edit, &request), (code, edit, &assertion)]);
    }
}

#[test]
fn a_tag_asks_for_a_page_in_which_it_prints_and_is_one_entry() {
    let short = |code, edit| surviving("app/views/a.html.erb", code, edit).render(Format::Short, &PLAIN);
    assert_has(&short("<p>é</p>\r\n<%= yield :head %>", "printed nothing"), "the view has content for `:head`");
    assert_has(&short("<%= render partial: a, collection: b %>", "printed nothing"), "the collection is not empty");
    let entries = short("<% if a %>\n<%= link_to 'b',\n  c, title: 'd' %>\n<%= f('e') %>\n<% end %>\n", "with `\"\"`");
    assert_eq!(entries.lines().map(|line| &line[21..22]).collect::<Vec<_>>(), ["2", "4"], "{entries}");
}

#[test]
fn every_example_of_every_operator_has_advice_of_its_own() {
    for operator in operators::all() {
        for (code, _) in operator.examples {
            let (path, code) = match *code {
                _ if code.starts_with("<%") => ("app/views/a.html.erb", code.to_string()),
                _ if code.starts_with("def ") || code.contains(" :") && !code.contains(['?', '(']) => {
                    ("app/controllers/a.rb", format!("class A < B\n  {code}\nend\n"))
                }
                _ => ("app/controllers/a.rb", format!("class A < B\n  def f\n    {code}\n  end\nend\n")),
            };
            let report = surviving_of(vec![operator.name.into()], path, &code, "");
            assert!(report.entries().next().is_some(), "no mutant of {code}");
            for entry in report.entries() {
                let shown = report.show(&entry.mutant.id, &PLAIN).unwrap();
                assert!(!shown.contains(GENERAL), "{shown}");
            }
        }
    }
}

#[test]
fn every_format_gives_the_same_advice() {
    let report = surviving("lib/a.rb", "def f = tags.uniq.sort.size\n", "removed `.");
    let (first, second) = ("has duplicates, and assert on the exact result", "has several elements out of order");
    for format in [Format::Text, Format::Markdown, Format::Sarif, Format::Junit, Format::Html] {
        [first, second].iter().for_each(|advice| assert_has(&report.render(format, &PLAIN), advice));
    }
    [first, second].iter().for_each(|advice| assert_has(&report.annotations(), advice));
    [Format::Short, Format::Gitlab].iter().for_each(|format| assert_has(&report.render(*format, &PLAIN), first));
}

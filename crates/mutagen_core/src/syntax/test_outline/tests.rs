use super::TestOutline;
use crate::digest::Digest;
use crate::syntax::Source;

fn shared(code: &str) -> Option<Digest> {
    TestOutline::of(&Source::new("spec/a_spec.rb", code)).0.shared
}

#[test]
fn a_file_of_tests_alone_shares_nothing() {
    for code in [
        "",
        "# a comment\nrequire \"spec_helper\"\nrequire_relative \"../test_helper\"",
        "RSpec.describe(A) { let(:a) { 1 }; before { b }; def c; end }",
        "describe(A) { context(\"b\") { it { c }; it_behaves_like \"d\" } }",
        "describe(A) { [1, 2].each { |n| it(\"takes #{n}\") { a } } }",
        "module M; class ATest < Minitest::Test; def test_a = b; test(\"c\") { d }; end; end",
        "class ATest < Base; fixtures :b; C = 1; setup { d }; private; def e = 1; class F; end; end",
        "module SharedTests; def test_a = b; def b = 1; end",
    ] {
        assert_eq!(shared(code), None, "{code}");
    }
}

#[test]
fn a_change_to_what_other_files_can_see_changes_the_digest() {
    for template in [
        "require FOLDER + X",
        "describe(A) { fit { X } }",
        "describe(A) { it(\"b\", focus: true) { X } }",
        "describe(A) { LIMIT = X }",
        "describe(A) { it { class B < X; end } }",
        "describe(A) { shared_examples(\"b\") { it { X } } }",
        "describe(A) { String.include X }",
        "describe(A) { load_all(X).each { it { b } } }",
        "class String; def test_a = X; end",
        "class ATest < Minitest::Test; Setting.limit = X; end",
        "class ATest < Minitest::Test; class ::Order; X; end; end",
        "class ActiveSupport::TestCase; setup { X }; end",
        "module X; describe(A) { B = 1 }; end",
        "TEXT = <<~A\n  X\nA\n",
        "def broken(X",
    ] {
        assert_ne!(shared(template), shared(&template.replace('X', "Y")), "{template}");
    }
    assert_ne!(shared("a -1"), shared("a - 1"));
}

#[test]
fn examples_and_comments_do_not_change_it() {
    assert_eq!(
        shared("class ATest < Minitest::Test\n  def setup\n    a\n  end\n  def test_a = 1\nend\n"),
        shared("# why\nclass ATest < Minitest::Test\n  def test_b = 2\n\n  def setup # how\n    a\n  end\nend\n"),
    );
}

#[test]
fn it_lists_what_other_files_can_name_and_what_it_requires() {
    let code = "require File.expand_path('../../test_helper', __FILE__)\nrequire_relative 'a_test'\n\
                module Shop; class BTest < ATest; def test_a = 1; test('b') { c }; def d = 1; end; end";
    let (outline, _) = TestOutline::of(&Source::new("test/b_test.rb", code));
    assert_eq!((outline.shared, outline.tests), (None, 2));
    assert_eq!(outline.classes, ["BTest"]);
    assert_eq!(outline.requires, ["test_helper", "a_test"]);
}

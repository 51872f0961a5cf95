//! The exact mutants of the operators for Rails' idioms, in an app with these models.

use mutagen_core::mutate::catalog::MutationSettings;
use mutagen_core::mutate::vocabulary::Vocabulary;
use mutagen_core::syntax::Source;

use crate::ruby::Ruby;
use crate::{applied, mutants_at, with_operators};

const MODELS: &str = "
    class User < ApplicationRecord
      has_many :notes
      belongs_to :team
      enum :status, %i[active banned]
      enum :role, %w[admin].index_by(&:itself), prefix: true
      scope :team, -> { where(team: true) }
      scope :with_notes, -> { includes(:notes) }
      scope :ready, ->(full) { full ? with_notes : all }
      scope :complete, -> { with_notes.with_attached_photo.order(:name) }
    end
    class Guest < User; enum kind: { trial: 0 }, _suffix: :only; end
";
const PATH: &str = "app/controllers/a.rb";

fn settings(operators: &str) -> MutationSettings {
    let vocabulary = Vocabulary::of(&[Source::new("app/models/user.rb", MODELS)]);
    MutationSettings { vocabulary, rails: true, ..with_operators(operators) }
}

fn kept(operators: &str, code: &str) -> Vec<String> {
    let mutants = mutants_at(PATH, code, &settings(operators));
    mutants.iter().filter(|mutant| mutant.ignored.is_none()).map(|mutant| applied(&mutant.edit, code)).collect()
}

#[track_caller]
fn check(operators: &str, cases: &[(&str, &[&str])]) {
    let mut ruby = Ruby::compiling();
    for (code, expected) in cases {
        let found = kept(operators, code);
        assert_eq!(found, *expected, "for {code}");
        for program in found {
            ruby.judge(program.as_bytes()).unwrap_or_else(|error| panic!("{program}: {error}"));
        }
    }
}

#[test]
fn a_query_loses_its_owner() {
    check(
        "scope",
        &[
            ("Current.user.notes.find(id)", &["Current.user.notes.klass.find(id)"]),
            ("user&.notes&.where(a)", &["user&.notes&.klass&.where(a)"]),
            ("user.notes.destroy_all", &["user.notes.klass.destroy_all"]),
            ("@a = current_user.notes; @b = journal.notes", &["@a = current_user.notes.klass.all; @b = journal.notes"]),
            ("shop.orders.find_by!(a)", &["shop.orders.klass.find_by!(a)"]),
            ("user.notes.find { a }; user.notes.find(&a); user.notes.new; api.orders.find(1); a.class.find_by(b)", &[]),
        ],
    );
}

#[test]
fn only_a_declared_scope_leaves_a_query() {
    check(
        "scope",
        &[
            ("User.active.authenticate_by(a)", &["User.authenticate_by(a)"]),
            ("Guest.trial_only.each(&a)", &["Guest.all.each(&a)"]),
            ("User.where(a).not_role_admin", &["User.where(a)"]),
            ("users.banned.order(:a)", &["users.order(:a)"]),
            ("scope :a, -> { active.limit(b) }", &["scope :a, -> { all.limit(b) }"]),
            ("@notes = @notes.active", &["@notes = @notes.all"]),
            ("def resolve = scope.active", &["def resolve = scope.all"]),
            ("policy_scope(Note).first", &["Note.all.first"]),
            (
                "User.current.save; user.active; Feature.active; user.team.where(a); User.complete; User.ready(a); def a = active.b",
                &[],
            ),
        ],
    );
}

#[test]
fn a_local_of_a_view_is_no_scope() {
    assert!(mutants_at("app/views/a.html.erb", "<%= banned.name %>", &settings("scope")).is_empty());
}

#[test]
fn a_key_leaves_conditions_or_a_uniqueness_rule() {
    check(
        "scope",
        &[
            ("A.where(b: { c: 1, d: 2 })", &["A.where(b: { d: 2 })", "A.where(b: { c: 1 })"]),
            (
                "A.exists?(b: 1); A.find_by(b: 1); a.not(b: 1, c: 2)",
                &["A.exists?(); A.find_by(b: 1); a.not(b: 1, c: 2)"],
            ),
            ("validates :a, uniqueness: { scope: :b }", &["validates :a, uniqueness: { }"]),
            (
                "validates_uniqueness_of :a, scope: %i[b c]",
                &[
                    "validates_uniqueness_of :a",
                    "validates_uniqueness_of :a, scope: %i[c]",
                    "validates_uniqueness_of :a, scope: %i[b]",
                ],
            ),
        ],
    );
}

#[test]
fn access() {
    check(
        "access",
        &[
            ("allow_bots except: [:a, :b]", &["allow_bots except: [:b]", "allow_bots except: [:a]"]),
            ("before_action :a, :b, only: [:c]", &["before_action :b, only: [:c]", "before_action :a, only: [:c]"]),
            ("skip_forgery_protection if: :a", &["skip_forgery_protection"]),
            ("rate_limit to: 1, with: -> { a }; b", &["; b"]),
            (
                "params.expect!(a: [:b, c: [[:d]]])",
                &["params.expect!(a: [c: [[:d]]])", "params.expect!(a: [:b])", "params.expect!(a: [:b, c: [[]]])"],
            ),
            ("params.expect(a: [b: [], c: []])", &["params.expect(a: [c: []])", "params.expect(a: [b: []])"]),
            ("def a = rate_limit(only: [:b, :c])", &[]),
        ],
    );
}

#[test]
fn a_filter_that_only_finds_the_record_keeps_its_actions() {
    let code = |name, body| format!("before_action :{name}, only: %i[a b]; def {name} = {body}");
    let count = |name, body| kept("access", &code(name, body)).len();
    assert_eq!(count("set_note", "@note = Note.find(id)"), 0);
    assert_eq!(count("set_locale", "@locale = params[:locale]"), 2);
    assert_eq!(count("authenticate", "@user = User.find(id)"), 2);
    assert_eq!(kept("access", "before_action :find_a, :authorize"), ["before_action :find_a"]);
}

#[test]
fn response() {
    check(
        "response",
        &[
            ("head(a ? :created : 422)", &["head(a ? :ok : 422)", "head(a ? :created : :ok)"]),
            ("head :no_content", &["head :bad_request"]),
            ("render :new, status: a", &["render :new, status: :ok"]),
            (
                "redirect_to a, status: :see_other",
                &["redirect_to \"/elsewhere\", status: :see_other", "redirect_to a, status: :found"],
            ),
            ("redirect_back fallback_location: a", &["redirect_back fallback_location: \"/elsewhere\""]),
            ("render json: { a: { b: 1 } }", &["render json: { }", "render json: { a: { } }"]),
            ("redirect_to action: :a, id: b", &["redirect_to \"/elsewhere\""]),
            ("render json: a.map { { b: _1.c(d: e) } }", &["render json: a.map { { } }"]),
            (
                "json.user a, :b, :c; json.set! :d, :e, :f",
                &["json.user a, :c; json.set! :d, :e, :f", "json.user a, :b; json.set! :d, :e, :f"],
            ),
            ("json.(a, :b, :c)", &["json.(a, :c)", "json.(a, :b)"]),
            ("rescue_from(A) { b }", &["nil"]),
            ("render(status:); list.head(1); render A.new(status: :b); redirect_to(*a); json.extract! a, :b", &[]),
        ],
    );
    assert!(mutants_at("app/helpers/a.rb", "render 'badge', status: :new", &settings("response")).is_empty());
}

#[test]
fn query() {
    check(
        "query",
        &[
            ("where('a<? or b')", &["where('a<=? or b')", "where('a>? or b')", "where('a<? AND b')"]),
            ("where([\"#{a} IS NOT NULL\"])", &["where([\"#{a} IS NULL\"])"]),
            ("where(<<~A.squish)\n  b\n  NOT IN (#{c})\nA\n", &["where(<<~A.squish)\n  b\n  IN (#{c})\nA\n"]),
            ("where(\"a->>'b = c' BETWEEN :in AND t.or\", 'd = e'); joins('a ON b = c'); puts 'a = b'", &[]),
            ("where(<<~A)\n  b -- it's in c\n  OR d\nA\n", &["where(<<~A)\n  b -- it's in c\n  AND d\nA\n"]),
            ("cache.exists?('sign in'); a.not('b or c')", &[]),
            ("order(a: :asc).order('b DESC')", &["order(a: :desc).order('b DESC')", "order(a: :asc).order('b ASC')"]),
            ("a.where.missing(:b).distinct", &["a.joins(:b).distinct", "a.where.missing(:b)"]),
            ("A.distinct.where.associated(:b)", &["A.where.associated(:b)", "A.distinct.where.missing(:b)"]),
        ],
    );
}

#[test]
fn transaction_and_time() {
    check(
        "transaction,time",
        &[
            ("transaction requires_new: true do next end", &["self.then do next end"]),
            ("a.with_lock { b }", &["a.then { b }"]),
            ("a.at_end_of_day.before?(b)", &["a.beginning_of_day.before?(b)", "a.at_end_of_day.after?(b)"]),
            ("a.transaction; transaction { |b| b.c }; a.end_of_line; a.ago(1); ago", &[]),
        ],
    );
}

#[test]
fn operand() {
    check(
        "operand",
        &[
            ("a if b && (c or d)", &["a if b", "a if b && (c)"]),
            ("def a?; b || c; d || e; end; def f = g || h", &["def a?; b || c; d; end; def f = g || h"]),
            ("a if b && c && c.d", &["a if b && c"]),
            ("a if b || c.nil? || c[d]", &["a if b || c.nil?"]),
            ("a = b || c; d if e && (f = g); h if i(j && k)", &[]),
        ],
    );
}

#[test]
fn macros() {
    check(
        "macro",
        &[
            ("encrypts :a, :b", &["nil", "encrypts :b", "encrypts :a"]),
            ("belongs_to :a, touch: true", &["belongs_to :a"]),
            ("after_commit :a, on: :create", &["after_commit :a"]),
            ("validates :a, length: 2..MAX", &["validates :a, length: 1..MAX", "validates :a, length: 2..MAX + 1"]),
            ("validates_numericality_of :a, greater_than: 0", &["validates_numericality_of :a, greater_than: -1"]),
            ("validates :a, length: { minimum: 0 }, inclusion: { in: 1..2 }", &[]),
            ("validates :a, on: %i[create update]; belongs_to :b, touch: false", &[]),
            ("validates :a, comparison: { less_than: 3 }", &["validates :a, comparison: { less_than: 4 }"]),
            ("mail(to:)", &["mail(to: \"nobody@example.com\")"]),
            ("mail(to: a)", &["mail(to: \"nobody@example.com\")"]),
            (
                "mail(to: a, bcc: [b, c])",
                &["mail(bcc: [b, c])", "mail(to: a)", "mail(to: a, bcc: [c])", "mail(to: a, bcc: [b])"],
            ),
        ],
    );
}

#[test]
fn a_scope_with_one_clause_has_one_mutant_and_a_flash_none() {
    check(
        "rails,statement,literal",
        &[
            ("module A; scope :b, -> { order('c') }; end", &["module A; scope :b, -> { all }; end"]),
            ("redirect_to a, notice: 'b', flash: { c: t('d') }; flash.now[:e] = \"f#{g}\"; flash.alert = 'h'", &[]),
            ("a notice: 'b'", &["a notice: \"\""]),
        ],
    );
}

#[test]
fn rewording_a_flash_keeps_the_wordless_ids_of_the_code_around_it() {
    let ids = |place: &str, words: &str, disabled_filters: &[&str]| -> Vec<_> {
        let code = format!("def a; b; redirect_to {place}, notice: {words}; end");
        let disabled_filters = disabled_filters.iter().map(|name| name.to_string()).collect();
        let mutants = mutants_at(PATH, &code, &MutationSettings { disabled_filters, ..settings("body,statement") });
        mutants.into_iter().filter_map(|mutant| mutant.wordless_id).collect()
    };
    assert_eq!(ids("c", "'Saved'", &[]).len(), 2);
    assert_eq!(ids("c", "'Saved'", &[]), ids("c", "\"Kept #{d}\"", &[]));
    assert_ne!(ids("c", "'Saved'", &[]), ids("e", "'Saved'", &[]));
    assert!(ids("c", "'Saved'", &["message"]).is_empty());
}

#[test]
fn a_released_operator_keeps_an_edit_that_a_newer_one_makes_too() {
    let code = "class A < B; skip_before_action :c, only: :d; end";
    let ids = |operators| -> Vec<_> {
        mutants_at(PATH, code, &settings(operators)).into_iter().map(|mutant| (mutant.operator, mutant.id)).collect()
    };
    assert_eq!(ids("access").len(), 1);
    assert_eq!(ids("default"), ids("rails"));
}

#[test]
fn a_method_of_an_association_is_named_after_it_and_keeps_its_id() {
    let code = "class Room < Base; has_many(:members) { def grant = 1 }; end";
    let mutant = mutants_at("a.rb", code, &with_operators("literal")).remove(0);
    assert_eq!((mutant.subject.as_str(), mutant.id.as_str()), ("Room#members.grant", "33370daa3d52"));
}

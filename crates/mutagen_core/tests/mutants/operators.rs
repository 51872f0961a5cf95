//! The exact mutants of each operator.

use crate::ruby::Ruby;
use crate::{applied, mutants, with_operators};

/// Each case is some code and all its mutants, which real Ruby must also compile.
#[track_caller]
fn check(operator: &str, cases: &[(&str, &[&str])]) {
    let mut ruby = Ruby::compiling();
    for (code, expected) in cases {
        let found: Vec<_> = mutants(code, &with_operators(operator)).iter().map(|it| applied(&it.edit, code)).collect();
        assert_eq!(found, *expected, "for {code}");
        for program in found {
            ruby.judge(program.as_bytes()).unwrap_or_else(|error| panic!("{program}: {error}"));
        }
    }
}

#[test]
fn arithmetic() {
    check(
        "arithmetic",
        &[
            ("a - b + c", &["a + b + c", "a - b - c"]),
            ("a * b / c % d", &["a / b / c % d", "a * b * c % d", "a * b / c * d"]),
            ("a&.+(b)", &["a&.-(b)"]),
            ("foo -1", &[]),
            ("-2 ** 2; a += b; f(*a)", &[]),
            (
                "def f(a = b + c) = \"#{d * e}\"",
                &["def f(a = b - c) = \"#{d * e}\"", "def f(a = b + c) = \"#{d / e}\""],
            ),
        ],
    );
}

#[test]
fn comparison() {
    check(
        "comparison",
        &[
            ("a > b", &["a >= b", "a < b"]),
            ("a >= b", &["a > b", "a <= b"]),
            ("a < b", &["a <= b", "a > b"]),
            ("a <= b", &["a < b", "a >= b"]),
            ("a == b", &["a != b"]),
            ("a != b", &["a == b"]),
            ("class A < B; a <=> b; a === b; end", &[]),
        ],
    );
}

#[test]
fn boolean() {
    check(
        "boolean",
        &[
            ("a || b || c", &["(a || b) && c", "a && b || c"]),
            ("a && b && c", &["(a || b) && c", "a && b || c"]),
            ("a || b && c", &["a && (b && c)", "a || (b || c)"]),
            ("a && (b || c)", &["a || (b || c)", "a && (b && c)"]),
            ("x = y or z and w", &["x = y and z and w", "x = y or z or w"]),
            ("p\"a\"&&b&&c", &["p (\"a\"||b)&&c", "p\"a\"&&b||c"]),
            ("a in [true, false]", &["a in [false, false]", "a in [true, true]"]),
        ],
    );
}

#[test]
fn conditional() {
    check(
        "conditional",
        &[
            ("a ? b : c", &["true ? b : c", "false ? b : c"]),
            ("(a)? b : c", &["true ? b : c", "false ? b : c"]),
            ("b unless(a)", &["b unless true", "b unless false"]),
            (
                "if true; b; elsif false; c; else d; end",
                &[
                    "if false; b; elsif false; c; else d; end",
                    "if true; b; elsif true; c; else d; end",
                    "if true; b; elsif false; c; ; end",
                ],
            ),
            (
                "unless true\n b\nelse\n <<A\n c\nA\nend",
                &["unless false\n b\nelse\n <<A\n c\nA\nend", "unless true\n b\n\nend"],
            ),
            ("b while a; case a when b then c else d end", &[]),
            // Without the assignment, the pin would not compile.
            ("if (x = a) then b in ^x end", &[]),
        ],
    );
}

#[test]
fn an_assignment_is_removed_only_if_a_later_pin_still_has_its_variable() {
    for (before, opening, is_removed) in [
        ("", "def a(b)", false),
        ("", "def a(b, x)", true),
        ("x = 1", "def a(b)", false),
        ("x = 1", "a do |b|", true),
        ("", "def a(b); b.each { x = 1 }", false),
        ("", "def a(b); /(?<x>.)/ =~ b", true),
    ] {
        let code = format!("{before}\n{opening}\nif b then 1 else x = 2 end\nb in ^x\nend");
        let mutants = mutants(&code, &with_operators("conditional"));
        assert_eq!(mutants.iter().any(|mutant| !applied(&mutant.edit, &code).contains("else")), is_removed, "{code}");
    }
}

#[test]
fn literal_numbers() {
    check(
        "literal",
        &[
            ("[0, 0.0, 0x0]", &["[1, 0.0, 0x0]", "[0, 1, 0x0]", "[0, 0.0, 1]"]),
            ("[0xe, 0.5, 2r]", &["[0, 0.5, 2r]", "[0xe, 0, 2r]", "[0xe, 0.5, 0]"]),
            ("-2 ** 2", &["-0 ** 2", "-2 ** 0"]),
            ("foo -1", &["foo 0"]),
            ("return-1", &["return 0"]),
            ("1or a", &["0 or a"]),
        ],
    );
}

#[test]
fn literal_strings_and_arrays() {
    check(
        "literal",
        &[
            ("['', ?a]", &["[\"mutagen\", ?a]", "['', \"\"]"]),
            ("'a' \\\n 'b'", &["\"\""]),
            ("\"a#{'b'}\"", &["\"\"", "\"a#{\"\"}\""]),
            ("{ 'a' => b, 'c': d }", &["{ \"\" => b, 'c': d }"]),
            ("%w[a b]; :'a'; /a/; `a`; __FILE__", &[]),
            ("[[], %w[]]", &["[[nil], %w[]]", "[[], [nil]]"]),
            ("a in [] | A[]", &["a in [nil] | A[]"]),
            (
                "f(<<A, <<~B).g\r\na\r\nA\r\n  b\r\n  B\r\nc",
                &["f(\"\", <<~B).g\r\n  b\r\n  B\r\nc", "f(<<A, \"\").g\r\na\r\nA\r\nc"],
            ),
            ("<<A\nA\n", &["\"mutagen\"\n"]),
        ],
    );
}

#[test]
fn body() {
    check(
        "body",
        &[
            ("def a; b; c; end", &["def a; nil; end"]),
            ("def self.a? = b", &["def self.a? = true", "def self.a? = false"]),
            ("def a = b ? 'c' : d.to_s", &["def a = \"\""]),
            ("def a = @a ||= { b: c }", &["def a = {}"]),
            ("def a = []", &["def a = nil"]),
            ("def a = ''", &["def a = nil"]),
            ("def a\n b\nrescue C\n d\nensure\n e\nend", &["def a\n nil\nend"]),
            ("def a\n <<B\nb\nB\nend", &["def a\n \"\"\nend"]),
            ("def a; end; def b = nil", &[]),
        ],
    );
}

#[test]
fn statement() {
    check(
        "statement",
        &[
            ("def a; @b = c; d = e; f { }; end", &["def a; ; d = e; f { }; end", "def a; @b = c; d = e; nil; end"]),
            ("a { b << c; d + e }", &["a { ; d + e }"]),
            ("def a = b ? c : \"#{d}\"", &[]),
            ("require a; class A; private; included { b }; end", &[]),
        ],
    );
}

#[test]
fn negation() {
    check(
        "negation",
        &[("!!a", &["!a"]), ("not a", &["a"]), ("not(a)", &["(a)"]), ("a - -b", &["a - b"]), ("-1", &[])],
    );
}

#[test]
fn assignment() {
    check(
        "assignment",
        &[
            ("a.b -= c", &["a.b += c"]),
            ("a[b] %= c", &["a[b] *= c"]),
            ("a &&= b", &["a ||= b"]),
            ("def a; B::C ||= d; end", &[]),
        ],
    );
}

#[test]
fn branch() {
    check(
        "branch",
        &[
            ("if a then b elsif c then d else e end", &["if a then b elsif c then e else d end"]),
            ("a ? 1 :b", &["a ?  b : 1"]),
            ("case a when b then when c then d end", &["case a  when c then d end", "case a when b then  end"]),
            ("case a when b then c end", &[]),
            ("case a; in b if c then d end", &["case a; in b if true then d end", "case a; in b if false then d end"]),
            ("case a; in B; c; in D; e end", &["case a; ; in D; e end", "case a; in B; c;  end"]),
            ("begin; a; rescue B; c; else d; end", &["begin; a;  d; end"]),
            ("x = begin; return; rescue; a; end", &[]),
            ("x = begin; b ? return : return; rescue; a; end", &[]),
        ],
    );
}

#[test]
fn call() {
    check(
        "call",
        &[
            ("a.all?(&b).last", &["a.any?(&b).last", "a.all?(&b).first"]),
            ("a.select { b }; a.select(:b); first", &["a.reject { b }; a.select(:b); first"]),
            ("a\n  &.sort_by { b }\n  .c", &["a\n  .c"]),
            ("a.first += b", &[]),
        ],
    );
}

#[test]
fn opt_in_operators() {
    check(
        "bitwise",
        &[
            ("a | b & c", &["a & (b & c)", "a | (b | c)"]),
            ("x = a >>b", &["x = a << b"]),
            ("def f; a << b; c << 'd'; end", &[]),
        ],
    );
    check("range", &[("[a...b, (c..)]", &["[a..b, (c..)]"])]);
    check("safe_navigation", &[("a&.b = c", &["a.b = c"])]);
    check(
        "collection",
        &[
            ("[a, b]", &["[b]", "[a]"]),
            ("%w[a a]", &["%w[a]"]),
            ("x = { a: b, }", &["x = { }"]),
            ("f a, b: c, &d", &["f a, &d"]),
            ("a, b = c, d", &[]),
            ("def a(&)\n  b.c d: e, &\nend", &[]),
        ],
    );
    check(
        "regexp",
        &[
            ("/^a+?$/i", &["/a+?$/i", "/^a*?$/i", "/^a+?/i", "/^a+?$/"]),
            ("/(?:[^+]\\s)?/", &["/(?:[+]\\s)?/", "/(?:[^+]\\S)?/", "/(?:[^+]\\s)/"]),
            ("/\\+\\p{^Alpha} # a+\n/x", &[]),
        ],
    );
}

#[test]
fn rails_declarations() {
    check(
        "rails",
        &[
            (
                "class A < B; before_save :c, if: :d; end",
                &["class A < B; nil; end", "class A < B; before_save :c; end"],
            ),
            (
                "module A; included { has_many :b, c: d, dependent: :e }; end",
                &["module A; included { has_many :b, c: d }; end"],
            ),
            (
                "class A < B; validates :c, d: 1, e: 2, on: :f; g; end",
                &[
                    "class A < B; ; g; end",
                    "class A < B; validates :c, e: 2, on: :f; g; end",
                    "class A < B; validates :c, d: 1, on: :f; g; end",
                ],
            ),
            ("class A; validate :b; end; class C < D; def e = validate(if: f); before_lunch :g; end", &[]),
        ],
    );
}

#[test]
fn rails_queries_and_parameters() {
    check(
        "rails",
        &[
            ("a.where.not(b).limit(c)", &["a.limit(c)", "a.where.not(b)"]),
            ("class A < B; scope :c, -> { order(d) }; end", &["class A < B; scope :c, -> { all }; end"]),
            ("cart.order(item); rate.limit(user); a.where; gate.permit(:b); validate!", &[]),
            (
                "params.require(:a).permit(b: [:c])",
                &["params.require(:a).permit()", "params.require(:a).permit(b: [])"],
            ),
            ("params.expect(a: [:b, :c])", &["params.expect(a: [:c])", "params.expect(a: [:b])"]),
            ("A.create!(b)", &["A.create(b)"]),
        ],
    );
}

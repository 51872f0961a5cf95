use lib_ruby_parser::Node;

use super::*;

fn source(bytes: impl AsRef<[u8]>) -> Source {
    Source::new("a.rb", bytes.as_ref())
}

/// The real text under each integer of the tree, which shows that offsets are right.
fn integers(bytes: impl AsRef<[u8]>) -> Vec<String> {
    fn collect(node: &Node, source: &Source) -> Vec<String> {
        match node {
            Node::Int(int) => vec![source.decode(&source.bytes[int.expression_l.to_range()]).into_owned()],
            _ => children(node).into_iter().flat_map(|child| collect(child, source)).collect(),
        }
    }
    let source = source(bytes);
    collect(&source.parse().unwrap().ast.unwrap(), &source)
}

#[test]
fn anonymous_arguments_parse() {
    let code =
        "def f(*, **, &) = g(1, *, a: 2, **, &) + [*, 3] + h({ **, b: 4 }, \"*)\") + i(\n  *,\n  ** # all\n) + 5";
    assert_eq!(integers(code), ["1", "2", "3", "4", "5"]);
}

#[test]
fn leading_operators_parse_and_keep_their_comments() {
    let code = "if a(1) # one\r\n  # two\r\n  && b(2)\n  || c(3)\n  and d(4)\n  or e(5)\nend # three\n";
    assert_eq!(integers(code), ["1", "2", "3", "4", "5"]);
    assert_eq!(source(code).parse().unwrap().comments.len(), 3);
}

#[test]
fn a_private_endless_method_may_call_without_parentheses() {
    assert_eq!(integers("class A\n  private def a(b = 1) = puts 2\nend"), ["1", "2"]);
    assert_eq!(integers("a 1 do private memoize def b =\n  puts 2 end"), ["1", "2"]);
    assert!(source("unless private def a = puts 1").parse().is_err());
}

#[test]
fn a_trail_byte_is_not_a_backslash() {
    let code = b"# coding: Shift_JIS\nx = \"\x95\x5C\" + 1 + ?\x95\x5C + 2";
    assert_eq!(integers(code), ["1", "2"]);
    assert!(source(code).text().contains("\"表\""));
    assert_eq!(source(code).position(31), Position { line: 2, column: 11 });
}

#[test]
fn other_encodings_and_invalid_bytes_parse() {
    let latin = b"#!/usr/bin/ruby\n# -*- coding: iso-8859-1 -*-\ncaf\xE9 = '\xE9' * 7";
    assert_eq!(integers(latin), ["7"]);
    assert!(source(latin).text().contains("café"));
    assert_eq!(integers(b"# encoding: binary\n['\xFF\xFE', :\"\\xFF\", 7]"), ["7"]);
    assert_eq!(integers(b"# \xFF\n\"\\xFF\" * 7"), ["7"]);
}

#[test]
fn a_bom_and_crlf_keep_offsets() {
    let code = "\u{FEFF}1\r\nx = <<~A + 2\r\n  #{3}\r\nA\r\n'😀' * 4\r\n__END__\r\n5 (";
    assert_eq!(integers(code), ["1", "3", "2", "4"]);
    assert_eq!(source(code).text(), code);
    assert_eq!(source(code).position(3), Position { line: 1, column: 2 });
    assert_eq!(source(code).position(code.find('4').unwrap()), Position { line: 5, column: 8 });
}

#[test]
fn children_come_in_source_order() {
    assert_eq!(integers("1 unless 2\nunless 3 then 4 else 5 end"), ["1", "2", "3", "4", "5"]);
}

#[test]
fn a_syntax_error_names_its_place() {
    let error = source("a = 1\nb = )\n").parse().unwrap_err();
    assert!(error.to_string().starts_with("syntax error at line 2, column 5: "), "{error}");
}

#[test]
fn a_panic_in_the_parser_refuses_only_that_file() {
    assert_eq!(source("def t().= <<~A\nA\n\"").parse().unwrap_err(), ParseError::Crashed);
}

#[test]
fn extreme_files_are_refused() {
    let refusal = |code: String| source(code).parse().unwrap_err();
    assert_eq!(refusal("1+".repeat(200_000) + "1"), ParseError::TooDeep(1));
    assert_eq!(refusal("[".repeat(50_000) + &"]".repeat(50_000)), ParseError::TooDeep(1));
    assert_eq!(refusal("~".repeat(100_000) + "a"), ParseError::TooDeep(1));
    assert!(matches!(refusal("#\n".repeat(300_000) + ")"), ParseError::Syntax { line: 300_001, .. }));
    assert_eq!(refusal(format!("A = {{{}}}", "1 => [2], a:3, ".repeat(50_000))), ParseError::TooManyKeys(1));
    assert!(source("rate :a, b: 1, c: 2\n".repeat(6000)).parse().is_ok());
    assert!(source(format!("A = [{}]", "{ 1 => 2, a: 3 }, ".repeat(10_000))).parse().is_ok());
    assert_eq!(refusal("\n".repeat(MAX_BYTES + 1)), ParseError::TooLarge(MAX_BYTES + 1));
}

#[test]
fn a_large_file_may_use_only_so_much_newer_syntax() {
    let with_uses = |uses: usize| {
        let mut bytes = ("def f(*) = g(*)\n".repeat(uses) + "__END__\n").into_bytes();
        bytes.resize(MAX_BYTES, b'x');
        source(bytes).parse().err()
    };
    assert_eq!(with_uses(3), None);
    assert_eq!(with_uses(65), Some(ParseError::TooMuchNewSyntax(64)));
}

#[test]
fn parallel_work_keeps_its_order() {
    assert_eq!(in_parallel(0..100, |number| number * 2), (0..200).step_by(2).collect::<Vec<_>>());
}

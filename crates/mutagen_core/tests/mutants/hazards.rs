//! Awkward code, run in real Ruby: every mutant compiles, and its swap does what its edit does.

use std::collections::HashSet;

use lib_ruby_parser::Node;
use mutagen_core::syntax::{Edit, Source, children};

use crate::ruby::Ruby;
use crate::{applied, mutants, with_operators};

/// Calls `run` with many inputs, and gives each result or error together with what was logged. No mutant of
/// hazards.txt may loop for ever; the limits end Ruby if one does.
const BEHAVIOUR: &str = r#"
  Process.setrlimit(:CPU, 30)
  Process.setrlimit(:DATA, 1 << 30)
  subject = Class.new { def log(*values) = (@log ||= []).push(values).size }
  subject.class_eval(program)
  [nil, false, true, 0, 1, 2, 3].repeated_permutation(3).each_slice(3).map(&:first).map do |inputs|
    object = subject.new
    result = begin; object.run(*inputs); rescue => error; error.class; end
    [result, object.instance_variables.map { |name| object.instance_variable_get(name) }]
  end.inspect
"#;

pub fn methods() -> impl Iterator<Item = String> {
    include_str!("hazards.txt").split("---\n").map(|body| format!("def run(a, b, c)\n{body}end\n"))
}

fn has_node_at(node: &Node, swap: &Edit) -> bool {
    node.expression().to_range() == swap.range || children(node).into_iter().any(|child| has_node_at(child, swap))
}

#[test]
fn every_mutant_compiles_differs_and_is_listed_once() {
    let mut ruby = Ruby::compiling();
    for code in methods().flat_map(|code| [format!("\u{FEFF}{}", code.replace('\n', "\r\n")), code]) {
        let mut programs = HashSet::from([code.clone()]);
        for mutant in mutants(&code, &with_operators("all")) {
            let program = applied(&mutant.edit, &code);
            ruby.judge(program.as_bytes()).unwrap_or_else(|error| panic!("{program}\n{error}"));
            assert!(programs.insert(program), "{code}\n{mutant:?}");
        }
    }
}

#[test]
fn every_swap_behaves_as_its_edit() {
    let mut ruby = Ruby::start(BEHAVIOUR);
    let (mut compared, mut total) = (0, 0);
    for code in methods() {
        let root = Source::new("a.rb", code.as_str()).parse().unwrap().ast.unwrap();
        for mutant in mutants(&code, &with_operators("all")) {
            total += 1;
            let Some(swap) = &mutant.swap else { continue };
            assert!(has_node_at(&root, swap), "{code}\n{mutant:?}");
            // Moving heredoc bodies is the instrumenter's job, and so is the loss of a named capture.
            let swapped = &code[swap.range.clone()];
            if swapped.contains("<<~")
                || swapped.contains("<<-")
                || swapped.contains("(?<") && !swap.text.contains(&b'<')
            {
                continue;
            }
            let switched =
                applied(&Edit { range: swap.range.clone(), text: [b"(", &swap.text[..], b")"].concat() }, &code);
            let edited = applied(&mutant.edit, &code);
            let expected = ruby.judge(edited.as_bytes()).unwrap();
            assert!(ruby.judge(switched.as_bytes()) == Ok(expected), "{edited}\ndiffers from\n{switched}");
            compared += 1;
        }
    }
    assert!(compared * 10 > total * 8, "only {compared} of {total} mutants were compared");
}

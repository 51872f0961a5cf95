//! Finds the statement that each mutant of a file is in, so that reports can give it one entry.

use lib_ruby_parser::Node;

use super::lines::Lines;
use crate::report::model::MutantReport;
use crate::syntax::Source;
use crate::syntax::tree::Tree;

/// The line on which each one's statement starts. Call it within `in_parallel`.
pub fn first_lines(path: &str, lines: &Lines, mutants: &[&MutantReport]) -> Vec<usize> {
    let parsed = Source::new(path, lines.text).parse().ok();
    let tree = parsed.as_ref().and_then(|it| it.ast.as_deref()).map(|root| Tree::new(root, lines.text.as_bytes()));
    let mut statements: Vec<_> = tree
        .iter()
        .flat_map(|tree| tree.nodes().filter(|it| is_statement(tree, it.0)).map(|it| tree.range(it.0)))
        .collect();
    statements.sort_by_key(|range| range.start);
    let first_line = |mutant: &&MutantReport| {
        let at = lines.range(mutant.location).start;
        let around = statements[..statements.partition_point(|it| it.start <= at)].iter().rfind(|it| at < it.end);
        // The text of a heredoc lies after its statement, in whatever holds that.
        lines.line_at(around.map_or(at, |range| range.start))
    };
    mutants.iter().map(first_line).collect()
}

/// One that shares its line with what holds it, as in a short block, is part of that.
fn is_statement(tree: &Tree, index: usize) -> bool {
    use Node::*;
    let before = &tree.bytes[..tree.range(index).start];
    let starts_line = before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|&byte| byte == b'\n');
    let starts_tag = ["<%", "<%=", "<%==", "<%-"].iter().any(|it| before.trim_ascii_end().ends_with(it.as_bytes()));
    let is_in_a_body = tree.parent_node(index).is_none_or(|parent| {
        matches!(parent, Begin(_) | KwBegin(_) | Def(_) | Defs(_) | Block(_) | Numblock(_))
            || matches!(parent, Class(_) | Module(_) | SClass(_) | Rescue(_) | RescueBody(_) | Ensure(_))
            || matches!(parent, If(_) | Case(_) | When(_) | CaseMatch(_) | InPattern(_) | While(_) | Until(_) | For(_))
    });
    is_in_a_body && (starts_line || starts_tag)
}

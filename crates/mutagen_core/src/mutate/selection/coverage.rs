//! Finds the mutants that a SimpleCov result set shows no test to reach.

use std::collections::{HashMap, HashSet};

use lib_ruby_parser::Node;
use serde::Deserialize;
use serde_json::Value;

use crate::mutate::catalog::{Catalog, MutatedFile};
use crate::syntax::nodes::holds;
use crate::syntax::{Source, children, in_parallel};

/// SimpleCov 0.22 rounds its timestamp down to the second.
const TIMESTAMP_SLACK: f64 = 1.0;

#[derive(Debug, thiserror::Error)]
#[error("it is not a SimpleCov result set ({0})")]
pub struct CoverageError(#[from] serde_json::Error);

/// A result set: one entry for each test command.
#[derive(Debug, Deserialize)]
pub struct LineCoverage(HashMap<String, CommandResult>);

#[derive(Debug, Deserialize)]
struct CommandResult {
    /// By absolute path: the counts, under `lines` since SimpleCov 0.18.
    coverage: HashMap<String, Value>,
    timestamp: f64,
}

/// When the project's sources and tests were last written, in seconds since 1970.
#[derive(Debug, Default, Deserialize)]
pub struct Ages {
    pub root: String,
    pub files: HashMap<String, f64>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Uncovered {
    pub ids: HashSet<String>,
    pub warnings: Vec<String>,
}

/// How often each line ran. Blank lines and the later lines of a statement have no count.
struct Counts(Vec<Option<u64>>);

impl LineCoverage {
    pub fn parse(bytes: &[u8]) -> Result<Self, CoverageError> {
        Ok(serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0)?)
    }

    /// Where the data is stale or silent, mutants are left to be judged.
    pub fn uncovered(&self, catalog: &Catalog, selected: &HashSet<String>, ages: &Ages) -> Uncovered {
        let recorded = self.0.values().map(|result| result.timestamp).fold(f64::MIN, f64::max) + TIMESTAMP_SLACK;
        let root = self.recorded_root(catalog, &ages.root);
        let counts = |file: &MutatedFile| self.counts(&format!("{root}/{}", file.source.path));
        // The lines of a compiled template are not quite the file's.
        let ruby_files = || catalog.files.iter().filter(|file| file.source.template().is_none());
        let files: Vec<_> = ruby_files().filter_map(|file| Some((file, counts(file)?))).collect();
        // An edit to any test or caller may reach any line.
        let newer = ages.files.iter().filter(|(_, written)| **written > recorded).map(|(path, _)| path).collect();
        let objection = if files.is_empty() && ruby_files().next().is_some() {
            Some("the SimpleCov data names none of these files, so it is not used.".to_owned())
        } else {
            older_than(newer)
        };
        let trusted = if objection.is_none() { files } else { Vec::new() };
        let ids = in_parallel(trusted, |(file, counts)| counts.unreached(file, selected)).concat();
        Uncovered { ids: ids.into_iter().collect(), warnings: objection.into_iter().collect() }
    }

    /// The folder that the tests ran in, which differs when the data comes from another machine.
    fn recorded_root<'a>(&'a self, catalog: &Catalog, root: &'a str) -> &'a str {
        let recorded = || self.0.values().flat_map(|result| result.coverage.keys());
        if recorded().any(|path| path.strip_prefix(root).is_some_and(|rest| rest.starts_with('/'))) {
            return root;
        }
        let ours: HashSet<_> = catalog.files.iter().map(|file| file.source.path.as_str()).collect();
        let splits = recorded().flat_map(|path| path.match_indices('/').map(|(slash, _)| path.split_at(slash)));
        splits.filter(|(_, rest)| ours.contains(&rest[1..])).map(|(folder, _)| folder).min().unwrap_or(root)
    }

    /// The highest of all commands. Anything but a number, such as `"ignored"`, is no count.
    fn counts(&self, path: &str) -> Option<Counts> {
        let entries = self.0.values().filter_map(|result| result.coverage.get(path));
        let lists = entries.filter_map(|entry| entry.get("lines").unwrap_or(entry).as_array());
        let lists: Vec<_> = lists.collect();
        let highest = |line| lists.iter().filter_map(|list| list.get(line).and_then(Value::as_u64)).reduce(u64::max);
        Some(Counts((0..lists.iter().map(|list| list.len()).max()?).map(highest).collect()))
    }
}

impl Counts {
    /// A zero does not prove that nothing on its line ran: in `when 1 then :one` it counts only `:one`, and in a later
    /// line of a chain only the block. It is proof for a statement that starts the line.
    fn unreached(&self, file: &MutatedFile, selected: &HashSet<String>) -> Vec<String> {
        let source = &file.source;
        let parsed = self.0.contains(&Some(0)).then(|| source.parse().ok()).flatten();
        let mut dead = Vec::new();
        if let Some(root) = parsed.and_then(|parsed| parsed.ast) {
            self.find_dead(source, &root, true, &mut dead);
        }
        let unreached = file.mutants.iter().filter(|mutant| {
            let (first, last) = mutant.line_span(source);
            let wanted = mutant.ignored.is_none() && selected.contains(&mutant.id);
            wanted && dead.iter().any(|range| range.contains(&mutant.edit.range.start)) && !self.any_ran(first, last)
        });
        unreached.map(|mutant| mutant.id.clone()).collect()
    }

    fn find_dead(&self, source: &Source, node: &Node, is_statement: bool, dead: &mut Vec<std::ops::Range<usize>>) {
        let range = node.expression().begin..node.expression().end;
        let (first, last) = (source.line(range.start), source.line(range.end));
        let before = source.bytes[..range.start].iter().rev().take_while(|byte| **byte != b'\n');
        let zero = is_statement && self.0.get(first - 1) == Some(&Some(0));
        if zero && before.into_iter().all(u8::is_ascii_whitespace) && !self.any_ran(first, last) {
            return dead.push(range);
        }
        for child in children(node) {
            self.find_dead(source, child, holds_as_statement(node, child), dead);
        }
    }

    fn any_ran(&self, first: usize, last: usize) -> bool {
        (first..=last).any(|line| matches!(self.0.get(line - 1), Some(Some(1..))))
    }
}

fn holds_as_statement(parent: &Node, child: &Node) -> bool {
    let is = |body| holds(body, child);
    match parent {
        Node::Begin(_) | Node::KwBegin(_) | Node::Ensure(_) => true,
        Node::Def(node) => is(&node.body),
        Node::Defs(node) => is(&node.body),
        Node::Block(node) => is(&node.body),
        Node::Numblock(node) => std::ptr::eq(&*node.body, child),
        Node::Class(node) => is(&node.body),
        Node::Module(node) => is(&node.body),
        Node::If(node) => is(&node.if_true) || is(&node.if_false),
        Node::When(node) => is(&node.body),
        Node::InPattern(node) => is(&node.body),
        Node::Case(node) => is(&node.else_body),
        Node::CaseMatch(node) => is(&node.else_body),
        Node::Rescue(node) => is(&node.body) || is(&node.else_),
        Node::RescueBody(node) => is(&node.body),
        Node::While(node) => node.end_l.is_some() && is(&node.body),
        Node::Until(node) => node.end_l.is_some() && is(&node.body),
        Node::For(node) => is(&node.body),
        _ => false,
    }
}

fn older_than(paths: Vec<&String>) -> Option<String> {
    let first = paths.iter().min()?;
    let others = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
    Some(format!("the SimpleCov data is older than {first}{others}, so it is not used. Run the tests to refresh it."))
}

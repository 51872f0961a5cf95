//! What a whole file does with each instance variable. All names here have their `@`.

use std::collections::{HashMap, HashSet};

use lib_ruby_parser::Node;

use super::core_methods::Behaviour;
use super::nodes::symbol_name;
use super::tree::Tree;
use super::views::{Call, Method};

#[derive(Default)]
pub struct InstanceVariables {
    reads: HashMap<String, usize>,
    changed: HashSet<String>,
    /// The code of each `defined?`.
    questions: Vec<String>,
}

impl InstanceVariables {
    pub fn of(tree: &Tree) -> Self {
        let mut variables = Self::default();
        for (index, node) in tree.nodes() {
            match node {
                Node::Ivar(read) => *variables.reads.entry(read.name.clone()).or_default() += 1,
                Node::Defined(_) => variables.questions.push(String::from_utf8_lossy(tree.text(node)).into_owned()),
                Node::Ivasgn(write) if matches!(write.value.as_deref(), Some(Node::Lvar(_))) => {
                    variables.changed.extend(is_in_writer(tree, index).then(|| write.name.clone()));
                }
                Node::IndexAsgn(entry) if entry.value.is_some() => variables.changed.extend(read_by(&entry.recv)),
                _ => variables.changed.extend(Call::of(node).into_iter().flat_map(changed_by)),
            }
        }
        variables
    }

    pub fn reads(&self, name: &str) -> usize {
        self.reads.get(name).copied().unwrap_or(0)
    }

    /// Whether it has a writer method, or has entries put in or taken out.
    pub fn is_changed(&self, name: &str) -> bool {
        self.changed.contains(name)
    }

    /// Whether a `defined?` may ask about it.
    pub fn is_asked_about(&self, name: &str) -> bool {
        self.questions.iter().any(|question| question.contains(name))
    }
}

fn is_in_writer(tree: &Tree, index: usize) -> bool {
    tree.upwards(index).filter_map(|outer| Method::of(tree.node(outer))).any(|method| method.name.ends_with('='))
}

fn changed_by(call: Call) -> Vec<String> {
    match call.name {
        "attr_writer" | "attr_accessor" => {
            call.arguments.iter().filter_map(symbol_name).map(|attribute| format!("@{attribute}")).collect()
        }
        name if Behaviour::ChangesEntries.describes(name) => call.receiver.and_then(read_by).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The variable that the node reads, itself or through a reader of its name.
fn read_by(node: &Node) -> Option<String> {
    match node {
        Node::Ivar(read) => Some(read.name.clone()),
        _ => Call::of(node).filter(|call| call.receiver.is_none()).map(|reader| format!("@{}", reader.name)),
    }
}

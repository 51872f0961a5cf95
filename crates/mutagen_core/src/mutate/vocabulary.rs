//! The models, associations and scopes that an app's sources declare. One file's syntax cannot tell `User.active` from
//! `User.current`, and asking the booted app would cost `list` a boot.

use std::collections::{BTreeMap, BTreeSet};

use lib_ruby_parser::Node;
use serde::{Deserialize, Serialize};

use crate::syntax::nodes::{key_of, subtree, symbol_name, value_of};
use crate::syntax::views::{Block, Call, Conditional};
use crate::syntax::{Source, in_parallel};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    /// Each class and its superclass, by the last segments of their names.
    superclasses: BTreeMap<String, BTreeSet<String>>,
    collections: BTreeSet<String>,
    /// The associations that give one record.
    references: BTreeSet<String>,
    /// Each with the names of the calls that make it up. An empty name stands for anything else.
    scopes: BTreeMap<String, BTreeSet<String>>,
}

/// Longer chains of classes or scopes than this are taken to be circles.
const MAX_DEPTH: usize = 8;

impl Vocabulary {
    pub fn of(sources: &[Source]) -> Self {
        let mut all = Self::default();
        for one in in_parallel(sources, Self::of_file) {
            all.collections.extend(one.collections);
            all.references.extend(one.references);
            for (own, other) in [(&mut all.superclasses, one.superclasses), (&mut all.scopes, one.scopes)] {
                other.into_iter().for_each(|(name, names)| own.entry(name).or_default().extend(names));
            }
        }
        all
    }

    pub(crate) fn is_model(&self, node: &Node) -> bool {
        matches!(node, Node::Const(class) if self.inherits_record(&class.name, MAX_DEPTH))
    }

    pub(crate) fn is_collection(&self, name: &str) -> bool {
        self.collections.contains(name)
    }

    pub(crate) fn is_association(&self, name: &str) -> bool {
        self.is_collection(name) || self.references.contains(name)
    }

    pub(crate) fn is_scope(&self, name: &str) -> bool {
        self.scopes.contains_key(name)
    }

    /// Such a scope finds the same records as none. Its order has mutants where it is defined.
    pub(crate) fn only_arranges(&self, scope: &str) -> bool {
        self.arranges(scope, MAX_DEPTH)
    }

    fn arranges(&self, name: &str, depth: usize) -> bool {
        match self.scopes.get(name) {
            Some(calls) => depth > 0 && calls.iter().all(|call| self.arranges(call, depth - 1)),
            None => {
                matches!(name, "all" | "includes" | "preload" | "eager_load" | "strict_loading" | "order" | "reorder")
                    || ["with_attached_", "with_rich_text_", "with_all_"].iter().any(|start| name.starts_with(start))
            }
        }
    }

    fn inherits_record(&self, class: &str, depth: usize) -> bool {
        let is_record = |parent: &String| {
            matches!(&**parent, "ApplicationRecord" | "ActiveRecord::Base") || self.inherits_record(parent, depth - 1)
        };
        depth > 0 && self.superclasses.get(class).is_some_and(|parents| parents.iter().any(is_record))
    }

    fn of_file(source: &Source) -> Self {
        let mut found = Self::default();
        let text = source.text();
        let may_declare = ["has_many", "has_and_belongs", "scope :", "scope(", "enum ", "enum(", "Record"];
        if !source.path.contains("models/") && !may_declare.iter().any(|word| text.contains(word)) {
            return found;
        }
        let Some(root) = source.parse().ok().and_then(|parsed| parsed.ast) else { return found };
        for node in subtree(&root) {
            found.add_class(node);
            found.add_declaration(node);
        }
        found
    }

    fn add_class(&mut self, node: &Node) -> Option<()> {
        let Node::Class(class) = node else { return None };
        let (Node::Const(own), Node::Const(parent)) = (&*class.name, class.superclass.as_deref()?) else { return None };
        let parent = match parent.scope.as_deref() {
            Some(Node::Const(scope)) if scope.name == "ActiveRecord" => format!("ActiveRecord::{}", parent.name),
            _ => parent.name.clone(),
        };
        self.superclasses.entry(own.name.clone()).or_default().insert(parent);
        Some(())
    }

    fn add_declaration(&mut self, node: &Node) -> Option<()> {
        let call = Call::of(node).filter(|call| call.receiver.is_none())?;
        let name = || call.arguments.first().and_then(symbol_name).map(str::to_owned);
        match call.name {
            "has_many" | "has_and_belongs_to_many" => _ = self.collections.insert(name()?),
            "has_one" | "belongs_to" => _ = self.references.insert(name()?),
            "scope" => {
                let body = Block::of(call.arguments.get(1)?).and_then(|lambda| lambda.body);
                let calls = body.and_then(calls_in).unwrap_or_else(|| vec![""]);
                self.scopes.entry(name()?).or_default().extend(calls.into_iter().map(str::to_owned));
            }
            "enum" => {
                for scope in enum_scopes(&call)? {
                    self.scopes.entry(scope).or_default().insert(String::new());
                }
            }
            _ => {}
        }
        Some(())
    }
}

/// `None` unless the body holds nothing but chains of calls, and choices between them.
fn calls_in(body: &Node) -> Option<Vec<&str>> {
    let parts: Vec<&Node> = match (body, Conditional::of(body)) {
        (_, Some(choice)) => choice.branches().collect(),
        (Node::Begin(list), _) => list.statements.iter().collect(),
        _ => return Some(Call::of(body)?.chain().map(|call| call.name).collect()),
    };
    Some(parts.into_iter().map(calls_in).collect::<Option<Vec<_>>>()?.concat())
}

/// For `enum :status, [:open]` and the older `enum status: [:open]`, whose options start with an underscore.
fn enum_scopes(call: &Call) -> Option<Vec<String>> {
    let items = call.items();
    let option = |name: &str| {
        items.iter().find(|item| key_of(item).is_some_and(|key| key.trim_start_matches('_') == name)).copied()
    };
    let (attribute, values) = match items[..] {
        [first, ..] if key_of(first).is_some() => (key_of(first)?, names_in(value_of(first)?)),
        [first, second, ..] if key_of(second).is_none() => (symbol_name(first)?, names_in(second)),
        _ => {
            let is_option = |key: &&str| matches!(*key, "prefix" | "suffix" | "default" | "scopes" | "validate");
            let keys = items.iter().filter_map(|item| key_of(item));
            (symbol_name(items.first()?)?, keys.filter(|key| !is_option(key)).collect())
        }
    };
    if matches!(option("scopes").and_then(value_of), Some(Node::False(_))) {
        return None;
    }
    let affix = |name: &str| match option(name).and_then(value_of)? {
        Node::True(_) => Some(attribute),
        other => word(other),
    };
    let scope = |value| [affix("prefix"), Some(value), affix("suffix")].into_iter().flatten().collect::<Vec<_>>();
    Some(
        values.into_iter().map(|value| scope(value).join("_")).flat_map(|name| [format!("not_{name}"), name]).collect(),
    )
}

fn names_in(values: &Node) -> Vec<&str> {
    match values {
        Node::Array(list) => list.elements.iter().filter_map(word).collect(),
        Node::Hash(table) => table.pairs.iter().filter_map(key_of).collect(),
        // As in `%w[open closed].index_by(&:itself)`.
        other => Call::through_block(other).and_then(|call| call.receiver).map(names_in).unwrap_or_default(),
    }
}

fn word(node: &Node) -> Option<&str> {
    if let Node::Str(text) = node { text.value.as_str_lossy().ok() } else { symbol_name(node) }
}

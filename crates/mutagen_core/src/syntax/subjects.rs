//! The name of the method or class that code belongs to.

use lib_ruby_parser::{Loc, Node};

use super::nodes::{range, symbol_name};
use super::source::Source;
use super::tree::Tree;
use super::views::Call;

pub struct Subjects {
    subjects: Vec<Subject>,
    /// For each node, the subject of the code below it.
    inside: Vec<usize>,
}

impl Subjects {
    pub fn of(source: &Source, tree: &Tree) -> Self {
        let name = if source.template().is_some() { source.path.trim_start_matches("app/views/") } else { "main" };
        let mut subjects = vec![Subject { name: name.into(), ..Subject::default() }];
        let mut inside: Vec<usize> = Vec::new();
        for (index, node) in tree.nodes() {
            let outer = tree.parent(index).map_or(0, |parent| inside[parent]);
            let started = subjects[outer].started_by(node, source);
            inside.push(if started.is_some() { subjects.len() } else { outer });
            subjects.extend(started);
        }
        Self { subjects, inside }
    }

    /// `Order#total`, `Order.find`, `Order`, `main` or a view. For a `def`, that is the method's own name. `None` is the file.
    pub fn inside(&self, node: Option<usize>) -> &str {
        &self.at(node).name
    }

    /// Ids must not change, and they name a method in an association's block as if it were the model's.
    pub fn as_in_ids(&self, node: Option<usize>) -> &str {
        self.at(node).name_in_ids.as_deref().unwrap_or(self.inside(node))
    }

    fn at(&self, node: Option<usize>) -> &Subject {
        &self.subjects[node.map_or(0, |node| self.inside[node])]
    }
}

#[derive(Clone, Default)]
struct Subject {
    name: String,
    name_in_ids: Option<String>,
    /// The association that a `def` here extends.
    association: Option<String>,
    /// The class or module that a `def` here adds to.
    owner: Option<String>,
    /// Whether a `def` here makes a class method.
    singleton: bool,
}

impl Subject {
    fn started_by(&self, node: &Node, source: &Source) -> Option<Self> {
        let text = |location: &Loc| source.decode(&source.bytes[location.to_range()]);
        match node {
            Node::Class(class) => Some(self.namespace(&text(class.name.expression()))),
            Node::Module(module) => Some(self.namespace(&text(module.name.expression()))),
            Node::Casgn(constant) => {
                let builds_class = Call::through_block(constant.value.as_ref()?)?.builds_class();
                builds_class.then(|| self.namespace(&text(&constant.expression_l.with_end(constant.name_l.end))))
            }
            Node::SClass(class) => Some(self.singleton_of(&class.expr, source)),
            Node::Def(method) => Some(self.method(&text(&method.name_l), self.singleton)),
            Node::Defs(method) => Some(self.singleton_of(&method.definee, source).method(&text(&method.name_l), true)),
            Node::Block(_) | Node::Numblock(_) => self.inside_block(Call::through_block(node)?),
            _ => None,
        }
    }

    fn inside_block(&self, call: Call) -> Option<Self> {
        let defined_name = || symbol_name(call.arguments.first()?);
        match call.name {
            "define_method" => Some(self.method(defined_name()?, self.singleton)),
            "define_singleton_method" => Some(self.method(defined_name()?, true)),
            "class_methods" => Some(Self { singleton: true, ..self.clone() }),
            "has_many" | "has_and_belongs_to_many" => {
                Some(Self { association: Some(defined_name()?.to_owned()), ..self.clone() })
            }
            _ => None,
        }
    }

    fn namespace(&self, written: &str) -> Self {
        let name = match (written.strip_prefix("::"), &self.owner) {
            (None, Some(owner)) => format!("{owner}::{written}"),
            (absolute, _) => absolute.unwrap_or(written).to_owned(),
        };
        Self { owner: Some(name.clone()), name, ..Self::default() }
    }

    fn singleton_of(&self, object: &Node, source: &Source) -> Self {
        let written = source.excerpt(range(object));
        let name = match &self.owner {
            Some(owner) if written == "self" || owner.rsplit("::").next() == Some(&written) => owner.clone(),
            None if written == "self" => "main".into(),
            _ => written,
        };
        Self { owner: Some(name.clone()), name, singleton: true, ..Self::default() }
    }

    fn method(&self, name: &str, singleton: bool) -> Self {
        let (owner, separator) = (self.owner.as_deref().unwrap_or("Object"), if singleton { '.' } else { '#' });
        let plain = format!("{owner}{separator}{name}");
        let name = self.association.as_ref().map_or(plain.clone(), |it| format!("{owner}#{it}.{name}"));
        Self { name, name_in_ids: Some(plain), ..self.clone() }
    }
}

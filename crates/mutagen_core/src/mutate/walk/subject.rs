//! The name of the method or class that code belongs to.

use lib_ruby_parser::{Loc, Node};

use super::Site;
use super::syntax::{Call, symbol_name};

pub struct Subject {
    /// `Order#total`, `Order.find`, `Order` or `main`.
    pub name: String,
    /// The class or module that a `def` here adds to.
    owner: Option<String>,
    /// Whether a `def` here makes a class method.
    singleton: bool,
}

impl Subject {
    pub fn main() -> Self {
        Self { name: "main".into(), owner: None, singleton: false }
    }

    /// The subject of the site's children, if the site starts a new one.
    pub fn inside(&self, site: &Site) -> Option<Self> {
        let text = |location: &Loc| site.source.decode(site.bytes(location));
        match site.node {
            Node::Class(class) => Some(self.namespace(&text(class.name.expression()))),
            Node::Module(module) => Some(self.namespace(&text(module.name.expression()))),
            Node::Casgn(constant) => {
                let builds_class = site.builds_class(&Call::through_block(constant.value.as_ref()?)?);
                builds_class.then(|| self.namespace(&text(&constant.expression_l.with_end(constant.name_l.end))))
            }
            Node::SClass(class) => Some(self.singleton_of(&class.expr, site)),
            Node::Def(method) => Some(self.method(&text(&method.name_l), self.singleton)),
            Node::Defs(method) => Some(self.singleton_of(&method.definee, site).method(&text(&method.name_l), true)),
            Node::Block(_) | Node::Numblock(_) => self.inside_block(Call::through_block(site.node)?),
            _ => None,
        }
    }

    fn inside_block(&self, call: Call) -> Option<Self> {
        let defined_name = || symbol_name(call.arguments.first()?);
        match call.name {
            "define_method" => Some(self.method(defined_name()?, self.singleton)),
            "define_singleton_method" => Some(self.method(defined_name()?, true)),
            "class_methods" => Some(Self { name: self.name.clone(), owner: self.owner.clone(), singleton: true }),
            _ => None,
        }
    }

    fn namespace(&self, written: &str) -> Self {
        let name = match (written.strip_prefix("::"), &self.owner) {
            (None, Some(owner)) => format!("{owner}::{written}"),
            (absolute, _) => absolute.unwrap_or(written).to_owned(),
        };
        Self { owner: Some(name.clone()), name, singleton: false }
    }

    fn singleton_of(&self, object: &Node, site: &Site) -> Self {
        let written = site.excerpt(object.expression().to_range());
        let name = match &self.owner {
            Some(owner) if written == "self" || owner.rsplit("::").next() == Some(&written) => owner.clone(),
            None if written == "self" => "main".into(),
            _ => written,
        };
        Self { owner: Some(name.clone()), name, singleton: true }
    }

    fn method(&self, name: &str, singleton: bool) -> Self {
        let (owner, separator) = (self.owner.as_deref().unwrap_or("Object"), if singleton { '.' } else { '#' });
        Self { name: format!("{owner}{separator}{name}"), owner: self.owner.clone(), singleton: self.singleton }
    }
}

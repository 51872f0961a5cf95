//! What a chain of calls shows of Active Record's relations.

use lib_ruby_parser::Node;

use super::change::Change;
use super::site::Site;
use crate::syntax::nodes::is;
use crate::syntax::views::Call;

const LOOKUPS: &[&str] = &["exists?", "authenticate_by", "destroy_by", "delete_by", "find_sole_by", "find_each"];
const CLAUSES: &[&str] =
    &["where", "order", "reorder", "joins", "left_joins", "left_outer_joins", "includes", "preload", "eager_load"];

impl<'a> Site<'a> {
    /// The call that is made on this one's result, with its site.
    pub fn next_link(self) -> Option<(Self, Call<'a>)> {
        let next = self.parent()?;
        Some((next, next.call().filter(|call| call.receiver.is_some_and(|receiver| is(receiver, self.node)))?))
    }

    pub fn has_block(self) -> bool {
        let passes_one = |call: Call| matches!(call.arguments.last(), Some(Node::BlockPass(_)));
        !self.with_block().is(self.node) || Call::of(self.node).is_some_and(passes_one)
    }

    /// Whether the call is one of Active Record's that a model and a relation both answer, and an array does not.
    pub fn is_query(self) -> bool {
        self.call().is_some_and(|call| match call.name {
            "find" => !call.arguments.is_empty() && !self.has_block(),
            "order" | "includes" => !call.arguments.is_empty(),
            name => LOOKUPS.contains(&name) || CLAUSES.contains(&name) || name.starts_with("find_by"),
        })
    }

    /// As `is_query`, or it is one of the app's scopes.
    pub fn is_query_or_scope(self) -> bool {
        self.is_query() || self.call().is_some_and(|call| self.file.vocabulary.is_scope(call.name))
    }

    /// Whether the node is known to be a model or a relation.
    pub fn is_relation(self) -> bool {
        let vocabulary = self.file.vocabulary;
        let Some(call) = self.call() else { return vocabulary.is_model(self.node) };
        match call.name {
            name if vocabulary.is_collection(name) || CLAUSES.contains(&name) && self.is_query() => true,
            name if vocabulary.is_scope(name) || matches!(name, "all" | "unscoped" | "distinct" | "not" | "limit") => {
                self.receiver().map_or_else(|| self.is_on_model_class(), Self::is_relation)
            }
            _ => false,
        }
    }

    pub fn receiver(self) -> Option<Self> {
        let receiver = Call::of(self.node)?.receiver?;
        self.children().find(|child| child.is(receiver))
    }

    /// Whether `self` is a model or a relation here, if the code is a model's at all.
    pub fn is_on_model_class(self) -> bool {
        let is_scope = |site: Self| Call::through_block(site.node).is_some_and(|call| call.name.ends_with("scope"));
        self.subject().contains('.') && self.source.template().is_none()
            || self.subject().contains("ClassMethods#")
            || self.method().is_none() && self.outwards().skip(1).any(is_scope)
    }

    /// Takes this call out of a query. A model is no relation, so `all` stays where what follows may need one.
    pub fn remove_from_query(self, call: &Call) -> Option<Change> {
        let own = call.selector?.begin..self.range().end;
        let description = format!("removed `{}` from the query", self.excerpt(own.clone()));
        let is_on_relation = self.receiver().is_some_and(|it| !matches!(it.node, Node::Const(_)) && it.is_relation());
        let goes_on = call.receiver.is_some() && self.next_link().is_some_and(|(next, _)| next.is_query_or_scope());
        let change = if is_on_relation || goes_on { self.remove_link(call)? } else { self.replace_part(own, "all") };
        Some(change.described(description))
    }
}

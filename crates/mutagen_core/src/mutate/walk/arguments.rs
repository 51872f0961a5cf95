//! Questions about arguments and options, in which Rails says most things.

use lib_ruby_parser::Node;

use super::change::Change;
use super::site::Site;
use crate::syntax::nodes::{key_of, value_of};
use crate::syntax::views::Call;

impl<'a> Site<'a> {
    /// The call that has this among its arguments or keyword arguments, with its site.
    pub fn argument_of(self) -> Option<(Self, Call<'a>)> {
        let owner = self.outwards().skip(1).find(|site| !matches!(site.node, Node::Kwargs(_)))?;
        let call = owner.call().filter(|call| call.items().into_iter().any(|item| self.is(item)))?;
        Some((owner, call))
    }

    /// The call that this is the first argument of.
    pub fn first_argument_of(self) -> Option<Call<'a>> {
        self.argument_of().map(|(_, call)| call).filter(|call| self.is(&call.arguments[0]))
    }

    /// The pair that this is the value of, and its key.
    pub fn value_of(self) -> Option<(Self, &'a str)> {
        let pair = self.parent().filter(|pair| value_of(pair.node).is_some_and(|value| self.is(value)))?;
        Some((pair, key_of(pair.node)?))
    }

    /// The literal array or hash that this is in, if that has other items too.
    pub fn one_of_several(self) -> Option<Self> {
        let list =
            self.parent().filter(|list| matches!(list.node, Node::Array(_) | Node::Hash(_) | Node::Kwargs(_)))?;
        list.children().nth(1).map(|_| list)
    }

    /// The call here, if it is one that a class makes of itself as it loads.
    pub fn declaration(self) -> Option<Call<'a>> {
        self.call().filter(|call| call.receiver.is_none() && !self.is_in_routine())
    }

    /// The declaration that has this among its arguments.
    pub fn argument_of_declaration(self) -> Option<Call<'a>> {
        self.argument_of()?.0.declaration()
    }

    pub fn is_in_controller(self) -> bool {
        self.source.path.contains("controller") && self.source.path.ends_with(".rb")
            || self.subject().contains("Controller")
    }

    /// Removes the declaration here with its block, if `is_wanted` takes its name.
    pub fn remove_declaration(self, is_wanted: impl Fn(&str) -> bool) -> Option<Change> {
        let whole = self.with_block();
        (is_wanted(self.declaration()?.name) && whole.is_statement()).then(|| whole.remove_statement())
    }

    /// As `remove_item`, but also for the only argument of a call without parentheses.
    pub fn remove_argument(self) -> Option<Change> {
        self.remove_item().or_else(|| {
            let (_, call) = self.argument_of().filter(|(_, call)| call.items().len() == 1)?;
            Some(Change { range: call.selector?.end..self.range().end, ..self.remove_part(self.range()) })
        })
    }
}

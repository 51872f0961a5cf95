//! Finds code that writes state which outlives a test. A mutant there can fail a test that never reaches it.

use std::collections::{HashMap, HashSet};

use lib_ruby_parser::Node;

use super::core_methods::Behaviour;
use super::nodes::{holds, is, is_method, without_parentheses};
use super::tree::Tree;
use super::views::{Block, Call, Method};

pub struct StateLeaks {
    /// For each node, its method, or else its outermost block.
    regions: Vec<Option<usize>>,
    leaks: HashSet<usize>,
    /// The regions that write to `self`, which leaks where an instance outlasts its test.
    writers_of_self: HashSet<usize>,
    /// By region: the names of the methods that work out what it writes.
    suppliers: HashMap<usize, Vec<String>>,
    /// For each node, whether it is part of a class's `@memo ||= value`.
    in_memo: Vec<bool>,
}

/// What `self` is in a method's body, and in the methods that are defined at a node.
#[derive(Clone, Copy, Default)]
struct Lifetimes {
    self_lasts: bool,
    self_lasts_in_methods: bool,
}

impl StateLeaks {
    pub fn of(tree: &Tree) -> Self {
        let regions =
            tree.inherit((is_method(tree.node(0)) || tree.template.is_some()).then_some(0), |outer, parent, child| {
                let opens_block = Block::encloses(tree.node(parent), tree.node(child));
                if is_method(tree.node(child)) { Some(child) } else { outer.or(opens_block.then_some(parent)) }
            });
        let lifetimes = tree.inherit(Lifetimes::default(), |outer, parent, _| outer.inside(tree, parent));

        let mut leaks = HashSet::new();
        let mut suppliers: HashMap<usize, Vec<String>> = HashMap::new();
        let mut writers = HashSet::new();
        for (index, _) in tree.nodes().filter(|&(index, _)| lifetimes[index].writes(tree, index)) {
            let Some(region) = regions[index] else { continue };
            leaks.insert(region);
            let write = whole_write(tree, index);
            let calls = tree.subtree(write).skip(1).filter_map(|inner| Call::of(tree.node(inner)));
            let names = calls.map(|call| call.name).filter(|name| !name.starts_with("to_"));
            suppliers.entry(region).or_default().extend(names.map(str::to_owned));
            let writer = Method::of(tree.node(region)).map(|method| method.name);
            writers.extend(writer.filter(|_| !matches!(tree.node(write), Node::OrAsgn(_))));
        }
        // A method also counts if it works out what is written, or calls one that writes.
        let supplier_names: HashSet<&str> = suppliers.values().flatten().map(String::as_str).collect();
        for (index, node) in tree.nodes() {
            let supplies = Method::of(node).is_some_and(|method| supplier_names.contains(method.name));
            let delegates = Call::of(node).is_some_and(|call| {
                matches!(call.receiver, None | Some(Node::Self_(_))) && writers.contains(call.name)
            });
            leaks.extend(regions[index].filter(|_| supplies || delegates || restores_state(tree, index)));
        }
        let in_memo = tree.inherit(false, |outer, _, index| {
            outer || matches!(tree.node(index), Node::OrAsgn(memo) if lifetimes[index].outlives(&memo.recv))
        });
        let instance = Lifetimes { self_lasts: true, self_lasts_in_methods: false };
        let is_later_than_creation =
            |&region: &usize| matches!(tree.node(region), Node::Def(def) if def.name != "initialize");
        let writes = tree.nodes().filter(|&(index, _)| regions[index].is_some() && instance.writes(tree, index));
        let writers_of_self = writes.filter_map(|(index, _)| regions[index]).filter(is_later_than_creation).collect();
        Self { regions, leaks, writers_of_self, suppliers, in_memo }
    }

    pub fn writes_to_self(&self, method: usize) -> bool {
        self.writers_of_self.contains(&method)
    }

    pub fn suppliers_of(&self, method: usize) -> Vec<String> {
        self.suppliers.get(&method).cloned().unwrap_or_default()
    }

    pub fn around(&self, node: usize) -> bool {
        self.in_memo[node] || self.regions[node].is_some_and(|region| self.leaks.contains(&region))
    }
}

impl Lifetimes {
    fn inside(self, tree: &Tree, parent: usize) -> Self {
        let for_methods = |self_lasts_in_methods| Self { self_lasts: false, self_lasts_in_methods };
        match tree.node(parent) {
            Node::Def(_) => Self { self_lasts: self.self_lasts_in_methods, self_lasts_in_methods: false },
            Node::Defs(_) => Self { self_lasts: true, self_lasts_in_methods: false },
            Node::SClass(_) => for_methods(true),
            Node::Class(class) => for_methods(has_one_instance(class.body.as_deref())),
            Node::Module(module) => for_methods(
                tree.text(&module.name).ends_with(b"ClassMethods") || has_one_instance(module.body.as_deref()),
            ),
            node => match Block::of(node).and_then(|block| Call::of(block.call)) {
                Some(Call { receiver: None, name: "class_methods", .. }) => for_methods(true),
                _ => self,
            },
        }
    }

    fn writes(self, tree: &Tree, index: usize) -> bool {
        let node = tree.node(index);
        let write = tree.node(whole_write(tree, index));
        match node {
            Node::Gvasgn(_) | Node::Cvasgn(_) | Node::Casgn(_) => true,
            // A memo lasts, but that is no reason to count the rest of its method.
            Node::Ivasgn(_) => self.self_lasts && !matches!(write, Node::OrAsgn(_)),
            Node::IndexAsgn(element) => self.outlives(&element.recv),
            _ => Call::of(node).is_some_and(|call| self.call_writes(call, !is(write, node))),
        }
    }

    fn call_writes(self, Call { receiver, name, .. }: Call, is_assigned: bool) -> bool {
        let is_setter = is_assigned || is_setter(name);
        let is_bang = name.len() > 1 && name.ends_with('!');
        match receiver {
            _ if Behaviour::ChangesProcess.describes(name) => true,
            None => self.self_lasts && (Behaviour::DefinesMethods.describes(name) || name.ends_with("_variable_set")),
            // `User.create!` and `User.delete` write to a database, which each test rolls back.
            Some(receiver) if is_class_name(receiver) => {
                is_setter || Behaviour::DefinesMethods.describes(name) || matches!(name, "<<" | "clear" | "reset!")
            }
            Some(receiver) => {
                (is_setter
                    || is_bang
                    || Behaviour::Mutates.describes(name)
                    || Behaviour::DefinesMethods.describes(name))
                    && self.outlives(receiver)
            }
        }
    }

    /// Whether the object is one that later tests will see, or a part of one.
    fn outlives(self, object: &Node) -> bool {
        match without_parentheses(object) {
            Node::Const(_) | Node::Gvar(_) | Node::Cvar(_) | Node::Gvasgn(_) | Node::Cvasgn(_) => true,
            Node::Ivar(_) | Node::Ivasgn(_) | Node::Self_(_) => self.self_lasts,
            Node::OrAsgn(memo) => self.outlives(&memo.recv),
            Node::Index(element) => self.outlives(&element.recv),
            Node::IndexAsgn(element) => self.outlives(&element.recv),
            Node::Send(send) if send.method_name == "class" => true,
            Node::Send(send) if send.args.is_empty() && !Behaviour::ReturnsFresh.describes(&send.method_name) => {
                send.recv.as_deref().map_or(self.self_lasts, |receiver| self.outlives(receiver))
            }
            Node::CSend(send) => send.args.is_empty() && self.outlives(&send.recv),
            _ => false,
        }
    }
}

/// A write in an `ensure` puts something back for whoever comes next, whatever object holds it.
fn restores_state(tree: &Tree, index: usize) -> bool {
    let Node::Ensure(guarded) = tree.node(index) else { return false };
    let clause = tree.children(index).filter(|&child| holds(&guarded.ensure, tree.node(child)));
    clause.flat_map(|clause| tree.subtree(clause)).map(|inner| tree.node(inner)).any(|node| {
        matches!(node, Node::Ivasgn(_) | Node::IndexAsgn(_))
            || Call::of(node).is_some_and(|call| is_setter(call.name) || Behaviour::Mutates.describes(call.name))
    })
}

fn is_setter(name: &str) -> bool {
    name.ends_with('=') && name.starts_with(|first: char| !first.is_ascii_punctuation() || first == '_')
}

/// For the target of `+=`, `||=` or a multiple assignment, that assignment. Otherwise the node itself.
fn whole_write(tree: &Tree, index: usize) -> usize {
    let Some(parent) = tree.parent(index) else { return index };
    match tree.node(parent) {
        Node::OpAsgn(_) | Node::OrAsgn(_) | Node::AndAsgn(_) | Node::Masgn(_) if index == parent + 1 => parent,
        Node::Mlhs(_) => whole_write(tree, parent),
        _ => index,
    }
}

fn is_class_name(node: &Node) -> bool {
    matches!(node, Node::Const(constant) if constant.name.contains(char::is_lowercase))
}

/// Whether the body makes its class or module its own only instance.
fn has_one_instance(body: Option<&Node>) -> bool {
    let statements = match body {
        Some(Node::Begin(list)) => &list.statements[..],
        _ => &[],
    };
    statements.iter().any(|statement| {
        let Node::Send(send) = statement else { return false };
        match (send.method_name.as_str(), &send.args[..]) {
            ("module_function", _) | ("extend", [Node::Self_(_)]) => true,
            ("include", [Node::Const(module)]) => module.name == "Singleton",
            _ => false,
        }
    })
}

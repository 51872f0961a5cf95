//! Finds code that writes state which outlives a test. A mutant there can fail a test that never reaches it.

use std::collections::{HashMap, HashSet};

use lib_ruby_parser::Node;

use super::tree::{Tree, block_call, call, holds, is, is_method, without_parentheses};

const MUTATING: [&str; 27] = [
    "<<",
    "[]=",
    "add",
    "add?",
    "append",
    "clear",
    "compute",
    "compute_if_absent",
    "concat",
    "delete",
    "delete_at",
    "delete_if",
    "fill",
    "insert",
    "instance_variable_set",
    "keep_if",
    "pop",
    "prepend",
    "push",
    "remove_instance_variable",
    "replace",
    "shift",
    "store",
    "subtract",
    "thread_variable_set",
    "unshift",
    "update",
];
/// Calls that change a class or the process, whatever their receiver.
const GLOBAL: [&str; 16] = [
    "alias_method",
    "chdir",
    "class_eval",
    "class_exec",
    "class_variable_set",
    "const_set",
    "define_method",
    "module_eval",
    "module_exec",
    "remove_class_variable",
    "remove_const",
    "remove_method",
    "srand",
    "trap",
    "umask",
    "undef_method",
];
/// Calls that change their receiver's methods, which lasts if that is a class.
const DEFINING: [&str; 7] =
    ["attr_accessor", "attr_reader", "attr_writer", "define_singleton_method", "extend", "include", "prepend"];
/// Calls without arguments that give a fresh object, not a part of their receiver.
const FRESH: [&str; 14] =
    ["new", "dup", "clone", "deep_dup", "all", "first", "last", "keys", "values", "to_s", "name", "now", "read", "+@"];

pub struct StateLeaks {
    /// For each node, its method, or else its outermost block.
    regions: Vec<Option<usize>>,
    leaks: HashSet<usize>,
    /// By region: the names of the methods that work out what it writes.
    suppliers: HashMap<usize, Vec<String>>,
    /// For each node, whether it is part of a class's `@memo ||= value`.
    in_memo: Vec<bool>,
}

/// What `self` is in a method's body, and in the methods that are defined at a node.
#[derive(Clone, Copy, Default)]
struct Context {
    self_lasts: bool,
    self_lasts_in_methods: bool,
}

impl StateLeaks {
    pub fn of(tree: &Tree) -> Self {
        let regions = tree.inherit(is_method(tree.node(0)).then_some(0), |outer, parent, child| {
            let opens_block = block_call(tree.node(parent)).is_some_and(|call| !is(call, tree.node(child)));
            if is_method(tree.node(child)) { Some(child) } else { outer.or(opens_block.then_some(parent)) }
        });
        let contexts = tree.inherit(Context::default(), |outer, parent, _| outer.inside(tree, parent));

        let mut leaks = HashSet::new();
        let mut suppliers: HashMap<usize, Vec<String>> = HashMap::new();
        let mut writers = HashSet::new();
        for (index, _) in tree.nodes().filter(|&(index, _)| contexts[index].writes(tree, index)) {
            let Some(region) = regions[index] else { continue };
            leaks.insert(region);
            let write = whole_write(tree, index);
            let calls = tree.subtree(write).skip(1).filter_map(|inner| call(tree.node(inner)));
            let names = calls.map(|(_, name)| name).filter(|name| !name.starts_with("to_"));
            suppliers.entry(region).or_default().extend(names.map(str::to_owned));
            writers.extend(method_name(tree.node(region)).filter(|_| !matches!(tree.node(write), Node::OrAsgn(_))));
        }
        // A method also counts if it works out what is written, or calls one that writes.
        let supplier_names: HashSet<&str> = suppliers.values().flatten().map(String::as_str).collect();
        for (index, node) in tree.nodes() {
            let supplies = method_name(node).is_some_and(|name| supplier_names.contains(name));
            let delegates = matches!(call(node), Some((None | Some(Node::Self_(_)), name)) if writers.contains(name));
            leaks.extend(regions[index].filter(|_| supplies || delegates || restores_state(tree, index)));
        }
        let in_memo = tree.inherit(false, |outer, _, index| {
            outer || matches!(tree.node(index), Node::OrAsgn(memo) if contexts[index].outlives(&memo.recv))
        });
        Self { regions, leaks, suppliers, in_memo }
    }

    pub fn suppliers_of(&self, method: usize) -> Vec<String> {
        self.suppliers.get(&method).cloned().unwrap_or_default()
    }

    pub fn around(&self, node: usize) -> bool {
        self.in_memo[node] || self.regions[node].is_some_and(|region| self.leaks.contains(&region))
    }
}

impl Context {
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
            node if block_call(node).and_then(call) == Some((None, "class_methods")) => for_methods(true),
            _ => self,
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
            _ => call(node).is_some_and(|(receiver, name)| self.call_writes(receiver, name, !is(write, node))),
        }
    }

    fn call_writes(self, receiver: Option<&Node>, name: &str, is_assigned: bool) -> bool {
        let is_setter = is_assigned || is_setter(name);
        let is_bang = name.len() > 1 && name.ends_with('!');
        match receiver {
            _ if GLOBAL.contains(&name) => true,
            None => self.self_lasts && (DEFINING.contains(&name) || name.ends_with("_variable_set")),
            // `User.create!` and `User.delete` write to a database, which each test rolls back.
            Some(receiver) if is_class_name(receiver) => {
                is_setter || DEFINING.contains(&name) || matches!(name, "<<" | "clear" | "reset!")
            }
            Some(receiver) => {
                (is_setter || is_bang || MUTATING.contains(&name) || DEFINING.contains(&name))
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
            Node::Send(send) if send.args.is_empty() && !FRESH.contains(&send.method_name.as_str()) => {
                send.recv.as_deref().map_or(self.self_lasts, |receiver| self.outlives(receiver))
            }
            Node::CSend(send) => send.args.is_empty() && self.outlives(&send.recv),
            _ => false,
        }
    }
}

/// A write in an `ensure`, or in a method such as `reset!`, puts something back for whoever comes next, whatever object
/// holds it.
fn restores_state(tree: &Tree, index: usize) -> bool {
    let restoring = match tree.node(index) {
        Node::Ensure(guarded) => &guarded.ensure,
        Node::Def(def) if def.name.starts_with("clear") || def.name.starts_with("reset") => &def.body,
        _ => return false,
    };
    let clause = tree.children(index).filter(|&child| holds(restoring, tree.node(child)));
    clause.flat_map(|clause| tree.subtree(clause)).map(|inner| tree.node(inner)).any(|node| {
        matches!(node, Node::Ivasgn(_) | Node::IndexAsgn(_))
            || call(node).is_some_and(|(_, name)| is_setter(name) || MUTATING.contains(&name))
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

fn method_name(node: &Node) -> Option<&str> {
    match node {
        Node::Def(def) => Some(&def.name),
        Node::Defs(def) => Some(&def.name),
        _ => None,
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

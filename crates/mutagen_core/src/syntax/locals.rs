//! Which names are local variables, and where. Ruby settles that while parsing, so an assignment in a branch that
//! never runs still changes what the name means after it.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use lib_ruby_parser::Node;
use regex::Regex;

use super::core_methods::Behaviour;
use super::nodes::{holds, is, is_method, without_parentheses};
use super::tree::Tree;
use super::views::{Block, Call};

/// The node that opens a scope, or `None` for the file's own.
pub type Scope = Option<usize>;

pub struct Locals<'a> {
    tree: &'a Tree<'a>,
    scopes: Vec<Scope>,
    /// In source order.
    mentions: Vec<Mention<'a>>,
    /// The mentions of each variable, and of each name that a scope uses without declaring it.
    by_name: HashMap<Scope, HashMap<&'a str, Vec<usize>>>,
    /// The mentions that declare or assign, by their offset. That order differs where a heredoc holds one.
    writes: Vec<usize>,
    /// For a method or another closed scope, the calls in it that can see the locals by name.
    reflective: OnceCell<HashMap<Scope, Vec<usize>>>,
}

struct Mention<'a> {
    node: usize,
    name: &'a str,
    /// The scope that has the variable.
    home: Scope,
    role: Role,
    /// The node that declares the variable. `None` if the name is a method's.
    declared_at: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Parameter,
    Assignment,
    Use,
}

/// What a stretch of code does with names.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Locals from before it.
    pub inherited: BTreeSet<String>,
    /// Locals that it adds to its scope.
    pub declared: BTreeSet<String>,
    /// Names that would mean something else if a local of that name came before it.
    pub free: BTreeSet<String>,
    /// It looks locals up by name, with `binding` or the like.
    pub reflects: bool,
}

/// How far the effect of an edit on names reaches beyond the edited code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affected {
    Nowhere,
    /// As far as these nodes.
    Nodes(usize, usize),
    /// To code that looks locals up at run time.
    Reflection,
}

impl<'a> Locals<'a> {
    pub fn of(tree: &'a Tree<'a>) -> Self {
        let scopes =
            tree.inherit(
                None,
                |outer, parent, child| {
                    if opens_scope(tree.node(parent), tree.node(child)) { Some(parent) } else { outer }
                },
            );
        let mut locals = Self {
            tree,
            scopes,
            mentions: Vec::new(),
            by_name: HashMap::new(),
            writes: Vec::new(),
            reflective: OnceCell::new(),
        };
        for (index, node) in tree.nodes() {
            for (name, role) in mentions_in(node) {
                locals.record(index, name, role);
            }
        }
        locals.writes = (0..locals.mentions.len()).filter(|&index| locals.mentions[index].role != Role::Use).collect();
        locals.writes.sort_by_key(|&index| tree.range(locals.mentions[index].node).start);
        locals
    }

    pub fn scope(&self, node: usize) -> Scope {
        self.scopes[node]
    }

    pub fn at_load(&self, node: usize) -> bool {
        let mut scopes =
            std::iter::successors(self.scopes[node], |&scope| self.scopes[scope]).map(|scope| self.tree.node(scope));
        self.tree.template.is_none() && !scopes.any(|scope| is_method(scope) || Block::of(scope).is_some())
    }

    /// The method that the node's code belongs to.
    pub fn method_of(&self, node: usize) -> Option<usize> {
        self.closed_scope(node).filter(|&scope| is_method(self.tree.node(scope)))
    }

    /// Whether a new local at the node would go unseen.
    pub fn has_room(&self, node: usize) -> bool {
        let Some(scope) = self.scopes[node] else {
            return self.tree.template.is_some() && self.reflections(node).next().is_none();
        };
        let mut within = self.tree.upwards(node).take_while(|&ancestor| ancestor != scope);
        (is_method(self.tree.node(scope)) || self.is_block(Some(scope)))
            && self.reflections(node).next().is_none()
            && !within.any(|ancestor| matches!(self.tree.node(ancestor), Node::Args(_)))
    }

    pub fn names(&self, nodes: &Range<usize>) -> Names {
        let mut names =
            Names { reflects: self.reflections(nodes.start).any(|node| nodes.contains(node)), ..Names::default() };
        for mention in self.among(nodes) {
            let set = match mention.declared_at {
                None => &mut names.free,
                Some(node) if node < nodes.start => &mut names.inherited,
                Some(node) if node != mention.node || mention.role == Role::Parameter => continue,
                Some(node) if self.scopes[node] == self.scopes[nodes.start] => &mut names.declared,
                Some(_) => &mut names.free,
            };
            set.insert(mention.name.to_owned());
        }
        names
    }

    /// What else changes its meaning when `nodes`, which use `before`, give way to code that uses `after`.
    pub fn affected(&self, nodes: &Range<usize>, before: &Names, after: &Names) -> Affected {
        let scope = self.scopes[nodes.start];
        let mentions = |name: &String| self.mentions_of(scope, name);
        // Without its last `it` or `_1`, a block takes other arguments.
        let is_lost = |name: &&String| is_implicit(name) && mentions(name).all(|mention| nodes.contains(&mention.node));
        if let Some(block) = scope.filter(|_| self.is_block(scope))
            && before.free.difference(&after.free).filter(is_lost).any(|name| mentions(name).next().is_some())
        {
            return Affected::Nodes(block, block);
        }

        let mut dropped = before.declared.difference(&after.declared).peekable();
        let is_watched = after.reflects || self.reflections(nodes.start).any(|node| !nodes.contains(node));
        if is_watched && dropped.peek().is_some() {
            return Affected::Reflection;
        }
        let last_affected = dropped.filter_map(|name| {
            let redeclares =
                |mention: &&Mention| mention.role == Role::Assignment && self.scopes[mention.node] == scope;
            mentions(name).filter(|mention| mention.node >= nodes.end).take_while(|mention| !redeclares(mention)).last()
        });
        last_affected
            .map(|mention| mention.node)
            .max()
            .map_or(Affected::Nowhere, |last| Affected::Nodes(nodes.start, last))
    }

    /// For each variable that an edit of `bytes` leaves undeclared, the first read that Ruby will take for a method
    /// call. `keeps` says whether some code is still there after the edit.
    pub fn orphaned_reads(&self, bytes: &Range<usize>, keeps: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
        let start = |mention: &Mention| self.tree.range(mention.node).start;
        // An assignment declares its variable even if its value is replaced.
        let remains = |mention: &&Mention| match mention.role {
            Role::Use => keeps(&self.tree.range(mention.node)),
            _ => keeps(&(start(mention)..start(mention) + 1)),
        };
        let first_from = |offset| self.writes.partition_point(|&index| start(&self.mentions[index]) < offset);
        let writes = self.writes[first_from(bytes.start)..first_from(bytes.end)].iter().map(|&it| &self.mentions[it]);
        let first_orphan = |lost: &Mention| {
            // Blocks that assign it, and so would each have a variable of their own.
            let mut blocks = Vec::new();
            for mention in self.mentions_of(lost.home, lost.name).filter(remains) {
                if mention.role != Role::Use {
                    if self.scopes[mention.node] == lost.home {
                        break;
                    }
                    blocks.push(self.scopes[mention.node]);
                } else if matches!(self.tree.node(mention.node), Node::Lvar(_))
                    && !self.visible_scopes(mention.node).any(|scope| blocks.contains(&scope))
                {
                    return Some(self.tree.range(mention.node));
                }
            }
            None
        };
        writes.filter(|write| !remains(write)).filter_map(first_orphan).collect()
    }

    /// Each `it` or `_1`, with its block. Using one sets the block's arity.
    pub fn implicit_parameters(&self) -> impl Iterator<Item = (usize, usize)> {
        let is_bare = |mention: &Mention| self.tree.range(mention.node).len() == mention.name.len();
        let uses = self.mentions.iter().filter(|mention| mention.declared_at.is_none() && is_implicit(mention.name));
        uses.filter(move |mention| is_bare(mention) && self.is_block(mention.home))
            .filter_map(|mention| Some((mention.node, mention.home?)))
    }

    fn mentions_of<'s>(&'s self, scope: Scope, name: &str) -> impl Iterator<Item = &'s Mention<'a>> + use<'s, 'a> {
        let indexes = self.by_name.get(&scope).and_then(|names| names.get(name));
        indexes.into_iter().flatten().map(|&index| &self.mentions[index])
    }

    fn reflections(&self, node: usize) -> impl Iterator<Item = &usize> {
        let reflective = self.reflective.get_or_init(|| {
            let mut reflective: HashMap<Scope, Vec<usize>> = HashMap::new();
            for (index, _) in self.tree.nodes().filter(|(_, node)| reflects(node)) {
                reflective.entry(self.closed_scope(index)).or_default().push(index);
            }
            reflective
        });
        reflective.get(&self.closed_scope(node)).into_iter().flatten()
    }

    fn among(&self, nodes: &Range<usize>) -> &[Mention<'a>] {
        let first_from = |node: usize| self.mentions.partition_point(|mention| mention.node < node);
        &self.mentions[first_from(nodes.start)..first_from(nodes.end)]
    }

    fn record(&mut self, node: usize, name: &'a str, role: Role) {
        let declaration = |scope: Scope| {
            let last = self.by_name.get(&scope)?.get(name)?.last()?;
            Some((scope, Some(self.mentions[*last].declared_at?)))
        };
        let known = self.visible_scopes(node).find_map(declaration).filter(|_| role != Role::Parameter);
        let (scope, declared_at) = known.unwrap_or((self.scopes[node], (role != Role::Use).then_some(node)));
        self.by_name.entry(scope).or_default().entry(name).or_default().push(self.mentions.len());
        self.mentions.push(Mention { node, name, home: scope, role, declared_at });
    }

    fn visible_scopes(&self, node: usize) -> impl Iterator<Item = Scope> {
        let outer = |&scope: &Scope| scope.filter(|_| self.is_block(scope)).map(|block| self.scopes[block]);
        std::iter::successors(Some(self.scopes[node]), outer)
    }

    fn closed_scope(&self, node: usize) -> Scope {
        self.visible_scopes(node).last().flatten()
    }

    fn is_block(&self, scope: Scope) -> bool {
        scope.is_some_and(|scope| Block::of(self.tree.node(scope)).is_some())
    }
}

fn opens_scope(parent: &Node, child: &Node) -> bool {
    match parent {
        Node::Def(_) => true,
        Node::Defs(def) => !is(&def.definee, child),
        Node::Class(class) => holds(&class.body, child),
        Node::Module(module) => holds(&module.body, child),
        Node::SClass(class) => holds(&class.body, child),
        _ => Block::encloses(parent, child),
    }
}

fn mentions_in(node: &Node) -> Vec<(&str, Role)> {
    let (name, role) = match node {
        Node::Lvar(variable) => (Some(&variable.name), Role::Use),
        Node::Send(send) if send.recv.is_none() && send.begin_l.is_none() => (Some(&send.method_name), Role::Use),
        Node::Send(send) if send.method_name == "=~" => return named_captures(send.recv.as_deref()),
        Node::MatchWithLvasgn(matching) => return named_captures(Some(&matching.re)),
        Node::Lvasgn(variable) => (Some(&variable.name), Role::Assignment),
        Node::MatchVar(variable) => (Some(&variable.name), Role::Assignment),
        Node::Arg(parameter) => (Some(&parameter.name), Role::Parameter),
        Node::Optarg(parameter) => (Some(&parameter.name), Role::Parameter),
        Node::Kwarg(parameter) => (Some(&parameter.name), Role::Parameter),
        Node::Kwoptarg(parameter) => (Some(&parameter.name), Role::Parameter),
        Node::Shadowarg(parameter) => (Some(&parameter.name), Role::Parameter),
        Node::Restarg(parameter) => (parameter.name.as_ref(), Role::Parameter),
        Node::Kwrestarg(parameter) => (parameter.name.as_ref(), Role::Parameter),
        Node::Blockarg(parameter) => (parameter.name.as_ref(), Role::Parameter),
        _ => return Vec::new(),
    };
    name.map(|name| (name.as_str(), role)).into_iter().collect()
}

/// `/(?<year>\d+)/ =~ text` assigns `year`, which the parser does not know.
fn named_captures(receiver: Option<&Node>) -> Vec<(&str, Role)> {
    static GROUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\(\?[<']([\w&&[^A-Z]]\w*)[>']").unwrap());
    let Some(Node::Regexp(regexp)) = receiver.map(without_parentheses) else { return Vec::new() };
    let lines = regexp.parts.iter().map(|part| match part {
        Node::Str(line) => line.value.as_str_lossy().ok(),
        _ => None,
    });
    let lines = lines.collect::<Option<Vec<&str>>>().unwrap_or_default();
    lines
        .iter()
        .flat_map(|line| GROUP.captures_iter(line))
        .map(|group| (group.extract::<1>().1[0], Role::Assignment))
        .collect()
}

fn reflects(node: &Node) -> bool {
    let has_text =
        || matches!(node, Node::Send(send) if send.args.iter().any(|arg| !matches!(arg, Node::BlockPass(_))));
    Call::of(node).is_some_and(|call| {
        Behaviour::SeesLocals.describes(call.name) || Behaviour::EvaluatesText.describes(call.name) && has_text()
    })
}

fn is_implicit(name: &str) -> bool {
    matches!(name.as_bytes(), b"it" | [b'_', b'1'..=b'9'])
}

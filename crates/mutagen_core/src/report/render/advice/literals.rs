//! Advice for a literal that was replaced, by what the code around it uses it for.

use lib_ruby_parser::Node;

use super::edit::Edit;
use super::effects::assigned;
use super::operators::deciding;
use super::wording::{look_up, or_equivalent, or_redundant};
use crate::mutate::walk::Site;
use crate::syntax::nodes::{is_string, key_of, range};
use crate::syntax::views::Call;

/// By the call that takes the literal, or is made on it.
const CALLS: &[(&str, &str)] = &[
    ("join", "Add a test with two or more elements, and assert on the exact string"),
    ("last_match", "Add a test where this group is only a part of the match, and assert on a result that uses it"),
    ("t l translate", "Assert on the exact text that this key stands for"),
    ("raise fail", "Assert on the whole message of this error"),
    ("fetch", "Add tests with and without this key, and assert on the exact results"),
    (
        "gsub* sub sub! tr split delete* chomp",
        "Add a test where this call finds its match amid other text, and assert on the exact result",
    ),
    (
        "include? start_with? end_with? match? key?",
        "Add tests with and without this value, and assert on the exact result of each",
    ),
    (
        "limit first last take drop truncate offset",
        "Add a test with more items than this number, and assert on exactly which are kept",
    ),
    ("round floor ceil", "Add a test with a number that has more digits than this keeps, and assert on the result"),
    (
        "second seconds minute minutes hour hours day days week weeks month months year years",
        "Add tests just before and just after this time has passed, or assert on the exact time",
    ),
];

/// By the option that the literal is the value of.
const OPTIONS: &[(&str, &str)] = &[
    ("cached", "Render this twice with caching on, and assert that the second time reads all from the cache at once"),
    ("allow_nil allow_blank optional required", "Add a test without this value, and assert on whether that is allowed"),
    ("case_sensitive", "Add a test with the same value in another case, and assert on whether it is valid"),
    ("default", "Add a test that gives no value, and assert on the default"),
    ("httponly secure same_site", "Assert on this attribute of the cookie, in the `Set-Cookie` header"),
];

/// Gives advice if the literal is used in one way.
type Use = fn(Site) -> Option<String>;

pub fn for_literal(edit: &Edit) -> String {
    let site = edit.site;
    if let Some(advice) = for_threshold(edit).or_else(|| for_argument(site)) {
        return or_equivalent(&advice);
    }
    let uses: [(Use, &str); 4] = [
        (for_default, "the default"),
        (for_option, "the option"),
        (for_constant, "this part of the constant"),
        (for_variable, "the assignment"),
    ];
    if let Some(advice) = uses.iter().find_map(|(advice, code)| Some(or_redundant(&advice(site)?, code))) {
        return advice;
    }
    let advice = match site.node {
        Node::Array(_) => "Assert on the exact result, in a test where this list stays empty".into(),
        node if is_string(node) && site.builds_markup() => {
            "Assert on this exact value, at its own place in the page".into()
        }
        _ => format!(
            "Add a test where `{}` in its place would change the result, and assert on the exact result",
            edit.mutant.replacement.lines().next().unwrap_or_default()
        ),
    };
    or_redundant(&advice, "the code that gives this value")
}

pub fn for_item(edit: &Edit) -> Option<String> {
    let advice = format!("Add a test whose result holds or needs {}, and assert on it", edit.removed()?.quoted());
    Some(or_redundant(&advice, "it"))
}

/// For one side of a comparison, a value of the other side on which the old and the new literal disagree.
fn for_threshold(edit: &Edit) -> Option<String> {
    let (site, parent) = (edit.site, edit.site.parent()?);
    if matches!(parent.node, Node::When(arm) if arm.patterns.iter().any(|it| site.is(it))) {
        return Some(format!("Add a test that matches {}, and assert on what its arm gives", site.quoted()));
    }
    let binary = parent.binary()?;
    let is_right = site.is(binary.right);
    let number = |text: &[u8]| String::from_utf8_lossy(text).replace('_', "").parse::<f64>().ok();
    let limits = || Some((number(site.text(site.node))?, number(edit.mutant.replacement.as_bytes())?));
    let value = match (binary.operator, is_right) {
        ("==" | "!=", _) if is_string(site.node) => site.quoted(),
        ("==" | "!=", _) => format!("{}, and one where it is `{}`", site.quoted(), edit.mutant.replacement),
        ("<" | ">=", true) | (">" | "<=", false) => {
            limits().map(|(old, new)| (old.max(new) - 1.0).max(old.min(new)))?.to_string()
        }
        (">" | "<=", true) | ("<" | ">=", false) => limits().map(|(old, new)| old.max(new))?.to_string(),
        _ => return None,
    };
    let other = site.quote(if is_right { binary.left } else { binary.right });
    Some(format!("Add a test where {other} is {value}{}, and assert on the exact result", deciding(parent)))
}

fn for_default(site: Site) -> Option<String> {
    let parent = site.parent()?;
    let input = match parent.node {
        Node::Optarg(it) => format!("that passes no `{}`", it.name),
        Node::Kwoptarg(it) => format!("that passes no `{}:`", it.name),
        Node::Or(it) if site.is(&it.rhs) => format!("where {} is nil", site.quote(&it.lhs)),
        Node::OrAsgn(it) => format!("where {} is not yet set", site.quote(&it.recv)),
        _ => return None,
    };
    Some(format!("Add a test {input}, and assert on an exact result that depends on this default"))
}

fn for_option(site: Site) -> Option<String> {
    let is_data = |site: &Site| matches!(site.node, Node::Pair(_) | Node::Hash(_) | Node::Array(_) | Node::Irange(_));
    let around = || site.outwards().skip(1).take_while(is_data);
    let key = around().find_map(|it| key_of(it.node))?;
    let (_, call) = around().last()?.argument_of()?;
    Some(match (call.name, look_up(OPTIONS, key)) {
        (_, Some(advice)) if key == "cached" || !site.builds_markup() => advice.into(),
        ("enum", _) => format!("Assert on the value that the database holds for `{key}`"),
        (name, _) if name.starts_with("validates") && matches!(site.node, Node::Int(_) | Node::Float(_)) => {
            "Add tests with the values just inside and just outside this limit, and assert on which is valid".into()
        }
        (name, _) if name.starts_with("validates") => {
            "Add a test with a record that breaks this rule, and assert on the exact error".into()
        }
        ("where" | "not" | "find_by" | "find_by!" | "exists?", _) => {
            format!("Add a test with records that differ only in `{key}`, and assert on which are found")
        }
        ("rate_limit", _) => {
            "With a cache store that counts, assert that the last request within the limit passes and the next fails"
                .into()
        }
        ("render", _) if site.is_in_markup() => format!("Assert on the part of the partial that depends on `{key}:`"),
        _ if site.builds_markup() => format!("Assert on the exact part of the HTML that `{key}:` gives here"),
        (name, _) => format!("Add a test where `{key}:` changes what `{name}` does or gives, and assert on that"),
    })
}

fn for_argument(site: Site) -> Option<String> {
    let parent = site.parent()?;
    if matches!(parent.node, Node::Index(_)) {
        return Some(
            "Add a test where this entry is there and differs from the others, and assert on a result that uses it"
                .into(),
        );
    }
    let name = Call::of(parent.node)?.name;
    if name == "split" && !is_string(site.node) {
        return Some("Add a test with more parts than this limit, and assert on the exact result".into());
    }
    look_up(CALLS, name).map(str::to_owned)
}

fn for_constant(site: Site) -> Option<String> {
    let name = site.outwards().find_map(|site| match site.node {
        Node::Casgn(constant) => Some(&constant.name),
        Node::Cvasgn(variable) => Some(&variable.name),
        _ => None,
    })?;
    let is_key = matches!(site.parent_node(), Some(Node::Pair(pair)) if site.is(&pair.key));
    let usage = if is_key { "looks up this key" } else { "uses this value" };
    Some(format!("Add a test that {usage} of `{name}`, and assert on the exact result"))
}

fn for_variable(site: Site) -> Option<String> {
    let target = assigned(site.parent().filter(|it| range(it.node).end == site.range().end)?)?;
    Some(format!("Assert on an exact result that reads {target} after this, before anything sets it again"))
}

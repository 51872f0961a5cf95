use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Piece, Site};
use crate::syntax::nodes::{key_of, range};
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "scope",
    summary: "A query through an owner loses the owner. A named scope or `policy_scope` is dropped. One key leaves a `where`, `find_by` or `exists?`. A uniqueness `scope:` is dropped",
    availability: Availability::DefaultInRails,
    examples: &[
        ("user.notes.find(params[:id])", "user.notes.klass.find(params[:id])"),
        ("Note.find_by(id: id, user: user)", "Note.find_by(id: id)"),
    ],
    changes,
};

const KEYED: &[&str] = &["where", "not", "find_by", "find_by!", "find_sole_by", "exists?", "destroy_by", "delete_by"];
/// A model answers these as its collections do, but an array or an API's client may too.
const OF_WHOLE_COLLECTION: &[&str] =
    &["all", "destroy_all", "delete_all", "update_all", "page", "paginate", "friendly", "find_signed", "find_signed!"];

fn changes(site: Site) -> Vec<Change> {
    let remove_from = |place: &str| {
        Some(site.remove_item()?.described(format!("removed `{}` from the {place}", site.excerpt(site.range()))))
    };
    let place =
        is_query_key(site).then_some("conditions").or(is_in_uniqueness_scope(site).then_some("uniqueness rule"));
    let removal = place.and_then(remove_from);
    let of_call = |call| {
        [lose_owner(site, &call), list_everyones(site, &call), remove_scope(site, &call), remove_policy(site, &call)]
    };
    site.call().into_iter().flat_map(of_call).chain([removal]).flatten().collect()
}

/// `klass` is the association's model, whatever `class_name:` or `source:` make that.
fn lose_owner(site: Site, call: &Call) -> Option<Change> {
    let (next, query) = site
        .next_link()
        .filter(|(next, query)| next.is_query_or_scope() || OF_WHOLE_COLLECTION.contains(&query.name))?;
    let vocabulary = site.file.vocabulary;
    // A gem or a method may give the collection. An API's client has a `find` too, so that alone shows nothing.
    let takes_parameter = || query.arguments.iter().any(|argument| site.text(argument).starts_with(b"params"));
    let looks_owned = call.receiver.is_some_and(|owner| !matches!(owner, Node::Const(_)))
        && (call.name.ends_with('s') && !call.name.ends_with("ss") && !vocabulary.is_scope(call.name))
        && (query.name.starts_with("find_by") || query.name == "find" && takes_parameter());
    let is_owned = vocabulary.is_collection(call.name) && !call.receiver.is_some_and(|it| vocabulary.is_model(it));
    if !call.arguments.is_empty() || !(is_owned || looks_owned) {
        return None;
    }
    let (name, dot) = (call.selector?.to_range(), query.dot?.to_range());
    let description = format!("made `{}` look past its owner, among all records", site.excerpt(next.range()));
    Some(Change::new(name.clone(), vec![Piece::Copy(name), Piece::Copy(dot), Piece::Text("klass")], description))
}

/// As in an index's `@notes = current_user.notes`.
fn list_everyones(site: Site, call: &Call) -> Option<Change> {
    let owner = site.text(call.receiver?);
    let is_listed = matches!(site.parent_node()?, Node::Ivasgn(_)) || site.value_of().is_some_and(|it| it.1 == "json");
    let is_owned = site.file.vocabulary.is_collection(call.name) && call.arguments.is_empty();
    if !is_listed || !is_owned || !(owner.starts_with(b"current_") || owner.starts_with(b"Current.")) {
        return None;
    }
    let (name, dot) = (call.selector?.to_range(), call.dot?.to_range());
    let description = format!("made `{}` look past its owner, among all records", site.excerpt(site.range()));
    let pieces = [
        Piece::Copy(name.clone()),
        Piece::Copy(dot.clone()),
        Piece::Text("klass"),
        Piece::Copy(dot),
        Piece::Text("all"),
    ];
    Some(Change::new(name, pieces.into(), description))
}

fn remove_scope(site: Site, call: &Call) -> Option<Change> {
    let vocabulary = site.file.vocabulary;
    let narrows =
        vocabulary.is_scope(call.name) && !vocabulary.only_arranges(call.name) || call.name == "accessible_by";
    if !narrows || site.has_block() {
        return None;
    }
    // A record may have an attribute or an association of the same name.
    let is_query = match site.receiver() {
        Some(receiver) if receiver.is_relation() => true,
        _ if vocabulary.is_association(call.name) => false,
        Some(receiver) => names_records(receiver) || site.next_link().is_some_and(|(next, _)| next.is_query()),
        None => site.is_on_model_class() && site.next_link().is_some(),
    };
    is_query.then(|| site.remove_from_query(call))?
}

/// Such as `@notes`, a policy's `scope` or `policy_scope(Note)`.
fn names_records(site: Site) -> bool {
    let name = match site.node {
        Node::Ivar(variable) => &variable.name[1..],
        Node::Lvar(variable) => &variable.name,
        _ => site.call().filter(|call| call.receiver.is_none()).map_or("", |call| call.name),
    };
    matches!(name, "scope" | "relation" | "policy_scope" | "authorized_scope")
        || site.file.vocabulary.is_collection(name)
}

fn remove_policy(site: Site, call: &Call) -> Option<Change> {
    let records = call.arguments.first().filter(|_| matches!(call.name, "policy_scope" | "authorized_scope"))?;
    let ending = match records {
        Node::Const(_) => ".all",
        Node::Ivar(_) | Node::Lvar(_) | Node::Send(_) => "",
        _ => return None,
    };
    let description = format!("removed `{}` from the query", call.name);
    Some(Change::new(site.range(), vec![Piece::Copy(range(records)), Piece::Text(ending)], description))
}

/// Without its only key, a `where` is the `rails` operator's mutant, and a `find_by` raises.
fn is_query_key(site: Site) -> bool {
    let is_pair = |site: &Site| matches!(site.node, Node::Pair(_));
    let outermost = site.outwards().take_while(|it| is_pair(it) || matches!(it.node, Node::Hash(_))).last();
    let query = outermost.filter(|_| is_pair(&site)).and_then(Site::argument_of);
    query.is_some_and(|(owner, call)| {
        let is_alone_in_exists = call.name == "exists?" && site.argument_of().is_some();
        KEYED.contains(&call.name)
            && (call.name != "not" || owner.receiver().is_some_and(Site::is_query))
            && (site.one_of_several().is_some() || is_alone_in_exists)
    })
}

/// The option, or one of the columns that it lists.
fn is_in_uniqueness_scope(site: Site) -> bool {
    let option = site.one_of_several().and_then(Site::value_of).filter(|it| it.1 == "scope").map_or(site, |it| it.0);
    let is_nested = || {
        let validator = option.parent().and_then(Site::value_of).filter(|(_, key)| *key == "uniqueness");
        validator.is_some_and(|(pair, _)| pair.argument_of_declaration().is_some())
    };
    key_of(option.node) == Some("scope")
        && (option.argument_of_declaration().is_some_and(|call| call.name == "validates_uniqueness_of") || is_nested())
}

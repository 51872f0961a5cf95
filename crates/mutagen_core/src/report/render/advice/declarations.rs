//! Advice for a Rails declaration that was removed, or that lost an option or a name.

use lib_ruby_parser::Node;

use super::edit::Edit;
use super::wording::{look_up, or_redundant};
use crate::mutate::walk::Site;
use crate::syntax::nodes::{key_of, symbol_name, value_of};
use crate::syntax::views::Call;

const BREAK_THE_RULE: &str = "Add a test with a record that breaks only this rule, and assert on the exact error";

const DECLARATIONS: &[(&str, &str)] = &[
    ("validate*", BREAK_THE_RULE),
    ("rate_limit", "Exceed the limit in a test, with a cache store that counts, and assert on the refusal"),
    ("protect_from_forgery", "Turn `allow_forgery_protection` on, post without a token, and assert on the refusal"),
    ("http_basic_authenticate_with", "Add a request without credentials, and assert that it is refused"),
    ("authorize_resource load_and_*", "Add a request by a user without the right, and assert that it is refused"),
    ("rescue_from", "Add a request that raises this error, and assert on the response"),
    ("encrypts", "Save a value in a test, and assert that the column does not hold it as plain text"),
    ("normalizes", "Add a test with a value that is not yet normal, and assert on what is stored"),
    ("attr_readonly", "Try to change this attribute of a saved record, and assert that the stored value stays"),
    ("retry_on", "Make the job raise this error in a test, and assert that it is enqueued again"),
    ("discard_on", "Make the job raise this error in a test, and assert that it ends without raising"),
    ("limits_concurrency", "Assert on the job's concurrency key and limit"),
    ("broadcasts*", "Create, update and destroy a record in a test, and assert on the broadcasts"),
];

/// By the last word of a callback's name, before any `_commit`.
const EVENTS: &[(&str, &str)] = &[
    ("validation", "Validate a record"),
    ("create", "Create a record"),
    ("update", "Update a record"),
    ("destroy", "Destroy a record"),
    ("save", "Save a record"),
    ("touch", "Touch a record"),
    ("initialize find", "Load a record"),
    ("rollback", "Roll back the save of a record"),
];

pub fn for_removal(edit: &Edit) -> Option<String> {
    let removed = edit.removed()?;
    if let Some(call) = Call::through_block(removed.node) {
        return Some(or_redundant(&for_declaration(removed, &call, None), "the declaration"));
    }
    let call = removed.outwards().find_map(Site::call)?;
    let advice = match (key_of(removed.node), removed.parent().and_then(Site::value_of)) {
        _ if matches!(call.name, "permit" | "expect" | "expect!") => {
            format!("Send {} in a request, with a new value, and assert that it takes effect", removed.quoted())
        }
        (Some(key), _) => for_option(removed, key, &call)?,
        // An action that leaves `only:` loses the declaration, and one that leaves `except:` gains it.
        (None, Some((_, key))) => request(removed, &call, &removed.quoted(), key == "only"),
        (None, None) => for_declaration(removed, &call, Some(removed.node)),
    };
    let code = key_of(removed.node).map_or_else(|| format!("{} here", removed.quoted()), |key| format!("`{key}:`"));
    Some(or_redundant(&advice, &code))
}

/// `name` is the one of its several names that the declaration lost.
fn for_declaration(site: Site, call: &Call, name: Option<&Node>) -> String {
    if let Some(advice) = look_up(DECLARATIONS, call.name) {
        return advice.into();
    }
    let code = name.map_or_else(|| code_of(site, call), |name| site.quote(name));
    if is_exemption(call) {
        return request(site, call, "an exempt action", true);
    }
    if call.name.ends_with("_action") {
        return format!("Add a request that {code} must refuse, or whose response it changes, and assert on that");
    }
    let event = call.name.trim_end_matches("_commit").rsplit('_').next().unwrap_or_default();
    let trigger = look_up(EVENTS, event).unwrap_or("Set off this callback");
    format!("{trigger} in a test where {code} has something to do, and assert on its effect")
}

fn for_option(option: Site, key: &str, call: &Call) -> Option<String> {
    let value = value_of(option.node)?;
    let (condition, outcome) = (option.quote(value), if key == "if" { "false" } else { "true" });
    let is_validation = call.name.starts_with("validate");
    Some(match key {
        "only" => request(option, call, "an action that is not listed", false),
        "except" => request(option, call, "a listed action", false),
        "if" | "unless" if is_exemption(call) || call.name.ends_with("_action") => {
            request(option, call, &format!("an action while {condition} is {outcome}"), false)
        }
        "if" | "unless" if is_validation => {
            format!("Break the rule while {condition} is {outcome}, and assert that the record is valid")
        }
        "if" | "unless" => format!(
            "Add a test where {condition} is {outcome} and {} would have an effect, and assert that it has none",
            code_of(option, call)
        ),
        "on" if is_validation => {
            format!("Break the rule in another context than {condition}, and assert that the record is valid")
        }
        "on" => format!("Add a test of another event than {condition}, and assert that the callback has no effect"),
        "dependent" => "Destroy an owner that has such records, and assert on what becomes of them".into(),
        "touch" => "Travel in time, save this record, and assert that its reloaded owner was touched".into(),
        _ => BREAK_THE_RULE.into(),
    })
}

/// `applies` says whether the unedited declaration applies to the action.
fn request(site: Site, call: &Call, action: &str, applies: bool) -> String {
    if call.name == "rate_limit" {
        let outcome = if applies { "refused" } else { "served" };
        return format!(
            "Request {action} past the limit, with a cache store that counts, and assert that it is {outcome}"
        );
    }
    let filter = if is_exemption(call) { "the skipped check".into() } else { code_of(site, call) };
    let outcome = if applies == is_exemption(call) { "is not" } else { "is" };
    format!("Request {action} in a way that {filter} would refuse or change, and assert that it {outcome} affected")
}

fn is_exemption(call: &Call) -> bool {
    call.name.starts_with("skip_") || call.name.starts_with("allow_") && call.name.ends_with("_access")
}

/// What a callback or a filter runs.
fn code_of(site: Site, call: &Call) -> String {
    let names: Vec<_> = call.arguments.iter().filter(|it| symbol_name(it).is_some()).map(|it| site.quote(it)).collect();
    if matches!(names.len(), 1 | 2) { names.join(" or ") } else { format!("this `{}`", call.name) }
}

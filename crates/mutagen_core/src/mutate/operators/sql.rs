//! The `query` operator's edits inside a string of SQL.

use std::ops::Range;
use std::sync::LazyLock;

use lib_ruby_parser::Node;
use regex::bytes::Regex;

use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::range;

/// Signs are taken as long as they go, so that `->>` and `@>` hold no comparison. A name takes its dots and colons.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u)'|[-<>=!@#~&|]+|\b(?:IS\s+NOT|NOT\s+IN)\b|[\w.:"`]+"#).expect("a valid pattern")
});

const COUNTERPARTS: &[(&str, &[&str])] = &[
    (">", &[">=", "<"]),
    (">=", &[">", "<="]),
    ("<", &["<=", ">"]),
    ("<=", &["<", ">="]),
    ("=", &["<>"]),
    ("<>", &["="]),
    ("!=", &["="]),
    ("AND", &["OR"]),
    ("OR", &["AND"]),
    ("ASC", &["DESC"]),
    ("DESC", &["ASC"]),
    ("IS", &["IS NOT"]),
    ("IS NOT", &["IS"]),
    ("IN", &["NOT IN"]),
    ("NOT IN", &["IN"]),
];

pub fn changes(string: Site, with_equality: bool) -> Vec<Change> {
    let (mut changes, mut is_quoted, mut in_between) = (Vec::new(), false, false);
    for part in text_parts(string.node) {
        let text = &string.source.bytes[part.clone()];
        let mut comment_end = 0;
        for token in TOKEN.find_iter(text) {
            let words = String::from_utf8_lossy(token.as_bytes()).to_ascii_uppercase();
            let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
            match words.as_str() {
                _ if token.start() < comment_end => {}
                "'" => is_quoted = !is_quoted,
                _ if is_quoted => {}
                "--" => comment_end = token.end() + text[token.end()..].iter().take_while(|&&it| it != b'\n').count(),
                "BETWEEN" => in_between = true,
                "AND" if in_between => in_between = false,
                "=" if !with_equality => {}
                _ => {
                    let at = part.start + token.start()..part.start + token.end();
                    let counterparts = COUNTERPARTS.iter().filter(|(own, _)| *own == words).flat_map(|it| it.1);
                    changes.extend(counterparts.map(|counterpart| string.replace_part(at.clone(), counterpart)));
                }
            }
        }
    }
    let in_sql = |change: Change| Change { description: format!("{} in the SQL", change.description), ..change };
    changes.into_iter().map(in_sql).collect()
}

/// What lies between the quotes and outside the interpolations.
fn text_parts(string: &Node) -> Vec<Range<usize>> {
    match string {
        Node::Str(text) => {
            let whole = range(string);
            let start = text.begin_l.map_or(whole.start, |quote| quote.end);
            std::iter::once(start..text.end_l.map_or(whole.end, |quote| quote.begin)).collect()
        }
        Node::Dstr(text) => text.parts.iter().flat_map(text_parts).collect(),
        Node::Heredoc(text) => text.parts.iter().flat_map(text_parts).collect(),
        _ => Vec::new(),
    }
}

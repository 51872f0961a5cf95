//! Patterns that find a name in code. They read text, so that they find it in strings and templates too.

use regex::bytes::{Regex, RegexBuilder};

/// `None` if there are no words.
pub fn of_words(words: impl Iterator<Item = String>) -> Option<Regex> {
    let words: Vec<String> = words.map(|word| regex::escape(&word)).collect();
    (!words.is_empty()).then(|| compile(&format!(r"(?-u:\b)(?:{})(?-u:\b)", words.join("|"))))
}

/// Not where it is only the scope of another, as `Shop` is in `Shop::Order`.
pub fn of_constant(name: &str) -> Regex {
    compile(&format!(r"(?-u:\b){}(?-u:[^\w:]|:[^:]|::[^A-Z]|$)", regex::escape(name)))
}

/// Also where it may be put together, as `handle_refund` is by `"handle_#{kind}"`.
pub fn of_method(name: &str) -> Regex {
    let bare = name.trim_end_matches(['?', '!', '=']);
    if !bare.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return compile(&regex::escape(name));
    }
    let mut patterns = vec![format!(r"(?-u:\b){}(?-u:\b)", regex::escape(bare))];
    for (at, _) in bare.match_indices('_') {
        let (start, end) = (regex::escape(&bare[..=at]), regex::escape(&bare[at..]));
        patterns.push(format!(r#"["']{start}(?:#\{{|%s|["'])|(?:\}}|%s|["']){end}[?!=]?["']"#));
    }
    compile(&patterns.join("|"))
}

/// Code that asks which methods there are.
pub fn of_reflection() -> Regex {
    compile(
        r"(?-u:\b)(?:\w*instance_methods|(?:public|singleton|action)_methods|method_added)(?-u:\b)|\.methods(?-u:\b)",
    )
}

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).size_limit(1 << 30).build().expect("escaped names make a valid pattern")
}

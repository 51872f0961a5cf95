//! Sizes up hash literals before parsing, since the parser compares each key of one with every other.

use std::sync::LazyLock;

use regex::bytes::Regex;

static BRACKET_OR_KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[\[({})\]]|=>|:\s").expect("a valid pattern"));

/// The offset at which one pair of brackets comes to hold more keys than this. Strings and comments count too.
pub fn overflow(bytes: &[u8], most_keys: usize) -> Option<usize> {
    let (mut keys, mut outer) = (0, Vec::new());
    let mut found = BRACKET_OR_KEY.find_iter(bytes).map(|token| token.start());
    found.find(|&offset| {
        match bytes[offset] {
            b'[' | b'(' | b'{' => outer.push(std::mem::take(&mut keys)),
            b']' | b')' | b'}' => keys = outer.pop().unwrap_or(keys),
            _ => keys += 1,
        }
        keys > most_keys
    })
}

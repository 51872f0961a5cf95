//! Syntax newer than the parser's Ruby 3.1, rewritten in place as older syntax of the same length.
//!
//! Only the place of a syntax error is touched, so strings and comments that look like code are safe.

use std::sync::LazyLock;

use lib_ruby_parser::source::Comment;
use regex::bytes::Regex;

/// Masks the newer syntax that made the parser stop at `error`. False if there is none.
pub fn mask(bytes: &mut [u8], error: usize, comments: &[Comment]) -> bool {
    if error > bytes.len() {
        return false;
    }
    let code_end = end_of_code_before(bytes, error, comments);
    join_leading_operator(bytes, code_end, error)
        || name_anonymous_argument(bytes, code_end, error)
        || blank_visibility(bytes, error)
}

/// Ruby 4.0 continues an expression on a line that starts with `&&`, `||`, `and` or `or`.
fn join_leading_operator(bytes: &mut [u8], code_end: usize, error: usize) -> bool {
    let is_operator = ["&&", "||", "and", "or"].iter().any(|operator| bytes[error..].starts_with(operator.as_bytes()));
    let gap = &mut bytes[code_end..error];
    let applies = is_operator && gap.contains(&b'\n');
    if applies {
        gap.fill(b' ');
    }
    applies
}

/// Ruby 3.2 passes on `*` and `**`. They become the argument `_` and the keyword `_:`.
fn name_anonymous_argument(bytes: &mut [u8], code_end: usize, error: usize) -> bool {
    if !matches!(bytes.get(error), Some(b',' | b';' | b')' | b']' | b'}')) {
        return false;
    }
    let name: &[u8] = match bytes[..code_end] {
        [.., b'*', b'*'] => b"_:",
        [.., b'*'] => b"_",
        _ => return false,
    };
    bytes[code_end - name.len()..code_end].copy_from_slice(name);
    true
}

/// Ruby 4.0 allows `private def greet = puts "Hello"`, which before was valid only without the `private`.
fn blank_visibility(bytes: &mut [u8], error: usize) -> bool {
    static VISIBILITY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\b((?:\w+ +)+)def [^\n]*=[^\n]*\z").expect("a valid pattern"));
    let words = VISIBILITY.captures(&bytes[..error]).and_then(|found| found.get(1)).map(|words| words.range());
    words.map(|words| bytes[words].fill(b' ')).is_some()
}

fn end_of_code_before(bytes: &[u8], mut offset: usize, comments: &[Comment]) -> usize {
    loop {
        offset = bytes[..offset].trim_ascii_end().len();
        match comments.iter().rfind(|comment| comment.location.begin < offset && offset <= comment.location.end) {
            Some(comment) => offset = comment.location.begin,
            None => return offset,
        }
    }
}

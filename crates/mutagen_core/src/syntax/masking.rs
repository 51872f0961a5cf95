//! Syntax newer than the parser's Ruby 3.1, rewritten in place as older syntax of the same length.
//!
//! Only the place of a syntax error is touched, so strings and comments that look like code are safe.

use lib_ruby_parser::source::Comment;
use lib_ruby_parser::{ParserResult, Token};

/// Masks the newer syntax that made the parser stop at `error`. False if there is none.
pub fn mask(bytes: &mut [u8], error: usize, attempt: &ParserResult) -> bool {
    if error > bytes.len() {
        return false;
    }
    let code_end = end_of_code_before(bytes, error, &attempt.comments);
    join_leading_operator(bytes, code_end, error)
        || name_anonymous_argument(bytes, code_end, error)
        || blank_visibility(bytes, error, &attempt.tokens)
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
fn blank_visibility(bytes: &mut [u8], error: usize, tokens: &[Token]) -> bool {
    let last_def = tokens.windows(2).rfind(|pair| pair[1].loc.begin < error && pair[1].token_name() == "kDEF");
    let word = last_def.map(|pair| &pair[0]).filter(|token| token.token_name() == "tIDENTIFIER");
    word.map(|word| bytes[word.loc.to_range()].fill(b' ')).is_some()
}

fn end_of_code_before(bytes: &[u8], offset: usize, comments: &[Comment]) -> usize {
    let trimmed = |end: usize| bytes[..end].trim_ascii_end().len();
    comments.iter().rfold(trimmed(offset), |end, Comment { location, .. }| {
        if location.begin < end && end <= location.end { trimmed(location.begin) } else { end }
    })
}

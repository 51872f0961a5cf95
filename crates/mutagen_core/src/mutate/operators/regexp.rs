use std::ops::Range;

use lib_ruby_parser::nodes::Regexp;
use lib_ruby_parser::{Loc, Node};

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::range;

pub const OPERATOR: Operator = Operator {
    name: "regexp",
    summary: "An anchor, a `?` or the `i` flag is dropped; `+` ↔ `*`; `\\d`, `\\s`, `\\w` and `[^…]` are inverted",
    availability: Availability::OptIn,
    examples: &[("/\\A\\d+/", "/\\d+/"), ("/[a-z]+/", "/[a-z]*/")],
    changes,
};

const INVERSES: &[(&str, &str)] =
    &[("\\d", "\\D"), ("\\D", "\\d"), ("\\s", "\\S"), ("\\S", "\\s"), ("\\w", "\\W"), ("\\W", "\\w")];

fn changes(site: Site) -> Vec<Change> {
    let Node::Regexp(regexp) = site.node else { return Vec::new() };
    let flags = regexp.options.as_deref().map_or(0..0, range);
    let flag_at = |flag| flags.clone().find(|&offset| site.source.bytes[offset] == flag);
    let mut scanner = Scanner { extended: flag_at(b'x').is_some(), ..Scanner::new(site) };
    if is_scannable(site, regexp) {
        regexp.parts.iter().filter(|part| matches!(part, Node::Str(_))).for_each(|part| scanner.scan(range(part)));
    }
    let ignore_case = flag_at(b'i').map(|at| site.remove_part(at..at + 1).described("removed the `i` flag"));
    scanner.changes.into_iter().chain(ignore_case).collect()
}

/// Leaves out what could stop compiling: recursion, inline comments, odd delimiters and multibyte encodings.
fn is_scannable(site: Site, regexp: &Regexp) -> bool {
    let Ok(text) = std::str::from_utf8(site.text(site.node)) else { return false };
    let has_plain_delimiter = site.bytes(&regexp.begin_l).last().is_some_and(|opener| b"/{([!|".contains(opener));
    has_plain_delimiter && !["\\g", "(?#", "(?x", "\\c", "\\C-", "\\M-"].iter().any(|syntax| text.contains(syntax))
}

struct Scanner<'a> {
    site: Site<'a>,
    extended: bool,
    class_depth: usize,
    in_comment: bool,
    changes: Vec<Change>,
}

impl<'a> Scanner<'a> {
    fn new(site: Site<'a>) -> Self {
        Self { site, extended: false, class_depth: 0, in_comment: false, changes: Vec::new() }
    }

    fn scan(&mut self, part: Range<usize>) {
        let mut offset = part.start;
        while offset < part.end {
            offset += self.step(offset, &self.site.source.bytes[offset..part.end]);
        }
    }

    /// Handles the element that starts `rest`, and returns its length.
    fn step(&mut self, at: usize, rest: &[u8]) -> usize {
        let modifier = usize::from(matches!(rest.get(1), Some(b'?' | b'+')));
        match rest {
            [first, ..] if self.in_comment => self.in_comment = *first != b'\n',
            [b'\\', b'p' | b'P', b'{', ..] => return rest.iter().position(|&byte| byte == b'}').unwrap_or(1) + 1,
            [b'\\', escaped, ..] => {
                self.escape(at, *escaped);
                return 2;
            }
            [b'[', after @ ..] => return self.open_class(at, after),
            [b']', ..] => self.class_depth = self.class_depth.saturating_sub(1),
            _ if self.class_depth > 0 => {}
            [b'#', ..] => self.in_comment = self.extended,
            [b'(' | b'}', b'?', ..] => return 2,
            [b'^' | b'$', ..] => self.remove(at..at + 1),
            [quantifier @ (b'+' | b'*' | b'?'), ..] => {
                match quantifier {
                    b'+' => self.changes.push(self.site.replace_part(at..at + 1, "*")),
                    b'*' => self.changes.push(self.site.replace_part(at..at + 1, "+")),
                    _ => self.remove(at..at + 1 + modifier),
                }
                return 1 + modifier;
            }
            _ => {}
        }
        1
    }

    fn escape(&mut self, at: usize, escaped: u8) {
        if self.class_depth > 0 {
            return;
        }
        if b"AzZb".contains(&escaped) {
            self.remove(at..at + 2);
        }
        self.changes.extend(self.site.replace_token(Loc { begin: at, end: at + 2 }, INVERSES));
    }

    fn open_class(&mut self, at: usize, after: &[u8]) -> usize {
        self.class_depth += 1;
        let negated = after.starts_with(b"^");
        if negated && self.class_depth == 1 && !matches!(after.get(1), Some(b'^' | b']' | b':')) {
            self.changes.push(self.site.replace_part(at..at + 2, "["));
        }
        // A `]` that comes first is a member.
        1 + usize::from(negated) + usize::from(after.get(usize::from(negated)) == Some(&b']'))
    }

    /// Not where the neighbours would join into an interpolation, a quantifier of nothing, or a division.
    fn remove(&mut self, range: Range<usize>) {
        let bytes = &self.site.source.bytes;
        let (before, after) = (bytes[range.start - 1], bytes[range.end]);
        let starts_literal = range.start == self.site.range().start + 1;
        if before != b'#' && !b"*+?{".contains(&after) && !(starts_literal && b" =\n".contains(&after)) {
            self.changes.push(self.site.remove_part(range));
        }
    }
}

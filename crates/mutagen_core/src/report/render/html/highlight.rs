//! Colours Ruby with the parser's own tokens, so heredocs, regular expressions and `%` literals come out right.

use lib_ruby_parser::Loc;
use serde::Serialize;

use crate::report::render::lines::Lines;
use crate::syntax::Source;

/// Each is a class in `source.css`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Comment,
    Keyword,
    String,
    Number,
    Symbol,
    Constant,
    Variable,
    Method,
}

/// From, to and kind, in UTF-16 units as JavaScript counts them.
pub type Span = (usize, usize, Kind);

/// Source that does not parse stays plain. Call it within `in_parallel`.
pub fn spans(lines: &Lines) -> Vec<Span> {
    let Ok(parsed) = Source::new("", lines.text).parse() else { return Vec::new() };
    let span = |at: &Loc, kind| (lines.units(at.begin), lines.units(at.end), kind);
    let mut previous = "";
    let tokens = parsed.tokens.iter().filter_map(|token| {
        let name = token.token_name();
        kind(std::mem::replace(&mut previous, name), name).map(|kind| span(&token.loc, kind))
    });
    tokens.chain(parsed.comments.iter().map(|comment| span(&comment.location, Kind::Comment))).collect()
}

fn kind(previous: &str, token: &str) -> Option<Kind> {
    Some(match (previous, token) {
        ("tSYMBEG", _) | (_, "tSYMBEG" | "tLABEL" | "tSYMBOLS_BEG" | "tQSYMBOLS_BEG") => Kind::Symbol,
        ("kDEF", "tIDENTIFIER" | "tFID") => Kind::Method,
        ("tDOT" | "tANDDOT", _) => return None,
        (_, "tINTEGER" | "tFLOAT" | "tRATIONAL" | "tIMAGINARY" | "kNIL" | "kTRUE" | "kFALSE") => Kind::Number,
        (_, "tCONSTANT") => Kind::Constant,
        (_, "tIVAR" | "tCVAR" | "tGVAR" | "tNTH_REF" | "tBACK_REF" | "tSTRING_DBEG" | "tSTRING_DEND") => Kind::Variable,
        (_, "tSTRING_BEG" | "tSTRING_CONTENT" | "tSTRING_END" | "tLABEL_END" | "tXSTRING_BEG" | "tCHAR") => {
            Kind::String
        }
        (_, "tWORDS_BEG" | "tQWORDS_BEG" | "tREGEXP_BEG" | "tREGEXP_END") => Kind::String,
        _ if token.starts_with('k') => Kind::Keyword,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Kind::{Comment, Keyword, Number, Symbol};
    use super::*;

    fn coloured(source: &str, wanted: Kind) -> Vec<String> {
        let units: Vec<_> = source.encode_utf16().collect();
        let spans = spans(&Lines::of(source)).into_iter().filter(|(.., kind)| *kind == wanted);
        spans.map(|(from, to, _)| String::from_utf16_lossy(&units[from..to])).collect()
    }

    #[test]
    fn what_only_looks_like_code_is_not_coloured_as_code() {
        let source = "\u{feff}f(<<~A, /# é/, x.class, :if) if y # 😀 end\r\n  def #{1}\r\nA\r\n";
        assert_eq!(coloured(source, Keyword), ["if"]);
        assert_eq!(coloured(source, Comment).concat().trim_end(), "# 😀 end");
        assert_eq!(coloured(source, Symbol).concat(), ":if");
        assert_eq!(coloured(source, Number), ["1"]);
    }

    #[test]
    fn source_that_does_not_parse_stays_plain() {
        assert!(spans(&Lines::of("def (")).is_empty());
    }
}

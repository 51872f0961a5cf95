//! `# mutagen:disable` and `# mutagen:enable` comments.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use lib_ruby_parser::Node;
use lib_ruby_parser::source::Comment;
use regex::Regex;

use super::filter::Candidate;
use crate::mutate::operators;
use crate::mutate::settings::SettingsError;
use crate::mutate::walk::EditKind;
use crate::names::UnknownName;
use crate::syntax::Source;
use crate::syntax::nodes::subtree;
use crate::syntax::views::{Call, Method};

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"#\s*mutagen\s*:\s*(disable|enable)(?:$|([\s:].*))").expect("a valid pattern"));

/// Names with commas between them, then the end or a mark before the reason.
static OPERATOR_LIST: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([a-z_]+(?:\s*,\s*[a-z_]+)*)\s*(?:$|--|[:#(—]|- )").expect("a valid pattern"));

type Lines = RangeInclusive<usize>;

struct Directive {
    line: usize,
    disables: bool,
    follows_code: bool,
    operators: Vec<&'static str>,
    reason: String,
}

struct Span {
    operator: &'static str,
    lines: Lines,
    reason: String,
}

pub struct Directives {
    spans: Vec<Span>,
}

impl Directives {
    pub fn read(source: &Source, root: &Node, comments: &[Comment]) -> Result<Self, SettingsError> {
        let directives = comments.iter().filter_map(|comment| Directive::parse(source, comment));
        let directives: Vec<Directive> = directives.collect::<Result<_, _>>()?;
        let methods = if directives.is_empty() { Vec::new() } else { method_lines(source, root) };
        let mut spans = Vec::new();
        for (index, directive) in directives.iter().enumerate().filter(|(_, directive)| directive.disables) {
            for &operator in &directive.operators {
                let later = directives[index + 1..].iter().filter(|later| later.operators.contains(&operator));
                let lines = directive.extent(later, &methods, source);
                spans.push(Span { operator, lines, reason: directive.reason.clone() });
            }
        }
        Ok(Self { spans })
    }

    pub fn reason(&self, operator: &str, candidate: &Candidate) -> Option<String> {
        let (source, range) = (candidate.site.source, &candidate.change.range);
        let covers = |span: &&Span| {
            let has = |offset| span.lines.contains(&source.line(offset));
            // A comment on a method's first statement is not about the whole body.
            has(range.start) && (!candidate.is(EditKind::ReplaceBody) || has(range.end))
        };
        let mut spans = self.spans.iter().rev().filter(|span| span.operator == operator);
        spans.find(covers).map(|span| span.reason.clone())
    }
}

impl Directive {
    fn parse(source: &Source, comment: &Comment) -> Option<Result<Self, SettingsError>> {
        let start = comment.location.begin;
        let text = source.decode(source.bytes.get(comment.location.to_range())?);
        let has_markup = source.template().is_some_and(|template| template.has_markup);
        let text = if has_markup { text.split("%>").next()?.trim_end_matches('-') } else { &text };
        let found = DIRECTIVE.captures(text.trim_end()).filter(|_| text.starts_with('#'))?;
        let line = source.line(start);
        let before = source.bytes[..start].rsplit(|&byte| byte == b'\n').next()?;
        let before = source.decode(before);
        let follows_code = !matches!(before.trim_start_matches('\u{FEFF}').trim(), "" | "<%" | "<%-");
        let arguments = operators_and_reason(found.get(2).map_or("", |arguments| arguments.as_str().trim()));
        Some(match arguments {
            Ok((operators, why)) => {
                let colon = if why.is_empty() { "" } else { ": " };
                let reason = format!("disabled by the mutagen:disable comment at line {line}{colon}{why}");
                Ok(Self { line, disables: &found[1] == "disable", follows_code, operators, reason })
            }
            Err(unknown) => Err(SettingsError::BadComment { path: source.path.clone(), line, unknown }),
        })
    }

    /// `later` are the directives further down that name the same operator.
    fn extent<'a>(&self, later: impl Iterator<Item = &'a Self>, methods: &[MethodLines], source: &Source) -> Lines {
        if self.follows_code {
            let method = methods.iter().find(|method| *method.lines.start() == self.line);
            return method.map_or(self.line..=self.line, |method| method.lines.clone());
        }
        let later: Vec<&Self> = later.filter(|later| !later.disables || !later.follows_code).collect();
        let code_line = next_code_line(source, self.line);
        let below = methods.iter().find(|method| (method.first_line..=*method.lines.start()).contains(&code_line));
        let around = methods.iter().filter(|method| method.lines.contains(&self.line)).min_by_key(|it| it.lines.end());
        let end = match (later.first(), below.or(around)) {
            (Some(next), _) if !next.disables => next.line,
            (_, Some(method)) => *method.lines.end(),
            _ => later.iter().find(|later| !later.disables).map_or(usize::MAX, |enable| enable.line),
        };
        self.line..=end
    }
}

fn operators_and_reason(text: &str) -> Result<(Vec<&'static str>, &str), UnknownName> {
    let is_operator = |word: &str| operators::all().iter().any(|operator| operator.name == word);
    let mut words = text.split_inclusive([' ', ',']);
    let is_listed =
        |word: &&str| word.trim_end_matches([' ', ',']).is_empty() || is_operator(word.trim_end_matches([' ', ',']));
    let list_length = match OPERATOR_LIST.captures(text) {
        Some(list) => list[1].len(),
        None => words.by_ref().take_while(is_listed).map(str::len).sum(),
    };
    let (list, reason) = text.split_at(list_length);
    let names: Vec<&str> = list.split([' ', ',', '\t']).filter(|name| !name.is_empty()).collect();
    let named = operators::named(if names.is_empty() { &["all"] } else { &names })?;
    Ok((named.iter().map(|operator| operator.name).collect(), reason.trim_start_matches([' ', '-', ':', '#', '—'])))
}

struct MethodLines {
    /// That of its Sorbet signature, if it has one.
    first_line: usize,
    lines: Lines,
}

fn method_lines(source: &Source, root: &Node) -> Vec<MethodLines> {
    let lines = |node: &Node| source.line(node.expression().begin)..=source.line(node.expression().end);
    let is_signature = |node: &&Node| Call::through_block(node).is_some_and(|call| call.name == "sig");
    let signatures: Vec<Lines> = subtree(root).filter(is_signature).map(lines).collect();
    let with_signature = |lines: Lines| {
        let signature = signatures.iter().find(|signature| signature.end() + 1 == *lines.start());
        MethodLines { first_line: *signature.unwrap_or(&lines).start(), lines }
    };
    subtree(root).filter(|node| Method::of(node).is_some()).map(lines).map(with_signature).collect()
}

/// The first line after `line` that is not a comment. A blank line counts, and so parts a comment from a method.
fn next_code_line(source: &Source, line: usize) -> usize {
    let below = source.bytes.split(|&byte| byte == b'\n').skip(line);
    line + 1 + below.take_while(|text| text.trim_ascii_start().starts_with(b"#")).count()
}

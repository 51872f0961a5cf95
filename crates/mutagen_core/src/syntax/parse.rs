//! From bytes to a tree that is safe to walk recursively.

use lib_ruby_parser::source::{Comment, Decoder, DecoderResult};
use lib_ruby_parser::{Diagnostic, DiagnosticMessage, Node, Parser, ParserOptions, ParserResult, Token};

use super::children::children;
use super::source::Source;
use super::{encoding, hashes, masking};

pub const MAX_BYTES: usize = 2 << 20;
pub const MAX_DEPTH: usize = 2_000;
const MAX_HASH_KEYS: usize = 10_000;
/// Each use of newer syntax costs another parse of the whole file, so the time would grow with the square of its size.
const MAX_REPARSED_BYTES: usize = 128 << 20;

/// Building and dropping a tree recurse before its depth is known, and one byte (`!`) can add a level.
const STACK_BYTES_PER_SOURCE_BYTE: usize = 512;
const BASE_STACK_BYTES: usize = 8 << 20;

#[derive(Debug)]
pub struct Parsed {
    /// `None` for a file without code.
    pub ast: Option<Box<Node>>,
    pub tokens: Vec<Token>,
    /// In source order.
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    #[error("syntax error at line {line}, column {column}: {message}")]
    Syntax { line: usize, column: usize, message: String },
    #[error("the file has {0} bytes, and the limit is {MAX_BYTES}")]
    TooLarge(usize),
    #[error("the code at line {0} is nested or chained more than {MAX_DEPTH} levels deep")]
    TooDeep(usize),
    #[error("the hash at line {0} has more than {MAX_HASH_KEYS} keys")]
    TooManyKeys(usize),
    #[error("the file uses syntax newer than Ruby 3.1 more than {0} times, which is the limit for a file of its size")]
    TooMuchNewSyntax(usize),
    #[error("the parser could not get a thread: {0}")]
    NoThread(String),
    #[error("the parser crashed on this file")]
    Crashed,
}

impl Source {
    /// Offsets in the result are those of the real bytes. Take text from them too: names and string values in the
    /// tree come from a masked copy.
    pub fn parse(&self) -> Result<Parsed, ParseError> {
        parse(self)
    }
}

fn parse(source: &Source) -> Result<Parsed, ParseError> {
    let size = source.bytes.len();
    if size > MAX_BYTES {
        return Err(ParseError::TooLarge(size));
    }
    if let Some(offset) = hashes::overflow(&source.bytes, MAX_HASH_KEYS) {
        return Err(ParseError::TooManyKeys(source.line(offset)));
    }
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(BASE_STACK_BYTES + size * STACK_BYTES_PER_SOURCE_BYTE)
            .spawn_scoped(scope, || parse_masked(source).and_then(|parsed| within_depth(source, parsed)))
            .map_err(|error| ParseError::NoThread(error.to_string()))?
            .join()
            .unwrap_or(Err(ParseError::Crashed))
    })
}

fn parse_masked(source: &Source) -> Result<Parsed, ParseError> {
    let mut bytes = encoding::as_utf8_of_same_length(&source.bytes, source.encoding);
    if let Some(template) = source.template() {
        bytes = template.as_ruby(bytes);
    }
    // A mask can blank out comments, so those from earlier attempts are kept.
    let mut comments: Vec<Comment> = Vec::new();
    let most_masks = MAX_REPARSED_BYTES / bytes.len().max(1);
    for _ in 0..=most_masks {
        let result = run_parser(&bytes);
        let Some(error) = result.diagnostics.iter().find(|diagnostic| is_fatal(diagnostic)) else {
            comments.extend(result.comments);
            comments.sort_by_key(|comment| comment.location.begin);
            comments.dedup_by_key(|comment| comment.location.begin);
            return Ok(Parsed { ast: result.ast, tokens: result.tokens, comments });
        };
        if !masking::mask(&mut bytes, error.loc.begin, &result) {
            let position = source.position(error.loc.begin);
            return Err(ParseError::Syntax {
                line: position.line,
                column: position.column,
                message: error.render_message(),
            });
        }
        let blanked = |comment: &Comment| bytes.get(comment.location.begin) == Some(&b' ');
        comments.extend(result.comments.into_iter().filter(blanked));
    }
    Err(ParseError::TooMuchNewSyntax(most_masks))
}

fn run_parser(bytes: &[u8]) -> ParserResult {
    let already_utf8 = Decoder::new(Box::new(|_declared, bytes| DecoderResult::Ok(bytes)));
    Parser::new(bytes, ParserOptions { decoder: Some(already_utf8), ..ParserOptions::default() }).do_parse()
}

/// `:"\xFF"` is valid where the file is binary, and Ruby 3.4 allows `def f(a = a)`.
fn is_fatal(diagnostic: &Diagnostic) -> bool {
    use DiagnosticMessage::{CircularArgumentReference, InvalidSymbol};
    diagnostic.is_error() && !matches!(diagnostic.message, InvalidSymbol { .. } | CircularArgumentReference { .. })
}

fn within_depth(source: &Source, parsed: Parsed) -> Result<Parsed, ParseError> {
    let mut pending: Vec<(&Node, usize)> = parsed.ast.iter().map(|root| (&**root, 1)).collect();
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return Err(ParseError::TooDeep(source.line(node.expression().begin)));
        }
        pending.extend(children(node).into_iter().map(|child| (child, depth + 1)));
    }
    Ok(parsed)
}

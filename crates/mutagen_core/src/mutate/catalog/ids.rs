//! Ids that survive edits elsewhere in the file, and do not depend on the operators that are on.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use lib_ruby_parser::Node;

use crate::digest::Digest;
use crate::mutate::mutant::Mutant;
use crate::mutate::walk::{Change, Piece, Site};
use crate::syntax::nodes::is_method;
use crate::syntax::views::Call;

/// Enough that a collision is unlikely even among a million mutants.
const HEX_DIGITS: usize = 12;

/// The ids of one file.
#[derive(Default)]
pub struct Ids {
    occurrences: HashMap<Digest, u64>,
}

/// What the ids of all mutants at one site have in common.
pub struct Likeness<'a> {
    path: &'a str,
    subject: &'a str,
    code: Vec<u8>,
    /// The code without its messages, if it has any. A line break in front keeps it apart from any other code.
    wordless: Option<Vec<u8>>,
    labels: Vec<&'a [u8]>,
}

impl<'a> Likeness<'a> {
    pub fn of(site: Site<'a>, wordings: &[Range<usize>]) -> Self {
        let own = site.range_in_tag();
        let starting_before = |offset| wordings.partition_point(|wording| wording.start < offset);
        let wordings = &wordings[starting_before(own.start)..starting_before(own.end)];
        let without = |gaps: &[Range<usize>]| {
            let mut code = site.source.bytes[own.clone()].to_vec();
            gaps.iter().for_each(|gap| code[gap.start - own.start..gap.end.min(own.end) - own.start].fill(b' '));
            code.retain(|byte| !byte.is_ascii_whitespace());
            code
        };
        let within_subject = site.outwards().skip(1).take_while(|site| !is_method(site.node));
        Self {
            path: &site.source.path,
            subject: site.subject_in_ids(),
            code: without(&[]),
            wordless: (!wordings.is_empty()).then(|| [&b"\n"[..], &without(wordings)].concat()),
            labels: within_subject.flat_map(labels).flatten().collect(),
        }
    }
}

impl Ids {
    /// Made of what is changed and the names around it. Only mutants alike in all of that are told apart by order.
    pub fn next(&mut self, site: &Likeness, operator: &str, change: &Change) -> String {
        self.next_of(site, &site.code, operator, change)
    }

    /// The same, but one that rewording a message does not change.
    pub fn next_wordless(&mut self, site: &Likeness, operator: &str, change: &Change) -> Option<String> {
        Some(self.next_of(site, site.wordless.as_ref()?, operator, change))
    }

    fn next_of(&mut self, site: &Likeness, code: &[u8], operator: &str, change: &Change) -> String {
        let written = change.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(text) if !matches!(text.trim(), "" | "(" | ")") => Some(text.as_bytes()),
            Piece::Made(text) => Some(text.as_bytes()),
            _ => None,
        });
        let start = [site.path.as_bytes(), site.subject.as_bytes(), operator.as_bytes(), code];
        let digest = Digest::of_parts(start.into_iter().chain(written).chain(site.labels.iter().copied()));

        let occurrence = self.occurrences.entry(digest).or_default();
        *occurrence += 1;
        shortened(Digest::of_parts([digest.0.to_le_bytes(), occurrence.to_le_bytes()]))
    }
}

/// What a reader would call the place: the variable assigned, the hash key, or the call and its leading symbol.
fn labels<'a>(site: Site<'a>) -> [Option<&'a [u8]>; 2] {
    let name = match site.node {
        Node::Casgn(constant) => constant.name.as_bytes(),
        Node::Ivasgn(variable) => variable.name.as_bytes(),
        Node::Lvasgn(variable) => variable.name.as_bytes(),
        Node::Pair(pair) if matches!(*pair.key, Node::Sym(_) | Node::Str(_)) => site.text(&pair.key),
        other => {
            let call = Call::through_block(other);
            let symbol = call.and_then(|call| call.arguments.first()).filter(|first| matches!(first, Node::Sym(_)));
            return [call.map(|call| call.name.as_bytes()), symbol.map(|symbol| site.text(symbol))];
        }
    };
    [Some(name), None]
}

fn shortened(digest: Digest) -> String {
    digest.to_string()[..HEX_DIGITS].to_owned()
}

pub fn make_unique<'a>(mutants: impl Iterator<Item = &'a mut Mutant>) {
    let mut taken = HashSet::new();
    for mutant in mutants {
        while !taken.insert(mutant.id.clone()) {
            mutant.id = shortened(Digest::of(&mutant.id));
        }
    }
}

//! Ruby text to insert, with gaps for probe numbers, and the inserting.

use std::cmp::Reverse;
use std::ops::Range;

use lib_ruby_parser::Node;

use crate::syntax::nodes::range;

#[derive(Clone, Debug, Default)]
pub struct Code {
    text: Vec<u8>,
    /// Where in `text` each probe's number goes.
    probes: Vec<(usize, u32)>,
}

impl Code {
    pub fn new(text: impl AsRef<[u8]>) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: impl AsRef<[u8]>) -> Self {
        self.text.extend(text.as_ref());
        self
    }

    /// An expression that costs one array read unless the probe is armed. Then it calls the worker's `method`.
    pub fn if_armed(self, probe: u32, method: &str, arguments: &str) -> Self {
        self.text("::MutagenWorker::ARMED[").number(probe).text("] && ").call(probe, method, arguments)
    }

    pub fn call(self, probe: u32, method: &str, arguments: &str) -> Self {
        let separator = if arguments.is_empty() { "" } else { ", " };
        self.text(format!("::MutagenWorker.{method}(")).number(probe).text(format!("{separator}{arguments})"))
    }

    fn number(mut self, probe: u32) -> Self {
        self.probes.push((self.text.len(), probe));
        self
    }

    fn write(&self, output: &mut Vec<u8>, first_probe: u32) {
        let mut written = 0;
        for &(offset, probe) in &self.probes {
            output.extend(&self.text[written..offset]);
            output.extend((first_probe + probe).to_string().bytes());
            written = offset;
        }
        output.extend(&self.text[written..]);
    }
}

/// Of wraps around the same bytes, the earlier layer goes outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Entry,
    Context,
    EarlySwitch,
    Switch,
    Watch,
}

/// Code to put before and after a range. Any two ranges are nested or apart.
#[derive(Clone, Debug)]
pub struct Wrap {
    pub range: Range<usize>,
    pub layer: Layer,
    pub open: Code,
    pub close: Code,
}

impl Wrap {
    /// Runs `statement` first in a body that `end` or `}` closes at the offset `end`.
    pub fn first_in(body: Option<&Node>, end: usize, statement: Code) -> Self {
        let open = statement.text(if body.is_none_or(starts_with_clause) { "; nil; " } else { "; " });
        Self { range: body.map_or(end..end, range), layer: Layer::Entry, open, close: Code::default() }
    }
}

fn starts_with_clause(body: &Node) -> bool {
    match body {
        Node::Rescue(rescue) => rescue.body.is_none(),
        Node::Ensure(ensure) => ensure.body.as_deref().is_none_or(starts_with_clause),
        _ => false,
    }
}

pub fn apply(bytes: &[u8], wraps: &[Wrap], first_probe: u32) -> Vec<u8> {
    let mut output = Vec::with_capacity(bytes.len() * 2);
    let mut copied = 0;
    for (offset, code) in insertions(wraps) {
        output.extend(&bytes[copied..offset]);
        copied = offset;
        // Else `puts"a", 1` would become `puts(...), 1`.
        if code.text.starts_with(b"(") && output.last().is_some_and(|&byte| may_end_a_name(byte)) {
            output.push(b' ');
        }
        code.write(&mut output, first_probe);
    }
    output.extend(&bytes[copied..]);
    output
}

fn insertions(wraps: &[Wrap]) -> Vec<(usize, &Code)> {
    let mut outside_in: Vec<&Wrap> = wraps.iter().collect();
    outside_in.sort_by_key(|wrap| (wrap.range.start, Reverse(wrap.range.end), wrap.layer));
    let closes = outside_in.iter().rev().map(|wrap| (wrap.range.end, &wrap.close));
    let opens = outside_in.iter().map(|wrap| (wrap.range.start, &wrap.open));
    let mut insertions: Vec<_> = closes.chain(opens).collect();
    insertions.sort_by_key(|&(offset, _)| offset);
    insertions
}

fn may_end_a_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'?' | b'!') || !byte.is_ascii()
}

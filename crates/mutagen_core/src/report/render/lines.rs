//! Converts between a report's positions and offsets into a source. Whatever lies outside the source is clamped to it.

use std::ops::Range;

use crate::report::model::{Location, Position};

pub struct Lines<'a> {
    pub text: &'a str,
    /// The byte at which each line starts.
    starts: Vec<usize>,
    /// Every character outside ASCII. Between them, bytes and UTF-16 units advance together.
    wide: Vec<Wide>,
}

struct Wide {
    end_byte: usize,
    end_unit: usize,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        let mut surplus = 0;
        let wide = text.char_indices().filter(|(_, character)| !character.is_ascii()).map(|(offset, character)| {
            surplus += character.len_utf8() - character.len_utf16();
            let end_byte = offset + character.len_utf8();
            Wide { end_byte, end_unit: end_byte - surplus }
        });
        Self { text, starts, wide: wide.collect() }
    }

    /// The bytes of a line, counted from 1, without its line feed.
    pub fn line(&self, number: usize) -> Range<usize> {
        let start = self.starts.get(number.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..self.starts.get(number.max(1)).map_or(self.text.len(), |next| next - 1)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn range(&self, location: Location) -> Range<usize> {
        let start = self.offset(location.start);
        start..self.offset(location.end).max(start)
    }

    /// How many UTF-16 units precede a byte.
    pub fn units(&self, offset: usize) -> usize {
        let passed = &self.wide[..self.wide.partition_point(|wide| wide.end_byte <= offset)];
        passed.last().map_or(offset, |wide| wide.end_unit + (offset - wide.end_byte))
    }

    fn offset(&self, position: Position) -> usize {
        let line = self.line(position.line as usize);
        let units = self.units(line.start) + (position.column as usize).saturating_sub(1);
        let passed = &self.wide[..self.wide.partition_point(|wide| wide.end_unit <= units)];
        let offset = passed.last().map_or(units, |wide| wide.end_byte + (units - wide.end_unit));
        (0..=offset.min(line.end)).rfind(|&offset| self.text.is_char_boundary(offset)).unwrap_or(0)
    }
}

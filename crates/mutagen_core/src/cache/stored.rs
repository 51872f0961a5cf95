//! The cache's two files: one JSON document, and a log of the verdicts reached since it was written.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::packing::PackedFootprints;
use super::packing::from_gaps;
use super::packing::to_gaps;
use super::snapshot::Snapshot;
use crate::digest::Digest;
use crate::model::footprint::Footprint;
use crate::model::test_map::TestMap;
use crate::model::trace::PastKillers;

const FORMAT_VERSION: u32 = 2;

/// Units go by their places in its own snapshot.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Stored {
    /// Goes up whenever the project has changed.
    pub generation: u32,
    pub snapshot: Snapshot,
    /// The digests of the files, listings and variables that were used, by the names of their uses.
    pub inputs: BTreeMap<String, Digest>,
    /// A test failed, and the run ended before it knew whether it does in the whole suite.
    pub may_be_red: bool,
    pub set_aside: Vec<(Digest, String)>,
    pub notices: Vec<String>,
    pub entries: BTreeMap<Digest, Entry>,
    pub killers: PastKillers,
    /// The ids of the mutants whose last verdict was a miss, whether or not it still stands.
    #[serde(default)]
    pub missed: BTreeSet<String>,
    /// Likewise those that were caught. A second suite's overrule the first one's misses.
    #[serde(default)]
    pub caught: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Document<Verdicts, Map> {
    mutagen_cache: u32,
    verdicts: Verdicts,
    map: Map,
    /// Those of the map's tests, and then those of the entries.
    footprints: PackedFootprints,
    /// The entries' places, in the order of their footprints, unless that is their own.
    #[serde(default)]
    entry_order: Vec<u32>,
    symbols: Vec<u32>,
}

/// A line of the log. An entry of `None` takes a verdict back.
#[derive(Serialize, Deserialize)]
struct Logged {
    /// Of the document that it adds to; another run may have replaced that.
    state: Digest,
    key: Digest,
    entry: Option<(Entry, Footprint)>,
}

impl Stored {
    /// `None` if it is damaged, or of another format.
    pub fn read(document: &[u8], log: &[u8]) -> Option<(Self, TestMap)> {
        let document: Document<Self, TestMap> = serde_json::from_slice(document).ok()?;
        let Document { mutagen_cache: FORMAT_VERSION, verdicts: mut stored, mut map, footprints, entry_order, symbols } =
            document
        else {
            return None;
        };
        let mut footprints = footprints.unpack()?.into_iter();
        for test in &mut map.tests {
            test.footprint = footprints.next()?;
        }
        let mut entries: Vec<&mut Entry> = stored.entries.values_mut().collect();
        for row in 0..entries.len() {
            entries.get_mut(entry_order.get(row).map_or(row, |&place| place as usize))?.footprint =
                footprints.next()?;
        }
        map.symbols = from_gaps(symbols).into_iter().collect();

        let state = stored.state();
        let lines = log.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Logged>(line).ok());
        for line in lines.filter(|line| line.state == state) {
            match line.entry {
                Some((entry, footprint)) => stored.entries.insert(line.key, Entry { footprint, ..entry }),
                None => stored.entries.remove(&line.key),
            };
        }
        Some((stored, map))
    }

    pub fn to_bytes(&self, map: &TestMap) -> Vec<u8> {
        let tests = map.tests.iter().map(|test| &test.footprint);
        // A test's kills ran ever longer beginnings of it, so in this order each differs little from the last.
        let mut entries: Vec<(u32, &Entry)> = (0..).zip(self.entries.values()).collect();
        entries.sort_by_key(|(_, entry)| (entry.judgement.killed_by.first(), entry.footprint.units.len()));
        let entry_order = entries.iter().map(|&(place, _)| place).collect();
        let footprints: Vec<_> = tests.chain(entries.iter().map(|(_, entry)| &entry.footprint)).collect();
        let (footprints, symbols) = (PackedFootprints::of(&footprints), to_gaps(map.symbols.iter().copied()));
        let document =
            Document { mutagen_cache: FORMAT_VERSION, verdicts: self, map, footprints, entry_order, symbols };
        serde_json::to_vec(&document).expect("the cache serialises")
    }

    pub fn state(&self) -> Digest {
        Digest::of(serde_json::to_vec(&(self.generation, &self.snapshot, &self.inputs)).expect("digests serialise"))
    }
}

pub fn log_line(state: Digest, key: Digest, entry: Option<&Entry>) -> Vec<u8> {
    let entry = entry.map(|entry| (entry.clone(), entry.footprint.clone()));
    let mut line = serde_json::to_vec(&Logged { state, key, entry }).expect("an entry serialises");
    line.push(b'\n');
    line
}

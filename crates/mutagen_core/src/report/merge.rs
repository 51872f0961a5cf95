//! Joins the reports of a sharded run into the report that one run would have given.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::model::Report;
use super::run_info::Shard;

/// Among a run's settings.
const PROJECT_DIGEST: &str = "project";
/// More missing shards than this are counted, not named.
const NAMED_SHARDS: usize = 20;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MergeError {
    #[error("There are no reports to merge.")]
    Empty,
    #[error("{0} is not a shard's report, so it cannot be merged with others. Leave it out.")]
    NotAShard(String),
    #[error("{0} is not a shard that a run can have.")]
    Impossible(String),
    #[error("{0} is partial: its run did not judge every mutant. Run it again.")]
    Partial(String),
    #[error("Shard {shard} is given twice, as {first} and as {second}. Leave one out.")]
    Doubled { shard: Shard, first: String, second: String },
    #[error("Missing {0}. Check that every shard's job finished and that its report is here.")]
    Missing(String),
    #[error("{shard} ran on different sources from {first}: {path} differs. Run every shard on the same commit.")]
    Sources { shard: String, first: String, path: String },
    #[error("{shard} ran on different code, tests or fixtures from {first}. Run every shard on the same commit.")]
    Project { shard: String, first: String },
    #[error("{shard} ran with different settings from {first}: {difference}. Run every shard with the same ones.")]
    Settings { shard: String, first: String, difference: String },
    #[error("{shard} and {first} both hold mutant {id}, so they are not shards of one run.")]
    Overlap { shard: String, first: String, id: String },
}

struct Part {
    file_name: String,
    shard: Shard,
    report: Report,
}

impl Part {
    fn new(file_name: String, report: Report, alone: bool) -> Result<Self, MergeError> {
        let whole = alone.then_some(Shard { index: 1, total: 1 });
        let shard = report.mutagen.run.shard.or(whole).ok_or_else(|| MergeError::NotAShard(file_name.clone()))?;
        let part = Self { file_name, shard, report };
        if !(1..=shard.total).contains(&shard.index) {
            return Err(MergeError::Impossible(part.name()));
        }
        let interrupted = part.report.mutagen.partial && !part.report.mutagen.out_of_time;
        if interrupted { Err(MergeError::Partial(part.name())) } else { Ok(part) }
    }

    fn name(&self) -> String {
        format!("{} (shard {})", self.file_name, self.shard)
    }

    /// All that shards of one run have in common, but for their sources. The gate is the merge's own affair.
    fn settings(&self) -> BTreeMap<&str, Value> {
        let run = &self.report.mutagen.run;
        let own = [
            ("Mutagen's version", json!(self.report.framework.version)),
            ("the baseline", json!(self.report.mutagen.baseline)),
            ("quick", json!(run.quick())),
            ("the matrix", json!(run.matrix)),
            ("the number of shards", json!(self.shard.total)),
            ("the sample", json!(run.sample)),
            ("the scope", json!(run.scope)),
            ("what narrowed the run", json!(run.narrowed)),
        ];
        // A setting that an earlier release did not record counts as not set.
        let recorded = run.settings.iter().filter(|(_, value)| !value.is_null());
        recorded.map(|(key, value)| (key.as_str(), value.clone())).chain(own).collect()
    }

    fn check_against(&self, first: &Self) -> Result<(), MergeError> {
        let (sources, first_sources) = (&self.report.mutagen.sources, &first.report.mutagen.sources);
        let (settings, first_settings) = (self.settings(), first.settings());
        let (shard, first) = (self.name(), first.name());
        // An edited file changes the selection too, so it is the better explanation. Other targets change the files.
        let edited = sources.iter().find(|(path, digest)| first_sources.get(*path).is_some_and(|it| it != *digest));
        match (edited.map(|(path, _)| path), first_difference(&settings, &first_settings)) {
            (None, Some(&PROJECT_DIGEST)) => Err(MergeError::Project { shard, first }),
            (None, Some(key)) => {
                let [here, there] = [&settings, &first_settings].map(|all| all.get(key).unwrap_or(&Value::Null));
                Err(MergeError::Settings { shard, first, difference: format!("{key} is {here}, not {there}") })
            }
            (edited, _) => match edited.or_else(|| first_difference(sources, first_sources)) {
                Some(path) => Err(MergeError::Sources { shard, first, path: path.clone() }),
                None => Ok(()),
            },
        }
    }
}

/// Takes each report with the name of its file, in any order.
pub fn merge(reports: Vec<(String, Report)>) -> Result<Report, MergeError> {
    let alone = reports.len() == 1;
    let parts = reports.into_iter().map(|(name, report)| Part::new(name, report, alone));
    let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
    parts.sort_by_key(|part| part.shard.index);
    let first = parts.first().ok_or(MergeError::Empty)?;
    parts[1..].iter().try_for_each(|part| part.check_against(first))?;
    check_each_shard_once(&parts, first.shard.total)?;
    check_disjoint(&parts)?;

    let mut merged = parts.into_iter().map(|part| part.report).reduce(join).ok_or(MergeError::Empty)?;
    merged.mutagen.run.shard = None;
    merged.normalize();
    Ok(merged)
}

fn first_difference<'a, Key: Ord, Item: PartialEq>(
    left: &'a BTreeMap<Key, Item>,
    right: &'a BTreeMap<Key, Item>,
) -> Option<&'a Key> {
    left.keys().chain(right.keys()).find(|key| left.get(key) != right.get(key))
}

/// `parts` are sorted by index.
fn check_each_shard_once(parts: &[Part], total: u32) -> Result<(), MergeError> {
    if let Some([first, second]) = parts.windows(2).find(|pair| pair[0].shard == pair[1].shard) {
        let (shard, first, second) = (first.shard, first.file_name.clone(), second.file_name.clone());
        return Err(MergeError::Doubled { shard, first, second });
    }
    let absent = (1..=total).filter(|index| parts.binary_search_by_key(index, |part| part.shard.index).is_err());
    let mut names: Vec<_> =
        absent.take(NAMED_SHARDS).map(|index| format!("shard {}", Shard { index, total })).collect();
    let unnamed = total as usize - parts.len() - names.len();
    if unnamed > 0 {
        names.push(format!("and {unnamed} more"));
    }
    if names.is_empty() { Ok(()) } else { Err(MergeError::Missing(names.join(", "))) }
}

fn check_disjoint(parts: &[Part]) -> Result<(), MergeError> {
    let mut holders = HashMap::new();
    for part in parts {
        for id in part.report.entries().map(|entry| &entry.mutant.id) {
            if let Some(first) = holders.insert(id, part) {
                return Err(MergeError::Overlap { shard: part.name(), first: first.name(), id: id.clone() });
            }
        }
    }
    Ok(())
}

fn join(mut merged: Report, shard: Report) -> Report {
    for (path, file) in shard.files {
        match merged.files.entry(path) {
            Entry::Occupied(known) => known.into_mut().mutants.extend(file.mutants),
            Entry::Vacant(new) => drop(new.insert(file)),
        }
    }
    for (path, file) in shard.test_files {
        merged.test_files.entry(path).or_default().tests.extend(file.tests);
    }
    merged.mutagen.out_of_time |= shard.mutagen.out_of_time;
    merged.mutagen.notices.extend(shard.mutagen.notices);
    merged.mutagen.set_aside.extend(shard.mutagen.set_aside);
    merged.mutagen.reused = merged.mutagen.reused.saturating_add(shard.mutagen.reused);
    let (total, part) = (&mut merged.performance, shard.performance);
    total.setup = total.setup.saturating_add(part.setup);
    total.initial_run = total.initial_run.saturating_add(part.initial_run);
    total.mutation = total.mutation.saturating_add(part.mutation);
    merged
}

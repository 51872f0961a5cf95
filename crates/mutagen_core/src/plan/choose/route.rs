//! How a mutant gets into the app, and how far its effect can go.

use super::context::Context;
use crate::model::codebase::PlannedMutant;
use crate::model::trace::TestId;
use crate::protocol::task::Host;

/// Which tests a mutant can affect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nowhere,
    /// Those that reach it.
    Direct,
    /// Any, through what it did while the project loaded. Their order does not matter.
    AtLoad,
    /// Any that runs after one that reaches it.
    LeaksState,
}

#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub host: Host,
    pub reach: Reach,
    pub load_time: bool,
    /// Its file's place in the order of loading.
    pub loaded_at: usize,
}

impl Context<'_> {
    /// A mutant is forked only from a process that has never run its site, or, if it is spliced, loaded its file.
    pub fn route(&self, mutant: &PlannedMutant) -> Route {
        let probe = self.trace.at(mutant);
        let path = self.settings.real_path(self.codebase.path_of(mutant));
        let loaded_at = self.trace.setup_files.get(&path).copied();
        let host = match mutant.placement.branch {
            _ if self.fresh_only || probe.in_spawned_setup => Host::Fresh,
            _ if probe.in_setup => Host::Loader,
            None if loaded_at.is_some() => Host::Loader,
            _ => Host::Slot,
        };
        let reached = probe.in_setup || probe.hit_by_test;
        let load_time = probe.in_setup || (reached && mutant.placement.at_load);
        let reach = match () {
            () if !reached && !self.settings.coverage => Reach::LeaksState,
            () if !reached => Reach::Nowhere,
            () if self.settings.by_command => Reach::Direct,
            () if self.fresh_only || (probe.hit_by_test && self.leaks_state(mutant)) => Reach::LeaksState,
            () if probe.in_setup => Reach::AtLoad,
            () if load_time || probe.computed_once() || !self.settings.coverage => Reach::LeaksState,
            () => Reach::Direct,
        };
        let primed =
            self.trace.primed && !probe.in_priming && reach == Reach::Direct && mutant.placement.branch.is_some();
        let host = if primed && host == Host::Slot { Host::Primed } else { host };
        Route { host, reach, load_time, loaded_at: loaded_at.unwrap_or(usize::MAX) }
    }

    /// Its method writes state that later tests see, or runs in the same test as one that may store its result.
    pub fn leaks_state(&self, mutant: &PlannedMutant) -> bool {
        let keepers = mutant.unit.map_or(&[][..], |method| self.codebase.keepers_of(method));
        let runs_a_keeper =
            |(test, _): &(TestId, _)| keepers.iter().any(|keeper| self.trace.test(*test).footprint.ran(*keeper));
        let writes = |unit| self.map.writes_lasting_state(self.codebase.unit(unit));
        mutant.placement.leaks_state
            || mutant.unit.is_some_and(writes)
            || (!keepers.is_empty() && self.trace.at(mutant).tests.iter().any(runs_a_keeper))
    }

    /// False only if it is certain that the mutant's file is never loaded.
    pub fn is_loaded(&self, mutant: &PlannedMutant) -> bool {
        let file = &self.codebase.files[mutant.file];
        let probes = &self.trace.probes[file.first_probe as usize..][..file.layout.probes() as usize];
        !(self.trace.saw_every_load && self.trace.traced_all())
            || self.trace.has_loaded(&self.settings.real_path(&file.source.path))
            || probes.iter().any(|probe| probe.hit_by_test)
    }
}

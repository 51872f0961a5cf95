//! Where the time went, for the benchmark.

use serde::Serialize;

use crate::model::codebase::PlannedMutant;
use crate::model::findings::Status;
use crate::protocol::task::Host;

#[derive(Debug, Default, Serialize)]
pub struct Stats {
    pub seconds: Seconds,
    mutants: Vec<MutantStats>,
    /// When the last task ended, in seconds since the run began.
    #[serde(skip)]
    pub now: f64,
}

#[derive(Debug, Default, Serialize)]
pub struct Seconds {
    kills: f64,
    survivors: f64,
    runaways: f64,
    pub controls: f64,
}

#[derive(Debug, Serialize)]
pub struct MutantStats {
    id: String,
    status: Status,
    route: &'static str,
    seconds: f64,
    /// The traced time of its killing test, or of all the tests that it had to face.
    floor_seconds: f64,
    decided_at: f64,
}

impl Stats {
    pub fn add(&mut self, mutant: &PlannedMutant, host: Host, status: Status, seconds: f64, floor_seconds: f64) {
        *match status {
            Status::Killed => &mut self.seconds.kills,
            Status::Timeout => &mut self.seconds.runaways,
            _ => &mut self.seconds.survivors,
        } += seconds;
        let route = match (host, mutant.placement.branch) {
            (Host::Primed | Host::Slot, Some(_)) => "switched",
            (Host::Fresh, _) => "fresh",
            _ => "spliced",
        };
        self.mutants.push(MutantStats {
            id: mutant.id.clone(),
            status,
            route,
            seconds,
            floor_seconds,
            decided_at: self.now,
        });
    }
}

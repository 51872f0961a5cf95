//! All that judging one mutant draws on, and adds to.

use super::ranking::Ranking;
use super::related::Related;
use crate::model::codebase::Codebase;
use crate::model::test_map::TestMap;
use crate::model::trace::Trace;
use crate::plan::settings::RunSettings;
use crate::plan::test_health::TestHealth;

/// Which tests a boot has, and so what its verdicts are worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// Only the likely tests. A kill is final, and any other mutant waits for the next round.
    KillFirst,
    /// Only the likely tests, and no round follows.
    Quick,
    Complete,
}

pub struct Context<'run> {
    pub settings: &'run RunSettings,
    pub codebase: &'run Codebase,
    pub trace: &'run Trace,
    pub map: &'run TestMap,
    pub round: Round,
    /// Forking changes how this project behaves.
    pub fresh_only: bool,
    pub health: &'run mut TestHealth,
    pub ranking: &'run mut Ranking,
    pub related: &'run mut Related,
}

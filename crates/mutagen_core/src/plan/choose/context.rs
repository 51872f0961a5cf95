//! All that judging one mutant draws on, and adds to.

use super::ranking::Ranking;
use super::related::Related;
use crate::model::codebase::Codebase;
use crate::model::trace::Trace;
use crate::plan::settings::RunSettings;
use crate::plan::test_health::TestHealth;

pub struct Context<'run> {
    pub settings: &'run RunSettings,
    pub codebase: &'run Codebase,
    pub trace: &'run Trace,
    /// Forking changes how this project behaves.
    pub fresh_only: bool,
    pub health: &'run mut TestHealth,
    pub ranking: &'run mut Ranking,
    pub related: &'run mut Related,
}

//! The verdicts that SimpleCov's results give before any test runs.

use super::findings::{Findings, Judgement, Status};
use crate::mutate::selection::Uncovered;

impl From<&Uncovered> for Findings {
    fn from(uncovered: &Uncovered) -> Self {
        let reason = Some("SimpleCov's results show that no test runs this line".into());
        let judgement = Judgement { status: Status::NoCoverage, reason, ..Judgement::default() };
        let judgements = uncovered.ids.iter().map(|id| (id.clone(), judgement.clone())).collect();
        Self { judgements, ..Self::default() }
    }
}

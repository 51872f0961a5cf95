//! Counts verdicts and turns them into scores.

use serde::Serialize;

use super::model::{MutantReport, Report};
use crate::model::findings::Status;

/// The normal quantile for 95% confidence.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub killed: usize,
    pub timeout: usize,
    pub survived: usize,
    pub no_coverage: usize,
    pub errors: usize,
    pub ignored: usize,
    pub pending: usize,
}

impl Tally {
    pub fn of<'a>(mutants: impl IntoIterator<Item = &'a MutantReport>) -> Self {
        let mut tally = Self::default();
        for mutant in mutants {
            *match mutant.status {
                Status::Killed => &mut tally.killed,
                Status::Timeout => &mut tally.timeout,
                Status::Survived => &mut tally.survived,
                Status::NoCoverage => &mut tally.no_coverage,
                Status::RuntimeError => &mut tally.errors,
                Status::Ignored => &mut tally.ignored,
                Status::Pending => &mut tally.pending,
            } += 1;
        }
        tally
    }

    pub fn detected(&self) -> usize {
        self.killed + self.timeout
    }

    /// The mutants that count toward the score.
    pub fn judged(&self) -> usize {
        self.detected() + self.survived + self.no_coverage + self.errors
    }

    /// From 0 to 100, unless nothing was judged.
    pub fn score(&self) -> Option<f64> {
        percentage(self.detected(), self.judged())
    }

    /// The score of the code that tests reach.
    pub fn covered_score(&self) -> Option<f64> {
        percentage(self.detected(), self.judged() - self.no_coverage)
    }

    /// Where the score of all `population` mutants lies with 95% confidence, if these were drawn from them at random.
    /// This is Wilson's interval, which holds up near 0 and 100, corrected for drawing without replacement.
    pub fn interval(&self, population: usize) -> Option<(f64, f64)> {
        let share = self.score()? / 100.0;
        let (drawn, population) = (self.judged() as f64, population as f64);
        let undrawn = ((population - drawn) / (population - 1.0).max(1.0)).max(0.0);
        let spread = Z * Z * undrawn / drawn;
        let centre = (share + spread / 2.0) / (1.0 + spread);
        let margin = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt() / (1.0 + spread);
        Some((100.0 * (centre - margin).max(0.0), 100.0 * (centre + margin).min(1.0)))
    }
}

impl Report {
    pub fn tally(&self) -> Tally {
        Tally::of(self.entries().map(|entry| entry.mutant))
    }
}

fn percentage(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| 100.0 * part as f64 / whole as f64)
}

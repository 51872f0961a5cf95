//! Decides whether a run passes.

use serde::Serialize;

use super::model::{Report, Thresholds};
use super::run_info::{Gate, GatedScore};
use super::score::Tally;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GateOutcome {
    pub passed: bool,
    pub message: String,
}

impl Gate {
    /// Viewers show a score that fails the gate as low.
    pub(super) fn thresholds(&self) -> Thresholds {
        let low = self.fail_under.clamp(0.0, 100.0) as u8;
        Thresholds { high: low.max(80), low }
    }

    fn judge_score(&self, tally: &Tally) -> GateOutcome {
        let (name, score) = match self.score {
            GatedScore::All => ("the score", tally.score()),
            GatedScore::Covered => ("the score of covered code", tally.covered_score()),
        };
        let minimum = self.fail_under;
        match score {
            None if tally.judged() == 0 => passed("there are no mutants to judge".into()),
            None => passed("only covered code is gated, and no test reaches any of these mutants".into()),
            Some(score) if score >= minimum => {
                passed(format!("{name}, {}%, meets the minimum of {minimum}%", beside(score, minimum)))
            }
            Some(score) => failed(format!("{name}, {}%, is below the minimum of {minimum}%", beside(score, minimum))),
        }
    }

    /// A minimum score holds as well, if one was asked for.
    fn judge_count(&self, tally: &Tally, most: usize) -> GateOutcome {
        let missed = tally.survived + tally.errors + if self.score == GatedScore::All { tally.no_coverage } else { 0 };
        let missed_mutants =
            if missed == 1 { "1 mutant was missed".into() } else { format!("{missed} mutants were missed") };
        match self.judge_score(tally) {
            _ if missed > most => failed(format!("{missed_mutants}, and the most allowed is {most}")),
            by_score if !by_score.passed => by_score,
            _ => passed(format!("{missed_mutants}, and the most allowed is {most}")),
        }
    }

    /// `tally` leaves out the accepted mutants, so past the new survivors only errors can lower its score.
    fn judge_against_baseline(&self, tally: &Tally, accepted: usize) -> GateOutcome {
        let new = tally.survived + if self.score == GatedScore::All { tally.no_coverage } else { 0 };
        let by_score = self.judge_score(tally);
        match new {
            0 if by_score.passed => passed(format!("no new survivors; the baseline accepts {accepted}")),
            0 => by_score,
            1 => failed("1 survivor is not in the baseline".into()),
            _ => failed(format!("{new} survivors are not in the baseline")),
        }
    }
}

impl Report {
    pub fn set_gate(&mut self, gate: Gate) {
        self.mutagen.run.gate = gate;
        self.thresholds = gate.thresholds();
    }

    pub fn gate(&self) -> GateOutcome {
        let all = self.tally();
        let unjudged = format!("{} of {} mutants not judged", all.pending, all.judged() + all.pending);
        if all.pending == 0 {
            self.gate_judged(&all)
        } else if !self.mutagen.out_of_time {
            failed(format!("the run is incomplete, with {unjudged}"))
        } else if all.judged() == 0 {
            failed(format!("the time limit came before any verdict, and left {unjudged}"))
        } else {
            let outcome = self.gate_judged(&all);
            GateOutcome { message: format!("{} The time limit left {unjudged}.", outcome.message), ..outcome }
        }
    }

    fn gate_judged(&self, all: &Tally) -> GateOutcome {
        let gate = self.mutagen.run.gate;
        let mutants = || self.entries().map(|entry| entry.mutant);
        let rest = Tally::of(mutants().filter(|mutant| mutant.is_gated()));
        let newer = mutants().filter(|mutant| mutant.mutagen.newer_than_baseline).count();
        let mut outcome = match gate.max_survivors {
            Some(most) if rest.judged() > 0 => gate.judge_count(&rest, most),
            _ if self.mutagen.baseline.is_none() || all.judged() == 0 => gate.judge_score(all),
            _ => gate.judge_against_baseline(&rest, all.judged() - rest.judged() - newer),
        };
        if newer > 0 {
            let missed = if newer == 1 { "1 missed mutant is".into() } else { format!("{newer} missed mutants are") };
            outcome.message += &format!(
                " {missed} of a newer kind than the baseline, and not gated until you run `mutagen baseline`."
            );
        }
        outcome
    }
}

fn passed(why: String) -> GateOutcome {
    GateOutcome { passed: true, message: format!("Passed: {why}.") }
}

fn failed(why: String) -> GateOutcome {
    GateOutcome { passed: false, message: format!("Failed: {why}.") }
}

/// The score with as many decimals as it takes to stay on its side of the minimum: 79.96 is not "80.0, below 80".
fn beside(score: f64, minimum: f64) -> String {
    let same_side = |text: &String| text.parse().is_ok_and(|shown: f64| (shown < minimum) == (score < minimum));
    (1..10).map(|decimals| format!("{score:.decimals$}")).find(same_side).unwrap_or_else(|| score.to_string())
}

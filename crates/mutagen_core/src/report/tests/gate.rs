use super::*;
use Status::*;

fn gated(statuses: &[Status], fail_under: f64, score: GatedScore) -> GateOutcome {
    let mut report = Project::with(statuses).report();
    report.set_gate(Gate { fail_under, score, max_survivors: None });
    report.gate()
}

#[test]
fn errors_count_against_the_score_and_ignored_mutants_do_not_count() {
    let tally = Project::with(&[Killed, Timeout, Survived, NoCoverage, RuntimeError, Ignored]).report().tally();
    assert_eq!((tally.score(), tally.covered_score()), (Some(40.0), Some(50.0)));
}

#[test]
fn a_score_equal_to_the_minimum_passes() {
    let statuses = [vec![Killed; 57], vec![Survived; 43]].concat();
    let outcome = gated(&statuses, 57.0, GatedScore::All);
    assert_eq!(
        (outcome.passed, outcome.message.as_str()),
        (true, "Passed: the score, 57.0%, meets the minimum of 57%.")
    );
}

#[test]
fn a_score_that_only_rounds_to_the_minimum_fails_and_shows_why() {
    let outcome = gated(&[Killed, Killed, Survived], 66.7, GatedScore::All);
    assert!(!outcome.passed);
    assert_eq!(outcome.message, "Failed: the score, 66.67%, is below the minimum of 66.7%.");
}

#[test]
fn the_covered_score_can_be_the_gated_one() {
    assert!(!gated(&[Killed, NoCoverage], 80.0, GatedScore::All).passed);
    assert!(gated(&[Killed, NoCoverage], 80.0, GatedScore::Covered).passed);
    assert!(!gated(&[Killed, Survived, NoCoverage], 80.0, GatedScore::Covered).passed);
    assert!(gated(&[NoCoverage], 80.0, GatedScore::Covered).passed);
}

#[test]
fn a_run_without_mutants_says_so_and_passes() {
    let outcome = gated(&[Ignored], 100.0, GatedScore::All);
    assert_eq!((outcome.passed, outcome.message.as_str()), (true, "Passed: there are no mutants to judge."));
}

#[test]
fn a_partial_run_never_passes() {
    let outcome = gated(&[Killed, Pending], 0.0, GatedScore::All);
    assert!(!outcome.passed);
    assert_has(&outcome.message, "1 of 2 mutants not judged");
}

#[test]
fn the_interval_is_wilsons_and_narrows_as_the_sample_nears_the_population() {
    let tally = Tally { killed: 80, survived: 20, ..Tally::default() };
    let rounded = |population| tally.interval(population).map(|(low, high)| format!("{low:.1} {high:.1}")).unwrap();
    assert_eq!(rounded(100_000_000), "71.1 86.7");
    assert_eq!(rounded(200), "73.9 85.0");
    assert_eq!(rounded(100), "80.0 80.0");
}

#[test]
fn the_interval_holds_the_true_score_in_about_95_of_100_samples() {
    let mut random = fastrand::Rng::with_seed(1);
    let covering = (0..1000).filter(|_| {
        let killed = random.choose_multiple(0..400, 100).into_iter().filter(|mutant| *mutant < 300).count();
        let (low, high) = Tally { killed, survived: 100 - killed, ..Tally::default() }.interval(400).unwrap();
        (low..=high).contains(&75.0)
    });
    assert!((925..=975).contains(&covering.count()));
}

#[test]
fn a_count_of_missed_mutants_gates_beside_any_minimum_score() {
    let gate = |max_survivors, fail_under, score| {
        let mut report = Project::with(&[Killed, Survived, NoCoverage]).report();
        report.set_gate(Gate { fail_under, score, max_survivors: Some(max_survivors) });
        saved_and_loaded(&report).gate().message
    };
    assert_eq!(gate(2, 0.0, GatedScore::All), "Passed: 2 mutants were missed, and the most allowed is 2.");
    assert_eq!(gate(1, 0.0, GatedScore::All), "Failed: 2 mutants were missed, and the most allowed is 1.");
    assert_eq!(gate(1, 0.0, GatedScore::Covered), "Passed: 1 mutant was missed, and the most allowed is 1.");
    assert_has(&gate(2, 50.0, GatedScore::All), "Failed: the score, 33.3%");
}

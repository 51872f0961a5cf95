//! Random suites, whose true verdicts are known.

use fastrand::Rng;

use super::project::{Effect, Kind, Project, Quirk, Test, calling};
use super::worker::plain_verdict;
use crate::model::findings::Status;
use crate::protocol::task::Ending;

const PROJECTS: u64 = 40;
const LARGE_PROJECTS: u64 = 10;
const UNRELATED_TESTS: usize = 1001;
const EDITS: usize = 3;

#[test]
fn every_verdict_is_the_plain_suites_with_or_without_a_cache() {
    let projects = std::env::var("MUTAGEN_TEST_CASES").map_or(PROJECTS, |count| count.parse().unwrap());
    for seed in 0..projects {
        let mut random = Rng::with_seed(seed);
        let mut project = random_project(&mut random, 0);
        let mut cache = Vec::new();
        for edits in 0..=EDITS {
            project.selected =
                if random.bool() { project.methods.len() } else { random.usize(1..=project.methods.len()) };
            let run = project.run_with(&cache, &[]).unwrap_or_else(|why| panic!("seed {seed}: {why:?}"));
            let truth = (0..project.selected).map(|method| detected_alike(plain_verdict(&project, method)));
            let verdicts: Vec<Status> = run.statuses().into_iter().map(detected_alike).collect();
            assert_eq!(verdicts, truth.collect::<Vec<_>>(), "seed {seed}, after {edits} edits: {project:?}");
            cache = run.cache;
            edit(&mut project, &mut random);
        }
    }
}

#[test]
fn in_a_large_suite_the_related_tests_give_the_plain_suites_verdicts() {
    for seed in 0..LARGE_PROJECTS {
        let mut random = Rng::with_seed(seed);
        let mut project = random_project(&mut random, UNRELATED_TESTS);
        for test in &mut project.tests {
            *(if random.bool() { &mut test.names_the_class } else { &mut test.uses_the_class }) = true;
        }
        project.tests.extend(vec![calling(&[]); UNRELATED_TESTS]);
        let run = project.run_with(&[], &[]).unwrap_or_else(|why| panic!("seed {seed}: {why:?}"));
        let truth = (0..project.methods.len()).map(|method| detected_alike(plain_verdict(&project, method)));
        let verdicts: Vec<Status> = run.statuses().into_iter().map(detected_alike).collect();
        assert_eq!(verdicts, truth.collect::<Vec<_>>(), "seed {seed}");
    }
}

/// A mutant that fails one test and hangs another gets the verdict of whichever runs first.
fn detected_alike(status: Status) -> Status {
    if status == Status::Timeout { Status::Killed } else { status }
}

/// In a slow suite a test needs only tests of its own file: no others are looked for there.
fn random_project(random: &mut Rng, tests_to_come: usize) -> Project {
    let kind = |random: &mut Rng| {
        *[Kind::Memoized, Kind::CacheHit, Kind::LeaksState, Kind::AtLoad]
            .get(random.usize(..12))
            .unwrap_or(&Kind::Plain)
    };
    let kinds: Vec<Kind> = (0..random.usize(1..30)).map(|_| kind(random)).collect();
    let mut project = Project { jobs: random.usize(1..=3), seed: random.u64(..), ..Project::new(&kinds, []) };
    // The largest suites are traced in pieces.
    let tests = if random.u8(..8) == 0 { 60 } else { random.usize(1..12) };
    project.tests = (0..tests).map(|_| random_test(&project, random)).collect();
    project.shuffled = random.bool();
    project.tests_per_file = random.usize(1..=4);
    // A slow suite is not simply run again whole, and its tests are too dear to repeat.
    project.test_seconds = *random.choice(&[0.001, 0.001, 0.3, 8.0]).unwrap();
    let slow = project.test_seconds * (tests + tests_to_come + EDITS) as f64 >= 60.0;
    for (number, test) in project.tests.iter_mut().enumerate().filter(|_| !project.shuffled) {
        let first_needed = if slow { number - number % project.tests_per_file } else { 0 };
        test.quirk = match random.u8(..12) {
            0 if number > first_needed => Some(Quirk::Needs(random.usize(first_needed..number))),
            1 if number + 1 < tests => Some(Quirk::SpoiltBy(random.usize(number + 1..tests))),
            _ => None,
        };
    }
    for method in &mut project.methods {
        method.mutant_breaks_loading = method.kind == Kind::AtLoad && random.u8(..4) == 0;
    }
    project.mishaps = match random.u8(..6) {
        0 => vec![Ending::Lost("its process died".to_owned())],
        1 => vec![Ending::Signalled("KILL".to_owned())],
        _ => Vec::new(),
    };
    project.settings.matrix = random.u8(..8) == 0;
    project
}

fn random_test(project: &Project, random: &mut Rng) -> Test {
    let calls: Vec<usize> = (0..project.methods.len()).filter(|_| random.u8(..4) == 0).collect();
    let mut test = Test { reads_the_rates: random.u8(..4) == 0, ..calling(&calls) };
    for (number, method) in project.methods.iter().enumerate() {
        let can_see = calls.contains(&number) || matches!(method.kind, Kind::LeaksState | Kind::AtLoad);
        if can_see && random.usize(..4 + project.tests.len()) == 0 {
            let rare = [Effect::Crashes, Effect::Loops, Effect::Hangs];
            test = test.on(number, *rare.get(random.usize(..12)).unwrap_or(&Effect::Fails));
        }
    }
    test
}

/// Changes a file that some tests read, rewrites a test, adds one, or edits a method in a way that changes what one of its callers catches.
fn edit(project: &mut Project, random: &mut Rng) {
    let (method, number) = (random.usize(..project.methods.len()), random.usize(..project.tests.len()));
    let Test { quirk, revision, .. } = project.tests[number];
    match random.u8(..4) {
        3 => {
            project.rates_revision += 1;
            project.tests.iter_mut().filter(|test| test.reads_the_rates).for_each(|test| test.effects.clear());
        }
        0 => project.tests[number] = Test { quirk, revision: revision + 1, ..random_test(project, random) },
        1 => project.tests.push(random_test(project, random)),
        _ => {
            project.methods[method].revision += 1;
            if let Some(caller) = project.tests.iter_mut().find(|test| test.calls.contains(&method)) {
                let other = *random.choice(&caller.calls).unwrap();
                if caller.effects.remove(&other).is_none() {
                    caller.effects.insert(other, Effect::Fails);
                }
            }
        }
    }
}

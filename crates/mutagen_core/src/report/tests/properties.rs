//! Seeded random cases. `MUTAGEN_FUZZ_CASES=100000` runs more of them.

use fastrand::Rng;
use serde_json::{Value, json};

use super::*;
use crate::model::observation::{Infection, Observation, Watched};
use Status::*;

const PIECES: [&str; 14] =
    ["a", "1", " + ", "é", "日本", "😀", "\n", "\r\n", "\t", "`", "\"", "# ", "\u{feff}", "\u{2028}"];

fn for_each_seed(check: impl Fn(&mut Rng)) {
    let cases = std::env::var("MUTAGEN_FUZZ_CASES").map_or(150, |cases| cases.parse().expect("a number of cases"));
    for seed in 0..cases {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "failed with seed {seed}");
    }
}

fn text(random: &mut Rng, most_pieces: usize) -> String {
    (0..random.usize(0..=most_pieces)).map(|_| random.choice(PIECES).unwrap()).collect()
}

fn project(random: &mut Rng) -> Project {
    let mut project = Project::default();
    let tests: Vec<_> = (0..4).map(|number| project.test(&format!("test {number}"), random.u32(1..4))).collect();
    project.findings.set_aside = vec![(tests[0], "flaky".into())];
    project.findings.notices = vec!["b".into(), "a".into()];
    for file in 0..random.usize(0..4) {
        let source = text(random, 30);
        project.file(&format!("lib/{file}.rb"), &source);
        let boundaries: Vec<_> = (0..=source.len()).filter(|offset| source.is_char_boundary(*offset)).collect();
        for mutant in 0..random.usize(0..6) {
            let [from, to] = [(); 2].map(|()| *random.choice(&boundaries).unwrap());
            let id = format!("{file}-{mutant}");
            project.findings.judgements.insert(id.clone(), judgement(random, &tests));
            project.catalog.files[file].mutants.push(Mutant {
                id,
                wordless_id: None,
                operator: random.choice(["body", "call"]).unwrap(),
                edit: Edit { range: from.min(to)..from.max(to), text: text(random, 4).into() },
                swap: random.bool().then(|| Edit { range: 0..source.len(), text: Vec::new() }),
                description: text(random, 4),
                subject: text(random, 1),
                ignored: None,
            });
        }
    }
    project
}

fn judgement(random: &mut Rng, tests: &[Digest]) -> Judgement {
    let infection = Infection { watched: Watched::Comparison, differs_on: random.u8(..) };
    let operands = vec![(text(random, 1), text(random, 1))];
    Judgement {
        status: random.choice([Killed, Timeout, Survived, Survived, NoCoverage, RuntimeError, Ignored]).unwrap(),
        reason: random.bool().then(|| text(random, 5)),
        covered_by: tests[random.usize(..tests.len())..].to_vec(),
        killed_by: tests[..random.usize(..2)].to_vec(),
        observation: random.bool().then(|| Observation { infection, inputs: random.u8(..), operands }),
        ..Judgement::default()
    }
}

#[test]
fn shards_in_any_order_merge_to_exactly_the_single_runs_report() {
    for_each_seed(|random| {
        let (project, total) = (project(random), random.u32(1..8));
        let mut shards: Vec<_> = (1..=total).map(|index| project.shard(index, total)).collect();
        random.shuffle(&mut shards);
        assert_eq!(merge(shards).unwrap().to_json(), project.report().to_json());
    });
}

/// As a viewer in JavaScript would do it.
fn replaced(source: &str, mutant: &MutantReport) -> String {
    let units: Vec<_> = source.encode_utf16().collect();
    let offset = |Position { line, column }| {
        let earlier_lines = units.split_inclusive(|unit| *unit == u16::from(b'\n')).take(line as usize - 1);
        earlier_lines.map(<[u16]>::len).sum::<usize>() + column as usize - 1
    };
    let [before, after] = [&units[..offset(mutant.location.start)], &units[offset(mutant.location.end)..]];
    String::from_utf16(before).unwrap() + &mutant.replacement + &String::from_utf16(after).unwrap()
}

#[test]
fn the_replacement_over_the_location_gives_the_edited_program() {
    for_each_seed(|random| {
        let project = project(random);
        let report = saved_and_loaded(&project.report());
        for MutatedFile { source, mutants } in &project.catalog.files {
            for mutant in mutants {
                let entry = report.find(&mutant.id).unwrap();
                assert_eq!(replaced(&entry.file.source, entry.mutant).as_bytes(), mutant.edit.apply(&source.bytes));
            }
        }
    });
}

#[test]
fn the_pages_ranges_hold_exactly_the_text_that_is_edited() {
    for_each_seed(|random| {
        let project = project(random);
        let page = project.report().render(Format::Html, &PLAIN);
        let data: Value =
            serde_json::from_str(page.split("id=\"report\">").nth(1).unwrap().split('<').next().unwrap()).unwrap();
        let shown: Vec<_> =
            data["files"].as_array().unwrap().iter().flat_map(|it| it["mutants"].as_array().unwrap()).collect();
        for MutatedFile { source, mutants } in &project.catalog.files {
            let units = |offset| source.decode(&source.bytes[..offset]).encode_utf16().count();
            for Mutant { id, edit, .. } in mutants {
                let range = &shown.iter().find(|it| it["id"] == **id).unwrap()["range"];
                assert_eq!(*range, json!([units(edit.range.start), units(edit.range.end)]));
            }
        }
    });
}

/// Changes some values to others of their type, so that most results still load.
fn mangle(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(members) => members.values_mut().for_each(|member| mangle(member, random)),
        Value::Array(items) if !items.is_empty() && random.u8(..20) == 0 => items.push(items[0].clone()),
        Value::Array(items) => items.iter_mut().for_each(|item| mangle(item, random)),
        Value::Number(_) if random.u8(..8) == 0 => {
            *value = json!(random.choice([0, 1, 2, 3, 7, 100, u32::MAX]).unwrap())
        }
        Value::String(_) if random.u8(..100) == 0 => *value = json!(text(random, 8)),
        Value::Bool(flag) => *flag = random.bool(),
        _ => {}
    }
}

#[test]
fn a_mangled_report_is_refused_by_name_or_renders_in_every_format() {
    for_each_seed(|random| {
        let sample = Some(Sample { size: 5, population: 9, seed: 0 });
        let run = RunInfo { sample, shard: Some(Shard { index: 1, total: 1 }), ..RunInfo::default() };
        let original = project(random).run(run, |_| true);
        let mut json = parsed(&original, Format::Json);
        mangle(&mut json, random);
        let mut bytes = json.to_string().into_bytes();
        if random.u8(..4) == 0 {
            *random.choice(&mut bytes).unwrap() = random.u8(..);
        }
        let report = match Report::from_json("mangled.json", &bytes) {
            Ok(report) => report,
            Err(error) => return assert_has(&error.to_string(), "mangled.json"),
        };
        for name in Format::NAMES {
            assert!(report.render(name.parse().unwrap(), &PLAIN).split_inclusive('\n').all(|it| it.ends_with('\n')));
        }
        for entry in report.entries() {
            assert!(report.show(&entry.mutant.id, &PLAIN).is_ok());
        }
        assert_has(&report.listing(true, &PLAIN), " file");
        let failures = original.entries().map(|entry| (entry.mutant.id.clone(), None)).collect();
        assert_has(&report.compare(&PlainRuns { failures, ..PlainRuns::default() }, &PLAIN).text, "Checked");
        assert_eq!(Baseline::default().update(&report).removed, 0);
        assert!(merge(vec![("a".into(), report.clone()), ("b".into(), report)]).is_err());
    });
}

#[test]
fn a_file_in_another_encoding_is_reported_as_utf8_with_its_edits_in_place() {
    let (bytes, ..) = encoding_rs::SHIFT_JIS.encode("# encoding: Shift_JIS\ndef f(a) = a == '表' ? 'ソ' : a + 1\n");
    let source = Source::new("lib/a.rb", bytes);
    let catalog = Catalog::build(vec![source.clone()], &Default::default()).unwrap();
    let report = Project { catalog: catalog.clone(), ..Project::default() }.report();
    assert!(catalog.files[0].mutants.len() > 5);
    for mutant in &catalog.files[0].mutants {
        let entry = report.find(&mutant.id).unwrap();
        assert_eq!(replaced(&entry.file.source, entry.mutant), source.decode(&mutant.edit.apply(&source.bytes)));
    }
}

use serde_json::json;

use super::*;

/// One mutant for each method.
fn methods(count: usize) -> String {
    (0..count).map(|number| format!("def m{number}\n  a + b\nend\n")).collect()
}

#[test]
fn a_sample_has_the_size_asked_for_rounded_up() {
    let catalog = catalog(&[("a.rb", &methods(500))]);
    let size = |amount| select(&catalog, json!({ "sample": amount })).ids.len();
    assert_eq!(size(json!({ "count": 7 })), 7);
    assert_eq!(size(json!({ "percent": 25 })), 125);
    assert_eq!(size(json!({ "percent": 2.2 })), 11);
    assert_eq!(size(json!({ "percent": 0.3 })), 2);
    assert_eq!(size(json!({ "percent": 0.000000000001 })), 1);
}

#[test]
fn a_sample_of_everything_is_no_sample() {
    let selected = select(&catalog(&[("a.rb", &methods(5))]), json!({ "sample": { "count": 5 } }));
    assert_eq!((selected.ids.len(), selected.sample), (5, None));
}

#[test]
fn ignored_mutants_stay_and_take_no_place_in_a_sample() {
    let catalog = catalog(&[("a.rb", ORDER)]);
    let selected = select(&catalog, json!({ "sample": { "count": 1 }, "seed": 9 }));
    assert_eq!(selected.sample, Some(Sample { size: 1, population: 2, seed: 9 }));
    assert_eq!(selected.ids.len(), 2);
    assert!(places(&catalog, &selected.ids).contains(&"a.rb:12".into()));
}

#[test]
fn the_seed_alone_changes_a_sample_and_a_larger_one_holds_a_smaller() {
    let catalog = catalog(&[("a.rb", &methods(100))]);
    let drawn = |count: usize, seed: u64| select(&catalog, json!({ "sample": { "count": count }, "seed": seed })).ids;
    assert_eq!(drawn(20, 1), drawn(20, 1));
    assert_ne!(drawn(20, 1), drawn(20, 2));
    assert!(drawn(20, 1).is_subset(&drawn(30, 1)));
}

#[test]
fn shards_split_the_sample_into_disjoint_and_even_parts() {
    let catalog = catalog(&[("a.rb", &methods(1000)), ("b.rb", ORDER)]);
    let whole = select(&catalog, json!({ "sample": { "percent": 50 } }));
    for total in 1..=7 {
        let mut joined = HashSet::new();
        for index in 1..=total {
            let shard = json!({ "index": index, "total": total });
            let part = select(&catalog, json!({ "sample": { "percent": 50 }, "shard": shard }));
            assert_eq!((part.digest, part.sample), (whole.digest, whole.sample));
            assert!(part.ids.len() > whole.ids.len() / total / 2, "shard {index}/{total} is starved");
            assert!(part.ids.is_disjoint(&joined));
            joined.extend(part.ids);
        }
        assert_eq!(joined, whole.ids);
    }
}

#[test]
fn a_mutant_stays_in_its_shard_as_other_code_changes() {
    let shard = |text: &str| select(&catalog(&[("a.rb", text)]), json!({ "shard": { "index": 2, "total": 3 } })).ids;
    let before = shard(&methods(30));
    assert!(!before.is_empty());
    assert!(before.is_subset(&shard(&format!("def first\n  a - b\nend\n{}", methods(40)))));
}

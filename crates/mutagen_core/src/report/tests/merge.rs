use super::*;

fn shards() -> Vec<(String, Report)> {
    let project = Project::with(&[Status::Killed; 20]);
    (1..=3).map(|index| project.shard(index, 3)).collect()
}

fn refusal(spoil: impl FnOnce(&mut Vec<(String, Report)>)) -> String {
    let mut shards = shards();
    spoil(&mut shards);
    merge(shards).unwrap_err().to_string()
}

#[test]
fn missing_shards_are_named() {
    assert_has(&refusal(|shards| drop(shards.remove(1))), "Missing shard 2/3.");
    assert_has(&refusal(|shards| shards.truncate(1)), "Missing shard 2/3, shard 3/3.");
    assert_eq!(merge(Vec::new()), Err(MergeError::Empty));
}

#[test]
fn a_huge_number_of_missing_shards_is_counted() {
    let only = Project::default().shard(1, u32::MAX);
    assert_has(&merge(vec![only]).unwrap_err().to_string(), &format!("and {} more", u32::MAX - 21));
}

#[test]
fn a_doubled_shard_is_named_with_both_files() {
    let message = refusal(|shards| shards.push(("copy.json".into(), shards[1].1.clone())));
    assert_has(&message, "Shard 2/3 is given twice, as shard-2.json and as copy.json");
}

#[test]
fn a_partial_shard_is_named() {
    let message = refusal(|shards| shards[2] = Project::with(&[Status::Pending; 20]).shard(3, 3));
    assert_has(&message, "shard-3.json (shard 3/3) is partial");
}

#[test]
fn a_shard_from_other_sources_is_named_with_the_file() {
    let edited = refusal(|shards| {
        shards[1] = Project::with(&[Status::Killed; 21]).shard(2, 3);
        shards[1].1.mutagen.run.settings.insert("selection".into(), "other".into());
    });
    assert_has(&edited, "shard-2.json (shard 2/3) ran on different sources from shard-1.json (shard 1/3): lib/a.rb");

    let mut larger = Project::with(&[Status::Killed; 20]);
    larger.file("lib/new.rb", "");
    assert_has(&refusal(|shards| shards[2] = larger.shard(3, 3)), "lib/new.rb differs");
}

#[test]
fn a_shard_with_other_settings_is_named_with_the_setting() {
    let setting = refusal(|shards| drop(shards[2].1.mutagen.run.settings.insert("load_time".into(), "skip".into())));
    assert_has(&setting, "shard-3.json (shard 3/3) ran with different settings");
    assert_has(&setting, "load_time is \"skip\", not null");
    assert_has(&refusal(|shards| shards[1] = Project::with(&[Status::Killed; 20]).shard(2, 4)), "shards is 4, not 3");
    assert_has(&refusal(|shards| shards[1].1.framework.version = "9.9.9".into()), "version is \"9.9.9\"");
    assert_has(&refusal(|shards| shards[1].1.accept(&Baseline::default())), "the baseline is");
}

#[test]
fn a_setting_that_a_shard_lacks_counts_as_not_set() {
    let mut mixed = shards();
    mixed[1].1.mutagen.run.settings.insert("require".into(), serde_json::Value::Null);
    assert_eq!(merge(mixed.clone()), merge(shards()));

    mixed[2].1.mutagen.run.settings.insert("require".into(), "hooks.rb".into());
    assert_has(&merge(mixed).unwrap_err().to_string(), "require is \"hooks.rb\", not null");
}

#[test]
fn quick_shards_merge_only_with_each_other() {
    let mut mixed = shards();
    mixed[1].1.mutagen.run.settings.insert("quick".into(), false.into());
    assert_eq!(merge(mixed.clone()), merge(shards()));

    mixed[2].1.mutagen.run.settings.insert("quick".into(), true.into());
    assert_has(&merge(mixed.clone()).unwrap_err().to_string(), "quick is true, not false");

    mixed.iter_mut().for_each(|(_, shard)| drop(shard.mutagen.run.settings.insert("quick".into(), true.into())));
    assert!(merge(mixed).unwrap().mutagen.run.quick());
}

#[test]
fn shards_that_share_a_mutant_are_refused() {
    assert_has(&refusal(|shards| shards[1].1.files = shards[0].1.files.clone()), "both hold mutant");
}

#[test]
fn a_shard_number_out_of_range_is_refused() {
    let message = refusal(|shards| shards[0].1.mutagen.run.shard = Some(Shard { index: 4, total: 3 }));
    assert_has(&message, "shard-1.json (shard 4/3) is not a shard");
}

#[test]
fn a_whole_report_passes_through_alone_but_not_beside_shards() {
    let whole = ("report.json".to_string(), Project::with(&[Status::Killed; 20]).report());
    assert_eq!(merge(vec![whole.clone()]).as_ref(), Ok(&whole.1));
    assert_has(&refusal(|shards| shards.push(whole)), "report.json is not a shard's report");
}

#[test]
fn shards_may_differ_in_their_gates_and_their_times_add_up() {
    let mut shards = shards();
    shards[1].1.set_gate(Gate { fail_under: 0.0, ..Gate::default() });
    shards.iter_mut().for_each(|(_, report)| report.performance.mutation = 100);
    assert_eq!(merge(shards).unwrap().performance.mutation, 300);
}

use super::*;
use crate::mutate::selection::tests::{ORDER, all_ids, catalog, catalog_with};

#[test]
fn splicing_applies_every_edit_and_leaves_other_files_out() {
    let catalog = catalog(&[("a.rb", "x = a + b\ny = c * d\n"), ("b.rb", "z = e - f\n")]);
    let ids = catalog.files[0].mutants.iter().map(|mutant| mutant.id.clone()).collect();
    let files = Activation::spliced(&catalog, &ids).unwrap().files;
    assert_eq!(files, [("a.rb".to_string(), b"x = a - b\ny = c / d\n".to_vec())]);
}

#[test]
fn two_edits_of_one_place_are_refused() {
    let catalog = catalog_with("comparison", &[("a.rb", "x = a > b\n")]);
    assert!(Activation::spliced(&catalog, &all_ids(&catalog)).is_err());
}

#[test]
fn tracking_gives_each_mutant_one_probe_that_is_in_its_own_file() {
    let catalog = catalog(&[("a.rb", ORDER), ("b.rb", "def z = e - f\n")]);
    let Activation { files, probes } = Activation::tracked(&catalog, &all_ids(&catalog));
    for (file, (_, bytes)) in catalog.files.iter().zip(&files) {
        for mutant in &file.mutants {
            let holders: Vec<_> = (0..probes.len()).filter(|&probe| probes[probe].contains(&mutant.id)).collect();
            assert_eq!(holders.len(), usize::from(mutant.ignored.is_none()));
            assert!(holders.iter().all(|probe| String::from_utf8_lossy(bytes).contains(&format!("hit({probe})"))));
        }
    }
}

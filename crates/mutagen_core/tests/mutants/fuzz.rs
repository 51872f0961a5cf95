//! Mangled Ruby must never make the parser's wrapper or the walk panic. `MUTAGEN_FUZZ_CASES` asks for more cases.

use fastrand::Rng;
use mutagen_core::mutate::catalog::Catalog;
use mutagen_core::syntax::Source;

use crate::{hazards, with_operators};

const DEFAULT_CASES: u64 = 2_000;
const CASES_PER_CATALOG: usize = 500;

const INSERTIONS: &[&[u8]] = &[
    b"(*)",
    b"(**)",
    b"\n&& ",
    b" # mutagen:disable\n",
    b"\n# mutagen:enable\n",
    b"\r\n",
    b"<<~A",
    b"\nA\n",
    b"\n__END__\n",
    b"\x95\x5C",
    b"\xFF",
    b"\xEF\xBB\xBF",
    b"\0",
    b"#{",
    b" it ",
    b"?",
    b"()",
];
const HEADERS: &[&[u8]] = &[b"", b"", b"# coding: sjis\n", b"# coding: iso-8859-1\n", b"\xEF\xBB\xBF"];

fn mangled(seed: u64, corpus: &[String]) -> Source {
    let mut random = Rng::with_seed(seed);
    let mut bytes = random.choice(corpus).unwrap().clone().into_bytes();
    for _ in 0..random.usize(1..4) {
        let donor = random.choice(corpus).unwrap().as_bytes();
        let from = random.usize(..donor.len());
        let insertion = match random.u8(..3) {
            0 => &[],
            1 => &donor[from..donor.len().min(from + random.usize(..12))],
            _ => *random.choice(INSERTIONS).unwrap(),
        };
        let start = random.usize(..=bytes.len());
        bytes.splice(start..bytes.len().min(start + random.usize(..4)), insertion.iter().copied());
    }
    Source::new(format!("seed-{seed}.rb"), [random.choice(HEADERS).unwrap(), &bytes[..]].concat())
}

#[test]
fn mangled_files_give_sound_edits_or_a_reason() {
    let cases = std::env::var("MUTAGEN_FUZZ_CASES").map_or(DEFAULT_CASES, |count| count.parse().unwrap());
    let corpus: Vec<String> = hazards::methods().collect();
    let mut parsed = 0;
    for first in (0..cases).step_by(CASES_PER_CATALOG) {
        let sources = (first..cases).take(CASES_PER_CATALOG).map(|seed| mangled(seed, &corpus)).collect();
        // Mangling can put any word after `mutagen:disable`.
        let Ok(catalog) = Catalog::build(sources, &with_operators("all")) else { continue };
        for file in &catalog.files {
            parsed += 1;
            for edit in file.mutants.iter().flat_map(|mutant| mutant.swap.iter().chain([&mutant.edit])) {
                assert!(file.source.bytes.get(edit.range.clone()).is_some(), "{}: {edit:?}", file.source.path);
                assert!(file.source.position(edit.range.start) <= file.source.position(edit.range.end));
            }
        }
    }
    assert!(parsed > cases / 10, "only {parsed} of {cases} files reached the walk");
}

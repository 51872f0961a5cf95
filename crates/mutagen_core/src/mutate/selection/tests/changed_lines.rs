use super::*;

const SUMS: &str = "a + 1\nb + 2\n\nc + 3\n";

const DIFF: &str = "\
diff --git a/lib/a.rb b/lib/a.rb
index 1111111..2222222 100644
--- a/lib/a.rb
+++ b/lib/a.rb
@@ -1,4 +1,4 @@
 a + 1
-b - 2
+b + 2
 
 c + 3
";

fn paths(sources: &[&str], prefix: &str) -> DiffPaths {
    let sources = sources.iter().map(|path| path.to_string()).collect();
    DiffPaths { sources, prefix: prefix.into(), foreign: true, ..DiffPaths::default() }
}

/// Every source holds `SUMS`.
fn changed(diff: impl AsRef<[u8]>, paths: &DiffPaths) -> Result<(Vec<String>, Vec<String>), DiffError> {
    let changes = ChangedLines::parse(diff.as_ref(), paths)?;
    let catalog = catalog(&changes.paths().into_iter().map(|path| (path, SUMS)).collect::<Vec<_>>());
    let selected = Selection::default().apply(&catalog, Some(&changes)).unwrap();
    Ok((places(&catalog, &selected.ids), selected.warnings))
}

fn lines(diff: impl AsRef<[u8]>, paths: &DiffPaths) -> Vec<String> {
    let (lines, warnings) = changed(diff, paths).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    lines
}

#[test]
fn a_diff_selects_its_added_lines_however_it_was_made_or_saved() {
    let plain = DIFF.split_once("--- ").map(|(_, rest)| format!("--- {rest}")).unwrap();
    let forms: [Vec<u8>; 12] = [
        DIFF.into(),
        DIFF.replace('\n', "  \n").into(),
        DIFF.replace('\n', "\r\n").into(),
        format!("\u{feff}{DIFF}").into(),
        format!("\u{feff}{DIFF}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        DIFF.replace("\n \n", "\n\n").trim_end().into(),
        DIFF.replace("1,4", "1,3").replace("\n \n c + 3\n", "").into(),
        DIFF.replace(" a/", " ").replace(" b/", " ").into(),
        DIFF.replace(" a/", " i/").replace(" b/", " w/").into(),
        format!("From 1a2b Mon Sep 17 00:00:00 2001\nSubject: Add\n\n---\n lib/a.rb | 2 +-\n\n{DIFF}-- \n2.47\n")
            .into(),
        plain.clone().into(),
        plain.replace("b/lib/a.rb", "/shop-2.0/lib/a.rb\t2026-01-01 10:00:00 +0000").into(),
    ];
    for form in forms {
        assert_eq!(lines(&form, &paths(&["lib/a.rb"], "")), ["lib/a.rb:2"], "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn quoted_and_spaced_names_are_read() {
    let quoted = DIFF.replace("a/lib/a.rb", r#""a/lib/\303\251 \"x\".rb""#);
    let quoted = quoted.replace("b/lib/a.rb", r#""b/lib/\303\251 \"x\".rb""#);
    assert_eq!(lines(quoted, &paths(&["lib/é \"x\".rb"], "")), ["lib/é \"x\".rb:2"]);
    let spaced = DIFF.replace("a.rb", "a b.rb").replace("--- a/lib/a b.rb", "--- a/lib/a b.rb\t");
    assert_eq!(lines(spaced, &paths(&["lib/a b.rb"], "")), ["lib/a b.rb:2"]);
}

#[test]
fn renames_deletions_and_binary_files_add_no_line() {
    let others = "\
diff --git a/old.rb b/moved.rb\nsimilarity index 100%\nrename from old.rb\nrename to moved.rb
diff --git a/logo.png b/logo.png\nindex 1..2 100644\nBinary files a/logo.png and b/logo.png differ
diff --git a/gone.rb b/gone.rb\ndeleted file mode 100644\n--- a/gone.rb\n+++ /dev/null\n@@ -1 +0,0 @@\n-x + 1
diff --git a/cut.rb b/cut.rb\n--- a/cut.rb\n+++ b/cut.rb\n@@ -2 +1,0 @@\n--- a comment\n";
    let paths = paths(&["lib/a.rb", "moved.rb", "cut.rb"], "");
    assert!(lines(others, &paths).is_empty());
    assert_eq!(lines(format!("{others}{DIFF}"), &paths), ["lib/a.rb:2"]);
    let renamed =
        DIFF.replace("a/lib/a.rb", "a/old.rb").replace("index", "rename from old.rb\nrename to lib/a.rb\nindex");
    assert_eq!(lines(renamed, &paths), ["lib/a.rb:2"]);
}

#[test]
fn a_project_in_a_subfolder_takes_its_own_files_only() {
    let paths = paths(&["lib/a.rb"], "apps/shop/");
    assert_eq!(lines(DIFF.replace("/lib/", "/apps/shop/lib/"), &paths), ["lib/a.rb:2"]);
    assert_eq!(lines(DIFF, &paths), ["lib/a.rb:2"], "made with --relative");
    let namesake = DIFF.replace("/lib/", "/apps/blog/lib/").replace("+b + 2", "+b * 2");
    let warning = "the diff's b/apps/blog/lib/a.rb is not taken for lib/a.rb, whose text differs.";
    assert_eq!(changed(namesake, &paths), Ok((vec![], vec![warning.into()])));
}

#[test]
fn our_own_diff_is_never_guessed_at() {
    let paths = DiffPaths { foreign: false, ..paths(&["lib/a.rb"], "") };
    assert!(lines(DIFF.replace("/lib/", "/vendor/lib/"), &paths).is_empty());
}

#[test]
fn an_untracked_source_is_new_throughout() {
    let untracked = ["new.rb".into(), "notes.txt".into()].into();
    assert_eq!(
        lines("", &DiffPaths { untracked, ..paths(&["new.rb", "old.rb"], "") }),
        ["new.rb:1", "new.rb:2", "new.rb:4"]
    );
}

#[test]
fn a_diff_of_another_version_draws_a_warning() {
    let (_, warnings) = changed(DIFF.replace("+1,4", "+2,4"), &paths(&["lib/a.rb"], "")).unwrap();
    assert!(warnings[0].starts_with("the diff does not match lib/a.rb:2"), "{warnings:?}");
}

#[test]
fn what_is_not_a_whole_diff_is_refused() {
    let paths = paths(&["lib/a.rb"], "");
    let broken = [
        "lib/a.rb\n".to_string(),
        "--- a title ---\n".into(),
        DIFF.split_once("+b").unwrap().0.into(),
        DIFF.replace("@@ -1,4 +1,4 @@", "@@@ -1,4 -1,4 +1,4 @@@"),
        DIFF.replace("1,4", "1,1") + "@@ -9 +9 @@\n-x\n+y\n",
    ];
    for text in broken {
        assert!(matches!(changed(&text, &paths), Err(DiffError::Malformed(_))), "{text}");
    }
    assert_eq!(changed(DIFF.replace("\n+b", "\n\u{1b}[32m+b"), &paths), Err(DiffError::Colored));
}

/// `MUTAGEN_FUZZ_CASES` raises the number of cases.
#[test]
fn a_mangled_diff_is_refused_or_selects_only_lines_that_it_adds() {
    const PIECES: [&str; 14] =
        ["\n", "\r", "@@", "+", "-", "\\", "\"", "\t", "0", "18446744073709551615", "--- ", "+++ ", "é", "diff --git "];
    let cases = std::env::var("MUTAGEN_FUZZ_CASES").map_or(5_000, |cases| cases.parse().unwrap());
    let (paths, source) = (paths(&["lib/a.rb"], ""), Source::new("lib/a.rb", SUMS));
    let mut accepted = 0;
    for seed in 0..cases {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut diff = DIFF.repeat(random.usize(1..3)).into_bytes();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=diff.len());
            let end = (start + random.usize(..3) * random.usize(..12)).min(diff.len());
            let text = match random.u8(..3) {
                0 => PIECES[random.usize(..PIECES.len())].into(),
                1 => vec![random.u8(..)],
                _ => diff[start..end].repeat(random.usize(..3)),
            };
            diff.splice(start..end, text);
        }
        let Ok(changes) = ChangedLines::parse(&diff, &paths) else { continue };
        let mut warnings = Vec::new();
        let lines = changes.lines_of(&source, &mut warnings).unwrap();
        let text = String::from_utf8_lossy(&diff);
        let added: Vec<_> = text.lines().filter_map(|line| line.strip_prefix('+')).map(str::trim).collect();
        for line in lines.into_iter().filter(|_| warnings.is_empty()) {
            assert!(added.contains(&SUMS.lines().nth(line - 1).unwrap()), "seed {seed}: line {line} of\n{text}");
            accepted += 1;
        }
    }
    assert!(accepted > cases / 50, "only {accepted} cases were checked");
}

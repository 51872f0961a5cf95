//! What all advice is put together with.

pub fn or_redundant(advice: &str, code: &str) -> String {
    format!("{advice}. If no test could tell, {code} may be redundant.")
}

/// For an edit that swaps rather than removes, and so shows nothing to be redundant.
pub fn or_equivalent(advice: &str) -> String {
    format!("{advice}. If no input makes the two differ, no test can tell.")
}

/// The first row that has the name among its words. A word may end in `*`, for any ending.
pub fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let fits = |word: &str| word.strip_suffix('*').map_or(word == name, |start| name.starts_with(start));
    table.iter().find(|(words, _)| words.split(' ').any(fits)).map(|row| row.1)
}

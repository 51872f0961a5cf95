//! Wording that all formats share.

use crate::model::findings::Status;

/// "1 test", "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One decimal, but never 100% or 0% for a score that only rounds to them.
pub fn percent(score: Option<f64>) -> String {
    match score {
        None => "n/a".into(),
        Some(score) if score > 0.0 && score < 100.0 => format!("{:.1}%", score.clamp(0.1, 99.9)),
        Some(score) => format!("{score:.1}%"),
    }
}

pub fn verdict(status: Status) -> &'static str {
    match status {
        Status::Killed => "Killed",
        Status::Timeout => "Timed out",
        Status::Survived => "Survived",
        Status::NoCoverage => "Not covered",
        Status::RuntimeError => "Error",
        Status::Ignored => "Ignored",
        Status::Pending => "Not judged",
    }
}

/// At most `limit` characters, the last an ellipsis if any were cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        None => text.into(),
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
    }
}

/// The same, keeping the end.
pub fn clip_start(text: &str, limit: usize) -> String {
    match text.char_indices().nth_back(limit) {
        None => text.into(),
        Some((start, _)) => ['…'].into_iter().chain(text[start..].chars().skip(2)).collect(),
    }
}

//! Help with a mistyped name.

use std::fmt;

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let distances = known.into_iter().map(|candidate| (strsim::damerau_levenshtein(&name, candidate), candidate));
    let is_close = |(distance, candidate): &(usize, &str)| {
        *distance <= (name.len() / 3).max(2) || name.len() > 2 && candidate.starts_with(&name)
    };
    distances.filter(is_close).min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: Vec<&'static str>,
}

impl UnknownName {
    pub fn check(kind: &'static str, name: &str, known: &[&'static str]) -> Result<(), Self> {
        if known.contains(&name) { Ok(()) } else { Err(Self { kind, name: name.into(), known: known.to_vec() }) }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown {} `{}`. ", self.kind, self.name)?;
        if let Some(nearest) = nearest(&self.name, self.known.iter().copied()) {
            write!(formatter, "Did you mean `{nearest}`? ")?;
        }
        write!(formatter, "The {}s are: {}.", self.kind, self.known.join(", "))
    }
}

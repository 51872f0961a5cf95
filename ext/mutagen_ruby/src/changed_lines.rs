//! `Mutagen::Core::ChangedLines`: the lines that a diff touches.

use magnus::{Error, Module, Object, RModule, RString, Ruby, function, method};
use mutagen_core::mutate::selection;

use crate::boundary::{bytes, define_class, from_json, guard, internal_error, usage_error};

#[magnus::wrap(class = "Mutagen::Core::ChangedLines", free_immediately)]
pub struct ChangedLines(pub selection::ChangedLines);

impl ChangedLines {
    fn parse(name: String, diff: RString, paths: String) -> Result<Self, Error> {
        guard(|| {
            let changes = selection::ChangedLines::parse(&bytes(diff), &from_json(&paths)?);
            changes.map(Self).map_err(|error| usage_error(format!("cannot use {name}: {error}")))
        })
    }

    fn edits(&self) -> Result<String, Error> {
        serde_json::to_string(&self.0.edits).map_err(internal_error)
    }

    fn paths(&self) -> Vec<String> {
        self.0.paths().into_iter().map(String::from).collect()
    }
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    let changed_lines = define_class::<ChangedLines>(ruby, core, "ChangedLines")?;
    changed_lines.define_singleton_method("parse", function!(ChangedLines::parse, 3))?;
    changed_lines.define_method("edits", method!(ChangedLines::edits, 0))?;
    changed_lines.define_method("paths", method!(ChangedLines::paths, 0))
}

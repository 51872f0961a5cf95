//! The project's methods that a declaration may set off, as `handles :csv` does when it adds to a registry.

use std::collections::HashSet;

use super::codebase::{Codebase, bare_name, last_segment, owner_of};
use super::lineage::Lineage;
use crate::instrument::Unit;
use crate::syntax::declarations::{Declaration, DeclarationKind};

/// Ruby calls these of a class that is merely named.
const HOOKS: [&str; 5] = ["inherited", "included", "extended", "prepended", "initialize"];

/// Those that it names, those that they name, and so on.
pub fn of<'run>(codebase: &'run Codebase, lineage: &Lineage, declaration: &Declaration) -> Vec<&'run Unit> {
    let named: HashSet<String> = declaration.constants.iter().flat_map(|name| lineage.ancestors(name)).collect();
    let is_called = |unit: &Unit| {
        let (name, owner) = (bare_name(&unit.name), owner_of(&unit.name));
        let called = declaration.calls.iter().any(|call| call == name);
        matches!(&declaration.kind, DeclarationKind::Macro(called) if called == name)
            || (called && owner == declaration.owner)
            || ((called || HOOKS.contains(&name)) && named.contains(owner))
    };
    let units = codebase.files.iter().flat_map(|file| file.layout.units.iter().map(|unit| (unit, &file.source.bytes)));
    let (mut pending, mut others): (Vec<_>, Vec<_>) =
        units.filter(|(unit, _)| !unit.is_block).partition(|(unit, _)| is_called(unit));
    let mut found = Vec::new();
    while let Some((caller, source)) = pending.pop() {
        found.push(caller);
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let words: HashSet<&[u8]> = source[caller.range.clone()].split(|byte| !is_in_word(byte)).collect();
        pending.extend(others.extract_if(.., |(unit, _)| {
            let (name, owner) = (bare_name(&unit.name).trim_end_matches(['?', '!', '=']), owner_of(&unit.name));
            words.contains(name.as_bytes())
                && (owner == owner_of(&caller.name) || words.contains(last_segment(owner).as_bytes()))
        }));
    }
    found
}

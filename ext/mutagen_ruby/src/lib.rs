//! The Ruby face of `mutagen_core`: coarse calls and no logic.

mod bar;
mod boundary;
mod catalog;
mod changed_lines;
mod planner;
mod report;
mod watcher;

use magnus::{Error, Module, Object, RArray, RString, Ruby, TryConvert, function};
use mutagen_core::digest::Digest;

fn digest(parts: RArray) -> Result<String, Error> {
    let parts = parts.into_iter().map(|part| RString::try_convert(part).map(boundary::bytes));
    Ok(Digest::of_parts(parts.collect::<Result<Vec<_>, _>>()?).to_string())
}

fn nearest(name: String, known: Vec<String>) -> Option<String> {
    mutagen_core::names::nearest(&name, known.iter().map(String::as_str)).map(String::from)
}

#[magnus::init]
fn init(ruby: &Ruby) -> Result<(), Error> {
    boundary::quiet_panics();
    let core = ruby.define_module("Mutagen")?.define_module("Core")?;
    core.define_singleton_method("digest", function!(digest, 1))?;
    core.define_singleton_method("nearest", function!(nearest, 2))?;
    catalog::define(ruby, core)?;
    changed_lines::define(ruby, core)?;
    report::define(ruby, core)?;
    planner::define(ruby, core)?;
    bar::define(ruby, core)?;
    watcher::define(ruby, core)?;
    Ok(())
}

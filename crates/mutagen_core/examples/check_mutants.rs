//! Checks Mutagen against real code: every file that Ruby compiles must parse, and every mutant must compile.
//!
//!     RUBY=ruby cargo run --example check_mutants -- [--parse-only | --sample COUNT] FOLDER...
//!
//! A sample is compiled one mutant at a time. Without one, mutants that do not overlap are compiled together.
//! ERB templates are compiled as Action View does it, which must be installed if there are any.

#[path = "../tests/support/ruby.rs"]
mod ruby;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use mutagen_core::mutate::catalog::{Catalog, MutatedFile, MutationSettings};
use mutagen_core::mutate::mutant::Mutant;
use mutagen_core::syntax::Source;
use mutagen_core::syntax::template::Template;
use ruby::Ruby;

const SEED: u64 = 1;
const COMPILE_VIEW: &str = r#"
  kind, code = program.split("\n", 2)
  require "rubygems" and require "action_view" if kind == "erb"
  code = ActionView::Template::Handlers::ERB::Erubi.new(code, trim: true).src if kind == "erb"
  RubyVM::InstructionSequence.compile("def view; #{code}\nend") && nil
"#;

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (sample, folders) = match &arguments[..] {
        [flag, folders @ ..] if flag == "--parse-only" => (Some(0), folders),
        [flag, count, folders @ ..] if flag == "--sample" => (Some(count.parse()?), folders),
        folders => (None, folders),
    };
    let mut sources = Vec::new();
    for folder in folders {
        read_sources(Path::new(folder), &mut sources)?;
    }
    let mut checker = Checker { ruby: Ruby::compiling(), views: Ruby::start(COMPILE_VIEW), faults: 0 };
    let found = sources.len();
    sources.retain(|source| checker.compile(source, &source.bytes).is_ok());
    if sources.is_empty() {
        return Err("name at least one folder with Ruby files".into());
    }
    println!("{} of {found} files are valid Ruby", sources.len());

    let catalog = Catalog::build(sources, &MutationSettings { operators: vec!["all".into()], ..Default::default() })?;
    for file in &catalog.unparsed {
        println!("{}: {}", file.path, file.reason);
    }
    let checked = match sample {
        Some(count) => checker.check_sample(&catalog, count),
        None => catalog.files.iter().map(|file| checker.check_file(file)).sum(),
    };
    println!("{} files do not parse; {} of {checked} mutants do not compile", catalog.unparsed.len(), checker.faults);
    Ok(if catalog.unparsed.is_empty() && checker.faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_sources(path: &Path, sources: &mut Vec<Source>) -> io::Result<()> {
    if fs::metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            let entry = entry?;
            if !entry.file_type()?.is_symlink() {
                read_sources(&entry.path(), sources)?;
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rb") || Template::is_at(&path.to_string_lossy()) {
        sources.push(Source::new(path.to_string_lossy(), fs::read(path)?));
    }
    Ok(())
}

struct Checker {
    ruby: Ruby,
    views: Ruby,
    faults: usize,
}

impl Checker {
    fn compile(&mut self, source: &Source, program: &[u8]) -> Result<String, String> {
        let Some(template) = source.template() else { return self.ruby.judge(program) };
        self.views.judge(&[if template.has_markup { &b"erb\n"[..] } else { b"ruby\n" }, program].concat())
    }

    fn check_sample(&mut self, catalog: &Catalog, count: usize) -> usize {
        let all = catalog.files.iter().flat_map(|file| file.mutants.iter().map(move |mutant| (&file.source, mutant)));
        let sample = fastrand::Rng::with_seed(SEED).choose_multiple(all, count);
        for (source, mutant) in &sample {
            self.check_together(source, &[mutant]);
        }
        sample.len()
    }

    fn check_file(&mut self, file: &MutatedFile) -> usize {
        let mut batches: Vec<Vec<&Mutant>> = Vec::new();
        for mutant in &file.mutants {
            let has_room = |batch: &&mut Vec<&Mutant>| batch[batch.len() - 1].edit.range.end < mutant.edit.range.start;
            match batches.iter_mut().find(has_room) {
                Some(batch) => batch.push(mutant),
                None => batches.push(vec![mutant]),
            }
        }
        for batch in &batches {
            self.check_together(&file.source, batch);
        }
        file.mutants.len()
    }

    /// Halves a failing batch until single mutants are to blame. Some fail only in company, which is no fault.
    fn check_together(&mut self, source: &Source, batch: &[&Mutant]) {
        let program = batch.iter().rev().fold(source.bytes.clone(), |program, mutant| mutant.edit.apply(&program));
        let Err(error) = self.compile(source, &program) else { return };
        if let [mutant] = batch {
            let line = source.line(mutant.edit.range.start);
            println!("{}:{line}: {}: {}\n    {error}", source.path, mutant.operator, mutant.description);
            self.faults += 1;
        } else {
            let (first, second) = batch.split_at(batch.len() / 2);
            self.check_together(source, first);
            self.check_together(source, second);
        }
    }
}

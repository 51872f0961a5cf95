//! Runs the chosen operators and filters over one file.

use std::collections::HashMap;

use super::ids::{Ids, Likeness};
use crate::mutate::filters::directives::Directives;
use crate::mutate::filters::skips::Skips;
use crate::mutate::filters::{self, Around, Candidate, Filter, message};
use crate::mutate::mutant::Mutant;
use crate::mutate::operators::{self, Availability, Operator};
use crate::mutate::settings::{MutationSettings, SettingsError};
use crate::mutate::vocabulary::Vocabulary;
use crate::mutate::walk::{Editor, File, Site};
use crate::names::UnknownName;
use crate::syntax::Edit;
use crate::syntax::tree::Tree;
use crate::syntax::{Parsed, Source};

pub struct Mutator {
    operators: Vec<&'static Operator>,
    filters: Vec<&'static Filter>,
    skips: Skips,
    vocabulary: Vocabulary,
}

impl Mutator {
    pub fn new(settings: &MutationSettings) -> Result<Self, SettingsError> {
        let mut names: Vec<&str> = settings.operators.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.push("default");
        }
        if settings.rails && names.contains(&"default") {
            let for_rails = operators::all().iter().filter(|it| it.availability == Availability::DefaultInRails);
            names.extend(for_rails.map(|operator| operator.name));
        }
        let operators = operators::named(&names)?;

        let known: Vec<&str> = filters::all().iter().map(|filter| filter.name).chain(["all"]).collect();
        for name in &settings.disabled_filters {
            UnknownName::check("filter", name, &known)?;
        }
        let is_on =
            |filter: &&Filter| !settings.disabled_filters.iter().any(|name| name == filter.name || name == "all");
        Ok(Self {
            operators,
            filters: filters::all().iter().filter(is_on).collect(),
            skips: Skips::new(settings)?,
            vocabulary: settings.vocabulary.clone(),
        })
    }

    pub fn mutants(&self, source: &Source, parsed: &Parsed) -> Result<Vec<Mutant>, SettingsError> {
        let Some(root) = parsed.ast.as_deref() else { return Ok(Vec::new()) };
        let directives = Directives::read(source, root, &parsed.comments)?;
        let tree = Tree::of(source, root);
        let file = File::new(source, &tree, &self.vocabulary);
        let editor = Editor::new(&file);
        let skips_wording = self.filters.iter().any(|filter| filter.name == message::FILTER.name);
        let wordings = if skips_wording { message::wordings(&file) } else { Vec::new() };
        let mut ids = Ids::default();
        let mut mutants = Vec::new();
        for site in Site::all(&file) {
            let (mut around, mut likeness) = (None, None);
            for &&Operator { name: operator, changes, .. } in &self.operators {
                for change in changes(site).into_iter().filter_map(|change| site.within_one_tag(change)) {
                    let Some((edit, swap)) = editor.write(site, &change) else { continue };
                    let around = around.get_or_insert_with(|| Around::of(site));
                    let candidate = Candidate { site, around, change: &change, enabled_operators: &self.operators };
                    let ignored = directives.reason(operator, &candidate).or_else(|| self.reason_to_ignore(&candidate));
                    let likeness = likeness.get_or_insert_with(|| Likeness::of(site, &wordings));
                    let subject = site.subject().to_owned();
                    mutants.push(Mutant {
                        id: ids.next(likeness, operator, &change),
                        wordless_id: ids.next_wordless(likeness, operator, &change).filter(|_| ignored.is_none()),
                        operator,
                        edit,
                        swap,
                        description: change.description,
                        subject,
                        ignored,
                    });
                }
            }
        }
        mutants.sort_by_key(|mutant| self.operators.iter().position(|operator| operator.name == mutant.operator));
        drop_repeats(&mut mutants, &source.bytes);
        mutants.sort_by_key(|mutant| mutant.edit.range.start);
        Ok(mutants)
    }

    fn reason_to_ignore(&self, candidate: &Candidate) -> Option<String> {
        self.skips.reason(candidate).or_else(|| {
            let filter = self.filters.iter().find(|filter| (filter.applies)(candidate))?;
            Some(format!("left out by the `{}` filter: {}", filter.name, filter.summary))
        })
    }
}

/// Keeps the first of the mutants that give one program, such as those that take either `!` from `!!a`.
fn drop_repeats(mutants: &mut Vec<Mutant>, bytes: &[u8]) {
    let mut seen: HashMap<(usize, usize), Vec<Edit>> = HashMap::new();
    mutants.retain(|Mutant { edit, .. }| {
        let mutated_tail = edit.text.iter().chain(&bytes[edit.range.end..]);
        let unchanged = mutated_tail.zip(&bytes[edit.range.start..]).take_while(|(new, old)| new == old).count();
        let length = bytes.len() + edit.text.len() - edit.range.len();
        let similar = seen.entry((edit.range.start + unchanged, length)).or_default();
        let is_new = !similar.iter().any(|other| give_same_program(edit, other, bytes));
        similar.push(edit.clone());
        is_new
    });
}

fn give_same_program(one: &Edit, other: &Edit, bytes: &[u8]) -> bool {
    let (start, end) = (one.range.start.min(other.range.start), one.range.end.max(other.range.end));
    let window = |edit: &Edit| [&bytes[start..edit.range.start], &edit.text, &bytes[edit.range.end..end]].concat();
    window(one) == window(other)
}

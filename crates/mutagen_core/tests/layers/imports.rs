//! Finds which files of a crate name which others. Code under `#[cfg(test)]` is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::iter::Peekable;
use std::path::Path;

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree, token_stream};

/// A file's path from the root of its crate, as in `use`.
pub type Module = Vec<String>;
type Tokens = Peekable<token_stream::IntoIter>;

pub struct Crate(BTreeMap<Module, File>);

#[derive(Default)]
struct File {
    paths: Vec<Vec<String>>,
    /// The path behind each name that a `use` brings in.
    imports: BTreeMap<String, Vec<String>>,
    test_modules: Vec<String>,
}

impl Crate {
    pub fn read(root: &Path) -> Self {
        let (mut files, mut pending) = (Vec::new(), vec![root.to_path_buf()]);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                files.push((path.strip_prefix(root).unwrap().display().to_string(), fs::read_to_string(path).unwrap()));
            }
        }
        Self::of(&files)
    }

    /// Takes pairs of a file's name and its text.
    pub fn of(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let mut modules = BTreeMap::from([(Module::new(), File::default())]);
        for (name, text) in files {
            let parts = name.as_ref().trim_end_matches(".rs").split('/').filter(|part| !["lib", "mod"].contains(part));
            modules.entry(parts.map(String::from).collect()).or_default().scan(text.as_ref().parse().unwrap());
        }
        let tests: Vec<_> = modules
            .iter()
            .flat_map(|(module, file)| file.test_modules.iter().map(|name| child(module, name)))
            .collect();
        modules.retain(|module, _| !tests.iter().any(|test| module.starts_with(test)));
        Self(modules)
    }

    /// Pairs of a file and another that defines something which it names.
    pub fn uses(&self) -> BTreeSet<(Module, Module)> {
        let paths = self.0.iter().flat_map(|(module, file)| file.paths.iter().map(move |path| (module, path)));
        let used = |(module, path): (&Module, &Vec<String>)| {
            let (home, item) = self.resolve(module, path);
            // Importing a folder above, by name alone, uses nothing in its `mod.rs`.
            (home != *module && (item || !module.starts_with(&home))).then(|| (module.clone(), home))
        };
        paths.filter_map(used).collect()
    }

    /// The file that a path leads to, through any re-exports, and whether it names an item there.
    /// A path into another crate stays where it began.
    fn resolve(&self, module: &Module, path: &[String]) -> (Module, bool) {
        let Some((first, rest)) = path.split_first() else { return (module.clone(), false) };
        match first.as_str() {
            "crate" => self.resolve(&Module::new(), rest),
            "super" => self.resolve(&module[..module.len() - 1].to_vec(), rest),
            "self" => self.resolve(module, rest),
            name if self.0.contains_key(&child(module, name)) => self.resolve(&child(module, name), rest),
            name => match self.0[module].imports.get(name) {
                Some(imported) if imported[0] != name => self.resolve(module, &[imported, rest].concat()),
                _ => (module.clone(), true),
            },
        }
    }
}

impl File {
    fn scan(&mut self, stream: TokenStream) {
        let tokens = &mut stream.into_iter().peekable();
        while let Some(token) = tokens.peek().cloned() {
            match token {
                TokenTree::Ident(word) if word == "use" => {
                    tokens.next();
                    self.scan_use(tokens, Vec::new());
                }
                TokenTree::Ident(_) => {
                    let path = segments(tokens);
                    self.paths.extend((path.len() > 1).then_some(path));
                }
                TokenTree::Group(group) if is_cfg_test(&group) => self.skip_item(tokens),
                TokenTree::Group(group) => {
                    tokens.next();
                    self.scan(group.stream());
                }
                _ => drop(tokens.next()),
            }
        }
    }

    fn scan_use(&mut self, tokens: &mut Tokens, mut path: Vec<String>) {
        path.extend(segments(tokens).into_iter().filter(|segment| segment != "self"));
        if let Some(TokenTree::Group(group)) = tokens.next_if(|token| matches!(token, TokenTree::Group(_))) {
            let inner = &mut group.stream().into_iter().peekable();
            while inner.peek().is_some() {
                self.scan_use(inner, path.clone());
                inner.next();
            }
            return;
        }
        let name = if take(tokens, "as") { segments(tokens).pop() } else { path.last().cloned() };
        if take(tokens, "*") {
            path.push("*".into());
        } else {
            self.imports.extend(name.map(|name| (name, path.clone())));
        }
        self.paths.push(path);
    }

    fn skip_item(&mut self, tokens: &mut Tokens) {
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Ident(word) if word == "mod" => self.test_modules.extend(segments(tokens)),
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => return,
                TokenTree::Punct(mark) if mark.as_char() == ';' => return,
                _ => {}
            }
        }
    }
}

fn is_cfg_test(group: &Group) -> bool {
    group.delimiter() == Delimiter::Bracket && group.to_string().replace(' ', "") == "[cfg(test)]"
}

/// Reads `a::b::c`, and any `::` after it.
fn segments(tokens: &mut Tokens) -> Vec<String> {
    let mut path = Vec::new();
    while let Some(name) = tokens.next_if(|token| matches!(token, TokenTree::Ident(_))) {
        path.push(name.to_string());
        if !(take(tokens, ":") && take(tokens, ":")) {
            break;
        }
    }
    path
}

fn take(tokens: &mut Tokens, text: &str) -> bool {
    tokens.next_if(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text).is_some()
}

fn child(module: &Module, name: &str) -> Module {
    [module, &[name.to_string()][..]].concat()
}

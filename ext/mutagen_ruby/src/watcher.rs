//! `Mutagen::Core::Watcher`: the paths that the operating system says have changed.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use magnus::{Error, Module, Object, RModule, Ruby, function, method};
use notify::{ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::boundary::{define_class, usage_error};

#[magnus::wrap(class = "Mutagen::Core::Watcher", free_immediately)]
struct Watcher {
    watcher: RefCell<RecommendedWatcher>,
    changed: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Watcher {
    /// When events have been lost, it is the root that has changed.
    fn new(root: PathBuf) -> Result<Self, Error> {
        let changed = Arc::new(Mutex::new(BTreeSet::new()));
        let (paths, unknown) = (Arc::clone(&changed), root.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let mut paths = paths.lock().unwrap_or_else(PoisonError::into_inner);
            match event {
                Ok(event) if event.kind.is_access() => {}
                Ok(event) if !event.need_rescan() => paths.extend(event.paths),
                _ => _ = paths.insert(unknown.clone()),
            }
        });
        Ok(Self { watcher: RefCell::new(watcher.map_err(|error| refusal(&root, &error))?), changed })
    }

    fn add(&self, folder: PathBuf, deep: bool) -> Result<(), Error> {
        let mode = if deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        match self.watcher.borrow_mut().watch(&folder, mode) {
            Err(error) if !matches!(error.kind, ErrorKind::PathNotFound) => Err(refusal(&folder, &error)),
            _ => Ok(()),
        }
    }

    /// Those since the last call. It does not wait.
    fn take(&self) -> Vec<String> {
        let paths = std::mem::take(&mut *self.changed.lock().unwrap_or_else(PoisonError::into_inner));
        paths.into_iter().filter_map(|path| path.into_os_string().into_string().ok()).collect()
    }
}

fn refusal(folder: &Path, error: &notify::Error) -> Error {
    usage_error(format!("cannot watch {}: {error}", folder.display()))
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    let watcher = define_class::<Watcher>(ruby, core, "Watcher")?;
    watcher.define_singleton_method("new", function!(Watcher::new, 1))?;
    watcher.define_method("add", method!(Watcher::add, 2))?;
    watcher.define_method("take", method!(Watcher::take, 0))
}

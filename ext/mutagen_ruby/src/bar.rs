//! `Mutagen::Core::Bar`: a progress bar on standard error.

use indicatif::{ProgressBar, ProgressStyle};
use magnus::{Error, Module, Object, RModule, Ruby, function, method};

use crate::boundary::{define_class, internal_error};

#[magnus::wrap(class = "Mutagen::Core::Bar", free_immediately)]
struct Bar(ProgressBar);

impl Bar {
    fn new() -> Result<Self, Error> {
        let style = ProgressStyle::with_template("{bar:24.cyan/dim} {wide_msg}").map_err(internal_error)?;
        Ok(Self(ProgressBar::no_length().with_style(style.progress_chars("━━─"))))
    }

    fn show(&self, done: u64, total: u64, message: String) {
        self.0.set_length(total);
        self.0.set_position(done);
        self.0.set_message(message);
    }

    fn clear(&self) {
        self.0.finish_and_clear();
    }
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    let bar = define_class::<Bar>(ruby, core, "Bar")?;
    bar.define_singleton_method("new", function!(Bar::new, 0))?;
    bar.define_method("show", method!(Bar::show, 3))?;
    bar.define_method("clear", method!(Bar::clear, 0))
}

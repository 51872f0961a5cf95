//! What every call from Ruby needs: its arguments copied out, and its failures as Mutagen's errors.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use magnus::{Error, ExceptionClass, Module, RClass, RModule, RString, Ruby, TypedData};
use serde::de::DeserializeOwned;

/// A panic may come from a worker thread, and its payload does not say where it happened.
static LAST_PANIC: Mutex<String> = Mutex::new(String::new());

pub fn quiet_panics() {
    panic::set_hook(Box::new(|info| *LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner) = info.to_string()));
}

/// Turns a panic into `Mutagen::InternalError`. Magnus alone would raise `fatal`, which `rescue` passes over.
pub fn guard<Output>(call: impl FnOnce() -> Result<Output, Error>) -> Result<Output, Error> {
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
        let panic = LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
        Err(internal_error(format!("internal error; please report it. The core {panic}")))
    })
}

/// Magnus looks a class up when it first wraps a value, and would panic if a signal were waiting then.
pub fn define_class<Wrapped: TypedData>(ruby: &Ruby, core: RModule, name: &str) -> Result<RClass, Error> {
    core.define_class(name, ruby.class_object())?;
    Ok(Wrapped::class(ruby))
}

pub fn usage_error(message: impl Display) -> Error {
    error("UsageError", message)
}

pub fn internal_error(message: impl Display) -> Error {
    error("InternalError", message)
}

/// Reads an argument that the Ruby layer wrote, so a failure is Mutagen's fault.
pub fn from_json<Value: DeserializeOwned>(json: &str) -> Result<Value, Error> {
    serde_json::from_str(json).map_err(internal_error)
}

pub fn bytes(string: RString) -> Vec<u8> {
    // SAFETY: the slice is copied before Ruby can run again.
    unsafe { string.as_slice() }.to_vec()
}

fn error(class: &str, message: impl Display) -> Error {
    let ruby = Ruby::get().expect("errors are made on Ruby's thread");
    let mutagen = ruby.class_object().const_get::<_, RModule>("Mutagen");
    match mutagen.and_then(|mutagen| mutagen.const_get::<_, ExceptionClass>(class)) {
        Ok(class) => Error::new(class, message.to_string()),
        Err(error) => error,
    }
}

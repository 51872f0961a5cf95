//! A Ruby file as it lies on disk.

#[derive(Clone, Debug)]
pub struct Source {
    /// Relative to the project, with forward slashes.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Source {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

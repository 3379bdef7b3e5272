//! What a test process started with.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The process as it was before any test could change it. Children start from this.
pub(crate) struct Start {
    pub(crate) variables: Vec<(OsString, OsString)>,
    pub(crate) folder: PathBuf,
}

pub(crate) static START: LazyLock<Start> = LazyLock::new(|| Start {
    variables: std::env::vars_os().collect(),
    folder: std::env::current_dir().unwrap_or_default(),
});

impl Start {
    /// The variable's value, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let (_, value) =
            self.variables.iter().find(|(key, value)| key == name && !value.is_empty())?;
        Some(value.to_string_lossy().into_owned())
    }
}

//! Platforms without child processes, such as WebAssembly.

use std::fs::File;
use std::io;
use std::process::{Child, Command};

pub use super::no_signals::*;

/// There never is one.
pub(super) enum Tree {}

impl Tree {
    pub(super) fn spawn(_: &mut Command) -> io::Result<(Child, Tree)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn kill(&self) {
        match *self {}
    }

    /// There is no way to ask here, so this returns that they were not asked.
    #[cfg(feature = "commands")]
    pub(super) fn ask_to_end(&mut self) -> bool {
        false
    }

    /// Never, since nothing here stops a child that does.
    #[cfg(feature = "commands")]
    pub(super) fn wants_terminal(&self) -> bool {
        false
    }
}

pub(crate) fn die_with_parent() {}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

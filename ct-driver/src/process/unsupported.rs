//! Platforms without child processes, such as WebAssembly.

use std::fs::File;
use std::io;
use std::process::{Child, Command};

/// There never is one.
pub(super) enum Tree {}

impl Tree {
    pub(super) fn spawn(_: &mut Command) -> io::Result<(Child, Tree)> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn kill(&self) {
        match *self {}
    }
}

pub(crate) fn die_with_parent() {}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Does nothing: here a process gets no warning of its end.
pub fn defer_termination() {}

/// Never, since a process gets no warning of its end here.
pub fn is_terminating() -> bool {
    false
}

//! Process trees on Windows, where Ctrl-C reaches every process of the console by itself.

use std::fs::File;
use std::io;
use std::process::{Child, Command, Stdio};

/// A child with all that it starts.
pub(super) struct Tree(u32);

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        let child = command.spawn()?;
        let tree = Tree(child.id());
        Ok((child, tree))
    }

    /// Ends the child and its descendants.
    pub(super) fn kill(&self) {
        let mut command = Command::new("taskkill");
        let _ = command
            .args(["/T", "/F", "/PID", &self.0.to_string()])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
    }
}

/// A child shares its parent's console, and ends with that.
pub(crate) fn die_with_parent() {}

#[cfg(windows)]
pub(crate) fn stdin_as_file() -> io::Result<File> {
    std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned().map(File::from)
}

#[cfg(not(windows))]
pub(crate) fn stdin_as_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

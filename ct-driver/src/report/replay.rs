//! How a reader gets a closer look at a failing row.

use super::layout::line;

/// A way to run a row again, and what its run left behind.
pub(crate) struct Replay {
    /// For a shell.
    pub(crate) command: String,
    /// The path of a folder.
    pub(crate) files: Option<String>,
}

impl Replay {
    /// The last lines of an entry.
    pub(super) fn text(&self) -> String {
        let files = self.files.as_ref().map(|path| line("files", path));
        format!("{}  replay: {}\n", files.unwrap_or_default(), self.command)
    }
}

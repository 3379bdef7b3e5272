//! Writing to standard output and standard error.
//!
//! A reader that has seen enough, such as `head`, is no error, and changes no exit status. On GitHub
//! Actions, nothing that a command or a model says is taken for a workflow command.

use std::io::{self, ErrorKind, Write};

use anyhow::Result;

/// Whether this is a job of GitHub Actions.
pub(crate) fn is_on_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some()
}

/// Prints `data` as it is, for a program to read.
pub(crate) fn print_data(data: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(data.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Prints `text` and a line break, for a person to read.
pub(crate) fn print_text(text: &str) -> Result<()> {
    print_data(&(defused(text) + "\n"))
}

/// Prints one line of JSON.
pub(crate) fn print_json(json: &str) -> Result<()> {
    // That can stand only in a string, where the escape means the same.
    print_data(&(json.replace("##[", r"#\u0023[") + "\n"))
}

/// Writes `text` and a line break to standard error.
pub(crate) fn say(text: &str) {
    say_commands(&(defused(text) + "\n"));
}

/// Writes `commands` to standard error as they are. That nobody reads them is no reason to stop.
pub(crate) fn say_commands(commands: &str) {
    let _ = io::stderr().write_all(commands.as_bytes());
}

/// `text` with a space in whatever the runner of GitHub Actions would obey: `::` at the start of a
/// line, even after spaces, and `##[` anywhere.
pub(crate) fn defused(text: &str) -> String {
    if !is_on_actions() {
        return text.into();
    }
    let mut defused = String::new();
    for line in text.replace("##[", "## [").split_inclusive(['\n', '\r']) {
        if line.trim_start().starts_with("::") {
            defused += &line.replacen("::", ": :", 1);
        } else {
            defused += line;
        }
    }
    defused
}

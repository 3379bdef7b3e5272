//! The one way to run a child: with a time limit, bounded output, and no process left behind.

mod ancestry;
#[cfg(not(unix))]
mod no_signals;
mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "unsupported.rs")]
mod platform;
#[cfg(feature = "commands")]
mod supervised;

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crate::task::Task;
pub use ancestry::{ancestors, whole_command_line};
use output::Drain;
pub use output::Output;
use platform::Tree;
#[cfg(feature = "commands")]
pub use platform::{defer_interruption, end_if_interrupted};
pub use platform::{defer_termination, is_terminating};
pub(crate) use platform::{die_with_parent, stdin_as_file};
#[cfg(feature = "commands")]
pub use supervised::run_apart;

/// How many bytes are kept of each end of a stream that is for people: more than anyone reads.
pub const KEPT: usize = 64 << 10;

/// A child that has ended.
#[derive(Debug)]
pub struct Finished {
    /// `None` if it was killed for passing its time limit.
    pub status: Option<ExitStatus>,
    /// What it printed on standard output, or on both streams if they were merged.
    pub stdout: Output,
    /// What it printed on standard error.
    pub stderr: Output,
}

impl Finished {
    /// Whether it exited with status 0.
    pub fn is_success(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// How it ended, to follow "the test" or "the command".
    pub fn ending(&self) -> String {
        let Some(status) = self.status else { return "ran past its time limit".into() };
        if let Some(code) = status.code() {
            return format!("exited with status {code}");
        }
        // The status displays as "signal: 11 (SIGSEGV) (core dumped)".
        let signal = status.to_string().replace(": ", " ").replace(" (core dumped)", "");
        format!("died of {signal}")
    }
}

/// Runs `command` with its two output streams as one, and then ends whatever it started. Its
/// standard input is the caller's to set.
///
/// # Errors
/// When it cannot be started.
pub fn run_merged(mut command: Command, limit: Option<Duration>) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let both = Drain::start(reader, KEPT)?;
    let status = run(command, limit)?;
    Ok(Finished { status, stdout: both.finish(), stderr: Output::default() })
}

/// The child's status, or `None` if it was killed at `limit`.
fn run(command: Command, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
    let (waiting, tree) = start(command)?;
    let status = waiting.wait(limit).transpose()?;
    if status.is_none() {
        tree.kill();
        waiting.wait(None);
    }
    Ok(status)
}

/// Starts `command`, and a thread that waits for it.
fn start(mut command: Command) -> io::Result<(Task<io::Result<ExitStatus>>, Tree)> {
    let (mut child, tree) = Tree::spawn(&mut command)?;
    // The command holds the pipes' other ends, which would keep them open.
    drop(command);
    Ok((Task::start("ct-wait", move || child.wait())?, tree))
}

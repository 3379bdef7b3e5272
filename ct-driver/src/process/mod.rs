//! The one way to run a child: with a time limit, bounded output, and no process left behind.

mod ancestry;
mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "unsupported.rs")]
mod platform;

use std::io;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crate::task::Task;
pub use ancestry::{ancestors, whole_command_line};
use output::Drain;
pub use output::Output;
use platform::Tree;
pub use platform::{defer_termination, is_terminating};
pub(crate) use platform::{die_with_parent, stdin_as_file};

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

/// Like [`run_merged`], but keeps the streams apart, with `kept` bytes of each end of standard output.
///
/// # Errors
/// When it cannot be started.
#[cfg(feature = "commands")]
pub fn run_apart(
    mut command: Command,
    limit: Option<Duration>,
    kept: usize,
) -> io::Result<Finished> {
    let (stdout_reader, stdout_writer) = io::pipe()?;
    let (stderr_reader, stderr_writer) = io::pipe()?;
    command.stdout(stdout_writer).stderr(stderr_writer);
    let stdout = Drain::start(stdout_reader, kept)?;
    let stderr = Drain::start(stderr_reader, KEPT)?;
    let status = run(command, limit)?;
    Ok(Finished { status, stdout: stdout.finish(), stderr: stderr.finish() })
}

/// The child's status, or `None` if it was killed at `limit`.
fn run(mut command: Command, limit: Option<Duration>) -> io::Result<Option<ExitStatus>> {
    let (mut child, tree) = Tree::spawn(&mut command)?;
    // The command holds the pipes' other ends, which would keep them open.
    drop(command);
    let waiting = Task::start("ct-wait", move || child.wait())?;
    let status = waiting.wait(limit).transpose()?;
    if status.is_none() {
        tree.kill();
        waiting.wait(None);
    }
    Ok(status)
}

//! One row in a process of its own.
//!
//! The child's standard input is a nameless file. It writes there that it has reached the test, and
//! later the outcome, and then it ends as any test binary does. It has passed only if it says so and
//! exits with status 0. So neither a test that exits early passes, nor one that a leak checker or a
//! destructor fails afterwards. No file is left behind, however the child ends.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use ct_core::{Kind, Outcome, Run};
use ct_text::wire::{Reader, Writer};

use super::outcome::{read_outcome, write_outcome};
use super::role::child_argument;
use crate::process;
use crate::rerun::{Attempt, Job};

const STARTED: &str = "started ";

/// What libtest prints before the test's own output.
const PREAMBLE: &str = "\nrunning 1 test\n";

/// What libtest begins its summary with, after the test's own output.
const SUMMARY: &str = ".\ntest result: ";

/// How many of a dead child's last lines its message has: enough for a stack overflow's.
const LAST_LINES: usize = 3;

/// Runs a job in the place of `test`, in the test binary that `command` starts.
///
/// # Errors
/// When the binary cannot be started, or does not get as far as the test.
pub fn run_row(mut command: Command, test: &str, job: &Job) -> io::Result<Attempt> {
    let mut channel = nameless_file()?;
    command.stdin(channel.try_clone()?);
    command.arg(test).arg(child_argument(&job.row));
    command.args(["--exact", "--nocapture", "--include-ignored", "--quiet", "--color=never"]);
    if job.run == Run::Rerun {
        leave_nothing_behind(&mut command);
    }
    let finished = process::run_merged(command, job.limit)?;

    let mut told = Vec::new();
    channel.rewind()?;
    channel.read_to_end(&mut told)?;
    let told = String::from_utf8_lossy(&told);
    let after_start = told.strip_prefix(STARTED);
    let outcome_told = after_start.and_then(|rest| read_outcome(&mut Reader::new(rest)));
    let output = own_output(&finished.stdout.text());
    let ending = finished.ending();
    let crash =
        |story: String| Outcome::fail(Kind::Crash, &ending, with_last_lines(story, &output));
    let outcome = match outcome_told {
        Some(Outcome::Fail(failure)) => Outcome::Fail(failure),
        Some(outcome) if finished.is_success() => outcome,
        _ if finished.status.is_none() => timed_out(job.limit.unwrap_or_default()),
        Some(_) => crash(format!("the test returned, and then its process {ending}")),
        None if after_start.is_some() => crash(format!("the test {ending}")),
        None => {
            let story = format!("its process {ending} before it reached the test");
            return Err(io::Error::other(with_last_lines(story, &output)));
        }
    };
    Ok(Attempt { outcome, output })
}

/// `printed` without libtest's lines, which are about the test whose place the row took.
fn own_output(printed: &str) -> String {
    let mut output = printed.replacen(PREAMBLE, "", 1);
    if let Some(start) = output.rfind(SUMMARY)
        && let Some(length) = output[start..].find("\n\n")
    {
        output.replace_range(start..start + length + 2, "");
    }
    output
}

/// Keeps a test that nobody watches from writing snapshots, reports or backtraces. A backtrace
/// costs forty times the run.
pub fn leave_nothing_behind(command: &mut Command) {
    command.env("INSTA_UPDATE", "no").env_remove("CT_REPORT").env("RUST_BACKTRACE", "0");
}

/// The outcome of a test that was stopped at `limit`.
pub fn timed_out(limit: Duration) -> Outcome {
    let message = format!("the test was still running after its time limit of {limit:?}");
    Outcome::fail(Kind::Timeout, "", message)
}

fn with_last_lines(mut message: String, output: &str) -> String {
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    for line in &lines[lines.len().saturating_sub(LAST_LINES)..] {
        message += &format!("\n{}", line.trim_end());
    }
    message
}

fn nameless_file() -> io::Result<File> {
    // A sandbox may have no temporary folder.
    nameless_file_in(&std::env::temp_dir()).or_else(|error| {
        let binary = std::env::current_exe()?;
        nameless_file_in(binary.parent().ok_or(error)?)
    })
}

fn nameless_file_in(folder: &Path) -> io::Result<File> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    // Processes in different containers may have the same id.
    let nanos = UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let path = folder.join(format!("ct-{}-{number}-{nanos}", std::process::id()));
    let file = File::options().read(true).append(true).create_new(true).open(&path)?;
    fs::remove_file(path)?;
    Ok(file)
}

/// The child's end: where the outcome of its row goes.
pub struct Reply(File);

impl Reply {
    /// Tells the parent that the test is reached, and sees to it that this child does not outlive it.
    ///
    /// # Errors
    /// When standard input is not the file that [`run_row`] gave.
    pub fn open() -> io::Result<Reply> {
        let mut channel = process::stdin_as_file()?;
        channel.write_all(STARTED.as_bytes())?;
        process::die_with_parent();
        Ok(Reply(channel))
    }

    /// Tells the outcome.
    ///
    /// # Errors
    /// When the file cannot be written.
    pub fn send(mut self, outcome: &Outcome) -> io::Result<()> {
        let mut message = Writer::default();
        write_outcome(&mut message, outcome);
        self.0.write_all(message.finish().as_bytes())
    }
}

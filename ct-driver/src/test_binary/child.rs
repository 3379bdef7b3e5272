//! Rows in a process of their own.
//!
//! The child tells its outcomes, and then ends as any test binary does. A row has passed only if the
//! child says so and exits with status 0. So neither a test that exits early passes, nor one that a
//! leak checker or a destructor fails afterwards.

use std::io;
use std::process::Command;
use std::time::Duration;

use ct_core::lean::CollectVec;
use ct_core::{Failure, Kind, Outcome};

use super::channel::{Call, Channel, Request};
use super::role::CHILD;
use crate::process;
use crate::rerun::{Attempt, Job};

/// What libtest prints before the test's own output.
const PREAMBLE: &str = "\nrunning 1 test\n";

/// What libtest begins its summary with, after the test's own output.
const SUMMARY: &str = ".\ntest result: ";

/// How many of a dead child's last lines its message has: enough for a stack overflow's.
const LAST_LINES: usize = 3;

/// The variables with which snapshot libraries are told to write their files.
const UPDATE_SWITCHES: [&str; 6] = [
    "INSTA_FORCE_UPDATE",
    "INSTA_FORCE_UPDATE_SNAPSHOTS",
    "REGENERATE_GOLDENFILES",
    "SNAPSHOTS",
    "UPDATE_EXPECT",
    "UPDATE_GOLDENFILES",
];

/// What came of a [`Request`].
pub struct Answer {
    /// Those of its first calls, and at least one. Only the last can be a failure.
    pub outcomes: Vec<Outcome>,
    /// How the process failed after its rows had ended without a failure.
    pub exit_failure: Option<Outcome>,
    /// What it printed.
    pub output: String,
}

impl Answer {
    /// How it ended: with the process's own failure if there is one, and else as the last call did.
    pub fn last_outcome(&self) -> &Outcome {
        self.exit_failure.as_ref().or(self.outcomes.last()).expect("there is at least one outcome")
    }
}

/// Runs a job with the codes of an `input`, in the place of `test`, in the test binary that `command` starts.
///
/// # Errors
/// As for [`run_rows`].
pub fn run_row(
    mut command: Command,
    test: &str,
    job: &Job,
    input: &[String],
) -> io::Result<Attempt> {
    if !job.run.is_case() {
        leave_nothing_behind(&mut command);
    }
    let request = Request {
        calls: vec![Call { row: job.row.clone(), input: input.to_vec() }],
        batch_time: None,
    };
    let answer = run_rows(command, test, &request, job.limit)?;
    Ok(Attempt { outcome: answer.last_outcome().clone(), output: answer.output })
}

/// Runs several rows so, in one process that may take as long as `limit`.
///
/// # Errors
/// When the binary cannot be started, or does not get as far as the test.
pub fn run_rows(
    mut command: Command,
    test: &str,
    request: &Request,
    limit: Option<Duration>,
) -> io::Result<Answer> {
    let channel = Channel::new(request)?;
    command.stdin(channel.file.try_clone()?);
    command.args([test, CHILD]);
    command.args(["--exact", "--nocapture", "--include-ignored", "--quiet", "--color=never"]);
    let finished = process::run_merged(command, limit)?;
    let told = channel.read()?;

    let output = own_output(&finished.stdout.text());
    let ending = finished.ending();
    let death = |story: String| {
        let failure = match finished.status {
            Some(_) => Failure::new(Kind::Crash, &ending, with_last_lines(story, &output)),
            None => timed_out(limit.unwrap_or_default()),
        };
        Outcome::Fail(Failure { input: told.last_input.clone(), ..failure })
    };
    // A time limit of the user's counts the start too.
    let is_late = finished.status.is_none() && request.batch_time.is_none();
    if !told.has_started && !is_late {
        let story = format!("its process {ending} before it reached the test");
        return Err(io::Error::other(with_last_lines(story, &output)));
    }
    let mut outcomes = told.outcomes;
    let has_failed = outcomes.last().and_then(Outcome::failure).is_some();
    let has_ended = told.is_done || outcomes.len() == request.calls.len();
    let mut exit_failure = None;
    if !has_failed && !has_ended {
        outcomes.push(death(format!("the test {ending}")));
    } else if !has_failed && !finished.is_success() {
        exit_failure = Some(death(format!("the test returned, and then its process {ending}")));
    }
    Ok(Answer { outcomes, exit_failure, output })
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
    command.env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1");
    for switch in UPDATE_SWITCHES {
        command.env_remove(switch);
    }
}

/// The failure of a test that was stopped at `limit`.
pub fn timed_out(limit: Duration) -> Failure {
    let message = format!("the test was still running after its time limit of {limit:?}");
    Failure::new(Kind::Timeout, "", message)
}

fn with_last_lines(mut message: String, output: &str) -> String {
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect_vec();
    for line in &lines[lines.len().saturating_sub(LAST_LINES)..] {
        message += &format!("\n{}", line.trim_end());
    }
    message
}

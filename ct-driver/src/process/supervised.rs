//! Running a user's own command, which may have things to clean up or want the terminal.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::output::Drain;
use super::platform::is_terminating;
use super::{Finished, KEPT, start};

/// How long a command has between being asked to end and being killed. GitHub Actions gives a
/// cancelled step ten seconds in all.
const GRACE: Duration = Duration::from_secs(5);

/// How often a running command is looked at. Its end is noticed at once in any case.
const WATCH_PERIOD: Duration = Duration::from_millis(50);

const WANTS_TERMINAL: &str = "it has stopped to prompt on the terminal, which a run does not get; \
    answer beforehand, as with `sudo -v` or `ssh-add`, or give it an option that asks nothing";

/// Runs `command` with its output streams apart, and `kept` bytes of each end of standard output.
/// Past `limit` it is asked to end, and killed a moment later. So is whatever it started.
///
/// # Errors
/// When it cannot be started, when it prompts on the terminal, and when this process is interrupted.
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
    let status = supervise(command, limit, [&stdout, &stderr])?;
    Ok(Finished { status, stdout: stdout.finish(), stderr: stderr.finish() })
}

/// The child's status, or `None` if it was ended at `limit`.
fn supervise(
    command: Command,
    limit: Option<Duration>,
    streams: [&Drain; 2],
) -> io::Result<Option<ExitStatus>> {
    check_interruption()?;
    let started = Instant::now();
    let (waiting, mut tree) = start(command)?;
    let cut_short = loop {
        let time_left =
            limit.map_or(Duration::MAX, |limit| limit.saturating_sub(started.elapsed()));
        if let Some(status) = waiting.wait(Some(time_left.min(WATCH_PERIOD))) {
            // A supervisor may have sent its signal to the child too.
            return check_interruption().and(status).map(Some);
        }
        if is_terminating() || time_left.is_zero() {
            break Ok(None);
        }
        if tree.wants_terminal() {
            break Err(io::Error::other(WANTS_TERMINAL));
        }
    };

    let deadline = Instant::now() + if tree.ask_to_end() { GRACE } else { Duration::ZERO };
    let grace_left = || deadline.saturating_duration_since(Instant::now());
    let has_ended = waiting.wait(Some(grace_left())).is_some();
    // A wrapper may die at once, while the script that it started is still cleaning up.
    for stream in streams {
        stream.wait(grace_left());
    }
    tree.kill();
    if !has_ended {
        waiting.wait(None);
    }
    check_interruption().and(cut_short)
}

fn check_interruption() -> io::Result<()> {
    if is_terminating() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}

//! Running one row apart from everything else: in a fresh process, or failing that on a thread.
//!
//! A child's standard input is a nameless file, to which it writes that it has started, and then
//! the outcome. So its exit status is never trusted, and nothing is left behind however it ends.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ct_core::{Kind, Outcome, Row, Run, ValueId};

use crate::case::Attempt;
use crate::current::Entered;
use crate::ledger::{decode_outcome, encode_outcome};
use crate::process::{self, Capture};
use crate::role::{ROLE, Role, child_arguments};
use crate::start::START;
use crate::suite::{Body, Entry, Suite};
use crate::task::Task;
use crate::{body, journal};

const STARTED: &str = "started\n";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Case,
    Rerun,
}

/// Runs `row`. Past `limit` it fails as a timeout.
pub(crate) fn run(
    suite: &'static Suite,
    row: &[ValueId],
    limit: Duration,
    purpose: Purpose,
) -> Attempt {
    let _turn = journal::take_turn(suite);
    let start = Instant::now();
    let (outcome, output, run) = match in_child(suite, row, limit, purpose) {
        Ok((outcome, output)) => (outcome, output, Run::Case),
        Err(_) => (on_thread(suite, row, limit, purpose), String::new(), Run::SharedCase),
    };
    Attempt {
        outcome,
        output,
        run: if purpose == Purpose::Rerun { Run::Rerun } else { run },
        elapsed: start.elapsed(),
    }
}

/// An error means that this binary cannot be run again, as under Miri or an emulator.
fn in_child(
    suite: &'static Suite,
    row: &[ValueId],
    limit: Duration,
    purpose: Purpose,
) -> io::Result<(Outcome, String)> {
    if cfg!(miri) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let _entered = Entered::new(suite, row);
    let mut command = Command::new(std::env::current_exe()?);
    command.current_dir(&START.folder).env_clear().envs(START.variables.iter().cloned());
    run_row(command, &suite.test_name_for(row), row, limit, purpose == Purpose::Rerun)
}

/// Runs `row` in the place of `test`, in the test binary that `command` starts. Returns the outcome
/// and what was printed. If `is_unseen`, nobody will look at what the test leaves behind.
///
/// # Errors
/// When the binary cannot be started, or does not get as far as the test.
pub fn run_row(
    mut command: Command,
    test: &str,
    row: &[ValueId],
    limit: Duration,
    is_unseen: bool,
) -> io::Result<(Outcome, String)> {
    let mut channel = nameless_file()?;
    command.args(child_arguments(test, row)).stdin(channel.try_clone()?);
    if is_unseen {
        // A backtrace costs forty times the run.
        command.env("RUST_BACKTRACE", "0").env("INSTA_UPDATE", "no").env_remove("CT_REPORT");
    }
    let finished = process::run(command, Some(limit), Capture::Merged)?;
    let mut told = Vec::new();
    channel.rewind()?;
    channel.read_to_end(&mut told)?;
    let told = String::from_utf8_lossy(&told);
    let output = finished.stdout.text();
    let output = output.strip_prefix("\nrunning 1 test\n").unwrap_or(&output).to_owned();
    let outcome =
        match told.strip_prefix(STARTED).map(|rest| decode_outcome(rest.strip_suffix('\n')?)) {
            Some(Some(outcome)) => outcome,
            _ if finished.status.is_none() => timed_out(limit),
            Some(None) => {
                let last_words = finished.stdout.last_lines(3);
                Outcome::fail(
                    Kind::Crash,
                    finished.ending(),
                    format!("the test {}\n{last_words}", finished.ending()).trim_end(),
                )
            }
            None => return Err(io::Error::other("the child did not reach the test")),
        };
    Ok((outcome, output))
}

fn timed_out(limit: Duration) -> Outcome {
    Outcome::fail(
        Kind::Timeout,
        "",
        format!("the test was still running after its time limit of {limit:?}"),
    )
}

fn nameless_file() -> io::Result<File> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let nanos = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    let name =
        format!("ct-{}-{}-{nanos}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let create = |path: std::path::PathBuf| {
        let file = File::options().read(true).append(true).create_new(true).open(&path)?;
        std::fs::remove_file(path).map(|()| file)
    };
    create(std::env::temp_dir().join(&name))
        .or_else(|_| create(std::env::current_exe()?.with_file_name(name)))
}

thread_local! {
    /// The row that this thread is to run, and then its outcome.
    static ASSIGNED: Cell<Option<Row>> = const { Cell::new(None) };
    static ANSWERED: Cell<Option<Outcome>> = const { Cell::new(None) };
}

fn on_thread(suite: &'static Suite, row: &[ValueId], limit: Duration, purpose: Purpose) -> Outcome {
    let (name, row) = (suite.test_name_for(row), row.to_vec());
    let work = move || {
        body::IS_QUIET.set(purpose == Purpose::Rerun);
        ASSIGNED.set(Some(row));
        let _ = std::panic::catch_unwind(|| match (&suite.body, &suite.entry) {
            // A case is already inside its attributes, and may hold their locks.
            (Body::Sync(_), _) if purpose == Purpose::Case => suite.case(0),
            (_, Entry::Supported(entry)) => entry(),
            (Body::Sync(_), _) => suite.case(0),
            (Body::Async(_), _) => {}
        });
        ANSWERED.take()
    };
    match Task::start(&name, work).map(|task| task.wait(limit)) {
        Ok(Some(Some(outcome))) => outcome,
        Ok(None) => timed_out(limit),
        _ if purpose == Purpose::Rerun => Outcome::Unresolved,
        _ => Outcome::fail(
            Kind::Error,
            "",
            "this case could be run neither in a process nor on a thread of its own",
        ),
    }
}

/// Where the outcome of an assigned row goes.
pub(crate) enum Reply {
    Parent(File),
    Thread,
}

/// The row that this process or thread was started to run in the place of a case, if any.
pub(crate) fn assignment() -> Option<(Row, Reply)> {
    if let Some(row) = ASSIGNED.take() {
        return Some((row, Reply::Thread));
    }
    let Role::Child(row) = &*ROLE else { return None };
    let mut channel = process::stdin_as_file().expect("a child has a standard input");
    channel
        .write_all(STARTED.as_bytes())
        .expect("a child's standard input is a file that it can write");
    process::die_with_parent();
    Some((row.clone(), Reply::Parent(channel)))
}

impl Reply {
    /// In a child, this never returns.
    pub(crate) fn send(self, outcome: Outcome) {
        match self {
            Reply::Thread => ANSWERED.set(Some(outcome)),
            Reply::Parent(mut channel) => {
                let _ = channel.write_all(format!("{}\n", encode_outcome(&outcome)).as_bytes());
                std::process::exit(0)
            }
        }
    }
}

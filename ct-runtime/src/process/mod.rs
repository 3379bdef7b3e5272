//! The one way to run a child: with a time limit, bounded output, and no process left behind.

mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::task::Task;
pub use output::Output;
pub(crate) use platform::{die_with_parent, stdin_as_file};

/// How many bytes are kept of each end of a stream that is for people.
const KEPT: usize = 64 << 10;

/// How long to wait for output after the child has ended, in case a daemon keeps its pipe open.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// How a child's output is kept.
#[derive(Clone, Copy, Debug)]
pub enum Capture {
    /// Both streams as one, in [`Finished::stdout`].
    Merged,
    /// Each on its own, with so many bytes of each end of standard output.
    Apart(usize),
}

/// A child that has ended.
#[derive(Debug)]
pub struct Finished {
    /// `None` if it was killed for passing its time limit.
    pub status: Option<ExitStatus>,
    /// What it printed on standard output.
    pub stdout: Output,
    /// What it printed on standard error.
    pub stderr: Output,
    /// How long it ran.
    pub elapsed: Duration,
}

impl Finished {
    /// How it ended, to follow "the test" or "the command".
    pub fn ending(&self) -> String {
        match self.status.map(|status| (status, status.code())) {
            None => "ran past its time limit".into(),
            Some((_, Some(code))) => format!("exited with status {code}"),
            Some((status, None)) => format!(
                "died of {}",
                status.to_string().replace(": ", " ").replace(" (core dumped)", "")
            ),
        }
    }
}

/// Runs `command`, and then ends whatever it started. Its standard input is the caller's to set.
///
/// # Errors
/// When it cannot be started.
pub fn run(
    mut command: Command,
    limit: Option<Duration>,
    capture: Capture,
) -> io::Result<Finished> {
    let (stdout_reader, stdout_writer) = io::pipe()?;
    let (stderr_reader, stderr_writer, keep) = match capture {
        Capture::Merged => (None, stdout_writer.try_clone()?, KEPT),
        Capture::Apart(keep) => io::pipe().map(|(reader, writer)| (Some(reader), writer, keep))?,
    };
    command.stdout(stdout_writer).stderr(stderr_writer);
    let start = Instant::now();
    let (mut child, tree) = platform::Tree::spawn(&mut command)?;
    // The command holds the pipes' other ends, which would keep them open.
    drop(command);

    let stdout = Drain::start(stdout_reader, keep)?;
    let stderr = stderr_reader.map(|reader| Drain::start(reader, KEPT)).transpose()?;
    let waiting = Task::start("ct-wait", move || child.wait())?;
    let status = waiting.wait(limit.unwrap_or(Duration::MAX)).transpose()?;
    if status.is_none() {
        tree.kill();
        waiting.wait(Duration::MAX);
    }
    let elapsed = start.elapsed();
    drop(tree);
    Ok(Finished {
        status,
        stdout: stdout.finish(),
        stderr: stderr.map(Drain::finish).unwrap_or_default(),
        elapsed,
    })
}

/// A pipe that a thread reads to its end.
struct Drain {
    output: Arc<Mutex<Output>>,
    reading: Task<()>,
}

impl Drain {
    fn start(mut pipe: PipeReader, keep: usize) -> io::Result<Self> {
        let output = Arc::new(Mutex::new(Output::new(keep)));
        let shared = Arc::clone(&output);
        let read = move || {
            let mut buffer = vec![0; 64 << 10];
            loop {
                match pipe.read(&mut buffer) {
                    Ok(count @ 1..) => {
                        shared.lock().unwrap_or_else(PoisonError::into_inner).push(&buffer[..count])
                    }
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => return,
                }
            }
        };
        Ok(Drain { output, reading: Task::start("ct-read", read)? })
    }

    fn finish(self) -> Output {
        self.reading.wait(LAST_WORDS);
        std::mem::take(&mut self.output.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

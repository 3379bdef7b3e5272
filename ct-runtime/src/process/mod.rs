//! The one way to run a child: with a time limit, bounded output, and no process left behind.

mod output;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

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

    let (open, all_closed) = mpsc::channel();
    let stdout = drain(stdout_reader, keep, open.clone());
    let stderr = stderr_reader.map(|reader| drain(reader, KEPT, open.clone()));
    drop(open);
    let status = match limit {
        None => Some(child.wait()?),
        Some(limit) => {
            let (sender, ended) = mpsc::channel();
            std::thread::spawn(move || sender.send(child.wait()));
            let status = ended.recv_timeout(limit).ok().transpose()?;
            if status.is_none() {
                tree.kill();
                let _ = ended.recv();
            }
            status
        }
    };
    let elapsed = start.elapsed();
    drop(tree);
    let _ = all_closed.recv_timeout(LAST_WORDS);
    let take = |output: Arc<Mutex<Output>>| {
        std::mem::take(&mut *output.lock().unwrap_or_else(PoisonError::into_inner))
    };
    Ok(Finished {
        status,
        stdout: take(stdout),
        stderr: stderr.map(take).unwrap_or_default(),
        elapsed,
    })
}

/// Reads `pipe` to its end on a thread, which holds `open` until then.
fn drain(mut pipe: PipeReader, keep: usize, open: Sender<()>) -> Arc<Mutex<Output>> {
    let output = Arc::new(Mutex::new(Output::new(keep)));
    let shared = Arc::clone(&output);
    std::thread::spawn(move || {
        let (_open, mut buffer) = (open, vec![0; 64 << 10]);
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) => {
                    shared.lock().unwrap_or_else(PoisonError::into_inner).push(&buffer[..count])
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
    output
}

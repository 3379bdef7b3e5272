//! What a child printed, in bounded memory.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, PipeReader, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::task::Task;

/// How long to wait for output after the child has ended, in case a daemon keeps its pipe open.
const LAST_OUTPUT: Duration = Duration::from_millis(500);

/// The start and the end of a stream.
#[derive(Clone, Debug, Default)]
pub struct Output {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    /// The most bytes that each end keeps.
    kept: usize,
    dropped: u64,
}

impl Output {
    fn push(&mut self, bytes: &[u8]) {
        let room_in_head = self.kept - self.head.len();
        let (head, tail) = bytes.split_at(bytes.len().min(room_in_head));
        self.head.extend_from_slice(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(self.kept);
        self.tail.drain(..excess);
        self.dropped += excess as u64;
    }

    /// The text, with a line in the place of what was left out.
    pub fn text(&self) -> String {
        let mut bytes = self.head.clone();
        if self.dropped > 0 {
            bytes.extend_from_slice(format!("\n[{} bytes left out]\n", self.dropped).as_bytes());
        }
        let (older, newer) = self.tail.as_slices();
        bytes.extend_from_slice(older);
        bytes.extend_from_slice(newer);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// A pipe that a thread reads to its end.
pub(super) struct Drain {
    output: SharedOutput,
    reading: Task<()>,
    has_ended: Cell<bool>,
}

#[derive(Clone)]
struct SharedOutput(Arc<Mutex<Output>>);

impl Write for SharedOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drain {
    /// Starts to read, and keeps so many bytes of each end.
    pub(super) fn start(mut pipe: PipeReader, kept: usize) -> io::Result<Self> {
        let output = SharedOutput(Arc::new(Mutex::new(Output { kept, ..Output::default() })));
        let mut sink = output.clone();
        let reading = Task::start("ct-read", move || {
            // A broken pipe is the end of the output too.
            let _ = io::copy(&mut pipe, &mut sink);
        })?;
        Ok(Drain { output, reading, has_ended: Cell::new(false) })
    }

    /// Waits for every process that has the pipe to close it, but no longer than `limit`.
    pub(super) fn wait(&self, limit: Duration) {
        if !self.has_ended.get() {
            self.has_ended.set(self.reading.wait(Some(limit)).is_some());
        }
    }

    /// What was read. Call it once the child has ended.
    pub(super) fn finish(self) -> Output {
        self.wait(LAST_OUTPUT);
        std::mem::take(&mut self.output.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

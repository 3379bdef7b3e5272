//! The nameless file through which a parent and its child talk. It is the child's standard input.
//!
//! The parent writes a [`Request`]. The child adds that it has reached the test, then each outcome as
//! it comes, and then that it is done. It also tells each input before it is used. So if it dies, the parent
//! knows in which row, and with which input. No file is left
//! behind, however the child ends.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use ct_core::{Given, Outcome, Row};
use ct_text::wire::{Reader, Writer};

use super::outcome::{read_input, read_outcome, write_input, write_outcome};
use crate::process;

const STARTED: &str = "started ";
const INPUT: &str = "input";
const DONE: &str = "done ";

/// A row, and what to run it with.
#[derive(Clone, PartialEq)]
pub struct Call {
    /// The values.
    pub row: Row,
    /// The code of each part of an input. With none, the row is run with all the inputs that are its own.
    pub input: Vec<String>,
}

/// The calls that a child is to make, in order, up to the first that fails.
pub struct Request {
    /// There is at least one.
    pub calls: Vec<Call>,
    /// For a batch, as in exploring and shrinking, the time after which no more of them begin.
    pub batch_time: Option<Duration>,
}

impl Request {
    fn encode(&self) -> String {
        let mut out = Writer::default();
        out.list(&self.calls, |out, call| {
            out.words(&call.row);
            out.list(&call.input, |out, code| out.text(code));
        });
        out.list(self.batch_time.as_slice(), |out, time| out.word(time.as_micros()));
        out.finish()
    }

    fn decode(text: &str) -> Option<Request> {
        let input = &mut Reader::new(text);
        let calls = input
            .list(|input| Some(Call { row: input.words()?, input: input.list(Reader::text)? }))?;
        Some(Request { calls, batch_time: input.words()?.pop().map(Duration::from_micros) })
    }
}

/// The parent's end.
pub(super) struct Channel {
    pub(super) file: File,
    request_length: u64,
}

/// What a child has written.
pub(super) struct Told {
    pub(super) has_started: bool,
    pub(super) outcomes: Vec<Outcome>,
    /// The latest that it has told of.
    pub(super) last_input: Vec<Given>,
    pub(super) is_done: bool,
}

impl Channel {
    pub(super) fn new(request: &Request) -> io::Result<Channel> {
        let mut file = nameless_file()?;
        let text = request.encode();
        file.write_all(text.as_bytes())?;
        file.rewind()?;
        Ok(Channel { file, request_length: text.len() as u64 })
    }

    /// Call it once the child has ended.
    pub(super) fn read(mut self) -> io::Result<Told> {
        let mut bytes = Vec::new();
        self.file.seek(SeekFrom::Start(self.request_length))?;
        self.file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let after_start = text.strip_prefix(STARTED);
        let input = &mut Reader::new(after_start.unwrap_or_default());
        let mut outcomes = Vec::new();
        let mut last_input = Vec::new();
        let is_done = loop {
            if input.rest() == DONE {
                break true;
            }
            if input.rest().starts_with(INPUT) {
                input.word::<String>();
                let Some(told) = read_input(input) else { break false };
                last_input = told;
                continue;
            }
            let Some(outcome) = read_outcome(input) else { break false };
            outcomes.push(outcome);
        };
        Ok(Told { has_started: after_start.is_some(), outcomes, last_input, is_done })
    }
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

/// The child's end. Each method fails when standard input is not the file that a parent gave.
pub struct Reply(File);

impl Reply {
    /// Reads what is asked, and sees to it that this child does not outlive its parent.
    pub fn open() -> io::Result<(Request, Reply)> {
        let mut file = process::stdin_as_file()?;
        // What `main` did before may have read from it.
        file.rewind()?;
        let request = Request::decode(&io::read_to_string(&file)?);
        let request = request.ok_or(io::ErrorKind::InvalidData)?;
        file.write_all(STARTED.as_bytes())?;
        process::die_with_parent();
        Ok((request, Reply(file)))
    }

    /// Tells the input that is about to be used.
    pub fn announce(&self, input: &[Given]) -> io::Result<()> {
        let mut message = Writer::default();
        message.word(INPUT);
        write_input(&mut message, input);
        (&self.0).write_all(message.finish().as_bytes())
    }

    /// Tells the outcome of the next call.
    pub fn send(&self, outcome: &Outcome) -> io::Result<()> {
        let mut message = Writer::default();
        write_outcome(&mut message, outcome);
        (&self.0).write_all(message.finish().as_bytes())
    }

    /// Tells that no more calls are made.
    pub fn close(&self) -> io::Result<()> {
        (&self.0).write_all(DONE.as_bytes())
    }
}

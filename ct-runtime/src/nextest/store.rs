//! The results of one function, in a file that the processes of one nextest run share.
//!
//! It lies in a folder named for the run, so no other run can believe it.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ct_core::Run;
use ct_driver::process::is_terminating;
use ct_driver::test_binary::{read_outcome, write_outcome};
use ct_driver::{Record, RunLog};
use ct_text::wire::{Reader, Writer};

use crate::folder::{self, open_shared};
use crate::launch::LAUNCH;
use crate::results::{Held, Results};
use crate::suite::Suite;

/// A run's folder is removed by a later run once it is this old, when its own is surely over.
const RUN_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Every kind of run, by its number in the file.
const RUNS: [Run; 5] = [Run::Case, Run::SharedCase, Run::Rerun, Run::Explored, Run::SharedExplored];

/// How often a process that waits for its turn looks whether it has been told to end.
pub(super) const POLL_PERIOD: Duration = Duration::from_millis(10);

pub(super) struct Store {
    /// The function's folder. `None` if the target folder is not known.
    folder: Option<PathBuf>,
    /// What this process has added, which is all that it has if the folder cannot be written.
    own: Results,
}

impl Store {
    /// `None` unless nextest started this process.
    pub(super) fn open(suite: &Suite) -> Option<Store> {
        let run_id = LAUNCH.nextest_run()?;
        Some(Store { folder: path(suite, &run_id), own: Results::default() })
    }

    pub(super) fn add(&mut self, results: Results) {
        if let Some(mut file) = self.locked("results")
            && file.write_all(encode(&results).as_bytes()).is_err()
        {
            // The file now lacks something that this process knows.
            self.folder = None;
        }
        self.own.append(results);
    }

    /// The results of all processes.
    pub(super) fn read(&self) -> Results {
        match self.locked("results").map(io::read_to_string) {
            Some(Ok(text)) => decode(&text),
            _ => self.own.clone(),
        }
    }

    /// Waits until no other process runs rows for this function beyond its own case, and keeps it so
    /// until the result is dropped. It gives up if this process is told to end.
    pub(super) fn wait_for_turn(&self) -> Option<File> {
        let file = self.file("turn.lock")?;
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && !is_terminating() {
            std::thread::sleep(POLL_PERIOD);
        }
        Some(file)
    }

    /// Keeps other processes from saving a report until the result is dropped.
    pub(super) fn lock_saved_report(&self) -> Option<File> {
        self.locked("report.lock")
    }

    /// The file that is locked while the case at `position` runs.
    pub(super) fn case_lock(&self, position: usize) -> Option<File> {
        self.file(&case_lock_name(position))
    }

    /// Whether the case at `position` is running.
    pub(super) fn is_running(&self, position: usize) -> bool {
        let file = self
            .folder
            .as_ref()
            .and_then(|folder| File::open(folder.join(case_lock_name(position))).ok());
        file.is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn locked(&self, name: &str) -> Option<File> {
        let file = self.file(name)?;
        file.lock().ok()?;
        Some(file)
    }

    fn file(&self, name: &str) -> Option<File> {
        open_shared(&self.folder.as_ref()?.join(name)).ok()
    }
}

fn case_lock_name(position: usize) -> String {
    format!("case-{position}.lock")
}

fn path(suite: &Suite, run_id: &str) -> Option<PathBuf> {
    let runs = folder::path()?.join("nextest");
    let run = runs.join(Path::new(run_id).file_name()?);
    if !run.exists() {
        remove_old_runs(&runs);
    }
    let binary = &LAUNCH.binary.as_ref()?.path;
    Some(run.join(binary.file_name()?).join(suite.file_stem()))
}

fn remove_old_runs(runs: &Path) {
    for run in fs::read_dir(runs).into_iter().flatten().flatten() {
        if let Ok(modified) = run.metadata().and_then(|data| data.modified())
            && modified.elapsed().is_ok_and(|age| age > RUN_LIFETIME)
        {
            let _ = fs::remove_dir_all(run.path());
        }
    }
}

fn encode(results: &Results) -> String {
    let mut out = Writer::default();
    write_log(&mut out, &results.log);
    out.list(&results.known_bug_failures, |out, failure| out.text(failure));
    out.list(&results.reported, |out, causes| out.text(causes));
    out.word(results.is_testable);
    out.word(results.unlogged);
    out.list(&results.held, |out, held| write_log(out, &held.log));
    out.word(results.unlogged_reruns);
    out.finish()
}

/// All that was added, up to anything that a killed process left unfinished.
fn decode(text: &str) -> Results {
    let input = &mut Reader::new(text);
    let mut all = Results::default();
    while let Some(results) = read_results(input) {
        all.append(results);
    }
    all
}

fn write_log(out: &mut Writer, log: &RunLog) {
    out.list(log.records(), |out, record| {
        out.words(&record.row);
        write_outcome(out, &record.outcome);
        out.word(RUNS.iter().position(|&run| run == record.run).unwrap_or_default());
        out.word(record.elapsed.unwrap_or_default().as_micros());
    });
}

fn read_log(input: &mut Reader) -> Option<RunLog> {
    let records = input.list(|input| {
        Some(Record {
            row: input.words()?,
            outcome: read_outcome(input)?,
            run: *RUNS.get(input.word::<usize>()?)?,
            elapsed: Some(Duration::from_micros(input.word()?)),
        })
    })?;
    Some(records.into())
}

fn read_results(input: &mut Reader) -> Option<Results> {
    Some(Results {
        log: read_log(input)?,
        known_bug_failures: input.list(Reader::text)?,
        reported: input.list(Reader::text)?,
        is_testable: input.word()?,
        unlogged: input.word()?,
        held: input.list(|input| Some(Held { log: read_log(input)?, diagnosis: None }))?,
        unlogged_reruns: input.word()?,
        is_to_be_explored: false,
    })
}

//! The results of one function, in a file that the processes of one nextest run share.
//!
//! It lies in a folder named for the run, so no other run can believe it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ct_core::Run;
use ct_driver::Record;
use ct_driver::test_binary::{read_outcome, write_outcome};
use ct_text::wire::{Reader, Writer};

use crate::folder::{self, open_shared};
use crate::results::Results;
use crate::suite::Suite;

/// A run's folder is removed by a later run once it is this old, when its own is surely over.
const RUN_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Every kind of run, by its number in the file.
const RUNS: [Run; 3] = [Run::Case, Run::SharedCase, Run::Rerun];

pub(super) struct Store {
    /// `None` if the target folder is not known.
    path: Option<PathBuf>,
    /// What this process has added, which is all that it has if the file cannot be written.
    own: Results,
}

impl Store {
    pub(super) fn open(suite: &Suite, run_id: &str) -> Store {
        Store { path: path(suite, run_id), own: Results::default() }
    }

    /// Adds `results`, and returns those of all processes.
    pub(super) fn exchange(&mut self, results: Results) -> Results {
        let added = encode(&results);
        self.own.append(results);
        match self.path.as_ref().map(|path| append_and_read(path, &added)) {
            Some(Ok(text)) => decode(&text),
            _ => self.own.clone(),
        }
    }

    /// Waits until no other process of this run is narrowing, and keeps it so until dropped.
    pub(super) fn lock_narrowing(&self) -> Option<File> {
        let run_folder = self.path.as_ref()?.parent()?.parent()?;
        let file = open_shared(&run_folder.join("narrowing.lock")).ok()?;
        file.lock().ok()?;
        Some(file)
    }
}

fn path(suite: &Suite, run_id: &str) -> Option<PathBuf> {
    let runs = folder::path()?.join("nextest");
    let run = runs.join(Path::new(run_id).file_name()?);
    if !run.exists() {
        remove_old_runs(&runs);
    }
    let binary = std::env::current_exe().ok()?;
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

fn append_and_read(path: &Path, added: &str) -> io::Result<String> {
    let mut file = open_shared(path)?;
    file.lock()?;
    file.write_all(added.as_bytes())?;
    file.rewind()?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    Ok(text)
}

fn encode(results: &Results) -> String {
    let mut out = Writer::default();
    out.list(results.log.records(), |out, record| {
        out.words(&record.row);
        write_outcome(out, &record.outcome);
        out.word(RUNS.iter().position(|&run| run == record.run).unwrap_or_default());
        out.word(record.elapsed.unwrap_or_default().as_micros());
    });
    out.list(&results.complaints, |out, complaint| out.text(complaint));
    out.list(&results.reported, |out, causes| out.text(causes));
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

fn read_results(input: &mut Reader) -> Option<Results> {
    let records = input.list(|input| {
        Some(Record {
            row: input.words()?,
            outcome: read_outcome(input)?,
            run: *RUNS.get(input.word::<usize>()?)?,
            elapsed: Some(Duration::from_micros(input.word()?)),
        })
    })?;
    Some(Results {
        log: records.into(),
        complaints: input.list(Reader::text)?,
        reported: input.list(Reader::text)?,
    })
}

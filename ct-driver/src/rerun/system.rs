//! What a driver needs of the thing under test, and what it tells those who watch.

use std::time::Duration;

use ct_core::{Given, Outcome, Row, Run, ValueId};

use crate::run_log::Record;

/// Something that can be run with the values of a row.
pub trait System: Sync {
    /// A failure that has nothing to do with the row, and ends the run.
    type Error;

    /// Runs one row. If it passes the job's limit, it is stopped and fails as a
    /// [`Timeout`](ct_core::Kind::Timeout). The driver decides whether that counts.
    ///
    /// # Errors
    /// When no row could be run, whatever its values.
    fn run(&self, job: &Job) -> Result<Attempt, Self::Error>;

    /// A shell command that runs `row`, with the `input` that a failure of it has.
    fn replay(&self, row: &[ValueId], input: &[Given]) -> String;

    /// Keeps what a failed run of `row` left behind, since a report names that row. Returns its path.
    fn keep_files(&self, _row: &[ValueId]) -> Option<String> {
        None
    }
}

/// A row to run.
#[derive(Clone, Debug)]
pub struct Job {
    /// The values.
    pub row: Row,
    /// Whether it is a case or a rerun.
    pub run: Run,
    /// How long it may take.
    pub limit: Option<Duration>,
}

/// What came of a [`Job`].
#[derive(Clone, Debug)]
pub struct Attempt {
    /// What it showed.
    pub outcome: Outcome,
    /// What it printed.
    pub output: String,
}

/// Watches a driver, to show progress or to save results. `E` is the system's error.
pub trait Observer<E> {
    /// So many cases are still to come.
    fn expect(&mut self, _cases: usize) {}

    /// `job` is about to run.
    fn started(&mut self, _job: &Job) {}

    /// A run has ended, and printed `output`.
    ///
    /// # Errors
    /// When the run has to end, as when its results cannot be saved.
    fn finished(&mut self, _record: &Record, _output: &str) -> Result<(), E> {
        Ok(())
    }
}

//! Running the rows of some system: the cases, and then whatever narrowing asks for.

use std::sync::mpsc;

use anyhow::Result;
use ct_core::{Coverage, Diagnosis, Model, Narrowing, Options, Outcome, Row, Run, ValueId};
use ct_runtime::__shared::Report;

use crate::console::Console;

/// Something that can be run with the values of a row.
pub(crate) trait System: Sync {
    /// An error is a failure that has nothing to do with the row, and ends the command.
    fn run(&self, row: &[ValueId], run: Run) -> Result<Attempt>;

    /// The row in a few words, for progress.
    fn label(&self, row: &[ValueId]) -> String;

    /// A shell command that runs the row.
    fn replay(&self, row: &[ValueId]) -> String;
}

/// One run of a row.
pub(crate) struct Attempt {
    pub(crate) outcome: Outcome,
    /// What it printed.
    pub(crate) log: String,
}

/// A run that has ended.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) row: Row,
    pub(crate) outcome: Outcome,
    pub(crate) run: Run,
}

/// Decides which rows run.
trait Schedule {
    fn ask(&mut self) -> Option<Row>;
    fn tell(&mut self, record: &Record);
}

/// A fixed list, which a failure may end.
struct Cases {
    rows: std::vec::IntoIter<Row>,
    fail_fast: bool,
}

impl Schedule for Cases {
    fn ask(&mut self) -> Option<Row> {
        self.rows.next()
    }

    fn tell(&mut self, record: &Record) {
        if self.fail_fast && record.outcome.failure().is_some() {
            self.rows = Vec::new().into_iter();
        }
    }
}

impl Schedule for Narrowing {
    fn ask(&mut self) -> Option<Row> {
        Narrowing::ask(self)
    }

    fn tell(&mut self, record: &Record) {
        Narrowing::tell(self, &record.row, record.outcome.clone(), record.run);
    }
}

/// Runs rows, shows progress, and keeps every outcome.
pub(crate) struct Executor<'s> {
    system: &'s dyn System,
    jobs: usize,
    pub(crate) console: Console,
    pub(crate) records: Vec<Record>,
}

impl<'s> Executor<'s> {
    pub(crate) fn new(name: &str, system: &'s dyn System, jobs: usize) -> Self {
        Executor { system, jobs, console: Console::new(name), records: Vec::new() }
    }

    /// Runs `rows` in order.
    pub(crate) fn run_all(&mut self, rows: Vec<Row>, run: Run, fail_fast: bool) -> Result<()> {
        self.drive(&mut Cases { rows: rows.into_iter(), fail_fast }, run)
    }

    /// Narrows the failures among the rows run so far that `model` allows.
    pub(crate) fn narrow(&mut self, model: &Model, options: Options) -> Result<Diagnosis> {
        let (mut narrowing, mut space) = (Narrowing::new(model, options)?, model.space()?);
        // In the order of the rows, so that neither history nor threads change the reruns.
        let mut known: Vec<&Record> =
            self.records.iter().filter(|record| space.allows(&record.row)).collect();
        known.sort_by_key(|record| {
            (record.run == Run::Rerun, (record.run != Run::Rerun).then_some(&record.row))
        });
        known.into_iter().for_each(|record| Schedule::tell(&mut narrowing, record));
        self.drive(&mut narrowing, Run::Rerun)?;
        Ok(narrowing.diagnosis())
    }

    /// The report of `diagnosis`. Unless every planned case ran and was resolved, it has the coverage.
    pub(crate) fn report<'m>(
        &self,
        name: &str,
        model: &'m Model,
        diagnosis: Diagnosis,
        is_whole: bool,
    ) -> Report<'m> {
        let resolved = self
            .records
            .iter()
            .filter(|record| record.outcome != Outcome::Unresolved)
            .map(|record| &record.row);
        let coverage = (!is_whole || diagnosis.skipped > 0)
            .then(|| Coverage::measure(model, resolved, 1).ok())
            .flatten();
        Report { coverage, ..Report::new(name, model, diagnosis, |row| self.system.replay(row)) }
    }

    fn drive(&mut self, schedule: &mut dyn Schedule, run: Run) -> Result<()> {
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            let mut running = 0;
            loop {
                while running < self.jobs
                    && let Some(row) = schedule.ask()
                {
                    self.console.started(&self.system.label(&row), run);
                    let (system, sender) = (self.system, sender.clone());
                    scope.spawn(move || sender.send((system.run(&row, run), row)).ok());
                    running += 1;
                }
                if running == 0 {
                    return Ok(());
                }
                let (attempt, row) = finished.recv()?;
                running -= 1;
                let attempt = attempt?;
                self.console.finished(&self.system.label(&row), run, &attempt);
                let record = Record { row, outcome: attempt.outcome, run };
                schedule.tell(&record);
                self.records.push(record);
            }
        })
    }
}

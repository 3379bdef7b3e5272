//! Running the rows of some system: the cases, and then whatever narrowing asks for.

use std::collections::{HashSet, VecDeque};
use std::sync::mpsc;

use anyhow::Result;
use ct_core::{Cause, Coverage, Diagnosis, Model, Narrowing, Options, Outcome, Row, Run, ValueId};
use ct_runtime::__shared::{Memory, Report};

use crate::formats::table::ResultsFile;
use crate::output::console::Console;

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

/// The rows that passed or failed.
pub(crate) fn resolved(records: &[Record]) -> impl Iterator<Item = &Row> {
    records.iter().filter(|record| record.outcome != Outcome::Unresolved).map(|record| &record.row)
}

/// Adds the cases among `records`, and their causes, to a history.
pub(crate) fn remember(memory: Memory, model: &Model, records: &[Record], causes: &[Cause]) {
    let cases = records.iter().filter(|record| record.run != Run::Rerun);
    memory.learn(model, &mut cases.map(|case| (&case.row, &case.outcome)), causes);
}

/// Decides which rows run.
trait Schedule {
    fn ask(&mut self) -> Option<(Row, Run)>;
    fn tell(&mut self, record: &Record);
}

/// A fixed list, which a failure may end.
struct Planned {
    rows: VecDeque<(Row, Run)>,
    fail_fast: bool,
    has_failed: bool,
}

impl Schedule for Planned {
    fn ask(&mut self) -> Option<(Row, Run)> {
        if self.fail_fast && self.has_failed { None } else { self.rows.pop_front() }
    }

    fn tell(&mut self, record: &Record) {
        self.has_failed |= record.outcome.failure().is_some();
    }
}

impl Schedule for Narrowing {
    fn ask(&mut self) -> Option<(Row, Run)> {
        Narrowing::ask(self).map(|row| (row, Run::Rerun))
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
    results: Option<ResultsFile<'s>>,
    pub(crate) records: Vec<Record>,
}

impl<'s> Executor<'s> {
    /// `records` are the runs of an interrupted command, which are not made again.
    pub(crate) fn new(
        name: &str,
        system: &'s dyn System,
        jobs: usize,
        results: Option<ResultsFile<'s>>,
        records: Vec<Record>,
    ) -> Self {
        Executor { system, jobs, console: Console::new(name), results, records }
    }

    /// Runs one row.
    pub(crate) fn run_one(&mut self, row: Row, run: Run) -> Result<()> {
        self.drive(&mut Planned {
            rows: vec![(row, run)].into(),
            fail_fast: false,
            has_failed: false,
        })
    }

    /// Runs `rows` in order, but for those that have been run. Returns whether it got through them.
    pub(crate) fn run_planned(
        &mut self,
        mut rows: Vec<(Row, Run)>,
        fail_fast: bool,
    ) -> Result<bool> {
        let done: HashSet<&Row> = self.records.iter().map(|record| &record.row).collect();
        rows.retain(|(row, _)| !done.contains(row));
        self.console.expect(rows.iter().filter(|(_, run)| *run != Run::Rerun).count());
        let mut planned = Planned { rows: rows.into(), fail_fast, has_failed: false };
        self.records.iter().for_each(|record| planned.tell(record));
        self.drive(&mut planned).map(|()| planned.rows.is_empty())
    }

    /// Takes the progress off the screen, and returns every run.
    pub(crate) fn finish(self) -> Vec<Record> {
        self.records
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
        self.drive(&mut narrowing)?;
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
        let coverage = (!is_whole || diagnosis.skipped > 0)
            .then(|| Coverage::measure(model, resolved(&self.records), 1).ok())
            .flatten();
        Report { coverage, ..Report::new(name, model, diagnosis, |row| self.system.replay(row)) }
    }

    fn drive(&mut self, schedule: &mut dyn Schedule) -> Result<()> {
        let (sender, finished) = mpsc::channel();
        std::thread::scope(|scope| {
            let mut running = 0;
            loop {
                while running < self.jobs
                    && let Some((row, run)) = schedule.ask()
                {
                    self.console.started(&self.system.label(&row), run);
                    let (system, sender) = (self.system, sender.clone());
                    scope.spawn(move || sender.send((system.run(&row, run), row, run)).ok());
                    running += 1;
                }
                if running == 0 {
                    return Ok(());
                }
                let (attempt, row, run) = finished.recv()?;
                running -= 1;
                let attempt = attempt?;
                self.console.finished(&self.system.label(&row), run, &attempt);
                let record = Record { row, outcome: attempt.outcome, run };
                self.results.as_mut().map(|results| results.append(&record)).transpose()?;
                schedule.tell(&record);
                self.records.push(record);
            }
        })
    }
}

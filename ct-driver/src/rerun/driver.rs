//! Running rows, keeping their outcomes, and narrowing their failures.

use ct_core::{Coverage, Model, Narrowing, Options};

use super::limits::TimeLimits;
use super::schedule::{Reruns, Schedule};
use super::system::{Job, Observer, System};
use super::workers::{Inline, Workers};
use crate::report::{Findings, Replay, Report};
use crate::run_log::{Extent, Record, RunLog};

/// Runs the rows of one [`System`], whose error is `E`.
pub struct Driver<'a, E> {
    system: &'a dyn System<Error = E>,
    limits: TimeLimits,
    log: RunLog,
    observers: Vec<Box<dyn Observer<E> + 'a>>,
    #[cfg(feature = "commands")]
    jobs: usize,
}

impl<'a, E: Send> Driver<'a, E> {
    /// `log` has the runs so far: a harness's cases, or those of an interrupted command.
    pub fn new(system: &'a dyn System<Error = E>, limits: TimeLimits, log: RunLog) -> Self {
        Driver {
            system,
            limits: limits.after(&log),
            log,
            observers: Vec::new(),
            #[cfg(feature = "commands")]
            jobs: 1,
        }
    }

    /// Has `observer` told of every run from now on. It is dropped with the driver.
    pub fn observe(&mut self, observer: impl Observer<E> + 'a) {
        self.observers.push(Box::new(observer));
    }

    /// Lets so many rows run at once, in the place of one.
    #[cfg(feature = "commands")]
    pub fn set_jobs(&mut self, jobs: usize) {
        self.jobs = jobs;
    }

    /// Tells the observers how many cases are still to come.
    #[cfg(feature = "commands")]
    pub fn expect(&mut self, cases: usize) {
        for observer in &mut self.observers {
            observer.expect(cases);
        }
    }

    /// Every run so far.
    pub fn log(&self) -> &RunLog {
        &self.log
    }

    /// Drops the observers, which takes their progress off the screen, and returns every run.
    pub fn finish(self) -> RunLog {
        self.log
    }

    /// Takes in a run that has ended, and printed `output`.
    ///
    /// # Errors
    /// An observer's.
    pub fn add(&mut self, record: Record, output: &str) -> Result<(), E> {
        for observer in &mut self.observers {
            observer.finished(&record, output)?;
        }
        self.limits.note(&record);
        self.log.push(record);
        Ok(())
    }

    /// Narrows the failures in the log. Rows that `model` no longer allows are only counted.
    ///
    /// # Errors
    /// The system's or an observer's, and the engine's if the model has no valid row.
    pub fn narrow(&mut self, model: &Model, options: Options) -> Result<Findings, E>
    where
        E: From<ct_core::Error>,
    {
        let level = options.level;
        let mut space = model.space()?;
        let narrowing = Narrowing::new(model, options)?;
        let mut reruns = Reruns::new(narrowing, self.limits.left_for_narrowing());
        let mut set_aside = RunLog::default();
        for record in self.log.in_steady_order() {
            if space.allows(&record.row) {
                reruns.tell(record);
            } else {
                set_aside.push(record.clone());
            }
        }
        self.drive(&mut reruns)?;
        Ok(Findings::of_run(reruns.narrowing.diagnosis(), level, set_aside))
    }

    /// The report of `findings`, with the system's replays and any coverage that was lost.
    pub fn report<'m>(
        &self,
        name: &str,
        model: &'m Model,
        findings: Findings,
        extent: Extent,
    ) -> Report<'m> {
        let mut report = Report::new(name, model, findings);
        report.extent = extent;
        report.explored = self.log.explored().count();
        report.add_replays(&|row, input| Replay {
            command: self.system.replay(row, input),
            files: self.system.keep_files(row),
        });
        if extent == Extent::Partial || report.counts().skipped > 0 {
            // The report names one missing combination.
            report.coverage = Coverage::measure(model, self.log.resolved_rows(), 1).ok();
        }
        report
    }

    /// Runs what `schedule` asks for, until it has nothing more.
    pub(super) fn drive(&mut self, schedule: &mut dyn Schedule) -> Result<(), E> {
        let system = self.system;
        #[cfg(feature = "commands")]
        if self.jobs > 1 {
            return std::thread::scope(|scope| {
                self.drive_on(&mut super::pool::Pool::new(scope, system, self.jobs), schedule)
            });
        }
        self.drive_on(&mut Inline::new(system), schedule)
    }

    fn drive_on(
        &mut self,
        workers: &mut dyn Workers<E>,
        schedule: &mut dyn Schedule,
    ) -> Result<(), E> {
        loop {
            while workers.has_room()
                && let Some((row, run)) = schedule.ask()
            {
                let job = Job { row, run, limit: self.limits.limit(run) };
                for observer in &mut self.observers {
                    observer.started(&job);
                }
                workers.start(job);
            }
            let Some(ended) = workers.next_ended() else { return Ok(()) };
            let attempt = ended.attempt?;
            let record = Record {
                row: ended.job.row,
                outcome: self.limits.interpret(ended.job.run, attempt.outcome),
                run: ended.job.run,
                elapsed: Some(ended.elapsed),
            };
            schedule.tell(&record);
            self.add(record, &attempt.output)?;
        }
    }
}

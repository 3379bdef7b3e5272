//! The end of one function's run: narrowing its failures through the driver, and publishing the report.

mod progress;
mod publish;
mod system;

use ct_core::{Cause, Level, Model, Options, Status};
use ct_driver::{Driver, Extent, Report, RunLog};

use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::Suite;
use progress::Progress;
pub(crate) use publish::{forget_saved_report, keeps_reports, print, save};
use system::Function;
pub(crate) use system::Stopped;

/// How a function's run ended, beyond the verdicts of its cases.
#[derive(Default)]
pub(crate) struct Ending {
    /// Whether the run must fail although no case did.
    pub(crate) fails_the_run: bool,
    #[cfg_attr(not(feature = "runner"), expect(dead_code, reason = "only the runner has history"))]
    pub(crate) causes: Vec<Cause>,
}

impl Ending {
    pub(crate) fn of(report: &Report, results: &Results) -> Self {
        let fails_the_run = report.status() != Status::Passed && !results.has_failed();
        Ending { fails_the_run, causes: report.causes().to_vec() }
    }
}

/// Narrows the failures of one function, as its options and the variables ask.
pub(crate) struct Narrower<'m> {
    function: Function<'m>,
    pub(crate) options: Options,
}

impl<'m> Narrower<'m> {
    pub(crate) fn new(suite: &'static Suite, model: &'m Model, harness: Harness) -> Self {
        let settings = &suite.settings;
        let mut options =
            Options { flaky: settings.flaky, seed: settings.seed, ..Options::default() };
        options.reruns = settings.reruns.unwrap_or(options.reruns);
        options.level = LAUNCH.narrowing_level().ok().flatten().unwrap_or(settings.level);
        Narrower { function: Function { suite, model, harness }, options }
    }

    /// A driver that knows `results`.
    pub(crate) fn driver(&self, results: &Results) -> Driver<'_, Stopped> {
        Driver::new(&self.function, self.function.suite.time_limits(), results.log.clone())
    }

    /// Has `driver` narrow what `results` leave open. Returns the report, and every run.
    pub(crate) fn narrow(
        &self,
        mut driver: Driver<Stopped>,
        results: &Results,
    ) -> (Report<'m>, RunLog) {
        driver.observe(Progress::new(self.function.suite.name()));
        let report =
            self.report(&mut driver, results, self.options.reruns).unwrap_or_else(|stopped| {
                let mut report = self.report(&mut driver, results, 0).expect("no row is run");
                report.notes.push(format!("narrowing was cut short: {}", stopped.0));
                report
            });
        (report, driver.finish())
    }

    /// What `results` show as they are.
    pub(crate) fn report_so_far(&self, results: &Results) -> Report<'m> {
        self.report(&mut self.driver(results), results, 0).expect("no row is run")
    }

    fn report(
        &self,
        driver: &mut Driver<Stopped>,
        results: &Results,
        reruns: usize,
    ) -> Result<Report<'m>, Stopped> {
        let Function { suite, model, harness } = self.function;
        let mut options = Options { reruns, ..self.options.clone() };
        if !results.has_failed() && !harness.covers_skips_again() {
            options.level = Level::Off;
        }
        let mut findings = driver.narrow(model, options)?;
        for complaint in &results.complaints {
            findings.add_failure(complaint.clone());
        }
        let extent = if results.is_complete(suite) { Extent::Whole } else { Extent::Partial };
        Ok(driver.report(suite.name(), model, findings, extent))
    }
}

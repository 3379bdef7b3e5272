//! The end of one function's run: narrowing its failures, exploring, and publishing the report.

mod ending;
mod holding;
mod inputs;
mod progress;
mod publish;
mod shrink;
mod system;

use ct_core::{Level, Model, Options};
use ct_driver::{Driver, Extent, Findings, Record, Report, RunLog};

use crate::explore::{Budget, Explored, Explorer};
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::Suite;
pub(crate) use ending::{Ending, Summary};
use inputs::InputNarrower;
use progress::ProgressLine;
pub(crate) use publish::{forget_saved_report, keeps_reports, save};
use system::Function;
pub(crate) use system::Stopped;

/// What narrowing and exploring have come to.
pub(crate) struct Examined<'m> {
    /// `None` if every row passed.
    pub(crate) report: Option<Report<'m>>,
    pub(crate) explored: Explored,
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
        Narrower { function: Function { suite, model, harness, input: &[] }, options }
    }

    /// A driver that knows `results`.
    pub(crate) fn driver(&self, results: &Results) -> Driver<'_, Stopped> {
        Driver::new(&self.function, self.function.suite.time_limits(), results.log.clone())
    }

    /// Has `driver` narrow what `results` leave open, and adds its runs to them. With a `budget`, it
    /// then explores outside the causes, and narrows whatever that finds.
    pub(crate) fn examine(
        &self,
        mut driver: Driver<Stopped>,
        results: &mut Results,
        mut budget: Option<&mut Budget>,
    ) -> Examined<'m> {
        let Function { suite, model, .. } = self.function;
        driver.observe(ProgressLine::new(suite.name()));
        let mut explorer =
            budget.as_mut().and_then(|budget| Explorer::new(suite, model, results, budget));
        let (findings, stop) = match self.alternate(&mut driver, results, explorer.as_mut()) {
            Ok(findings) => (findings, None),
            Err(stopped) => (Some(self.findings_so_far(&mut driver, results)), Some(stopped)),
        };

        let mut explored = Explored::default();
        if let (Some(explorer), Some(budget)) = (explorer, budget) {
            explored = explorer.finish(budget);
            results.unlogged += explored.unlogged;
        }
        let mut report = findings.map(|findings| self.report(&driver, results, findings));
        if let (Some(report), Some(Stopped(why))) = (&mut report, stop) {
            report.notes.push(format!("narrowing was cut short: {why}"));
        }
        results.log = driver.finish();
        Examined { report, explored }
    }

    /// What `results` show as they are.
    pub(crate) fn report_so_far(&self, results: &Results) -> Report<'m> {
        let mut driver = self.driver(results);
        let findings = self.findings_so_far(&mut driver, &mut results.clone());
        self.report(&driver, results, findings)
    }

    /// Narrows and explores in turn, while every failure has a cause. `None` if every row passed.
    fn alternate(
        &self,
        driver: &mut Driver<Stopped>,
        results: &mut Results,
        explorer: Option<&mut Explorer>,
    ) -> Result<Option<Findings>, Stopped> {
        let mut findings = None;
        if !results.is_clean() {
            findings = Some(self.narrow(driver, results, self.options.reruns)?);
        }
        let Some(explorer) = explorer else { return Ok(findings) };
        while findings.as_ref().is_none_or(Findings::is_settled) {
            let causes = findings.as_ref().map(Findings::causes).unwrap_or_default();
            let records = explorer.go_on(driver.log(), causes);
            let has_failed = records.last().is_some_and(Record::has_failed);
            for record in records {
                driver.add(record, "")?;
            }
            if !has_failed {
                break;
            }
            findings = Some(self.narrow(driver, results, self.options.reruns)?);
        }
        Ok(findings)
    }

    fn findings_so_far(&self, driver: &mut Driver<Stopped>, results: &mut Results) -> Findings {
        self.narrow(driver, results, 0).expect("no row is run")
    }

    fn narrow(
        &self,
        driver: &mut Driver<Stopped>,
        results: &mut Results,
        reruns: usize,
    ) -> Result<Findings, Stopped> {
        let mut options = Options { reruns, ..self.options.clone() };
        let has_failure = results.has_failed() || driver.log().explored().any(Record::has_failed);
        if !has_failure && !self.function.harness.covers_skips_again() {
            options.level = Level::Off;
        }
        let mut findings = self.narrow_rows_or_inputs(driver, results, options)?;
        for failure in &results.known_bug_failures {
            findings.add_failure(failure.clone());
        }
        Ok(findings)
    }

    fn narrow_rows_or_inputs(
        &self,
        driver: &mut Driver<Stopped>,
        results: &mut Results,
        options: Options,
    ) -> Result<Findings, Stopped> {
        let fails_on_an_input = |log: &RunLog| {
            !self.function.suite.inputs.is_empty() && log.records().iter().any(Record::has_failed)
        };
        if !fails_on_an_input(driver.log()) {
            let findings = driver.narrow(self.function.model, options.clone())?;
            // Making up for skipped rows may have met the first such failure.
            if !fails_on_an_input(driver.log()) {
                return Ok(findings);
            }
        }
        InputNarrower::new(self.function, options, driver.log(), results).findings()
    }

    fn report(
        &self,
        driver: &Driver<Stopped>,
        results: &Results,
        findings: Findings,
    ) -> Report<'m> {
        let Function { suite, model, .. } = self.function;
        // A process for one test cannot tell what others cover.
        let extent = if results.is_complete(suite) || LAUNCH.is_for_one_test() {
            Extent::Whole
        } else {
            Extent::Partial
        };
        let mut report = driver.report(suite.name(), model, findings, extent);
        report.explored += results.unlogged;
        report
    }
}

//! Building one package's plan, and planning again around whatever rules rows out.

use std::collections::VecDeque;

use anyhow::{Error, Result};
use cargo_metadata::Metadata;
use ct_core::{Cause, Failure, History, Level, Model, Row, Run};
use ct_driver::{Driver, Extent, HistoryFile, Record, Report, RunLog, TimeLimits};

use super::builder::Builder;
use super::learner::Learner;
use super::plan::Planner;
use crate::cli::FeaturesArgs;
use crate::formats::table::{Campaign, ResultsFile};
use crate::output::console::Console;
use crate::{history, kind};

/// The builds of one package.
pub(super) struct Survey<'a> {
    builder: &'a Builder<'a>,
    args: &'a FeaturesArgs,
    metadata: &'a Metadata,
    learner: Learner<'a>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        builder: &'a Builder<'a>,
        args: &'a FeaturesArgs,
        metadata: &'a Metadata,
    ) -> Self {
        let learner = Learner::new(builder, metadata.workspace_root.as_std_path());
        Survey { builder, args, metadata, learner }
    }

    /// Builds `rows`, or others where those turn out to be ruled out, and narrows the failures.
    pub(super) fn run(&mut self, rows: Vec<Row>) -> Result<(Report<'_>, RunLog)> {
        let package = self.builder.package;
        let mut driver = self.driver()?;
        let history_file = history::of_package(self.metadata, package, &self.args.cargo);
        let extent = self.build_cases(&mut driver, rows, &history_file.history)?;

        let model = &self.learner.model;
        let mut findings = driver.narrow(model, self.args.narrow.options(self.args.array.seed))?;
        for guard in &self.learner.guards {
            findings.declare(guard.clone(), driver.log());
        }
        let report = driver.report(&package.name, model, findings, extent);
        let log = driver.finish();
        remember_bugs(history_file, model, &log, report.causes());
        Ok((report, log))
    }

    fn driver(&self) -> Result<Driver<'a, Error>> {
        let Survey { builder, args, .. } = *self;
        let campaign = Campaign::of_features(&builder.model, &args.cargo, args.array.seed);
        let (results, resumed) =
            ResultsFile::open(args.results.options(), &builder.model, campaign)?;
        let mut driver = Driver::new(builder, TimeLimits::none(), resumed.into());
        driver.observe(Console::new(&builder.package.name, builder));
        if let Some(results) = results {
            driver.observe(results);
        }
        Ok(driver)
    }

    fn build_cases(
        &mut self,
        driver: &mut Driver<Error>,
        rows: Vec<Row>,
        history: &History,
    ) -> Result<Extent> {
        let mut pending = self.queue(rows, history, driver.log());
        while let Some(row) = pending.pop_front() {
            driver.expect(pending.len() + 1);
            let case = driver.run_one(row, Run::Case)?.clone();
            let known_constraints = self.learner.model.constraints.len();
            self.learn(&case, driver)?;
            if self.stops_at(&case) {
                break;
            }
            if self.learner.model.constraints.len() > known_constraints {
                let rows = self.plan_again(driver.log())?;
                pending = self.queue(rows, history, driver.log());
            }
        }
        Ok(if pending.is_empty() { Extent::Whole } else { Extent::Partial })
    }

    /// Those of `rows` that have not been built, the likeliest to fail first.
    fn queue(&self, rows: Vec<Row>, history: &History, log: &RunLog) -> VecDeque<Row> {
        let mut rows = history.arrange(&self.learner.model, rows);
        rows.retain(|row| log.records().iter().all(|record| record.row != *row));
        rows.into()
    }

    fn learn(&mut self, case: &Record, driver: &mut Driver<Error>) -> Result<()> {
        // Shards must keep to one plan, so there guards are left to narrowing.
        if self.args.array.shard.is_some() {
            return Ok(());
        }
        self.learner.learn_forced_features(case);
        if self.args.narrow.narrow != Level::Off {
            self.learner.learn_guards(case, driver)?;
        }
        Ok(())
    }

    /// Whether `--fail-fast` ends the cases here.
    fn stops_at(&self, case: &Record) -> bool {
        let Some(failure) = case.outcome.failure() else { return false };
        let is_allowed = self.args.allow_guards && kind::is_deliberate(failure.kind);
        self.args.narrow.fail_fast && !is_allowed
    }

    /// The rows that the model now needs, beyond the builds that it still allows.
    fn plan_again(&self, log: &RunLog) -> Result<Vec<Row>> {
        let model = &self.learner.model;
        let mut space = model.space()?;
        let mut done: Vec<Row> = log.records().iter().map(|record| record.row.clone()).collect();
        done.retain(|row| space.allows(row));
        Planner::new(self.args).rows(&self.builder.factors, model, &done)
    }
}

/// Leaves guards out of the history. They will fail again, but nobody is waiting for that.
fn remember_bugs(history_file: HistoryFile, model: &Model, log: &RunLog, causes: &[Cause]) {
    let is_guard = |failure: &Failure| kind::is_deliberate(failure.kind);
    let mut records = log.records().to_vec();
    records.retain(|record| !record.outcome.failure().is_some_and(is_guard));
    let mut bugs = causes.to_vec();
    bugs.retain(|cause| !is_guard(&cause.failure));
    history_file.learn(model, &records.into(), &bugs);
}

//! Building one package's plan, and planning again around whatever rules rows out.
//!
//! A row with a known cause would only fail again, and hide whatever else it has. So failures are
//! narrowed as they come, and the rest of the plan avoids their causes.

use std::collections::{HashSet, VecDeque};

use anyhow::{Error, Result};
use ct_core::{Cause, Certainty, Failure, History, Level, Model, Options, Row};
use ct_driver::{
    Driver, Exploration, Extent, Findings, HistoryFile, Record, Report, RunLog, TimeLimits,
};

use super::builder::Builder;
use super::learner::Learner;
use super::plan::{Build, Planner};
use super::subject::{Setting, Subject};
use super::{fingerprint, guess};
use crate::formats::table::{Campaign, Lookup, ResultsFile};
use crate::output::console::Console;
use crate::{history, kind};

/// No features, the defaults and all features show how heavy the dependencies are.
const BUILDS_TO_WEIGH: usize = 3;

/// The builds of one package.
pub(super) struct Survey<'a> {
    builder: &'a Builder<'a>,
    planner: &'a Planner<'a>,
    setting: Setting<'a>,
    learner: Learner<'a>,
    /// The causes that narrowing has found so far.
    bugs: Vec<Cause>,
    /// The failing cases that have come since.
    unexplained: Vec<Row>,
    /// How many cases are built at once. A lane that has been filled costs nothing more.
    lanes: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn new(
        builder: &'a Builder<'a>,
        planner: &'a Planner<'a>,
        setting: Setting<'a>,
    ) -> Self {
        let learner = Learner::new(builder);
        Survey {
            builder,
            planner,
            setting,
            learner,
            bugs: Vec::new(),
            unexplained: Vec::new(),
            lanes: 1,
        }
    }

    /// Makes `builds`, or others where those turn out to be ruled out, and narrows the failures.
    pub(super) fn run(
        &mut self,
        builds: Vec<Build>,
        mut exploration: Option<Exploration>,
    ) -> Result<(Report<'_>, RunLog)> {
        let Setting { args, metadata, .. } = self.setting;
        let package = self.builder.subject.package;
        let mut driver = self.driver()?;
        let history_file = history::of_package(metadata, package, &args.cargo);
        let extent = self.build_cases(&mut driver, builds, &history_file.history)?;

        let mut findings = self.narrow(&mut driver)?;
        while let Some(exploration) = &mut exploration
            && extent == Extent::Whole
            && args.narrow.goes_on_after(&findings)
            && self.explore(&mut driver, findings.causes(), exploration)?
        {
            findings = self.narrow(&mut driver)?;
        }
        let model = &self.learner.model;
        let mut report = driver.report(&package.name, model, findings, extent);
        report.reach = exploration.map(|exploration| exploration.reach).unwrap_or_default();
        let log = driver.finish();
        remember_bugs(history_file, model, &log, report.causes());
        Ok((report, log))
    }

    fn narrow(&mut self, driver: &mut Driver<Error>) -> Result<Findings> {
        self.try_guesses(driver)?;
        let mut findings = driver.narrow(&self.learner.model, self.options())?;
        for guard in &self.learner.guards {
            findings.declare(guard.clone(), driver.log());
        }
        Ok(findings)
    }

    /// Builds further rows until one fails, and learns from that. Returns whether one did.
    fn explore(
        &mut self,
        driver: &mut Driver<Error>,
        causes: &[Cause],
        exploration: &mut Exploration,
    ) -> Result<bool> {
        let earlier = driver.log().records().len();
        driver.set_jobs(self.lanes);
        let has_failed = driver.explore(&self.learner.model, causes, exploration)?;
        driver.set_jobs(1);
        let mut failures = driver.log().records()[earlier..].to_vec();
        failures.retain(Record::has_failed);
        for failure in &failures {
            self.learn(failure, driver)?;
        }
        Ok(has_failed)
    }

    fn options(&self) -> Options {
        let options = self.setting.args.narrow.options(self.setting.args.array.seed);
        // The guesses may well all fail.
        Options { trusts_new_rows: true, ..options }
    }

    fn driver(&self) -> Result<Driver<'a, Error>> {
        let Setting { args, metadata, platform, .. } = self.setting;
        let Subject { package, model, .. } = self.builder.subject;
        let mut campaign = Campaign::of_features(model, &args.cargo, args.array.seed);
        if let Some(results) = &args.results.results {
            let mut outputs = args.report.files();
            outputs.push(results);
            campaign.inputs =
                Some(fingerprint::of_workspace(metadata, platform, &args.features, &outputs)?);
        }
        let lookup = Lookup::new(model);
        let (results, resumed) = ResultsFile::open(args.results.options(), lookup, campaign)?;
        let mut driver = Driver::new(self.builder, TimeLimits::none(), resumed.into());
        driver.observe(Console::new(&package.name, self.builder));
        if let Some(results) = results {
            driver.observe(results);
        }
        Ok(driver)
    }

    fn build_cases(
        &mut self,
        driver: &mut Driver<Error>,
        builds: Vec<Build>,
        history: &History,
    ) -> Result<Extent> {
        let mut sparse = sparse_rows(&builds);
        let mut pending = queue(builds, &self.learner.model, history, driver.log());
        while !pending.is_empty() {
            let known_constraints = self.learner.model.constraints.len();
            let cases = self.build_next(driver, &mut pending, &sparse)?;
            for case in &cases {
                self.learn(case, driver)?;
            }
            if cases.iter().any(|case| self.stops_at(case)) {
                break;
            }
            let mut has_news = self.learner.model.constraints.len() > known_constraints;
            // The sparse rows are the best evidence, and have to be built anyway.
            if pending.iter().all(|row| !sparse.contains(row)) {
                has_news |= self.narrow_early(driver)?;
            }
            if has_news {
                let model = self.model_without_bugs();
                let builds = self.plan_again(&model, driver.log())?;
                sparse = sparse_rows(&builds);
                pending = queue(builds, &model, history, driver.log());
            }
        }
        Ok(if pending.is_empty() { Extent::Whole } else { Extent::Partial })
    }

    /// Builds some of `pending`. It stops at a case that does not pass, and after the `sparse` rows.
    fn build_next(
        &mut self,
        driver: &mut Driver<Error>,
        pending: &mut VecDeque<Row>,
        sparse: &HashSet<Row>,
    ) -> Result<Vec<Record>> {
        let left = pending.len();
        driver.expect(left);
        let last_sparse = pending.iter().rposition(|row| sparse.contains(row));
        let mut count = last_sparse.map_or(left, |last| last + 1);
        if self.builder.observations().builds < BUILDS_TO_WEIGH {
            count = 1;
        } else {
            let weight = self.builder.observations().weight;
            let Setting { invocation, platform, .. } = self.setting;
            self.lanes = self.lanes.max(weight.lanes(left, invocation, platform));
            driver.set_jobs(self.lanes);
        }
        let mut later = pending.split_off(count);
        let cases = driver.run_while_passing(pending)?.to_vec();
        pending.append(&mut later);
        // Each rerun is chosen by the outcome of the one before.
        driver.set_jobs(1);
        Ok(cases)
    }

    /// Shards must keep to one plan, so there all is left to the narrowing at the end.
    fn may_plan_again(&self) -> bool {
        self.setting.args.array.shard.is_none()
    }

    fn learn(&mut self, case: &Record, driver: &mut Driver<Error>) -> Result<()> {
        if case.has_failed() && !self.bugs.iter().any(|bug| bug.is_in(&case.row)) {
            self.unexplained.push(case.row.clone());
        }
        if !self.may_plan_again() {
            return Ok(());
        }
        self.learner.learn_forced_features(case);
        if self.options().level != Level::Off {
            self.learner.learn_guards(case, driver)?;
        }
        Ok(())
    }

    /// Whether `--fail-fast` ends the cases here.
    fn stops_at(&self, case: &Record) -> bool {
        let Some(failure) = case.outcome.failure() else { return false };
        let is_allowed = self.setting.args.allow_guards && kind::is_deliberate(failure.kind);
        self.setting.args.narrow.fail_fast && !is_allowed
    }

    /// Finds the causes of the latest failures. Returns whether there were any to look for.
    fn narrow_early(&mut self, driver: &mut Driver<Error>) -> Result<bool> {
        if !self.may_plan_again() || !self.try_guesses(driver)? {
            return Ok(false);
        }
        let options = Options { level: Level::Check, ..self.options() };
        self.bugs = driver.narrow(&self.learner.model, options)?.causes().to_vec();
        self.bugs.retain(|bug| bug.certainty >= Certainty::Likely);
        Ok(true)
    }

    /// Builds the rows that the source suggests for the latest failures. Returns whether there were any.
    fn try_guesses(&mut self, driver: &mut Driver<Error>) -> Result<bool> {
        let mut failing = std::mem::take(&mut self.unexplained);
        let mut space = self.learner.model.space()?;
        failing.retain(|row| space.allows(row));
        if failing.is_empty() || self.options().level == Level::Off {
            return Ok(false);
        }
        guess::try_for(&failing, self.builder, &self.learner.model, self.options().reruns, driver)?;
        Ok(true)
    }

    /// The rows that are worth building. If every row has a cause, that is all of them.
    fn model_without_bugs(&self) -> Model {
        let mut model = self.learner.model.clone();
        model.constraints.extend(self.bugs.iter().map(|bug| !bug.condition()));
        if model.space().is_ok() { model } else { self.learner.model.clone() }
    }

    /// The builds that `model` needs, beyond those so far that it allows.
    fn plan_again(&self, model: &Model, log: &RunLog) -> Result<Vec<Build>> {
        let mut space = model.space()?;
        let mut done: Vec<Row> = log.records().iter().map(|record| record.row.clone()).collect();
        done.retain(|row| space.allows(row));
        self.planner.builds(model, &done)
    }
}

fn sparse_rows(builds: &[Build]) -> HashSet<Row> {
    builds.iter().filter(|build| build.is_sparse).map(|build| build.row.clone()).collect()
}

/// The rows of those of `builds` that have not been made, the likeliest to fail first.
fn queue(builds: Vec<Build>, model: &Model, history: &History, log: &RunLog) -> VecDeque<Row> {
    let mut rows = history.arrange(model, builds.into_iter().map(|build| build.row).collect());
    let done: HashSet<&Row> = log.records().iter().map(|record| &record.row).collect();
    rows.retain(|row| !done.contains(row));
    rows.into()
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

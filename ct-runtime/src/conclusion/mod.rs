//! The end of one function's run: narrowing its failures through the driver, and publishing the report.

mod progress;
mod publish;
mod system;

use ct_core::{Cause, Level, Model, Options, Status};
use ct_driver::{Driver, Extent, Report, RunLog};

use crate::launch::LAUNCH;
use crate::results::Results;
use crate::suite::Suite;
use progress::Progress;
pub(crate) use publish::{forget_saved_report, keeps_reports, print, save};
use system::Function;

/// What becomes of the combinations that only skipped cases have, if no case failed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Skips {
    /// Their loss is said. libtest has printed "ok" for good, and knows no other rows.
    Report,
    /// Other rows are run to cover them.
    #[cfg(feature = "runner")]
    CoverAgain,
}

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

/// Narrows what `results` leave open. Returns the report, and the reruns that it took.
pub(crate) fn narrow<'m>(
    suite: &'static Suite,
    model: &'m Model,
    results: &Results,
    skips: Skips,
) -> (Report<'m>, RunLog) {
    let system = Function { suite, model };
    let mut driver = Driver::new(&system, suite.time_limits(), results.log.clone());
    driver.observe(Progress::new(suite.name()));
    let mut findings = driver
        .narrow(model, options(suite, results, skips))
        .expect("the model was checked at expansion");
    for complaint in &results.complaints {
        findings.add_failure(complaint.clone());
    }
    let extent = if results.is_complete(suite) { Extent::Whole } else { Extent::Partial };
    let report = driver.report(suite.name(), model, findings, extent);
    let reruns = driver.log().records()[results.log.records().len()..].to_vec();
    (report, reruns.into())
}

fn options(suite: &Suite, results: &Results, skips: Skips) -> Options {
    let settings = &suite.settings;
    let mut options = Options { flaky: settings.flaky, seed: settings.seed, ..Options::default() };
    options.reruns = settings.reruns.unwrap_or(options.reruns);
    options.level = LAUNCH.narrowing_level().ok().flatten().unwrap_or(settings.level);
    if skips == Skips::Report && !results.has_failed() {
        options.level = Level::Off;
    }
    options
}

//! A package as a system whose rows are builds.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Error, Result};
use ct_core::{Given, Outcome, Row, ValueId};
use ct_driver::process::{self, Finished};
use ct_driver::{Attempt, Job, System};

use super::build_result::{BuildResult, Reader, Refusal, Site};
use super::lanes::{Lanes, Weight};
use super::subject::Subject;
use crate::output::console::Label;

/// How many bytes of each end of cargo's messages are kept. Every artifact has a message, so the
/// errors of a large workspace come late.
const MESSAGES_KEPT: usize = 64 << 20;

/// What cargo says when `build.warnings` fails a build.
const WARNINGS_ARE_DENIED: &str = "warnings are denied";

/// Builds one package with any of its features.
pub(super) struct Builder<'a> {
    pub(super) subject: &'a Subject<'a>,
    /// Whether cargo's configuration makes warnings errors, once a build has had some.
    denies_warnings: OnceLock<bool>,
    lanes: Lanes,
    observations: Mutex<Observations>,
}

/// What builds have shown besides their outcomes.
#[derive(Default)]
pub(super) struct Observations {
    /// For each row that failed, the guards that it ran into.
    pub(super) refusals: HashMap<Row, Vec<Refusal>>,
    /// For each row that did not compile, where its first error is.
    pub(super) sites: HashMap<Row, Site>,
    /// The features that cargo has turned on unasked, in any build.
    pub(super) unasked: BTreeSet<String>,
    /// Those that it has left off, though they were asked for or implied.
    pub(super) missing: BTreeSet<String>,
    /// For each row that failed, how.
    signatures: HashMap<Row, String>,
    /// For the signatures that have a replay, whether dev-dependencies would hide that failure.
    needs_scratch: HashMap<String, bool>,
    pub(super) builds: usize,
    pub(super) weight: Weight,
}

impl<'a> Builder<'a> {
    pub(super) fn new(subject: &'a Subject<'a>) -> Result<Self> {
        subject.commands.prepare()?;
        Ok(Builder {
            subject,
            denies_warnings: OnceLock::new(),
            lanes: Lanes::default(),
            observations: Mutex::default(),
        })
    }

    /// What the builds so far have shown.
    pub(super) fn observations(&self) -> MutexGuard<'_, Observations> {
        self.observations.lock().expect("nothing panics with the lock")
    }

    fn cargo(&self, job: &Job, flag: Option<&str>, lane: usize) -> Result<Finished> {
        let command =
            self.subject.commands.to_run(&self.subject.factors.requested(&job.row), flag, lane);
        process::run_apart(command, job.limit, MESSAGES_KEPT).context("cannot start cargo")
    }

    fn build(&self, job: &Job, lane: usize) -> Result<BuildResult> {
        let Subject { package, invocation, workspace, .. } = *self.subject;
        let finished = self.cargo(job, invocation.json_flag(), lane)?;
        let mut result = Reader { package, invocation, workspace }.read(&finished)?;
        if result.outcome == Outcome::Pass
            && let Some(warning) = result.warning.take()
            && self.denies_warnings(job, lane)
        {
            result.outcome = Outcome::Fail(warning);
        }
        Ok(result)
    }

    /// With JSON messages, cargo lets warnings pass whatever its configuration says. So it is asked
    /// once more without them, about the `job` that has just been built with warnings.
    fn denies_warnings(&self, job: &Job, lane: usize) -> bool {
        *self.denies_warnings.get_or_init(|| {
            self.cargo(job, None, lane).is_ok_and(|finished| {
                !finished.is_success() && finished.stderr.text().contains(WARNINGS_ARE_DENIED)
            })
        })
    }

    /// Compares what cargo `built` with `row`, both ways. Returns whether that is another row.
    ///
    /// A package that a macro or a build script depends on is compiled again, with other features.
    /// So only what all its builds have or lack counts.
    fn is_other_row(&self, row: &[ValueId], built: &[BTreeSet<String>]) -> bool {
        let Some(first) = built.first() else { return false };
        let factors = &self.subject.factors;
        let asked = factors.enabled(row);
        let mut unasked = first.clone();
        unasked.retain(|feature| built.iter().all(|features| features.contains(feature)));
        unasked.retain(|feature| !asked.contains(feature.as_str()) && feature != "default");
        let missing = asked
            .iter()
            .filter(|feature| built.iter().all(|features| !features.contains(**feature)));
        let missing: Vec<String> = missing.map(|&feature| feature.into()).collect();

        let is_other =
            !missing.is_empty() || unasked.iter().any(|each| factors.factor_of(each).is_some());
        let mut observations = self.observations();
        observations.unasked.extend(unasked);
        observations.missing.extend(missing);
        is_other
    }
}

impl System for Builder<'_> {
    type Error = Error;

    fn run(&self, job: &Job) -> Result<Attempt> {
        let result = self.lanes.in_free_lane(|lane| self.build(job, lane))?;
        let BuildResult { mut outcome, built_features, refusals, site, weight, log, .. } = result;
        // A pass of some other row says nothing of this one.
        let is_other_row = self.is_other_row(&job.row, &built_features);
        if is_other_row && outcome == Outcome::Pass {
            outcome = Outcome::Unresolved;
        }
        let mut observations = self.observations();
        if let Some(failure) = outcome.failure() {
            observations.signatures.insert(job.row.clone(), failure.signature.clone());
        }
        observations.builds += 1;
        observations.weight.include(weight);
        observations.refusals.insert(job.row.clone(), refusals);
        observations.sites.extend(site.map(|site| (job.row.clone(), site)));
        Ok(Attempt { outcome, output: log })
    }

    fn replay(&self, row: &[ValueId], _: &[Given]) -> String {
        let commands = &self.subject.commands;
        let features = self.subject.factors.requested(row);
        let Observations { signatures, needs_scratch, .. } = &mut *self.observations();
        // The plain command works on other machines too, so it is the one to give if it will do.
        let key = signatures.get(row).cloned().unwrap_or_default();
        let needs_scratch =
            needs_scratch.entry(key).or_insert_with(|| commands.needs_scratch_to_fail(&features));
        commands.to_replay(&features, *needs_scratch)
    }
}

impl Label for Builder<'_> {
    fn label(&self, row: &[ValueId]) -> String {
        let name = &self.subject.package.name;
        match &self.subject.factors.requested(row)[..] {
            [] => format!("{name} with no features"),
            features => format!("{name} with {}", features.join(",")),
        }
    }
}

//! A package as a system whose rows are builds.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Error, Result, bail};
use cargo_metadata::{Metadata, Package};
use ct_core::{Model, Outcome, ValueId};
use ct_driver::{Attempt, Job, System, process, shell};

use super::build_result::{BuildResult, Refusal};
use super::config::Config;
use super::factors::Factors;
use super::invocation::Invocation;
use super::model;
use crate::cargo;
use crate::cli::FeaturesArgs;
use crate::output::console::Label;

/// A bug often takes two features and the lack of a third.
const DEFAULT_STRENGTH: u16 = 3;

/// How many bytes of each end of cargo's messages are kept. Every artifact has a message, so the
/// errors of a large workspace come late.
const MESSAGES_KEPT: usize = 64 << 20;

/// Builds one package with any of its features.
pub(super) struct Builder<'p> {
    pub(super) package: &'p Package,
    pub(super) factors: Factors<'p>,
    /// The valid rows, as far as the manifest tells.
    pub(super) model: Model,
    pub(super) invocation: Invocation,
    observations: Mutex<Observations>,
}

/// What builds have shown besides their outcomes.
#[derive(Clone, Default)]
pub(super) struct Observations {
    /// The guards that the latest build ran into.
    pub(super) refusals: Vec<Refusal>,
    /// The features that cargo has turned on unasked, in any build.
    pub(super) unasked: BTreeSet<String>,
}

impl<'p> Builder<'p> {
    pub(super) fn new(
        metadata: &Metadata,
        package: &'p Package,
        args: &FeaturesArgs,
    ) -> Result<Self> {
        let config = Config::read(metadata, package)?;
        let factors = Factors::new(package, &config, &args.skip, &args.only)?;
        let mut model = model::build(&factors, &config);
        if let Err(ct_core::Error::Unsatisfiable { .. }) = model.space() {
            bail!(
                "no combination of the features of {} that may vary satisfies its `metadata.ct`",
                package.name
            );
        }
        model.strength = args.array.strength.unwrap_or(DEFAULT_STRENGTH).into();
        let invocation = Invocation::new(&args.cargo, metadata, package)?;
        Ok(Builder { package, factors, model, invocation, observations: Mutex::default() })
    }

    /// What the builds so far have shown.
    pub(super) fn observations(&self) -> Observations {
        self.lock_observations().clone()
    }

    fn lock_observations(&self) -> MutexGuard<'_, Observations> {
        self.observations.lock().expect("nothing panics with the lock")
    }

    fn build(&self, job: &Job) -> Result<BuildResult> {
        let mut command = cargo::command();
        command.args(self.invocation.json_words(&self.factors.requested(&job.row)));
        command.env("CARGO_TERM_COLOR", "never");
        command.env("CARGO_TERM_PROGRESS_WHEN", "never");
        // Each set of features gets incremental state of its own, which no later build would use.
        if std::env::var_os("CARGO_INCREMENTAL").is_none() {
            command.env("CARGO_INCREMENTAL", "0");
        }
        let finished =
            process::run_apart(command, job.limit, MESSAGES_KEPT).context("cannot start cargo")?;
        BuildResult::read(&finished, self.package, &self.invocation)
    }
}

impl System for Builder<'_> {
    type Error = Error;

    fn run(&self, job: &Job) -> Result<Attempt> {
        let BuildResult { mut outcome, built_features, refusals, log } = self.build(job)?;
        let asked = self.factors.enabled(&job.row);
        let mut unasked = built_features;
        unasked.retain(|feature| !asked.contains(feature.as_str()) && feature != "default");
        // A pass of some other row says nothing of this one.
        let is_other_row = unasked.iter().any(|feature| self.factors.factor_of(feature).is_some());
        if is_other_row && outcome == Outcome::Pass {
            outcome = Outcome::Unresolved;
        }

        let mut observations = self.lock_observations();
        observations.refusals = refusals;
        observations.unasked.extend(unasked);
        Ok(Attempt { outcome, output: log })
    }

    fn replay(&self, row: &[ValueId]) -> String {
        let words = self.invocation.words(&self.factors.requested(row));
        format!("cargo {}", shell::command_line(words))
    }
}

impl Label for Builder<'_> {
    fn label(&self, row: &[ValueId]) -> String {
        let name = &self.package.name;
        match &self.factors.requested(row)[..] {
            [] => format!("{name} with no features"),
            features => format!("{name} with {}", features.join(",")),
        }
    }
}

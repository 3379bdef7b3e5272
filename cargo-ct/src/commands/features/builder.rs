//! A package as a system whose rows are builds.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use cargo_metadata::Package;
use ct_core::{Outcome, Run, ValueId};
use ct_runtime::__shared::{Capture, command_line, run_child};

use super::graph::Graph;
use super::invocation::Invocation;
use super::verdict::{self, Refusal};
use crate::executor::{Attempt, System};

/// How much of each end of cargo's messages is kept.
const MESSAGES_KEPT: usize = 64 << 20;

pub(super) struct Builder<'p> {
    pub(super) package: &'p Package,
    pub(super) graph: Graph<'p>,
    pub(super) invocation: Invocation,
    pub(super) findings: Mutex<Findings>,
}

/// What builds have shown besides their outcomes.
#[derive(Default)]
pub(super) struct Findings {
    /// The guards that the latest build ran into.
    pub(super) refusals: Vec<Refusal>,
    /// The features that cargo has turned on unasked.
    pub(super) forced: BTreeSet<String>,
}

impl Builder<'_> {
    pub(super) fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().expect("nothing panics with the lock")
    }
}

impl System for Builder<'_> {
    fn run(&self, row: &[ValueId], _: Run) -> Result<Attempt> {
        let mut command = crate::cargo::command();
        command.args(self.invocation.words(&self.graph.requested(row), true));
        command.envs([("CARGO_TERM_COLOR", "never"), ("CARGO_TERM_PROGRESS_WHEN", "never")]);
        // Each set of features gets incremental state of its own, which no later build would use.
        command
            .env("CARGO_INCREMENTAL", std::env::var_os("CARGO_INCREMENTAL").unwrap_or("0".into()));
        let finished = run_child(command, None, Capture::Apart(MESSAGES_KEPT))
            .context("cannot start cargo")?;
        let mut verdict =
            verdict::read(&finished, self.package, self.invocation.json_flag().is_some())?;

        let asked = self.graph.enabled(row);
        let unasked: Vec<String> = verdict
            .built
            .into_iter()
            .flatten()
            .filter(|feature| !asked.contains(&**feature) && feature != "default")
            .collect();
        // A pass of some other row says nothing of this one.
        if verdict.outcome == Outcome::Pass
            && unasked.iter().any(|feature| self.graph.factor_of(feature).is_some())
        {
            verdict.outcome = Outcome::Unresolved;
        }
        let mut findings = self.findings();
        findings.refusals = verdict.refusals;
        findings.forced.extend(unasked);
        Ok(Attempt { outcome: verdict.outcome, log: verdict.log })
    }

    fn label(&self, row: &[ValueId]) -> String {
        let features = self.graph.requested(row);
        format!(
            "{} with {}",
            self.package.name,
            if features.is_empty() { "no features".into() } else { features.join(",") }
        )
    }

    fn replay(&self, row: &[ValueId]) -> String {
        format!("cargo {}", command_line(self.invocation.words(&self.graph.requested(row), false)))
    }
}

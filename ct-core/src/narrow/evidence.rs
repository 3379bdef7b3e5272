//! The log of every row that was run.

use std::collections::BTreeMap;

use super::trial::{Judgement, Run, SKIP, Signature, Trial};
use crate::model::Cube;
use crate::{Kind, Model, Outcome, Pattern, Row, ValueId};

/// A trial's position in the log.
pub(super) type TrialId = usize;

/// Once so many cases that failed in a shared process have failed alone too, and none has done
/// otherwise, the rest are believed. A polluted process spoils most of the cases after it.
pub(super) const REPRODUCTIONS: usize = 8;

/// So many unresolved reruns in a row show that more would be in vain.
const SKIPS_IN_VAIN: usize = 24;

/// So do so many flaky rows, if there is one in every so many.
const FLAKES_IN_VAIN: usize = 10;
const ROWS_PER_FLAKE: usize = 3;

/// In a flaky test, a row must fail this often to be believed…
const LEAST_FAILURES: usize = 3;

/// …and once more for each 5% (one part in 20) of the rows that have flaked…
const PARTS_PER_FAILURE: usize = 20;

/// …up to this.
const MOST_FAILURES: usize = 12;

/// Every row that was run.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    /// In the order of their first runs.
    pub(super) trials: Vec<Trial>,
    pub(super) reruns: usize,
    /// Whether outcomes are repeated before they are believed.
    pub(super) is_wary: bool,
    ids: BTreeMap<Row, TrialId>,
    signatures: BTreeMap<(Kind, String), Signature>,
    /// How many rows have both passed and failed undisturbed.
    pub(super) flaky_rows: usize,
    /// Whether some row has had two outcomes, in a shared process or not.
    has_disagreed: bool,
    /// How many rows are [reproduced](Trial::is_reproduced).
    pub(super) reproduced: usize,
}

/// What a run did to the log.
pub(super) struct Recorded {
    pub(super) id: TrialId,
    /// Whether it changed a judgement on which conclusions may rest.
    pub(super) has_overturned: bool,
}

impl Evidence {
    pub(super) fn new(is_wary: bool) -> Self {
        Evidence { is_wary, ..Evidence::default() }
    }

    /// The log as it would be had nothing but the cases run.
    pub(super) fn of_cases(&self, model: &Model) -> Self {
        let mut cases = Evidence::default();
        for trial in &self.trials {
            if let Some(outcome) = &trial.case {
                cases.record(model, &trial.row, outcome.clone(), Run::Case);
            }
        }
        cases.reruns = self.reruns;
        cases
    }

    pub(super) fn get(&self, row: &[ValueId]) -> Option<&Trial> {
        self.ids.get(row).map(|&id| &self.trials[id])
    }

    /// Whether `row` has yet to be run.
    pub(super) fn lacks(&self, row: &[ValueId]) -> bool {
        !self.ids.contains_key(row)
    }

    pub(super) fn passing(&self) -> Vec<&Trial> {
        self.trials_where(&Trial::is_passing)
    }

    pub(super) fn failing(&self) -> Vec<&Trial> {
        self.trials_where(&|trial| trial.failing().is_some())
    }

    pub(super) fn trials_where(&self, keep: &dyn Fn(&Trial) -> bool) -> Vec<&Trial> {
        let mut kept = Vec::new();
        let mut trials = &self.trials[..];
        while let [trial, rest @ ..] = trials {
            if keep(trial) {
                kept.push(trial);
            }
            trials = rest;
        }
        kept
    }

    /// The first passing row that shows that `cube` is no cause.
    pub(super) fn witness_against(&self, cube: &Cube) -> Option<&Trial> {
        self.trials.iter().find(|trial| trial.clears(cube))
    }

    /// Whether some passing row shows that `cube` is no cause.
    pub(super) fn clears(&self, cube: &Cube) -> bool {
        self.witness_against(cube).is_some()
    }

    /// Whether some row shows that `cube` is no cause of `signature`. For skips, a failing row
    /// does too.
    pub(super) fn refutes(&self, cube: &Cube, signature: Signature) -> bool {
        self.trials.iter().any(|trial| trial.refutes(cube, signature))
    }

    /// Whether a cause may rest on the failure of `trial`.
    pub(super) fn believes(&self, trial: &Trial) -> bool {
        self.reproduced >= REPRODUCTIONS || trial.is_verified()
    }

    /// One more than the highest signature so far.
    pub(super) fn signature_count(&self) -> usize {
        self.signatures.len() + 1
    }

    /// Whether the latest reruns were all unresolved, as when a test skips all but its cases.
    pub(super) fn is_stuck(&self) -> bool {
        let latest = self.trials.iter().rev().take(SKIPS_IN_VAIN);
        let is_in_vain =
            |trial: &&Trial| trial.case.is_none() && trial.judgement == Judgement::Fail(SKIP);
        latest.filter(is_in_vain).count() == SKIPS_IN_VAIN
    }

    /// Whether so many rows have flaked that no cause could be told from the noise.
    pub(super) fn is_noise(&self) -> bool {
        self.flaky_rows >= FLAKES_IN_VAIN && self.flaky_rows * ROWS_PER_FLAKE >= self.trials.len()
    }

    /// Logs a run.
    pub(super) fn record(
        &mut self,
        model: &Model,
        row: &[ValueId],
        outcome: Outcome,
        run: Run,
    ) -> Recorded {
        let alone = self.judge_alone(&outcome);
        let id = *self.ids.entry(row.to_vec()).or_insert(self.trials.len());
        if id == self.trials.len() {
            self.trials.push(Trial::new(model, row));
        }
        let to_believe_before = self.failures_to_believe();

        let trial = &mut self.trials[id];
        if run == Run::Rerun || (run.is_case() && trial.case.is_some()) {
            self.reruns += 1;
        }
        let pattern_before = trial.pattern();
        let was_reproduced = trial.is_reproduced();
        trial.add(model, outcome, alone, run);
        let pattern = trial.pattern();
        if trial.is_reproduced() && !was_reproduced {
            self.reproduced += 1;
        }
        if pattern == Some(Pattern::Flaky) && pattern != pattern_before {
            self.flaky_rows += 1;
            self.is_wary = true;
        }
        self.has_disagreed |= pattern.is_some();

        // A disagreement raises the bar for every row.
        let to_believe = self.failures_to_believe();
        let concerns_all = pattern.is_some() || to_believe > to_believe_before;
        let concerned = if concerns_all { 0..self.trials.len() } else { id..id + 1 };
        let mut has_overturned = false;
        for trial in &mut self.trials[concerned] {
            let before = trial.judgement;
            trial.judgement = trial.judge(to_believe, !self.has_disagreed);
            has_overturned |= before != Judgement::Unsure && before != trial.judgement;
        }
        Recorded { id, has_overturned }
    }

    /// What a row would be taken to do if `outcome` were all that was known of it.
    fn judge_alone(&mut self, outcome: &Outcome) -> Judgement {
        match outcome {
            Outcome::Pass => Judgement::Pass,
            Outcome::Unresolved => Judgement::Fail(SKIP),
            Outcome::Fail(failure) => {
                let unused = self.signature_count();
                let key = (failure.kind, failure.signature.clone());
                Judgement::Fail(*self.signatures.entry(key).or_insert(unused))
            }
        }
    }

    /// How many failures, in one row or several, a cause must rest on.
    pub(super) fn failures_needed(&self) -> u32 {
        2 * self.failures_to_believe()
    }

    /// How often a row must fail to be believed.
    fn failures_to_believe(&self) -> u32 {
        if !self.is_wary {
            return 1;
        }
        let flaky_parts =
            PARTS_PER_FAILURE * self.flaky_rows / self.trials.len().max(PARTS_PER_FAILURE);
        (LEAST_FAILURES + flaky_parts).min(MOST_FAILURES) as u32
    }
}

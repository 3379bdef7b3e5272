//! Whether a rerun can pass at all.
//!
//! A test may have a snapshot or a golden file for each case, and fail in any other row for want of
//! one. Its reruns then say nothing about values. So while no new row has passed, narrowing runs
//! *controls*: new rows that are as like a passing case as can be.

use super::knowledge::Knowledge;
use super::options::Options;
use super::theory::Hypothesis;
use super::trial::Trial;
use crate::model::Cube;
use crate::rng::Rng;
use crate::{Choice, Row, ValueId};

/// So many new rows may fail before the first control. Checks of a true cause all fail too.
const FAILURES_BEFORE_CONTROLS: usize = 8;

/// Reruns are given up on once it is this unlikely that rows like the cases would all have failed.
const COINCIDENCE: f64 = 0.003;

/// If that would take more controls than this, so few cases pass that nothing can be told.
const MAX_CONTROLS: usize = 16;

/// How many rows are drawn in the search for a control.
const TRIES: usize = 64;

/// What the reruns are worth.
#[derive(PartialEq)]
pub(super) enum Worth {
    /// A new row has passed, or none has failed, or no case has passed either.
    Evidence,
    /// All new rows have failed, but that may be as it should. A control, if any, can wait.
    Unproven(Option<Row>),
    /// So many have failed that this control comes before all else.
    Doubted(Row),
    /// Only the cases can pass.
    Nothing,
}

pub(super) fn worth_of_reruns(known: &Knowledge, options: &Options, running: &[Row]) -> Worth {
    let evidence = &known.evidence;
    let is_new_pass = |trial: &Trial| trial.case.is_none() && trial.passes > 0;
    if options.trusts_new_rows || evidence.trials.iter().rev().any(is_new_pass) {
        return Worth::Evidence;
    }
    let failures = evidence.trials_where(&|trial| trial.case.is_none() && trial.failures > 0).len();
    // A row that is rejected for an invalid value may pass before it needs its snapshot.
    let passing = evidence.trials_where(&|trial| trial.is_passing() && trial.invalid.is_none());
    if failures == 0 || passing.is_empty() {
        return Worth::Evidence;
    }
    let failing_cases = evidence.trials_where(&|trial| trial.case_failure().is_some()).len().max(1);
    let failure_rate = failing_cases as f64 / (failing_cases + passing.len()) as f64;
    let needed = (COINCIDENCE.ln() / failure_rate.ln()).ceil() as usize;
    if needed > MAX_CONTROLS {
        return Worth::Unproven(None);
    }
    let control = control(known, &passing, running, failures as u64);
    let has_run_out = control.is_none() && running.is_empty();
    let is_enough = failures >= needed + if has_run_out { 0 } else { FAILURES_BEFORE_CONTROLS };
    match control {
        _ if is_enough && !cases_account_for_all(known) => Worth::Nothing,
        Some(row) if failures >= FAILURES_BEFORE_CONTROLS => Worth::Doubted(row),
        control => Worth::Unproven(control),
    }
}

/// Whether the causes of the cases explain every failure. In a small model, they may well take up
/// all rows that are no cases.
fn cases_account_for_all(known: &Knowledge) -> bool {
    let has_own_case = |fault: &&Hypothesis| {
        let sole = known.theory.sole_trials(fault, &known.evidence);
        sole.iter().any(|trial| trial.case.is_some())
    };
    known.theory.explains_all(&known.evidence) && known.theory.faults().iter().all(has_own_case)
}

/// A new row that is one change from a `passing` one, and in no cube.
fn control(known: &Knowledge, passing: &[&Trial], running: &[Row], seed: u64) -> Option<Row> {
    let rng = &mut Rng::new(seed);
    let mut solver = known.solver(known.no_foreign_invalid(&Cube::default()))?;
    for _ in 0..TRIES {
        let case = &passing[rng.below(passing.len())].row;
        let factor = rng.below(case.len());
        let value = rng.below(known.levels[factor]) as ValueId;
        let Some(row) = solver.nearest(case, &[Choice { factor, value }]) else { continue };
        let is_new = known.evidence.lacks(&row) && !running.contains(&row);
        if is_new && known.theory.faults_in(&row).is_empty() {
            return Some(row);
        }
    }
    None
}

//! From all that is known to a [`Diagnosis`].

use std::cmp::Reverse;

use super::control::{self, Worth};
use super::knowledge::Knowledge;
use super::locate::{self, Concern, Search};
use super::options::{Level, Options, Strategy};
use super::theory::{Hypothesis, Theory};
use super::trial::{Judgement, Trial};
use super::{causes, fit, pending};
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::{
    Cause, Certainty, Diagnosis, Outcome, Pending, Schema, SortOnce, Status, Unexplained, Unsteady,
};

/// How many suspects, smallest pending schemas and pending regions a diagnosis lists.
const LISTED: usize = 5;

/// How many failing rows get suspects, or are searched for pending schemas.
const ROWS_EXAMINED: usize = 5;

/// When narrowing is stopped, a candidate with this probability is reported as a suspected cause.
const PROBABLE: f64 = 0.7;

/// It takes this much if no rerun could ever bear it out.
const NEARLY_CERTAIN: f64 = 0.95;

/// `wanted_by` is the level that still has a row to ask for, if any does.
pub(super) fn diagnose(
    mut known: Knowledge,
    options: &Options,
    wanted_by: Option<Level>,
    rng: &mut Rng,
) -> Diagnosis {
    let is_narrowed = options.level > Level::Off;
    let is_classic = options.strategy != Strategy::Posterior;
    let unsteady: Vec<Unsteady> = known.evidence.trials.iter().filter_map(unsteady).collect_vec();
    let worth = control::worth_of_reruns(&known, options, &[]);
    let only_cases_pass = worth == Worth::Nothing && !is_classic;
    let has_flaked = known.evidence.flaky_rows > 0 && !options.flaky;
    if only_cases_pass {
        known.evidence = known.evidence.of_cases(&known.model);
        known.theory = Theory::empty(&known.evidence);
    }
    if known.evidence.is_noise() {
        known.theory = Theory::empty(&known.evidence);
    } else if is_narrowed && !is_classic {
        adopt(&mut known, if only_cases_pass { NEARLY_CERTAIN } else { PROBABLE }, rng);
    }
    // Skips excuse a gap in a check only when they are understood.
    if known.evidence.is_stuck() || !locate::open_rows(&known, Concern::Skips).is_empty() {
        known.theory.retain(&Hypothesis::is_fault, &known.evidence);
    }

    let ceiling = if only_cases_pass {
        Certainty::Suspected
    } else if has_flaked || worth != Worth::Evidence {
        Certainty::Likely
    } else {
        Certainty::Proven
    };
    let causes = all_causes(&mut known, ceiling);
    let unexplained = unexplained(&known, if is_narrowed { ROWS_EXAMINED } else { 0 }, rng);

    let is_checked = |cause: &Cause| is_classic || cause.certainty > Certainty::Suspected;
    let is_finished = wanted_by.is_none_or(|level| level == Level::Thorough);
    let status = if (!options.flaky && !unsteady.is_empty()) || has_flaky_case(&known) {
        Status::Flaky
    } else if !unexplained.is_empty() {
        Status::Incomplete
    } else if causes.is_empty() {
        if known.evidence.passing().is_empty() { Status::Incomplete } else { Status::Passed }
    } else if is_finished && causes.iter().all(is_checked) {
        Status::Explained
    } else {
        Status::Incomplete
    };

    let cases = known.evidence.trials_where(&|trial| trial.case.is_some());
    let stopped = wanted_by.is_some();
    Diagnosis {
        status,
        cases: cases.len(),
        failed: cases.iter().filter(|case| case.case_failure().is_some()).count(),
        skipped: cases.iter().filter(|case| case.case == Some(Outcome::Unresolved)).count(),
        reruns: known.evidence.reruns,
        causes,
        unexplained,
        pending: if stopped && is_narrowed { pending_regions(&known) } else { Vec::new() },
        unsteady,
        stopped,
        only_cases_pass,
    }
}

/// Accepts the candidates that have this `probability` already, for when narrowing was stopped.
fn adopt(known: &mut Knowledge, probability: f64, rng: &mut Rng) {
    fit::generalize_all(known, rng);
    while !fit::is_full(known) {
        let open = locate::open_rows(known, Concern::Failures);
        if open.is_empty() {
            return;
        }
        let search = Search::new(known, &open);
        if !known.evidence.believes(search.origin) || search.first_fault().is_some() {
            return;
        }
        let best = &search.candidates(rng)[0];
        let hypothesis = search.hypothesis(best);
        // A long schema that one row stands for is what a stray failure looks like.
        let may_be_a_stray = best.factors.len() > known.model.strength
            && search.rows_in(&fit::generalized(known, &hypothesis)) == 1;
        if may_be_a_stray || !search.is_clear(best, probability) {
            return;
        }
        fit::accept(known, hypothesis, rng);
    }
}

/// A cause for each fault, the most frequent first. Faults that get none leave the theory.
fn all_causes(known: &mut Knowledge, ceiling: Certainty) -> Vec<Cause> {
    fit::drop_needless(known);
    let mut causes = Vec::new();
    for at in (0..known.theory.hypotheses().len()).rev() {
        let hypothesis = &known.theory.hypotheses()[at];
        if !hypothesis.is_fault() {
            continue;
        }
        match causes::cause(known, hypothesis, ceiling) {
            Some(cause) => causes.push(cause),
            None => {
                known.theory.remove(at, &known.evidence);
            }
        }
    }
    // A check that gave up took its rows to be impossible.
    if known.space.solver.budget.is_spent() {
        for cause in &mut causes {
            cause.certainty = Certainty::Suspected;
        }
    }
    causes.order_by_key(|cause| (Reverse(cause.cases), cause.schema_in(&cause.example)));
    causes
}

/// The trials that are in no fault.
fn without_cause(known: &Knowledge) -> Vec<&Trial> {
    let trials = known.evidence.trials.iter().zip(known.theory.accounts());
    let uncounted_fault = |trial: &Trial| {
        trial.judgement == Judgement::Unsure && !known.theory.faults_in(&trial.row).is_empty()
    };
    let open = trials.filter(|(trial, account)| account.faults == 0 && !uncounted_fault(trial));
    open.map(|(trial, _)| trial).collect_vec()
}

/// Whether a case failed that has two outcomes, and no cause.
fn has_flaky_case(known: &Knowledge) -> bool {
    let is_flaky_case =
        |trial: &&Trial| trial.pattern().is_some() && trial.case_failure().is_some();
    without_cause(known).iter().any(is_flaky_case)
}

/// The failing rows without a cause. The first `ranked` get suspects.
fn unexplained(known: &Knowledge, ranked: usize, rng: &mut Rng) -> Vec<Unexplained> {
    let mut open = without_cause(known);
    open.retain(|trial| trial.pattern().is_none() || trial.failing().is_some());
    let mut unexplained = Vec::new();
    for trial in &open {
        let Some(failure) = causes::own_failure(known, trial).or(trial.failure.as_ref()) else {
            continue;
        };
        let mut suspects = Vec::new();
        if unexplained.len() < ranked && trial.judgement != Judgement::Unsure {
            let mut alike = open.clone();
            alike.retain(|other| other.judgement == trial.judgement);
            let candidates = Search::of(known, trial, &alike).candidates(rng);
            for candidate in candidates.into_iter().take(LISTED) {
                suspects
                    .push((Schema::of_row(&trial.row, candidate.factors), candidate.probability));
            }
        }
        unexplained.push(Unexplained {
            row: trial.row.clone(),
            failure: failure.clone(),
            suspects,
        });
    }
    unexplained
}

/// A few regions of pending schemas, those of rows without a cause first.
fn pending_regions(known: &Knowledge) -> Vec<Pending> {
    let mut failing = without_cause(known);
    failing.retain(|trial| trial.failing().is_some());
    if failing.is_empty() {
        failing = known.evidence.failing();
    }
    let mut regions = Vec::new();
    for trial in failing.into_iter().take(ROWS_EXAMINED) {
        for largest in pending::largest(known, &trial.row).into_iter().take(LISTED - regions.len())
        {
            regions.push(pending::region(known, &trial.row, largest, LISTED));
        }
    }
    regions
}

fn unsteady(trial: &Trial) -> Option<Unsteady> {
    let pattern = trial.pattern()?;
    Some(Unsteady { pattern, row: trial.row.clone(), failure: trial.failure.clone()? })
}

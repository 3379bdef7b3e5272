//! Running rows again, since a test can be random without saying so, or be disturbed by others.

use super::evidence::REPRODUCTIONS;
use super::knowledge::Knowledge;
use super::theory::Hypothesis;
use super::trial::Trial;
use crate::Row;
use crate::lean::CollectVec;

/// A failure is repeated this often, and so are the passes. Whatever its bias, a coin agrees with
/// itself through all that less than once in 256 times.
const REPEATS: u32 = 4;

/// If no row passes there is none to repeat, and it takes this many failures to say that all rows fail.
const RUNS_WITHOUT_A_PASS: u32 = 20;

/// Cases that failed in a shared process, for the rest to be believed by. They are spread evenly.
/// If there are only a few, the checks run those that they need.
pub(super) fn reproductions(known: &Knowledge) -> Vec<Row> {
    let wanted = REPRODUCTIONS.saturating_sub(known.evidence.reproduced);
    let mut unverified = known.evidence.failing();
    unverified.retain(|trial| !trial.is_verified());
    if unverified.len() <= wanted {
        return Vec::new();
    }
    (0..wanted).map(|at| unverified[at * unverified.len() / wanted].row.clone()).collect_vec()
}

/// A row that one more run should bear out before `fault` is reported at all: a failure that stands
/// alone, or a doubtful pass that is all the proof that one of its factors is needed.
pub(super) fn doubtful_row(known: &Knowledge, fault: &Hypothesis) -> Option<Row> {
    let evidence = &known.evidence;
    // A believed case has failed once, even if that was in a shared process.
    let failures: u32 = known.support(fault).iter().map(|trial| trial.failures.max(1)).sum();
    if failures < evidence.failures_needed() {
        let sole = known.theory.sole_trials(fault, evidence);
        return sole.into_iter().min_by_key(|trial| trial.runs()).and_then(repeatable);
    }
    let passes_needed = if evidence.is_wary { 2 } else { 1 };
    for factor in fault.cube.factors() {
        let rest = fault.cube.without(factor);
        let witnesses = evidence.trials_where(&|trial| trial.clears(&rest));
        let passes: u32 = witnesses.iter().map(|trial| trial.passes).sum();
        if passes < passes_needed && witnesses.len() < REPRODUCTIONS {
            return witnesses.first().copied().and_then(repeatable);
        }
    }
    None
}

/// Whether enough has been repeated to rule out that `fault` is a matter of chance.
pub(super) fn is_repeated(known: &Knowledge, fault: &Hypothesis) -> bool {
    let passing = known.evidence.passing();
    !lacks_failures(known, fault) && (passing.is_empty() || repeats(&passing) >= REPEATS)
}

/// The next row to repeat for that. Failures come first, and then the passes nearest to the cubes.
pub(super) fn row_to_repeat(known: &Knowledge, fault: &Hypothesis) -> Option<Row> {
    if lacks_failures(known, fault) {
        let mut alike = known.theory.faults();
        alike.retain(|other| other.signature == fault.signature);
        let sole = alike.iter().map(|other| known.theory.sole_trials(other, &known.evidence));
        let least_repeated = sole.min_by_key(|trials| repeats(trials))?;
        return least_repeated.into_iter().min_by_key(|trial| trial.runs()).and_then(repeatable);
    }
    let passing = known.evidence.passing();
    if repeats(&passing) >= REPEATS {
        return None;
    }
    let mut witnesses = Vec::new();
    for other in known.theory.faults().into_iter().take(REPEATS as usize) {
        for factor in other.cube.factors() {
            witnesses.extend(known.evidence.witness_against(&other.cube.without(factor)));
        }
    }
    witnesses.extend(passing.first());
    witnesses.into_iter().min_by_key(|trial| trial.repeats()).and_then(repeatable)
}

fn lacks_failures(known: &Knowledge, fault: &Hypothesis) -> bool {
    let failing = known.evidence.trials_where(&|trial| fault.fails_like(trial));
    let repeats = repeats(&failing);
    if fault.cube.sides().is_empty() {
        return failing.len() as u32 + repeats < RUNS_WITHOUT_A_PASS;
    }
    repeats < REPEATS
}

fn repeats(trials: &[&Trial]) -> u32 {
    trials.iter().map(|trial| trial.repeats()).sum()
}

/// The row of `trial`, unless its repeats keep being skipped.
fn repeatable(trial: &Trial) -> Option<Row> {
    (!trial.keeps_being_skipped()).then(|| trial.row.clone())
}

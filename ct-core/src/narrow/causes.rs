//! From a hypothesis to a [`Cause`] that claims no more than the runs showed.

use super::inside::{self, Depth};
use super::knowledge::Knowledge;
use super::theory::Hypothesis;
use super::trial::Trial;
use super::{chance, equivalents, exhaust, repeats};
use crate::{Cause, Certainty, Failure, Pattern, Term};

/// How many other failures a cause lists. A message that has the row in it gives one for each row.
const MAX_OTHER_FAILURES: usize = 20;

/// The cause that `fault` stands for, with no more certainty than `ceiling`. `None` for a guess that
/// has not been borne out.
pub(super) fn cause(known: &Knowledge, fault: &Hypothesis, ceiling: Certainty) -> Option<Cause> {
    let qualified = is_qualified(known, fault);
    let certainty = match certainty(known, fault, ceiling) {
        Certainty::Suspected if fault.is_guess => return None,
        Certainty::Proven if qualified => Certainty::Confirmed,
        certainty => certainty,
    };
    let sole = known.theory.sole_trials(fault, &known.evidence);
    let example = example(known, fault, &sole)?;
    let failure = own_failure(known, example).or(example.failure.as_ref())?;
    let trials = fault.trials(&known.evidence);
    Some(Cause {
        when: terms(fault),
        alternatives: equivalents::alternatives(known, fault),
        certainty,
        qualified,
        example: example.row.clone(),
        failure: failure.clone(),
        other_failures: other_failures(known, failure, &sole),
        cases: trials.iter().filter(|trial| trial.case_failure().is_some()).count(),
    })
}

fn certainty(known: &Knowledge, fault: &Hypothesis, ceiling: Certainty) -> Certainty {
    if ceiling == Certainty::Suspected
        || known.support(fault).is_empty()
        || !inside::is_checked(known, fault, Depth::Values)
    {
        return Certainty::Suspected;
    }
    // In a flaky test, a row may be taken to fail although it has passed.
    let has_passed = fault.trials(&known.evidence).iter().any(|trial| trial.passes > 0);
    if ceiling == Certainty::Likely
        || has_passed
        || !(repeats::is_repeated(known, fault) || chance::is_beyond_chance(known, fault))
    {
        return Certainty::Likely;
    }
    match exhaust::rows_left(known, fault) {
        Some(left) if left.is_empty() => Certainty::Proven,
        None if inside::is_checked(known, fault, Depth::Pairs) => Certainty::Confirmed,
        _ => Certainty::Likely,
    }
}

/// Whether `fault` has rows that its checks left out, or that said nothing.
fn is_qualified(known: &Knowledge, fault: &Hypothesis) -> bool {
    let mut hypotheses = known.theory.hypotheses().iter();
    let meets_skips = hypotheses.any(|other| !other.is_fault() && other.cube.meets(&fault.cube));
    // A row has at most one invalid value.
    let names_invalid = fault.cube.sides().iter().any(|side| known.has_invalid(side));
    let is_free = |factor| fault.cube.side(factor).is_none();
    let may_be_rejected = !names_invalid && known.factors_with_invalid().any(is_free);
    let all_failed = fault.trials(&known.evidence).iter().all(|trial| trial.failing().is_some());
    meets_skips || may_be_rejected || !all_failed
}

fn terms(fault: &Hypothesis) -> Vec<Term> {
    let mut terms = Vec::new();
    for (side, harmless) in fault.cube.sides().iter().zip(&fault.harmless) {
        terms.push(Term {
            factor: side.factor,
            failing: side.values(),
            passing: harmless.values(),
        });
    }
    terms
}

/// The one of the `sole` trials of `fault` that is shown: a case, since that is what the user saw
/// fail, and with few values but the first.
fn example<'e>(known: &Knowledge, fault: &Hypothesis, sole: &[&'e Trial]) -> Option<&'e Trial> {
    let drawbacks = |trial: &&Trial| {
        let own = own_failure(known, trial);
        // Prefer a case that failed otherwise than its reruns: they may only trip over what it left
        // behind.
        let shows_more = own.is_some() && !is_alike(own, trial.failure.as_ref());
        let later_values = trial.row.iter().filter(|&&value| value != 0).count();
        let is_other_face = trial.failing() != Some(fault.signature);
        (own.is_none(), !shows_more, is_other_face, !trial.is_verified(), later_values)
    };
    sole.iter().copied().min_by_key(drawbacks)
}

/// How `trial` failed as a case, unless that is how cases failed that pass alone.
pub(super) fn own_failure<'e>(known: &Knowledge, trial: &'e Trial) -> Option<&'e Failure> {
    let own = trial.case_failure();
    let is_polluted_alike = |other: &Trial| {
        other.pattern() == Some(Pattern::PassesAlone) && is_alike(other.case_failure(), own)
    };
    let is_pollution = !is_alike(own, trial.failure.as_ref())
        && own.is_some()
        && known.evidence.trials.iter().any(is_polluted_alike);
    own.filter(|_| !is_pollution)
}

fn is_alike(first: Option<&Failure>, second: Option<&Failure>) -> bool {
    first.zip(second).is_some_and(|(first, second)| first.is_like(second))
}

/// One failure for each signature of the `sole` trials but that of `shown`.
fn other_failures(known: &Knowledge, shown: &Failure, sole: &[&Trial]) -> Vec<Failure> {
    let mut others: Vec<Failure> = Vec::new();
    for trial in sole.iter().filter(|trial| known.evidence.believes(trial)) {
        let Some(failure) = &trial.failure else { continue };
        let is_new = !failure.is_like(shown) && !others.iter().any(|other| other.is_like(failure));
        if is_new && others.len() < MAX_OTHER_FAILURES {
            others.push(failure.clone());
        }
    }
    others
}

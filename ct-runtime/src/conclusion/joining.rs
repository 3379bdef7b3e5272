//! Joining causes that were found apart, for inputs that read the same.
//!
//! A strategy such as `0..cap` takes other steps to one value for each `cap`. A bug that many of those
//! have is so found once for each, and is told once.

use ct_core::{Cause, Model};
use ct_driver::RunLog;

/// `causes`, with those joined that differ only in the values of one factor. `log` has the cases.
pub(super) fn joined(model: &Model, log: &RunLog, causes: Vec<Cause>) -> Vec<Cause> {
    let mut all: Vec<Cause> = Vec::new();
    for mut cause in causes {
        while let Some(position) = all.iter().position(|other| can_join(other, &cause)) {
            cause = join(all.remove(position), &cause);
            let explained = log.cases().filter(|case| {
                case.outcome.failure().is_some_and(|failure| cause.explains(&case.row, failure))
            });
            cause.cases = explained.count();
        }
        all.push(cause);
    }
    // Only now, so that a factor's last values still had a cause to join.
    for cause in &mut all {
        cause.when.retain(|term| term.failing.len() < model.factors[term.factor].values.len());
    }
    all
}

fn can_join(first: &Cause, second: &Cause) -> bool {
    let terms = || first.when.iter().zip(&second.when);
    first.failure.is_like(&second.failure)
        && first.failure.has_input_of(&second.failure)
        && first.when.len() == second.when.len()
        && terms().all(|(own, other)| own.factor == other.factor)
        && terms().filter(|(own, other)| own.failing != other.failing).count() <= 1
}

/// It claims only what was shown of both.
fn join(mut cause: Cause, other: &Cause) -> Cause {
    for (term, other) in cause.when.iter_mut().zip(&other.when) {
        term.failing.extend(&other.failing);
        term.failing.sort_unstable();
        term.failing.dedup();
        term.passing.retain(|value| other.passing.contains(value));
    }
    cause.alternatives.clear();
    cause.certainty = cause.certainty.min(other.certainty);
    cause.qualified |= other.qualified;
    cause.other_failures.extend_from_slice(&other.other_failures);
    cause
}

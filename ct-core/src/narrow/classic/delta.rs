//! Delta debugging of the changes from a passing row to the failing one: ddmin (Zeller and
//! Hildebrandt) and dd+ (Zeller). A failure of another kind is unresolved.
//!
//! Values that the two rows share are no changes, so these cannot name them.

use super::{Answer, Asked, Study};
use crate::FactorId;

/// `items` in `count` runs of nearly equal length.
fn split<T>(items: &[T], count: usize) -> impl Iterator<Item = &[T]> {
    (0..count).map(move |part| &items[part * items.len() / count..(part + 1) * items.len() / count])
}

fn without(changes: &[FactorId], part: &[FactorId]) -> Vec<FactorId> {
    changes.iter().copied().filter(|change| !part.contains(change)).collect()
}

/// Failing changes from which no single one can be left out.
pub(super) fn ddmin(study: &mut Study) -> Asked<Vec<FactorId>> {
    crate::ddmin(study.changes(), &mut |changes| Ok(study.apply(changes)? == Answer::Fail))
}

/// The failure-inducing changes, by bisection that copes with interference and unresolved runs.
pub(super) fn dd_plus(study: &mut Study) -> Asked<Vec<FactorId>> {
    let mut changes = study.changes();
    changes.sort_by_key(|&change| group_of(study, change));
    search(study, &changes, &[], 2)
}

/// The first sub-model that has `factor`, or else a group of its own.
fn group_of(study: &Study, factor: FactorId) -> usize {
    let groups = &study.known.model.groups;
    groups.iter().position(|group| group.factors.contains(&factor)).unwrap_or(groups.len() + factor)
}

/// Searches `changes` in `count` parts, with `held` applied throughout.
fn search(
    study: &mut Study,
    changes: &[FactorId],
    held: &[FactorId],
    count: usize,
) -> Asked<Vec<FactorId>> {
    if changes.len() < 2 {
        return Ok(changes.to_vec());
    }
    // Related changes stay together for as long as there are enough groups to split.
    let groups: Vec<&[FactorId]> =
        changes.chunk_by(|&a, &b| group_of(study, a) == group_of(study, b)).collect();
    let parts: Vec<Vec<FactorId>> = match groups.len() >= count {
        true => split(&groups, count).map(<[_]>::concat).collect(),
        false => split(changes, count).map(<[_]>::to_vec).collect(),
    };
    let mut answers = Vec::new();
    for part in &parts {
        answers.push(study.apply(&[part, held].concat())?);
        if answers.ends_with(&[Answer::Fail]) {
            return search(study, part, held, 2);
        }
    }
    let mut fewer = changes.to_vec();
    let mut more_held = held.to_vec();
    for (part, answer) in parts.iter().zip(answers) {
        let rest = without(changes, part);
        match (answer, study.apply(&[&rest, held].concat())?) {
            // Interference: each side is searched with the other applied.
            (Answer::Pass, Answer::Pass) => {
                let first = search(study, part, &[&rest, held].concat(), 2)?;
                return Ok([first, search(study, &rest, &[part, held].concat(), 2)?].concat());
            }
            // Preference: the rest is harmless, and may be what makes this part resolvable.
            (_, Answer::Pass) => return search(study, part, &[&rest, held].concat(), 2),
            (_, Answer::Fail) => fewer = without(&fewer, part),
            _ => {}
        }
        if answer == Answer::Pass {
            more_held.extend(part);
        }
    }
    if count < changes.len() {
        search(study, &fewer, &more_held, fewer.len().min(2 * count))
    } else {
        Ok(fewer)
    }
}

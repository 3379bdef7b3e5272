//! OFOT (Nie and Leung), and FIC with its bisecting form (Zhang and Zhang). Any failure counts as
//! the one under study, as their papers assume.

use super::{Answer, Asked, Study};
use crate::FactorId;

impl Study<'_> {
    /// Whether the failing row still fails with other values for `factors`.
    fn survives(&mut self, factors: &[FactorId]) -> Asked<bool> {
        let mut row = self.failing.to_vec();
        for &factor in factors {
            row[factor] = self.other_value(&row, factor);
        }
        Ok(matches!(self.run(row)?, Answer::Fail | Answer::FailOtherwise))
    }
}

/// The factors whose change alone ends the failure. It takes k runs.
pub(super) fn ofot(study: &mut Study) -> Asked<Vec<FactorId>> {
    let mut needed = Vec::new();
    let mut unrun = Vec::new();
    for factor in 0..study.failing.len() {
        match study.survives(&[factor]) {
            Ok(true) => {}
            Ok(false) => needed.push(factor),
            Err(rows) => unrun.extend(rows),
        }
    }
    if unrun.is_empty() { Ok(needed) } else { Err(unrun) }
}

/// Like [`ofot`], but harmless changes are kept, which breaks a second cause in the row.
pub(super) fn fic(study: &mut Study) -> Asked<Vec<FactorId>> {
    let mut free = Vec::new();
    let mut fixed = Vec::new();
    for factor in 0..study.failing.len() {
        free.push(factor);
        if !study.survives(&free)? {
            fixed.extend(free.pop());
        }
    }
    Ok(fixed)
}

/// Finds each needed factor by bisection, in at most d(⌈log₂ k⌉ + 1) + 1 runs for degree d.
pub(super) fn fic_bs(study: &mut Study) -> Asked<Vec<FactorId>> {
    let mut free = Vec::new();
    let mut fixed = Vec::new();
    loop {
        let undecided: Vec<FactorId> = (0..study.failing.len())
            .filter(|id| !free.contains(id) && !fixed.contains(id))
            .collect();
        if undecided.is_empty() || study.survives(&[&free[..], &undecided].concat())? {
            return Ok(fixed);
        }
        let mut candidates = &undecided[..];
        while candidates.len() > 1 {
            let (low, high) = candidates.split_at(candidates.len() / 2);
            if study.survives(&[&free, low].concat())? {
                free.extend(low);
                candidates = high;
            } else {
                candidates = low;
            }
        }
        fixed.push(candidates[0]);
    }
}

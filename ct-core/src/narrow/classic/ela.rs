//! Adaptive error location from safe values (Martínez, Moura, Panario and Stevens).
//!
//! The passing row's values are taken to be in no fault. Group testing then finds every faulty
//! value and pair in the failing row.

use super::{Answer, Asked, Study};
use crate::FactorId;

pub(super) fn locate(study: &mut Study) -> Asked<Vec<Vec<FactorId>>> {
    within(study, &study.changes())
}

fn fails(study: &mut Study, factors: &[FactorId]) -> Asked<bool> {
    Ok(!factors.is_empty() && matches!(study.apply(factors)?, Answer::Fail | Answer::FailOtherwise))
}

/// The faults among `factors`.
fn within(study: &mut Study, factors: &[FactorId]) -> Asked<Vec<Vec<FactorId>>> {
    if !fails(study, factors)? {
        return Ok(Vec::new());
    } else if factors.len() == 1 {
        return Ok(vec![factors.to_vec()]);
    }
    let (left, right) = factors.split_at(factors.len() / 2);
    let mut faults = [within(study, left)?, within(study, right)?].concat();
    let left_sets = harmless_sets(left, &faults);
    let right_sets = harmless_sets(right, &faults);
    for left in &left_sets {
        for right in &right_sets {
            faults.extend(across(study, left, right)?);
        }
    }
    Ok(faults)
}

/// A greedy colouring: `factors` in sets that hold no fault, less those that are faulty alone.
fn harmless_sets(factors: &[FactorId], faults: &[Vec<FactorId>]) -> Vec<Vec<FactorId>> {
    let mut sets: Vec<Vec<FactorId>> = Vec::new();
    for &factor in factors.iter().filter(|&&factor| !faults.contains(&vec![factor])) {
        let clashes = |set: &[FactorId]| {
            faults
                .iter()
                .any(|fault| fault.contains(&factor) && fault.iter().any(|id| set.contains(id)))
        };
        match sets.iter_mut().find(|set| !clashes(set)) {
            Some(set) => set.push(factor),
            None => sets.push(vec![factor]),
        }
    }
    sets
}

/// The faulty pairs with one factor from each of two harmless sets.
fn across(study: &mut Study, left: &[FactorId], right: &[FactorId]) -> Asked<Vec<Vec<FactorId>>> {
    let (larger, smaller) = if left.len() >= right.len() { (left, right) } else { (right, left) };
    if !fails(study, &[left, right].concat())? {
        return Ok(Vec::new());
    } else if larger.len() == 1 {
        return Ok(vec![[left, right].concat()]);
    }
    let (first, second) = larger.split_at(larger.len() / 2);
    Ok([across(study, first, smaller)?, across(study, second, smaller)?].concat())
}

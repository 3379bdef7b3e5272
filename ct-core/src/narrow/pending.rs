//! The pending schemas of a failing row, by their two borders (Niu et al.).
//!
//! A schema is pending when it holds no known cause and is in no passing row. The largest ones are
//! the row less one value of each cause. The smallest have one value that each passing row lacks.

use super::evidence::Evidence;
use crate::{FactorId, Pending, Schema, SortOnce, ValueId};

/// The most ways to break the causes of one row that are looked at.
const MAX_BREAKS: usize = 256;

/// How many passing rows the smallest pending schemas are searched against.
const NEAREST: usize = 64;

/// The largest pending schemas of `row`, which holds `causes`.
pub(super) fn largest(row: &[ValueId], causes: &[&Schema], evidence: &Evidence) -> Vec<Schema> {
    let factors = |cause: &&Schema| cause.choices().iter().map(|choice| choice.factor).collect();
    let breaks = hitting_sets(&causes.iter().map(factors).collect::<Vec<_>>(), MAX_BREAKS);
    let rest = |dropped: Vec<FactorId>| {
        Schema::of_row(row, (0..row.len()).filter(|id| !dropped.contains(id)))
    };
    breaks.into_iter().map(rest).filter(|schema| !evidence.clears(schema)).collect()
}

/// The pending schemas below `largest`, which is part of `row`, with up to `count` of the smallest.
pub(super) fn region(
    row: &[ValueId],
    largest: Schema,
    evidence: &Evidence,
    count: usize,
) -> Pending {
    let lacking = |other: &[ValueId]| {
        let differing =
            largest.choices().iter().filter(|choice| other[choice.factor] != choice.value);
        differing.map(|choice| choice.factor).collect::<Vec<_>>()
    };
    let mut differences: Vec<_> =
        evidence.trials.iter().filter(|t| t.speaks_for(row)).map(|t| lacking(&t.row)).collect();
    differences.order_by_key(Vec::len);
    // The nearest rows shape the border. The rest, which may be thousands, only lengthen it here and there.
    let complete = |mut hitter: Vec<FactorId>| {
        for set in &differences {
            hitter.extend(set.first().filter(|_| !meets(&hitter, set)));
        }
        Schema::of_row(row, minimised(hitter, &differences))
    };
    let nearest = &differences[..differences.len().min(NEAREST)];
    let mut smallest: Vec<Schema> =
        hitting_sets(nearest, 8 * count).into_iter().take(count).map(complete).collect();
    smallest.dedup();
    Pending { smallest, largest }
}

fn meets(hitter: &[FactorId], set: &[FactorId]) -> bool {
    hitter.iter().any(|id| set.binary_search(id).is_ok())
}

/// `hitter` without the members that it does not need in order to meet all of `sets`, ascending.
fn minimised(mut hitter: Vec<FactorId>, sets: &[Vec<FactorId>]) -> Vec<FactorId> {
    for place in (0..hitter.len()).rev() {
        let member = hitter.remove(place);
        if !sets.iter().all(|set| meets(&hitter, set)) {
            hitter.push(member);
        }
    }
    hitter.order();
    hitter
}

/// Minimal sets that meet every one of `sets`, by Berge's method: all, or `limit` small ones.
fn hitting_sets(sets: &[Vec<FactorId>], limit: usize) -> Vec<Vec<FactorId>> {
    let mut hitters = vec![Vec::new()];
    for (at, set) in sets.iter().enumerate() {
        let (mut next, missing): (Vec<_>, Vec<_>) =
            hitters.into_iter().partition(|hitter| meets(hitter, set));
        for (hitter, &factor) in missing
            .iter()
            .flat_map(|hitter| set.iter().take(limit).map(move |id| (hitter, id)))
            .take(4 * limit)
        {
            next.push(minimised([hitter, &[factor][..]].concat(), &sets[..=at]));
        }
        next.order_by(&|a, b| (a.len(), a).cmp(&(b.len(), b)));
        next.dedup();
        next.truncate(limit);
        hitters = next;
    }
    hitters
}

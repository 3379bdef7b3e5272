//! The pending schemas of a failing row, by their two borders (Niu et al.).
//!
//! A schema is pending when it holds no known cause and is in no passing row: a second cause may hide
//! there. If `a b c d` has the cause `a b`, the largest are `b c d` and `a c d`, the row less one value
//! of each cause. The smallest have one value that each passing row lacks.

use super::knowledge::Knowledge;
use crate::lean::CollectVec;
use crate::solve::Solver;
use crate::{Choice, FactorId, Pending, Row, Schema, SortOnce, ValueId};

/// The most ways to break the causes of one row that are looked at.
const MAX_BREAKS: usize = 256;

/// How many passing rows the smallest pending schemas are searched against.
const NEAREST: usize = 64;

/// The search for the smallest keeps this many sets for each one that is wanted.
const SPARE: usize = 8;

/// The largest pending schemas of `row`.
pub(super) fn largest(known: &Knowledge, row: &[ValueId]) -> Vec<Schema> {
    let faults = known.theory.faults_in(row);
    let causes: Vec<Vec<FactorId>> = faults.iter().map(|fault| fault.cube.factors()).collect_vec();
    let mut largest = Vec::new();
    for dropped in hitting_sets(&causes, MAX_BREAKS) {
        let rest = Schema::of_row(row, (0..row.len()).filter(|factor| !dropped.contains(factor)));
        if !known.evidence.clears(&known.cube_of(&rest)) {
            largest.push(rest);
        }
    }
    largest
}

/// For each largest pending schema of the failing `row`, a valid row that has it and no hypothesis.
/// Where the constraints forbid that, a row that has nearly all of it.
pub(super) fn escapes(known: &Knowledge, row: &[ValueId]) -> Vec<Row> {
    let largest = largest(known, row);
    if largest.is_empty() {
        return Vec::new();
    }
    let own = known.cube_of(&Schema::of_row(row, 0..row.len()));
    let Some(mut solver) = known.solver_around(&own, &|_| true) else { return Vec::new() };
    let safe = known.evidence.passing().first().map_or(row, |trial| &trial.row);
    let mut escapes = Vec::new();
    for schema in &largest {
        let whole = solver.nearest(safe, schema.choices());
        escapes.extend(whole.or_else(|| with_others_changed(&mut solver, row, schema)));
    }
    escapes
}

/// A row near `row` that has another value for each factor outside `schema`.
fn with_others_changed(solver: &mut Solver, row: &[ValueId], schema: &Schema) -> Option<Row> {
    let mut changes = Schema::default();
    for factor in (0..row.len()).filter(|&factor| schema.value(factor).is_none()) {
        let values = (0..solver.levels()[factor] as ValueId).filter(|&value| value != row[factor]);
        let mut longer = values.map(|value| changes.with(Choice { factor, value }));
        changes = longer.find(|changes| solver.is_possible(changes.choices()))?;
    }
    solver.nearest(row, changes.choices())
}

/// The pending schemas below `largest`, which is part of `row`, with up to `count` of the smallest.
pub(super) fn region(known: &Knowledge, row: &[ValueId], largest: Schema, count: usize) -> Pending {
    let mut differences: Vec<Vec<FactorId>> = Vec::new();
    for trial in known.evidence.trials_where(&|trial| trial.speaks_for(row)) {
        let mut lacking = Vec::new();
        for choice in largest.choices() {
            if trial.row[choice.factor] != choice.value {
                lacking.push(choice.factor);
            }
        }
        differences.push(lacking);
    }
    differences.order_by_key(Vec::len);
    // The nearest rows shape the border. The rest, which may be thousands, lengthen it here and there.
    let nearest = &differences[..differences.len().min(NEAREST)];
    let mut smallest = Vec::new();
    for mut hitter in hitting_sets(nearest, SPARE * count).into_iter().take(count) {
        for set in &differences {
            if !meets(&hitter, set) {
                hitter.extend(set.first());
            }
        }
        smallest.push(Schema::of_row(row, minimised(hitter, &differences)));
    }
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
        let mut next = Vec::new();
        // Each new set costs a pass over all so far, so only a few more are made than are kept.
        let mut room = 4 * limit;
        for hitter in hitters {
            if meets(&hitter, set) {
                next.push(hitter);
                continue;
            }
            for &factor in set.iter().take(limit.min(room)) {
                let mut longer = hitter.clone();
                longer.push(factor);
                next.push(minimised(longer, &sets[..=at]));
                room -= 1;
            }
        }
        next.order_by(&|a, b| (a.len(), a).cmp(&(b.len(), b)));
        next.dedup();
        next.truncate(limit);
        hitters = next;
    }
    hitters
}

//! The rows in a cube that could show it to be too large.

use std::ops::ControlFlow;

use super::knowledge::Knowledge;
use super::sweep::Sweep;
use super::theory::Hypothesis;
use super::trial::Trial;
use crate::combinatorics::tuple_count;
use crate::lean::CollectVec;
use crate::model::{Cube, Side, agrees};
use crate::tuples::{Layer, TupleList};
use crate::{Choice, FactorId, Row, SortOnce};

/// Past this many pairs, a cause is not checked against them and stays `likely`.
const MAX_PAIRS: u128 = 4_000_000;

/// A cause is checked against triples only if there are no more than this, and its three widest
/// factors have no more combinations than that.
const MAX_TRIPLES: u128 = 1_500;
const MAX_ROWS_FOR_TRIPLES: usize = 24;

/// The values of two factors are crossed at `normal` only if that takes no more rows than this.
const MAX_CROSSED: usize = 256;

/// Which tuples a check wants to see fail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Each value that the cube allows.
    Values,
    /// Each value of a set with each other value.
    Sets,
    /// Its corners. A sum that was taken too far is wrong in one of them.
    Corners,
    /// Each pair of values that the cube allows.
    Pairs,
    /// Each triple, if that takes few rows.
    Triples,
}

/// Which rows a check uses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// Those that have no other cause. Only they can show that this one is what makes them fail.
    Alone,
    /// Those that have no cause outside its family, whose cubes overlap by their nature.
    Family,
    /// All. Two wrong causes could otherwise each excuse the other from the rows that they share.
    Whole,
}

/// Whether the rows so far leave nothing of a check of `fault` to `depth`.
pub(super) fn is_checked(known: &Knowledge, fault: &Hypothesis, depth: Depth) -> bool {
    let is_done = |scope| check(known, fault, depth, scope).is_none();
    is_affordable(known, &fault.cube, depth) && is_done(Scope::Alone) && is_done(Scope::Whole)
}

/// What is left of a check of `fault`, if anything.
pub(super) fn check(
    known: &Knowledge,
    fault: &Hypothesis,
    depth: Depth,
    scope: Scope,
) -> Option<Sweep> {
    let mut failing = fault.trials(&known.evidence);
    failing.retain(|trial| trial.failing().is_some() && known.evidence.believes(trial));
    if failing.len() as f64 == size(known, &fault.cube) {
        return None;
    }
    if scope == Scope::Alone {
        failing = known.support(fault);
    } else if scope == Scope::Family {
        let mut strangers = known.theory.faults();
        strangers.retain(|other| !other.is_akin_to(fault));
        if strangers.is_empty() || known.theory.family(fault).len() == 1 {
            return None;
        }
        failing.retain(|trial| !strangers.iter().any(|other| other.cube.contains(&trial.row)));
    }
    check_beyond(known, fault, depth, scope, &failing)
}

/// What is left of a check of `fault`, if the tuples of the `failing` rows are done.
pub(super) fn check_beyond(
    known: &Knowledge,
    fault: &Hypothesis,
    depth: Depth,
    scope: Scope,
    failing: &[&Trial],
) -> Option<Sweep> {
    let cube = &fault.cube;
    if !is_affordable(known, cube, depth) {
        return None;
    }
    let tuples = match depth {
        Depth::Values => unseen_tuples(known, cube, 1, failing),
        Depth::Sets => unseen_with_sets(known, fault),
        Depth::Corners => unseen_corners(known, fault, failing),
        Depth::Pairs => unseen_tuples(known, cube, 2, failing),
        Depth::Triples => unseen_tuples(known, cube, 3, failing),
    };
    if tuples.is_empty() {
        return None;
    }
    let is_avoided = |other: &Hypothesis| match scope {
        _ if !other.is_fault() => true,
        Scope::Alone => other.cube != *cube,
        Scope::Family => !other.is_akin_to(fault),
        Scope::Whole => false,
    };
    Sweep::new(tuples, Vec::new(), known.solver_within(cube, &is_avoided)?)
}

/// How many rows are in `cube`, valid or not.
pub(super) fn size(known: &Knowledge, cube: &Cube) -> f64 {
    (0..known.levels.len()).map(|factor| width(known, cube, factor) as f64).product()
}

/// How many values of `factor` the rows in `cube` have.
fn width(known: &Knowledge, cube: &Cube, factor: FactorId) -> usize {
    cube.side(factor).map_or(known.levels[factor], Side::len)
}

/// The factors on which the rows in `cube` differ.
fn varying_factors(known: &Knowledge, cube: &Cube) -> Vec<FactorId> {
    (0..known.levels.len()).filter(|&factor| width(known, cube, factor) > 1).collect_vec()
}

fn is_affordable(known: &Knowledge, cube: &Cube, depth: Depth) -> bool {
    let factors = varying_factors(known, cube);
    let levels = factors.iter().map(|&factor| known.levels[factor]);
    match depth {
        Depth::Values | Depth::Sets | Depth::Corners => true,
        Depth::Pairs => tuple_count(levels, 2) <= MAX_PAIRS,
        Depth::Triples => {
            let mut widths: Vec<usize> =
                factors.iter().map(|&id| width(known, cube, id)).collect_vec();
            widths.order();
            let least_rows: usize = widths.iter().rev().take(3).product();
            least_rows <= MAX_ROWS_FOR_TRIPLES && tuple_count(levels, 3) <= MAX_TRIPLES
        }
    }
}

fn allows(cube: &Cube, choice: Choice) -> bool {
    cube.side(choice.factor).is_none_or(|side| side.has(choice.value))
}

/// The tuples of `strength` in `cube` that none of `rows` has.
fn unseen_tuples(known: &Knowledge, cube: &Cube, strength: usize, rows: &[&Trial]) -> TupleList {
    let mut tuples = TupleList::default();
    let factors = varying_factors(known, cube);
    let strength = strength.min(factors.len());
    if strength == 0 {
        return tuples;
    }
    let layer = Layer::new(factors, strength, &known.levels);
    let seen = layer.tuples_in(rows.iter().map(|trial| &trial.row));
    let _ = layer.visit_absent(&seen, |tuple| {
        if tuple.iter().all(|&choice| allows(cube, choice)) {
            tuples.push(tuple);
        }
        ControlFlow::Continue(())
    });
    tuples
}

/// The tuples of [`Depth::Sets`] that have failed neither in `fault`, nor in another of its family
/// that has the same values of both factors.
fn unseen_with_sets(known: &Knowledge, fault: &Hypothesis) -> TupleList {
    let cube = &fault.cube;
    let family = known.theory.family(fault);
    let mut tuples = TupleList::default();
    let wide_sides = cube.wide_sides();
    let mut others = varying_factors(known, cube);
    for side in &wide_sides {
        others.retain(|&factor| factor != side.factor);
        for &other in &others {
            if side.len() * width(known, cube, other) > MAX_CROSSED {
                continue;
            }
            let mut failing = Vec::new();
            for relative in &family {
                let is_same = |factor| relative.cube.side(factor) == cube.side(factor);
                if is_same(side.factor) && is_same(other) {
                    failing.append(&mut known.support(relative));
                }
            }
            add_unseen_pairs(known, cube, side, other, &failing, &mut tuples);
        }
    }
    tuples
}

/// The corners of `fault` that none of `rows` has.
fn unseen_corners(known: &Knowledge, fault: &Hypothesis, rows: &[&Trial]) -> TupleList {
    let mut tuples = TupleList::default();
    let sides = known.spans(fault);
    // With fewer sides, a corner is a pair.
    if sides.len() > 2 {
        for corner in known.corners(&sides) {
            if !rows.iter().any(|trial| agrees(corner.choices(), &trial.row)) {
                tuples.push(corner.choices());
            }
        }
    }
    tuples
}

fn add_unseen_pairs(
    known: &Knowledge,
    cube: &Cube,
    side: &Side,
    other: FactorId,
    rows: &[&Trial],
    tuples: &mut TupleList,
) {
    let mut is_seen = vec![Vec::new(); known.levels[side.factor]];
    for value in side.values() {
        is_seen[usize::from(value)] = vec![false; known.levels[other]];
    }
    for trial in rows {
        is_seen[trial.row[side.factor] as usize][trial.row[other] as usize] = true;
    }
    for value in side.values() {
        for (other_value, &is_seen) in (0..).zip(&is_seen[usize::from(value)]) {
            let partner = Choice { factor: other, value: other_value };
            if !is_seen && allows(cube, partner) {
                tuples.push(&[Choice { factor: side.factor, value }, partner]);
            }
        }
    }
}

/// Which value of each factor a transplant takes.
#[derive(Clone, Copy)]
pub(super) enum Host {
    /// People list the default, or "off", first.
    FirstValues,
    LeastValues,
    GreatestValues,
    /// Those of a row that passed beside a longer cause on the same factors.
    NearLongerCauses,
}

/// New rows with `fault` in which, if it is no cause, it is likeliest to pass. A fault that also
/// needs `x || y || z` passes only where all three are off, which few rows of an array have.
pub(super) fn transplants(known: &Knowledge, fault: &Hypothesis, host: Host) -> Vec<Row> {
    let orders = (0..known.levels.len()).map(|factor| known.order(factor));
    let hosts = match host {
        Host::FirstValues => vec![vec![0; known.levels.len()]],
        Host::LeastValues => vec![orders.map(|order| order[0]).collect_vec()],
        Host::GreatestValues => vec![orders.map(|order| order[order.len() - 1]).collect_vec()],
        Host::NearLongerCauses => passing_near_longer_causes(known, fault),
    };
    let mut rows = Vec::new();
    if !hosts.is_empty()
        && size(known, &fault.cube) > fault.members.len() as f64
        && let Some(mut solver) =
            known.solver_within(&fault.cube, &|other| other.cube != fault.cube)
    {
        for host in hosts {
            let Some(row) = solver.nearest_within(&host, &fault.cube) else { continue };
            // An earlier transplant may have had other values of the cube's sets.
            let is_like = |trial: &&Trial| {
                (0..row.len()).all(|id| trial.row[id] == row[id] || fault.cube.side(id).is_some())
            };
            if !known.support(fault).iter().any(is_like) && known.evidence.lacks(&row) {
                rows.push(row);
            }
        }
    }
    rows.dedup();
    rows
}

/// Where another fault needs more than the factors of `fault`, what passes with them may pass here.
fn passing_near_longer_causes(known: &Knowledge, fault: &Hypothesis) -> Vec<Row> {
    let mut rows = Vec::new();
    for other in known.theory.faults() {
        if other.cube.names_all_of(&fault.cube) && !other.is_akin_to(fault) {
            let mut shared = other.cube.clone();
            for factor in other.cube.factors() {
                if fault.cube.side(factor).is_none() {
                    shared = shared.without(factor);
                }
            }
            rows.extend(known.evidence.witness_against(&shared).map(|trial| trial.row.clone()));
        }
    }
    rows
}

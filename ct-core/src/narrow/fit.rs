//! Keeping the cubes fitted to the rows: few, large, and with no passing row in any.

use super::cover::{self, Bug, Cover};
use super::knowledge::Knowledge;
use super::table::{Draft, Table};
use super::theory::Hypothesis;
use super::trial::Trial;
use crate::SortOnce;
use crate::lean::CollectVec;
use crate::model::Cube;
use crate::rng::Rng;

/// Failures that take more cubes than this are too scattered for anyone to read.
const MAX_HYPOTHESES: usize = 200;

/// A costly cover is drawn again only once one trial in so many is new.
const NEWS_SHARE: usize = 32;

/// Whether the theory has no room for another hypothesis.
pub(super) fn is_full(known: &Knowledge) -> bool {
    known.theory.hypotheses().len() >= MAX_HYPOTHESES
}

/// Adds `hypothesis`, grown as far as the rows allow.
pub(super) fn accept(known: &mut Knowledge, hypothesis: Hypothesis, rng: &mut Rng) {
    let grown = generalized(known, &hypothesis);
    known.theory.push(grown.clone(), &known.evidence);
    remove_redundant(known);
    simplify(known, &grown, rng);
}

/// Lets the hypothesis at position `at` explain failures of any signature.
pub(super) fn vary(known: &mut Knowledge, at: usize) {
    let mut hypothesis = known.theory.remove(at, &known.evidence);
    hypothesis.is_varied = true;
    hypothesis.may_grow = true;
    known.theory.insert(at, hypothesis, &known.evidence);
}

/// Grows the cubes beside which rows have failed. Returns whether any did grow.
pub(super) fn generalize_all(known: &mut Knowledge, rng: &mut Rng) -> bool {
    let mut latest = None;
    for at in 0..known.theory.hypotheses().len() {
        if known.theory.hypotheses()[at].may_grow {
            let hypothesis = known.theory.remove(at, &known.evidence);
            let grown = generalized(known, &hypothesis);
            if grown.cube != hypothesis.cube {
                latest = Some(grown.clone());
            }
            known.theory.insert(at, grown, &known.evidence);
        }
    }
    let Some(latest) = latest else { return false };
    remove_redundant(known);
    simplify(known, &latest, rng);
    true
}

/// Covers again the failing rows of a cube that has been refuted, along with those of its relatives.
/// A row that would need a cube of its own is left open, since it may be another bug's. So are all,
/// if a cover would take long.
pub(super) fn repair(known: &mut Knowledge, refuted: &Hypothesis, rng: &mut Rng) {
    let cubes = known.theory.relatives(refuted).len() + 1;
    if refuted.cube.as_schema().is_some() || !cover::is_cheap(known, cubes) {
        return;
    }
    let Some(cover) = cover_afresh(known, refuted, rng) else { return };
    replace_relatives(known, refuted, cover.cubes);
    let is_kept = |other: &Hypothesis| !other.is_related_to(refuted) || other.members.len() > 1;
    known.theory.retain(&is_kept, &known.evidence);
}

/// Describes the bug of `fault` afresh, if it takes several cubes and there is a shorter way.
fn simplify(known: &mut Knowledge, fault: &Hypothesis, rng: &mut Rng) {
    let cubes: Vec<Cube> =
        known.theory.relatives(fault).iter().map(|each| each.cube.clone()).collect_vec();
    if cubes.len() < 2 || cubes.iter().all(|cube| cube.as_schema().is_some()) {
        return;
    }
    // With much evidence, a cube that was grown alone is seldom wrong, and a cover takes long.
    if !cover::is_cheap(known, cubes.len()) {
        let trials = known.evidence.trials.len();
        let has_news = trials >= known.last_costly_cover + trials / NEWS_SHARE;
        if !has_news || !known.theory.explains_all(&known.evidence) {
            return;
        }
        known.last_costly_cover = trials;
    }
    if let Some(cover) = cover_afresh(known, fault, rng)
        && cover.left_out == 0
        && cover::length(known, &cover.cubes) < cover::length(known, &cubes)
    {
        replace_relatives(known, fault, cover.cubes);
    }
}

/// A short cover of the rows of `fault` and its relatives. `None` where that would have to weigh
/// invalid values or factors that do not count.
fn cover_afresh(known: &Knowledge, fault: &Hypothesis, rng: &mut Rng) -> Option<Cover> {
    let mut relatives = known.theory.relatives(fault);
    relatives.push(fault);
    let mut factors = Vec::new();
    let mut is_member = vec![false; known.evidence.trials.len()];
    for relative in &relatives {
        factors.append(&mut relative.cube.factors());
        for &id in &relative.members {
            is_member[id] = true;
        }
    }
    factors.order();
    factors.dedup();
    let mut failing = Vec::new();
    for (trial, is_member) in known.evidence.trials.iter().zip(is_member) {
        if is_member && relatives.iter().any(|relative| relative.fails_like(trial)) {
            failing.push(trial);
        }
    }
    let is_plain = |trial: &&Trial| {
        trial.invalid.is_none() && !trial.idle.iter().any(|factor| factors.contains(factor))
    };
    if !fault.is_fault() || failing.is_empty() || !failing.iter().all(is_plain) {
        return None;
    }
    let cover = Bug::new(known, &failing, &factors).shortest_cover(relatives.len(), rng);
    Some(cover).filter(|cover| cover.cubes.len() <= MAX_HYPOTHESES)
}

fn replace_relatives(known: &mut Knowledge, fault: &Hypothesis, cubes: Vec<Cube>) {
    let is_varied =
        fault.is_varied || known.theory.relatives(fault).iter().any(|each| each.is_varied);
    known.theory.retain(&|other| !other.is_related_to(fault), &known.evidence);
    for cube in cubes {
        let hypothesis =
            Hypothesis { is_varied, may_grow: false, ..Hypothesis::new(cube, fault.signature) };
        known.theory.push(hypothesis, &known.evidence);
    }
    remove_redundant(known);
}

/// Removes what the hypotheses say twice.
pub(super) fn remove_redundant(known: &mut Knowledge) {
    drop_needless(known);
    trim_all(known);
    merge_twins(known);
    drop_needless(known);
}

/// Two faults that have grown to the same cube are one, which fails in several ways.
fn merge_twins(known: &mut Knowledge) {
    for at in (0..known.theory.hypotheses().len()).rev() {
        let (earlier, later) = known.theory.hypotheses().split_at(at);
        let is_twin = |other: &Hypothesis| other.is_fault() && other.cube == later[0].cube;
        if let Some(twin) = earlier.iter().position(is_twin).filter(|_| later[0].is_fault()) {
            known.theory.remove(at, &known.evidence);
            vary(known, twin);
        }
    }
}

/// `hypothesis`, which is not in the theory, with more values, and without the factors that no row
/// shows to be needed.
pub(super) fn generalized(known: &Knowledge, hypothesis: &Hypothesis) -> Hypothesis {
    let mut grown = hypothesis.with_cube(widened_cube(known, hypothesis));
    grown.may_grow = false;
    for side in hypothesis.cube.sides() {
        // Without its invalid value, a cause could not be checked in the rows that have it.
        if known.has_invalid(side) {
            continue;
        }
        let freed = grown.with_cube(grown.cube.without(side.factor));
        if !known.evidence.refutes(&freed.cube, freed.signature) {
            grown.cube = widened_cube(known, &freed);
        }
    }
    grown
}

/// The cube of `hypothesis`, with every value that the rows which fail alike speak for.
fn widened_cube(known: &Knowledge, hypothesis: &Hypothesis) -> Cube {
    let Hypothesis { cube, signature, .. } = hypothesis;
    let trials = &known.evidence.trials[..];
    // A row that a cause on other factors explains says nothing of this one.
    let mut is_foreign = vec![false; trials.len()];
    for other in known.theory.hypotheses().iter().filter(|other| !other.cube.names_all_of(cube)) {
        for &id in &other.members {
            is_foreign[id] |= other.fails_like(&trials[id]);
        }
    }
    let mut open = Vec::new();
    let mut explained = Vec::new();
    let mut passing = Vec::new();
    for (id, account) in known.theory.accounts().iter().enumerate() {
        let trial = &trials[id];
        if trial.tells_against(cube, *signature) {
            passing.push(trial);
        } else if hypothesis.fails_like(trial)
            && !is_foreign[id]
            && trial.idle.iter().all(|&factor| cube.side(factor).is_none())
        {
            if account.explanations == 0 { open.push(trial) } else { explained.push(trial) }
        }
    }
    let table = Table::new(known, &cube.factors(), &[&open[..], &explained].concat(), &passing);
    let mut draft = Draft::new(&table, cube.clone());
    draft.grow(&table.first_rows(open.len()));
    draft.cube
}

/// Drops each hypothesis whose rows the others all explain, the least seen first.
pub(super) fn drop_needless(known: &mut Knowledge) {
    loop {
        let hypotheses = known.theory.hypotheses();
        let mut positions: Vec<usize> = (0..hypotheses.len()).collect_vec();
        positions.order_by_key(|&at| hypotheses[at].members.len());
        let is_needless = |&at: &usize| !known.theory.is_needed(&hypotheses[at], &known.evidence);
        let Some(at) = positions.into_iter().find(is_needless) else { return };
        known.theory.remove(at, &known.evidence);
    }
}

/// Takes out of each cube the values that a cause with fewer factors accounts for. Where `a = 1`
/// fails alone, `a = 1 or 2, b = 1` would say that it needs `b`.
fn trim_all(known: &mut Knowledge) {
    for at in 0..known.theory.hypotheses().len() {
        let hypothesis = &known.theory.hypotheses()[at];
        let mut cube = hypothesis.cube.clone();
        for other in known.theory.hypotheses() {
            let is_shorter = other.cube.sides().len() < cube.sides().len();
            if is_shorter && other.signature == hypothesis.signature {
                cube.subtract(&other.cube);
            }
        }
        if cube != hypothesis.cube {
            // The rows that showed another factor to be needed may have gone with those values.
            let trimmed = known.theory.remove(at, &known.evidence).with_cube(cube);
            let trimmed = generalized(known, &trimmed);
            known.theory.insert(at, trimmed, &known.evidence);
        }
    }
}

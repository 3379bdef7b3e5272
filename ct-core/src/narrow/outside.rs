//! The rows outside all cubes that could show failures which they leave out.

use std::ops::ControlFlow;

use super::knowledge::Knowledge;
use super::sweep::Sweep;
use super::theory::Hypothesis;
use crate::lean::CollectVec;
use crate::model::{Cube, Place, Side};
use crate::tuples::{Requirements, TupleList};
use crate::{Choice, FactorId, Row, Schema, ValueId};

/// No more goals than this are listed at once. They would take more reruns than anyone allows.
const MAX_GOALS: usize = 4_000;

/// With more goals than this, the reruns may run out before the last, so their order matters.
const MANY_GOALS: usize = 500;

/// How far from the cubes rows are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// One value changed, and what the failing cases may have masked.
    Near,
    /// Two values changed.
    Far,
}

/// What is left to cover outside the hypotheses, in one part of the requirements.
pub(super) fn sweep(
    known: &Knowledge,
    requirements: &mut Requirements,
    part: usize,
    reach: Reach,
) -> Option<Sweep> {
    if known.evidence.trials.len() as f64 == known.model.combinations() {
        return None;
    }
    let mut goals = Goals::new(known);
    for fault in known.theory.faults() {
        if reach == Reach::Near {
            goals.add_borders(fault);
            goals.add_diagonals(fault);
        } else {
            goals.add_corners(fault);
            goals.add_double_changes(fault);
        }
    }
    if goals.cubes.len() > MANY_GOALS {
        // The last go first.
        goals.cubes.append(&mut goals.untried);
    }
    let tuples = match reach {
        Reach::Near => masked_tuples(known, requirements, part),
        Reach::Far => TupleList::default(),
    };
    let solver = requirements.restricted(part, &known.theory.avoidance(&|_| true))?;
    Sweep::new(tuples, goals.cubes, solver)
}

/// The tuples of cases that no passing row has. A failure or a skip may have masked what they do.
fn masked_tuples(known: &Knowledge, requirements: &mut Requirements, part: usize) -> TupleList {
    let passing = known.evidence.passing();
    let masked = known.evidence.trials_where(&|trial| trial.case.is_some() && !trial.is_passing());
    let passing = requirements.partition(passing.iter().map(|trial| &trial.row)).swap_remove(part);
    let masked = requirements.partition(masked.iter().map(|trial| &trial.row)).swap_remove(part);
    let part = &requirements.parts[part];

    let mut tuples = TupleList::default();
    for (layer, mut settled) in part.layers.iter().zip(part.settled(&passing)) {
        let in_cases = layer.tuples_in(&masked);
        for (settled, in_cases) in settled.words.iter_mut().zip(&in_cases.words) {
            *settled |= !in_cases;
        }
        let _ = layer.visit_absent(&settled, |tuple| {
            tuples.push(tuple);
            ControlFlow::Continue(())
        });
    }
    tuples
}

/// Cubes near the faults in which no row has passed.
struct Goals<'k> {
    known: &'k Knowledge,
    cubes: Vec<Cube>,
    /// One for each value outside a fault that no row has had beside it. The fault may well have those too.
    untried: Vec<Cube>,
}

impl<'k> Goals<'k> {
    fn new(known: &'k Knowledge) -> Self {
        Goals { known, cubes: Vec::new(), untried: Vec::new() }
    }

    fn is_full(&self) -> bool {
        self.cubes.len() >= MAX_GOALS
    }

    /// `cube` with the values of `changes`.
    fn changed(&self, cube: &Cube, changes: &[Choice]) -> Cube {
        let slice = |cube, change: &Choice| self.known.slice(&cube, change.factor, change.value);
        changes.iter().fold(cube.clone(), slice)
    }

    /// Adds `cube` with each of `variants`, which all change the same factors, unless a row has
    /// settled that. So the rows are gone through once for all of them.
    fn add_variants(&mut self, fault: &Hypothesis, variants: &[Schema]) {
        let Some(first) = variants.first().filter(|_| !self.is_full()) else { return };
        let factors: Vec<FactorId> =
            first.choices().iter().map(|choice| choice.factor).collect_vec();
        let rest = factors.iter().fold(fault.cube.clone(), |cube, &factor| cube.without(factor));
        let settled = self.settled_values(fault, &rest, &factors);
        for variant in variants {
            let values: Row = variant.choices().iter().map(|choice| choice.value).collect_vec();
            if settled.binary_search(&values).is_err() && !self.is_full() {
                self.cubes.push(self.changed(&fault.cube, variant.choices()));
            }
        }
    }

    /// The values that `factors` have in the passing rows of `rest`, sorted.
    fn settled_values(&self, fault: &Hypothesis, rest: &Cube, factors: &[FactorId]) -> Vec<Row> {
        let mut settled = std::collections::BTreeSet::new();
        for trial in self.known.evidence.trials_where(&|trial| rest.contains(&trial.row)) {
            if trial.tells_against(&fault.cube, fault.signature) {
                settled.insert(factors.iter().map(|&factor| trial.row[factor]).collect::<Row>());
            }
        }
        settled.into_iter().collect_vec()
    }

    /// Each value outside a side, with each value inside the others.
    fn add_borders(&mut self, fault: &Hypothesis) {
        let cube = &fault.cube;
        let beside = self.rows_beside(fault);
        for (side, beside) in cube.sides().iter().zip(&beside) {
            let mut others = cube.wide_sides();
            others.retain(|other| other.factor != side.factor);
            for value in self.known.values_outside(side) {
                let outer = Choice { factor: side.factor, value };
                let rows = &beside[usize::from(value)];
                if rows.is_empty() {
                    let goal = self.changed(cube, &[outer]);
                    let goals = if others.is_empty() { &mut self.cubes } else { &mut self.untried };
                    goals.push(goal);
                }
                for other in &others {
                    for value in unseen_values(other, rows) {
                        if self.is_full() {
                            break;
                        }
                        let inner = Choice { factor: other.factor, value };
                        self.cubes.push(self.changed(cube, &[outer, inner]));
                    }
                }
            }
        }
    }

    /// For each side of `fault` and each value outside it, the rows that settle what it does there.
    fn rows_beside(&self, fault: &Hypothesis) -> Vec<Vec<Vec<&'k Row>>> {
        let cube = &fault.cube;
        let levels = &self.known.levels;
        let mut beside: Vec<Vec<Vec<&Row>>> =
            cube.sides().iter().map(|side| vec![Vec::new(); levels[side.factor]]).collect_vec();
        // A goal of two sides is one cell, and so is wholly in any relative that has a row of it.
        let mut is_in_relative = vec![false; self.known.evidence.trials.len()];
        if cube.sides().len() == 2 {
            for relative in self.known.theory.family(fault) {
                for &id in &relative.members {
                    is_in_relative[id] = true;
                }
            }
        }
        for (trial, is_in_relative) in self.known.evidence.trials.iter().zip(is_in_relative) {
            if let Place::Beside(at) = cube.place_of(&trial.row)
                && (is_in_relative || trial.tells_against(cube, fault.signature))
            {
                beside[at][trial.row[cube.sides()[at].factor] as usize].push(&trial.row);
            }
        }
        beside
    }

    /// Single values moved together by one step. That follows `a == b` and `a + b == 7` from one
    /// cube to the next.
    fn add_diagonals(&mut self, fault: &Hypothesis) {
        // Of two values, the other is as much a step up as down, and no sign of a relation.
        let mut sides = fault.cube.sides().collect_vec();
        sides.retain(|side| side.len() == 1 && self.known.levels[side.factor] > 2);
        let steps: Vec<Steps> = sides.iter().map(|side| self.steps(side)).collect_vec();
        for (at, first) in steps.iter().enumerate() {
            for (at, second) in steps.iter().enumerate().skip(at + 1) {
                self.add_variants(fault, &crossed(&first.both(), &second.both()));
                for third in &steps[at + 1..] {
                    let three = [first, second, third];
                    let down: Option<Schema> = three.iter().map(|steps| steps.down).collect();
                    let up: Option<Schema> = three.iter().map(|steps| steps.up).collect();
                    self.add_variants(fault, &down.into_iter().chain(up).collect_vec());
                }
            }
        }
    }

    /// One step outside a side, at each corner of the others. A sum that was not taken far enough
    /// still fails at one of those.
    fn add_corners(&mut self, fault: &Hypothesis) {
        let spans = self.known.spans(fault);
        for side in fault.cube.sides() {
            let mut others = spans.clone();
            others.retain(|other| other.factor != side.factor);
            // With one other side, its ends are on the border.
            if others.len() < 2 {
                continue;
            }
            let mut variants = Vec::new();
            for corner in self.known.corners(&others) {
                variants.extend(self.steps(side).both().into_iter().map(|step| corner.with(step)));
            }
            self.add_variants(fault, &variants);
        }
    }

    /// Every way to change two sides. In a family, only its first cube changes the sides that all share.
    fn add_double_changes(&mut self, fault: &Hypothesis) {
        let family = self.known.theory.family(fault);
        let is_first = self.known.theory.leads_family(fault);
        let mut changes: Vec<Vec<Choice>> = Vec::new();
        for side in fault.cube.sides() {
            let is_shared = family.iter().all(|other| other.cube.side(side.factor) == Some(side));
            let is_threshold = side.len() > 1 && self.known.boundaries(side) == 1;
            if (is_first || !is_shared) && !is_threshold {
                let values = self.known.values_outside(side).into_iter();
                changes
                    .push(values.map(|value| Choice { factor: side.factor, value }).collect_vec());
            }
        }
        for (at, first) in changes.iter().enumerate() {
            for second in &changes[at + 1..] {
                if first.len() * second.len() <= MAX_GOALS {
                    self.add_variants(fault, &crossed(first, second));
                }
            }
        }
    }

    fn steps(&self, side: &Side) -> Steps {
        let outside = self.known.values_outside(side);
        let order = self.known.order(side.factor);
        let [least, greatest] = self.known.ends(side);
        let mut steps = Steps { down: None, up: None };
        for pair in order.windows(2) {
            if pair[1] == least && outside.contains(&pair[0]) {
                steps.down = Some(Choice { factor: side.factor, value: pair[0] });
            }
            if pair[0] == greatest && outside.contains(&pair[1]) {
                steps.up = Some(Choice { factor: side.factor, value: pair[1] });
            }
        }
        steps
    }
}

/// The values just below and just above a side, where there are any.
struct Steps {
    down: Option<Choice>,
    up: Option<Choice>,
}

impl Steps {
    fn both(&self) -> Vec<Choice> {
        self.down.into_iter().chain(self.up).collect_vec()
    }
}

/// Each of `firsts` with each of `seconds`.
fn crossed(firsts: &[Choice], seconds: &[Choice]) -> Vec<Schema> {
    let mut pairs = Vec::new();
    for &first in firsts {
        pairs.extend(seconds.iter().map(|&second| Schema::from_iter([first, second])));
    }
    pairs
}

/// The values of `side` that none of `rows` has.
fn unseen_values(side: &Side, rows: &[&Row]) -> Vec<ValueId> {
    let mut unseen = side.clone();
    for row in rows {
        unseen.remove(row[side.factor]);
    }
    unseen.values()
}

/// `fault` with one of its values given up for a value of another factor, in every way that no
/// passing row shows. These are its likely relatives, as when it stands for `a && (x || y)`.
pub(super) fn neighbours(known: &Knowledge, fault: &Hypothesis) -> Option<Sweep> {
    let example = known.theory.sole_trials(fault, &known.evidence).into_iter().next()?;
    let schema = Schema::of_row(&example.row, fault.cube.factors());
    let mut tuples = TupleList::default();
    for dropped in schema.choices() {
        let rest = schema.without(dropped.factor);
        let passing = known.evidence.trials_where(&|t| t.is_passing() && rest.is_in(&t.row));
        for (factor, &level) in known.levels.iter().enumerate() {
            for value in 0..level as ValueId {
                let is_seen = passing.iter().any(|trial| trial.row[factor] == value);
                if !is_seen && schema.value(factor).is_none() {
                    tuples.push(rest.with(Choice { factor, value }).choices());
                }
            }
        }
    }
    Sweep::new(tuples, Vec::new(), known.solver_around(&fault.cube, &|_| true)?)
}

//! Series of reruns that cover a list of tuples: checking a cause, and covering again.

use std::ops::ControlFlow;

use super::Knowledge;
use super::evidence::Judgement;
use super::theory::{self, Hypothesis};
use crate::bits::Bits;
use crate::combinatorics::tuple_count;
use crate::generate::dense_row;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::{Layer, Requirements, Scratch, TupleList};
use crate::{Choice, FactorId, Row, Schema, ValueId};

/// Past this many pairs, a cause is not checked against them and stays `likely`.
const MAX_PAIRS: u128 = 4_000_000;

/// Tuples to cover, all of them possible in the rows that the solver allows.
#[derive(Clone)]
pub(super) struct Sweep {
    tuples: TupleList,
    solver: Solver,
}

impl Sweep {
    pub(super) fn is_done(&self) -> bool {
        self.tuples.is_empty()
    }

    /// A row with many of the tuples that are left, and otherwise like `preferred`.
    pub(super) fn next_row(&mut self, preferred: &Row, rng: &mut Rng) -> Option<Row> {
        let row =
            (!self.is_done()).then(|| dense_row(&self.tuples, &mut self.solver, preferred, rng))?;
        self.tuples.remove_covered(&row);
        Some(row)
    }

    /// Every way of adding `strength` values to `fault` that none of the `failing` rows shows, in
    /// rows that hold no other hypothesis. `None` if there is no such row, or too many ways.
    pub(super) fn check(
        known: &Knowledge,
        fault: &Hypothesis,
        strength: usize,
        failing: &[&Row],
    ) -> Option<Sweep> {
        let mut solver = known.theory.solver_with(&known.model, fault)?;
        let levels = known.model.levels();
        let others: Vec<FactorId> =
            (0..levels.len()).filter(|&id| fault.schema.value(id).is_none()).collect();
        let mut tuples = TupleList::default();
        let strength = strength.min(others.len());
        if tuple_count(others.iter().map(|&id| levels[id]), strength) > MAX_PAIRS {
            return None;
        } else if strength > 0 {
            let layer = Layer::new(others, strength, &levels);
            let (mut seen, scratch) = (Bits::new(layer.size), &mut Scratch::default());
            failing.iter().for_each(|row| seen.insert_all(layer.tuples(row, scratch)));
            push_possible(&mut tuples, &layer, &seen, &mut solver);
        }
        Some(Sweep { tuples, solver })
    }

    /// `fault` with one of its values given up for a value of another factor, in every way that no
    /// passing row shows. These are its likely relatives, as when it stands for `a && (x || y)`.
    pub(super) fn neighbours(known: &Knowledge, fault: &Hypothesis) -> Option<Sweep> {
        let mut solver =
            theory::solver(&known.model, &fault.schema, known.theory.avoidance(|_| true))?;
        let (mut tuples, levels) = (TupleList::default(), known.model.levels());
        for dropped in fault.schema.choices() {
            let rest = fault.schema.without(dropped.factor);
            let witnesses: Vec<&Row> = known
                .evidence
                .passing()
                .map(|trial| &trial.row)
                .filter(|row| rest.is_in(row))
                .collect();
            for factor in (0..levels.len()).filter(|&id| fault.schema.value(id).is_none()) {
                for value in (0..levels[factor] as ValueId)
                    .filter(|&value| witnesses.iter().all(|row| row[factor] != value))
                {
                    let neighbour = [rest.choices(), &[Choice { factor, value }]].concat();
                    if solver.is_possible(&neighbour) {
                        tuples.push(&neighbour);
                    }
                }
            }
        }
        Some(Sweep { tuples, solver })
    }

    /// For one part of the requirements: the tuples of cases that no passing row has, since a failure may
    /// have masked what they do, and each cause with one value changed. Its rows hold no hypothesis.
    pub(super) fn cover_again(
        known: &Knowledge,
        requirements: &mut Requirements,
        part: usize,
    ) -> Option<Sweep> {
        let mut solver = requirements.restricted(part, &known.theory.avoidance(|_| true))?;
        let trials = &known.evidence.trials;
        let passing = requirements
            .partition(known.evidence.passing().map(|trial| &trial.row))
            .swap_remove(part);
        let masked = trials
            .iter()
            .filter(|trial| trial.case.is_some() && trial.judgement != Judgement::Pass);
        let masked = requirements.partition(masked.map(|trial| &trial.row)).swap_remove(part);
        let part = &requirements.parts[part];

        let mut tuples = TupleList::default();
        let scratch = &mut Scratch::default();
        for (layer, mut settled) in part.layers.iter().zip(part.settled(&passing)) {
            let mut in_cases = Bits::new(layer.size);
            masked.iter().for_each(|row| in_cases.insert_all(layer.tuples(row, scratch)));
            for (settled, in_cases) in settled.words.iter_mut().zip(&in_cases.words) {
                *settled |= !in_cases;
            }
            push_possible(&mut tuples, layer, &settled, &mut solver);
        }
        for sibling in known.theory.faults().flat_map(|fault| siblings(known, &fault.schema)) {
            if !known.evidence.clears(&sibling) && solver.is_possible(sibling.choices()) {
                tuples.push(sibling.choices());
            }
        }
        Some(Sweep { tuples, solver })
    }
}

/// Adds to `tuples` those of `layer` that are not `settled` and that some row of `solver` has.
fn push_possible(tuples: &mut TupleList, layer: &Layer, settled: &Bits, solver: &mut Solver) {
    let _ = layer.visit_absent(settled, |tuple| {
        if solver.is_possible(tuple) {
            tuples.push(tuple);
        }
        ControlFlow::Continue(())
    });
}

/// `schema` with one factor at another valid value.
fn siblings<'a>(known: &'a Knowledge, schema: &'a Schema) -> impl Iterator<Item = Schema> + 'a {
    schema.choices().iter().flat_map(move |&own| {
        let invalid = known.model.value(own).invalid;
        let values = known.model.factors[own.factor].values_where(|value| value.invalid == invalid);
        values
            .into_iter()
            .filter(move |&value| value != own.value)
            .map(move |value| schema.with(Choice { value, ..own }))
    })
}

//! What has to meet every "a before b" of one permutation.
//!
//! A *context* is a tuple of other factors, one short of the model's strength. It may have one pair of
//! each permutation that already has its orders.

use std::collections::BTreeMap;

use crate::lean::CollectVec;
use crate::solve::Solver;
use crate::{Choice, Condition, FactorId, Model, Row, ValueId};

pub(super) struct Contexts<'m> {
    model: &'m Model,
    /// A context takes at most one factor from each of these sets.
    sets: Vec<Vec<FactorId>>,
    pub(super) all: Vec<Vec<Choice>>,
    numbers: BTreeMap<Vec<Choice>, usize>,
}

impl<'m> Contexts<'m> {
    /// None yet, for the permutation at `position`.
    pub(super) fn new(model: &'m Model, position: usize) -> Self {
        let mut sets = Vec::new();
        for factor in 0..model.factors.len() {
            if model.permutation_of(factor).is_none() {
                sets.push(vec![factor]);
            }
        }
        for earlier in &model.permutations[..position] {
            sets.push(earlier.factors().collect_vec());
        }
        Contexts { model, sets, all: Vec::new(), numbers: BTreeMap::new() }
    }

    /// Takes in those of `row`.
    pub(super) fn add(&mut self, row: &[ValueId]) {
        for context in self.tuples(row) {
            if !self.numbers.contains_key(&context) {
                self.numbers.insert(context.clone(), self.all.len());
                self.all.push(context);
            }
        }
    }

    /// The numbers of those that `row` has.
    pub(super) fn of(&self, row: &[ValueId]) -> Vec<usize> {
        self.tuples(row)
            .iter()
            .filter_map(|context| self.numbers.get(context).copied())
            .collect_vec()
    }

    /// A valid row like `preferred` that covers `context` and `pairs`, if there is one.
    pub(super) fn row_with(
        &self,
        context: &[Choice],
        pairs: &[Choice],
        preferred: &[ValueId],
        solver: &mut Solver,
    ) -> Option<Row> {
        let choices = [context, pairs].concat();
        let mut conditions = Vec::new();
        for choice in context {
            conditions.extend(self.model.factors[choice.factor].only_if.clone());
        }
        if !context.iter().any(|&choice| self.model.value(choice).invalid) {
            conditions.push(!Condition::any(self.model.invalid_tests()));
        }
        let row = solver.nearest(preferred, &choices)?;
        if conditions.iter().all(|condition| condition.holds(&row)) {
            return Some(row);
        }
        conditions.append(&mut self.model.rules());
        Solver::new(solver.levels(), &conditions, &solver.budget)?.nearest(preferred, &choices)
    }

    /// The tuples that `row` covers. With an invalid value, those are the ones that have it.
    fn tuples(&self, row: &[ValueId]) -> Vec<Vec<Choice>> {
        let sets = self.sets.iter().filter(|set| self.model.is_active(set[0], row)).collect_vec();
        let size = sets.len().min(self.model.strength - 1);
        let mut tuples = vec![Vec::new()];
        for (at, set) in sets.iter().enumerate() {
            let mut longer = Vec::new();
            for tuple in tuples.iter().filter(|tuple| tuple.len() < size) {
                for &factor in *set {
                    longer.push([&tuple[..], &[Choice { factor, value: row[factor] }]].concat());
                }
            }
            tuples.append(&mut longer);
            let sets_left = sets.len() - at - 1;
            tuples.retain(|tuple| tuple.len() + sets_left >= size);
        }
        if let Some(invalid) = self.model.invalid_choice(row) {
            tuples.retain(|tuple| tuple.contains(&invalid));
        }
        tuples
    }
}

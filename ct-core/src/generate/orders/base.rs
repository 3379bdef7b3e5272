//! The model without its permutations, whose array the orders are then fitted to.
//!
//! Each permutation leaves one factor there, which says whether its steps go forwards or backwards. So
//! what has to meet every "a before b" has a row of each kind. Where a constraint ties some steps to
//! other factors, the pairs of those steps stay too.

use super::table::Line;
use crate::lean::CollectVec;
use crate::solve::Solver;
use crate::{
    Choice, Condition, Error, Factor, FactorId, Group, Model, Node, Permutation, Row, Schema,
    StepId,
};

pub(in crate::generate) struct Base {
    pub(in crate::generate) model: Model,
    /// For each of its factors but the directions, which come last, that of the whole model.
    originals: Vec<FactorId>,
}

impl Base {
    pub(in crate::generate) fn of(model: &Model) -> Result<Base, Error> {
        model.validate()?;
        let mut originals =
            (0..model.factors.len()).filter(|&id| model.permutation_of(id).is_none()).collect_vec();
        let mut constraints = model.constraints.clone();
        let mut groups = model.groups.clone();
        for permutation in &model.permutations {
            let steps = tied_steps(model, permutation);
            let factors =
                permutation.choices(&steps).iter().map(|choice| choice.factor).collect_vec();
            originals.extend_from_slice(&factors);
            constraints.append(&mut permutation.transitivity(&steps));
            groups.push(Group { strength: 1, factors });
        }

        let position = |factor: FactorId| originals.iter().position(|&original| original == factor);
        let renumbered = |condition: &Condition| {
            condition.rewrite(|factor, values| {
                Condition::one_of(position(factor).unwrap_or_default(), values)
            })
        };
        let mut base = Model { strength: model.strength, ..Model::new(Vec::new()) };
        for &id in &originals {
            let factor = &model.factors[id];
            base.factors.push(Factor {
                only_if: factor.only_if.as_ref().map(renumbered),
                ..factor.clone()
            });
        }
        for permutation in &model.permutations {
            base.factors.push(Factor::new(&permutation.name, ["forwards", "backwards"]));
        }
        for constraint in &constraints {
            if tested_factors(constraint).into_iter().all(|factor| position(factor).is_some()) {
                base.constraints.push(renumbered(constraint));
            }
        }
        for group in groups {
            let factors = group.factors.into_iter().filter_map(position).collect_vec();
            base.groups.push(Group { strength: group.strength, factors });
        }
        for schema in model.included.iter().filter(|schema| !orders_steps(model, schema)) {
            let choices = schema.choices().iter();
            base.included.push(
                choices
                    .filter_map(|choice| {
                        Some(Choice { factor: position(choice.factor)?, ..*choice })
                    })
                    .collect(),
            );
        }
        Ok(Base { model: base, originals })
    }

    /// The rows that `model` must have: those that it includes with an order, and those of `array`.
    pub(super) fn lines(
        &self,
        model: &Model,
        array: &[Row],
        solver: &mut Solver,
    ) -> Result<Vec<Line>, Error> {
        let mut lines = Vec::new();
        let forwards = vec![0; model.factors.len()];
        for (at, schema) in model.included.iter().enumerate() {
            if orders_steps(model, schema) {
                let row = solver
                    .nearest(&forwards, schema.choices())
                    .ok_or(Error::ImpossibleInclude(at))?;
                lines.push(Line { row, locked: schema.choices().to_vec() });
            }
        }
        // Steps alone have no direction to cover, and one row to start from.
        let wanted = if self.model.factors.len() == 1 { 1 } else { array.len() };
        for base_row in &array[..wanted] {
            let (cells, directions) = base_row.split_at(self.originals.len());
            let mut row = forwards.clone();
            for (permutation, &direction) in model.permutations.iter().zip(directions) {
                row[permutation.factors()].fill(direction);
            }
            let mut locked = Vec::new();
            for (&factor, &value) in self.originals.iter().zip(cells) {
                locked.push(Choice { factor, value });
            }
            let row = solver.nearest(&row, &locked).ok_or(Error::TooHard)?;
            locked.retain(|choice| model.permutation_of(choice.factor).is_some());
            lines.push(Line { row, locked });
        }
        Ok(lines)
    }
}

fn orders_steps(model: &Model, schema: &Schema) -> bool {
    schema.choices().iter().any(|choice| model.permutation_of(choice.factor).is_some())
}

fn tested_factors(condition: &Condition) -> Vec<FactorId> {
    let mut factors = Vec::new();
    for node in condition.nodes() {
        if let Node::OneOf(factor, _) = node {
            factors.push(factor);
        }
    }
    factors
}

/// The steps that the rules of `model` name, if one of those also names another factor.
fn tied_steps(model: &Model, permutation: &Permutation) -> Vec<StepId> {
    let mut is_named = vec![false; permutation.steps.len()];
    let mut is_tied = false;
    for rule in model.rules_given_orders() {
        let tested = tested_factors(&rule);
        let own =
            tested.iter().filter(|factor| permutation.factors().contains(factor)).collect_vec();
        is_tied |= !own.is_empty() && own.len() < tested.len();
        for &factor in own {
            for step in permutation.steps_of(Choice { factor, value: 0 }) {
                is_named[step] = true;
            }
        }
    }
    (0..is_named.len()).filter(|&step| is_tied && is_named[step]).collect_vec()
}

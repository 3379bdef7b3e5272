//! All that narrowing knows and holds, and the rows that it may run.

use super::evidence::Evidence;
use super::options::Options;
use super::theory::{Hypothesis, Theory};
use super::trial::Trial;
use crate::model::{Cube, Side, crossed};
use crate::solve::Solver;
use crate::{Choice, Condition, Error, FactorId, Model, Schema, Space, ValueId};

/// Each side doubles the corners, and no bug that can be read has more sides with several values.
const MAX_CORNER_SIDES: usize = 6;

/// The model, the runs so far, and the hypotheses about them.
#[derive(Clone)]
pub(super) struct Knowledge {
    pub(super) model: Model,
    pub(super) space: Space,
    pub(super) evidence: Evidence,
    pub(super) theory: Theory,
    /// How many trials there were when a bug was last covered afresh at great cost.
    pub(super) last_costly_cover: usize,
    /// How many values each factor has.
    pub(super) levels: Vec<usize>,
    /// For each factor, its values from least to greatest, or else as they were declared.
    orders: Vec<Vec<ValueId>>,
    /// The factors that reruns should change as seldom as they can.
    costly: Vec<FactorId>,
    /// What makes a row valid.
    rules: Vec<Condition>,
    /// The invalid values of the factors that have any.
    invalid: Vec<(FactorId, Vec<ValueId>)>,
}

impl Knowledge {
    pub(super) fn new(model: &Model, options: &Options) -> Result<Self, Error> {
        let space = model.space()?;
        let mut orders = Vec::new();
        let mut invalid = Vec::new();
        for (id, factor) in model.factors.iter().enumerate() {
            orders.push(factor.natural_order());
            let values = factor.values_where(|value| value.invalid);
            if !values.is_empty() {
                invalid.push((id, values));
            }
        }
        Ok(Knowledge {
            model: model.clone(),
            space,
            evidence: Evidence::new(options.flaky),
            theory: Theory::default(),
            last_costly_cover: 0,
            levels: model.levels(),
            orders,
            costly: options.costly.clone(),
            rules: model.rules(),
            invalid,
        })
    }

    pub(super) fn cube_of(&self, schema: &Schema) -> Cube {
        Cube::of_schema(schema, &self.levels)
    }

    /// The values that `row` has for the costly factors.
    pub(super) fn setting_of(&self, row: &[ValueId]) -> Schema {
        Schema::of_row(row, self.costly.iter().copied())
    }

    /// The settings that have been run, the latest first. With no costly factors there are none.
    pub(super) fn settings(&self) -> Vec<Schema> {
        let mut settings = Vec::new();
        if self.costly.is_empty() {
            return settings;
        }
        for trial in self.evidence.trials.iter().rev() {
            let setting = self.setting_of(&trial.row);
            if !settings.contains(&setting) {
                settings.push(setting);
            }
        }
        settings
    }

    /// `cube` with only `value` for `factor`.
    pub(super) fn slice(&self, cube: &Cube, factor: FactorId, value: ValueId) -> Cube {
        cube.with(Side::single(Choice { factor, value }, &self.levels))
    }

    /// The values of `factor`, from least to greatest.
    pub(super) fn order(&self, factor: FactorId) -> &[ValueId] {
        &self.orders[factor]
    }

    pub(super) fn is_invalid(&self, factor: FactorId, value: ValueId) -> bool {
        self.model.value(Choice { factor, value }).invalid
    }

    pub(super) fn factors_with_invalid(&self) -> impl Iterator<Item = FactorId> {
        self.invalid.iter().map(|(factor, _)| *factor)
    }

    /// Whether the values of `side` are invalid ones. A side never has both kinds.
    pub(super) fn has_invalid(&self, side: &Side) -> bool {
        self.is_invalid(side.factor, side.values()[0])
    }

    /// How often the values, from least to greatest, go into or out of `side`. A threshold has one.
    pub(super) fn boundaries(&self, side: &Side) -> usize {
        let neighbours = self.order(side.factor).windows(2);
        neighbours.filter(|pair| side.has(pair[0]) != side.has(pair[1])).count()
    }

    /// The least and the greatest value of `side`.
    pub(super) fn ends(&self, side: &Side) -> [ValueId; 2] {
        let mut values = self.order(side.factor).to_vec();
        values.retain(|&value| side.has(value));
        [values[0], values[values.len() - 1]]
    }

    /// The several values that `fault` has of each factor on which its relatives differ from it. Its
    /// bug is some relation of those factors. With no relatives, these are all its wide sides.
    /// There are none where nothing suggests a relation.
    pub(super) fn spans(&self, fault: &Hypothesis) -> Vec<Side> {
        let relatives = self.theory.relatives(fault);
        let mut spans = Vec::new();
        if relatives.iter().all(|other| other.cube.as_schema().is_some()) {
            return spans;
        }
        for factor in 0..self.levels.len() {
            let own = fault.cube.side(factor);
            let differs = relatives.iter().any(|other| other.cube.side(factor) != own);
            if differs || (relatives.len() == 1 && own.is_some()) {
                spans.push(own.cloned().unwrap_or_else(|| Side::full(factor, &self.levels)));
            }
        }
        spans.retain(|side| side.len() > 1);
        spans
    }

    /// Every way to take an end of each of `sides`. There are none if they would be very many.
    pub(super) fn corners(&self, sides: &[Side]) -> Vec<Schema> {
        if sides.len() > MAX_CORNER_SIDES {
            return Vec::new();
        }
        let mut corners = vec![Schema::default()];
        for side in sides {
            corners = crossed(&corners, side.factor, &self.ends(side));
        }
        corners
    }

    /// The values that `side` lacks and could have, from least to greatest.
    pub(super) fn values_outside(&self, side: &Side) -> Vec<ValueId> {
        let has_invalid = self.has_invalid(side);
        let mut values = self.order(side.factor).to_vec();
        values.retain(|&value| {
            !side.has(value) && self.is_invalid(side.factor, value) == has_invalid
        });
        values
    }

    /// That a row has no invalid value but those of `own`. Such a value may be rejected before
    /// anything else is looked at, so the row would say nothing of `own`.
    pub(super) fn no_foreign_invalid(&self, own: &Cube) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for (factor, values) in &self.invalid {
            let mut foreign = values.clone();
            foreign.retain(|&value| !own.side(*factor).is_some_and(|side| side.has(value)));
            if !foreign.is_empty() {
                conditions.push(!Condition::one_of(*factor, foreign));
            }
        }
        conditions
    }

    /// A solver for the valid rows that meet `conditions`, if there are any.
    pub(super) fn solver(&self, mut conditions: Vec<Condition>) -> Option<Solver> {
        conditions.extend_from_slice(&self.rules);
        Solver::new(&self.levels, &conditions, &self.space.solver.budget)
    }

    /// A solver for the rows that can tell something of `own`, outside the `avoided` hypotheses.
    pub(super) fn solver_around(
        &self,
        own: &Cube,
        avoided: &dyn Fn(&Hypothesis) -> bool,
    ) -> Option<Solver> {
        self.solver(self.conditions_around(own, avoided))
    }

    /// What those rows must meet.
    pub(super) fn conditions_around(
        &self,
        own: &Cube,
        avoided: &dyn Fn(&Hypothesis) -> bool,
    ) -> Vec<Condition> {
        let mut conditions = self.theory.avoidance(avoided);
        conditions.append(&mut self.no_foreign_invalid(own));
        conditions
    }

    /// The same, for the rows in `cube`.
    pub(super) fn solver_within(
        &self,
        cube: &Cube,
        avoided: &dyn Fn(&Hypothesis) -> bool,
    ) -> Option<Solver> {
        // Among nested thresholds, this leaves the search next to nothing.
        let mut rest = cube.clone();
        for other in self.theory.hypotheses().iter().filter(|other| avoided(other)) {
            rest.subtract(&other.cube);
        }
        let meets = |other: &Hypothesis| avoided(other) && other.cube.meets(&rest);
        let mut conditions = self.theory.avoidance(&meets);
        conditions.append(&mut self.no_foreign_invalid(cube));
        conditions.push(rest.condition());
        self.solver(conditions)
    }

    /// The believed failures that nothing but `fault` explains.
    pub(super) fn support(&self, fault: &Hypothesis) -> Vec<&Trial> {
        let mut trials = self.theory.sole_trials(fault, &self.evidence);
        trials.retain(|trial| self.evidence.believes(trial));
        trials
    }
}

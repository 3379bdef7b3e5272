//! The valid rows of a model, or the constraints that leave it none.

use std::ops::Range;

use super::budget::Budget;
use super::solver::Solver;
use crate::{Condition, Error, Model, Row, Schema, ValueId};

/// The valid rows of a [`Model`], from [`Model::space`].
///
/// The answers take in what the constraints only imply. They are exact unless a search gives up, and
/// generating an array then fails with [`Error::TooHard`]. The methods need `&mut self` because the
/// solver keeps what it learns.
///
/// ```
/// use ct_core::{Condition, Model, Schema};
///
/// let mut model = Model::with_levels(&[2, 2, 2]);
/// model.constraints.push(Condition::is(0, 1).implies(Condition::is(1, 1)));
/// model.constraints.push(Condition::is(1, 1).implies(Condition::is(2, 1)));
///
/// let mut space = model.space()?;
/// assert!(!space.is_possible(&Schema::new([(0, 1), (2, 0)])));
/// assert_eq!(space.complete(&Schema::new([(0, 1)])), Some(vec![1, 1, 1]));
/// # Ok::<(), ct_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Space {
    pub(crate) solver: Solver,
}

impl Space {
    /// Whether `row` is valid.
    pub fn allows(&mut self, row: &[ValueId]) -> bool {
        self.solver.allows(row)
    }

    /// A valid row that contains `schema`, if there is one. It prefers each factor's first value.
    pub fn complete(&mut self, schema: &Schema) -> Option<Row> {
        let first_values = vec![0; self.solver.levels().len()];
        self.nearest(&first_values, schema)
    }

    /// A valid row that contains `schema`, if there is one, and otherwise differs little from `row`.
    pub fn nearest(&mut self, row: &[ValueId], schema: &Schema) -> Option<Row> {
        self.solver.nearest(row, schema.choices())
    }

    /// Whether some valid row contains `schema`, or may do so because a search has given up.
    pub fn is_possible(&mut self, schema: &Schema) -> bool {
        self.solver.is_possible(schema.choices()) || self.solver.budget.is_spent()
    }
}

impl Model {
    /// The valid rows, to ask questions of.
    ///
    /// # Errors
    /// When the model is malformed, or no valid row is found.
    pub fn space(&self) -> Result<Space, Error> {
        self.validate()?;
        let budget = Budget::default();
        if let Some(solver) = Solver::new(&self.levels(), &self.rules(), &budget) {
            return Ok(Space { solver });
        }
        budget.check()?;
        let constraints = contradiction(self, &budget);
        budget.check()?;
        Err(Error::Unsatisfiable { constraints })
    }
}

/// The positions of constraints that contradict each other, none of which can be left out.
fn contradiction(model: &Model, budget: &Budget) -> Vec<usize> {
    let levels = model.levels();
    let mut rules = model.rules();
    let mut needed = Vec::new();
    // Dropping whole ranges first keeps this quick when a few of a thousand are to blame.
    let mut ranges = vec![Range { start: 0, end: model.constraints.len() }];
    while let Some(range) = ranges.pop() {
        let mut fewer = rules.clone();
        fewer[range.clone()].fill(Condition::constant(true));
        let still_contradict = Solver::new(&levels, &fewer, budget).is_none();
        if still_contradict {
            rules = fewer;
        } else if range.len() == 1 {
            needed.push(range.start);
        } else {
            let middle = range.start.midpoint(range.end);
            ranges.push(middle..range.end);
            ranges.push(range.start..middle);
        }
    }
    needed
}

//! Rows beyond an array, for when there is time to spare.
//!
//! Rows are drawn at random, so that any few values meet early. When a draw gives a row that has
//! been had, the first new one in the order of a dictionary takes its place. That walk passes each
//! row once in all, and when it ends, no valid row is left.

use std::collections::BTreeSet;

use crate::rng::Rng;
use crate::solve::Solver;
use crate::{
    Cause, Choice, Condition, Coverage, Error, FactorId, Model, Permutation, Row, SortOnce, ValueId,
};

/// One row in so many has an invalid value. Such a row is rejected early, and tests little else.
const ROWS_PER_INVALID: usize = 8;

/// The most rows that make up for lost tuples. They are much alike, and random rows cover the rest.
const MAX_MAKE_UPS: usize = 500;

/// An odd number with its bits well mixed: 2^64 over the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Every valid row that has not been run, each once, in an order that the seed fixes.
///
/// ```
/// use ct_core::{FurtherRows, Generator, Model};
///
/// let model = Model::with_levels(&[2, 3, 4]);
/// let cases = Generator::default().generate(&model)?.rows;
///
/// let mut further = FurtherRows::new(&model, 0)?;
/// for case in &cases {
///     further.leave_out(case);
/// }
/// assert_eq!(cases.len() + further.by_ref().count(), 24);
/// assert!(further.is_exhausted());
/// # Ok::<(), ct_core::Error>(())
/// ```
pub struct FurtherRows {
    /// What makes a row valid.
    rules: Vec<Condition>,
    levels: Box<[usize]>,
    /// Of the valid rows outside the causes. `None` if there are none.
    solver: Option<Solver>,
    /// In the order in which their values are drawn: a conditional factor after the others.
    factors: Box<[Drawable]>,
    invalid: Vec<Choice>,
    permutations: Vec<Permutation>,
    /// The hashes of the rows that have been given or left out. A long run has millions.
    had: BTreeSet<u64>,
    /// The rows that come before all others, the last of them first.
    make_ups: Vec<Row>,
    /// The latest draw. Repairing a valid row is far quicker than a search.
    drawn: Row,
    walk: Walk,
    rng: Rng,
}

/// A factor with its valid values.
struct Drawable {
    factor: FactorId,
    values: Box<[ValueId]>,
}

/// How far the walk through the dictionary has come.
enum Walk {
    NotBegun,
    At(Row),
    Ended,
}

impl FurtherRows {
    /// Starts with every valid row of `model`.
    ///
    /// # Errors
    /// When the model is malformed or has no valid row.
    pub fn new(model: &Model, seed: u64) -> Result<Self, Error> {
        let solver = model.space()?.solver;
        let mut factors = Vec::new();
        let mut conditional = Vec::new();
        let mut invalid = Vec::new();
        for (id, factor) in model.factors.iter().enumerate() {
            if model.permutation_of(id).is_some() {
                continue;
            }
            let values = factor.values_where(|value| !value.invalid).into();
            let list = if factor.only_if.is_some() { &mut conditional } else { &mut factors };
            list.push(Drawable { factor: id, values });
            for value in factor.values_where(|value| value.invalid) {
                invalid.push(Choice { factor: id, value });
            }
        }
        factors.append(&mut conditional);
        Ok(FurtherRows {
            rules: model.rules(),
            levels: model.levels().into(),
            drawn: solver.witness(),
            solver: Some(solver),
            factors: factors.into(),
            invalid,
            permutations: model.permutations.clone(),
            had: BTreeSet::new(),
            make_ups: Vec::new(),
            walk: Walk::NotBegun,
            rng: Rng::new(seed),
        })
    }

    /// Leaves out a row that has been run.
    pub fn leave_out(&mut self, row: &[ValueId]) {
        self.had.insert(hash(row));
    }

    /// Leaves out the rows that have one of `causes`. They would only fail again.
    pub fn avoid(&mut self, causes: &[Cause]) {
        let Some(solver) = self.solver.as_ref().filter(|_| !causes.is_empty()) else { return };
        let mut conditions = self.rules.clone();
        for cause in causes {
            conditions.push(!cause.condition());
        }
        self.solver = Solver::new(&self.levels, &conditions, &solver.budget);
        if let Some(solver) = &self.solver {
            self.drawn = solver.witness();
        }
        self.walk = Walk::NotBegun;
    }

    /// Puts first a row for each tuple that is in none of the `tested` rows, as when cases were
    /// skipped. It is otherwise like one of them, and so unlikely to be skipped itself.
    pub fn make_up_for(&mut self, model: &Model, mut tested: Vec<&Row>) {
        let Some(solver) = self.solver.as_mut().filter(|_| !tested.is_empty()) else { return };
        // The order in which they happened to end is not to matter.
        tested.order();
        let coverage = Coverage::measure(model, tested.iter().copied(), MAX_MAKE_UPS);
        for tuple in coverage.unwrap_or_default().examples {
            let host = tested[self.rng.below(tested.len())];
            self.make_ups.extend(solver.nearest(host, tuple.choices()));
        }
    }

    /// Begins again, with the rows that have been given or left out too. Causes are still avoided.
    pub fn start_over(&mut self) {
        self.had.clear();
        self.walk = Walk::NotBegun;
    }

    /// Whether it has been shown that no row is left.
    pub fn is_exhausted(&self) -> bool {
        let has_ended =
            |solver: &Solver| matches!(self.walk, Walk::Ended) && !solver.budget.is_spent();
        self.solver.as_ref().is_none_or(has_ended)
    }

    /// Gives each factor in turn a random value, if that goes with those before.
    fn draw(&mut self) -> Option<Row> {
        let solver = self.solver.as_mut()?;
        let row = &mut self.drawn[..];
        let is_settled = &mut vec![false; row.len()][..];
        if !self.invalid.is_empty() && self.rng.below(ROWS_PER_INVALID) == 0 {
            let choice = self.invalid[self.rng.below(self.invalid.len())];
            is_settled[choice.factor] = solver.impose(row, &[choice], is_settled);
        }
        let mut factors = &self.factors[..];
        while let [Drawable { factor, values }, rest @ ..] = factors {
            factors = rest;
            if is_settled[*factor] {
                continue;
            }
            let choice = Choice { factor: *factor, value: values[self.rng.below(values.len())] };
            if !solver.constrains(choice) {
                row[*factor] = choice.value;
            } else if row[*factor] != choice.value {
                solver.impose(row, &[choice], is_settled);
            }
            is_settled[*factor] = true;
        }
        let mut row = row.to_vec();
        if self.permutations.is_empty() {
            return Some(row);
        }
        for permutation in &self.permutations {
            permutation.set_order(&mut row, &self.rng.permutation(permutation.steps.len()));
        }
        solver.nearest(&row, &[])
    }

    /// The next valid row in the dictionary.
    fn step(&mut self) -> Option<Row> {
        let solver = self.solver.as_mut()?;
        let next = match std::mem::replace(&mut self.walk, Walk::Ended) {
            Walk::NotBegun => {
                let witness = solver.witness();
                least_from(0, witness, solver)
            }
            Walk::At(row) => successor(row, solver)?,
            Walk::Ended => return None,
        };
        self.walk = Walk::At(next.clone());
        Some(next)
    }
}

impl Iterator for FurtherRows {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        while let Some(row) = self.make_ups.pop() {
            if self.solver.as_mut()?.allows(&row) && self.had.insert(hash(&row)) {
                return Some(row);
            }
        }
        let mut row = self.draw()?;
        while !self.had.insert(hash(&row)) {
            row = self.step()?;
        }
        Some(row)
    }
}

/// The valid row that follows the valid `row` in the dictionary.
fn successor(mut row: Row, solver: &mut Solver) -> Option<Row> {
    let is_kept = &mut vec![true; row.len()][..];
    for factor in (0..row.len()).rev() {
        is_kept[factor] = false;
        for value in row[factor] + 1..solver.levels()[factor] as ValueId {
            if solver.impose(&mut row, &[Choice { factor, value }], is_kept) {
                return Some(least_from(factor + 1, row, solver));
            }
        }
    }
    None
}

/// The first valid row that is like the valid `row` before the factor `start`.
fn least_from(start: FactorId, mut row: Row, solver: &mut Solver) -> Row {
    let is_kept = &mut vec![false; row.len()][..];
    is_kept[..start].fill(true);
    for factor in start..row.len() {
        for value in 0..row[factor] {
            if solver.impose(&mut row, &[Choice { factor, value }], is_kept) {
                break;
            }
        }
        is_kept[factor] = true;
    }
    row
}

fn hash(mut row: &[ValueId]) -> u64 {
    let mut hash = MULTIPLIER;
    while let [value, rest @ ..] = row {
        hash = (hash ^ *value as u64).wrapping_mul(MULTIPLIER);
        hash ^= hash >> (u64::BITS / 2);
        row = rest;
    }
    hash
}

//! How much of what a model asks for some rows cover.

use std::ops::ControlFlow;

use super::numbering::Numbering;
use super::orders::{add_numbers, steps_of};
use super::requirements::{MAX_TUPLES, Requirements};
use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::{Error, Model, Permutation, Row, Schema, Space};

/// The most numbers that [`Coverage::tuples_of`] lists. At four bytes each, that is under a gigabyte.
const MAX_LISTED: usize = 4 * MAX_TUPLES;

/// The tuples that some rows cover, of those that a model asks for and some valid row contains.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// How many are in one of the rows.
    pub covered: usize,
    /// How many are in none.
    pub missing: usize,
    /// The first of the missing ones.
    pub examples: Vec<Schema>,
}

impl Coverage {
    /// Measures `rows` at the model's strengths, and lists up to `examples` missing tuples. A row
    /// that breaks a constraint covers nothing.
    ///
    /// # Errors
    /// When the model is malformed, has no valid row or is past a limit.
    pub fn measure<'r>(
        model: &Model,
        rows: impl IntoIterator<Item = &'r Row>,
        examples: usize,
    ) -> Result<Self, Error> {
        let mut space = model.space()?;
        let mut requirements = Requirements::to_measure(model, &space)?;
        let rows: Vec<&Row> = rows.into_iter().collect_vec();
        let rows_by_part = requirements.partition(rows.iter().copied());
        let mut coverage = Coverage::default();
        for (part, rows) in requirements.parts.iter_mut().zip(&rows_by_part) {
            let settled = part.settled(rows);
            for (settled, waived) in settled.iter().zip(&part.waived) {
                coverage.covered += settled.count() - waived.count();
            }
            part.visit_missing(&settled, |tuple| {
                coverage.missing += 1;
                if coverage.examples.len() < examples {
                    coverage.examples.push(tuple.iter().copied().collect());
                }
                ControlFlow::Continue(())
            });
        }
        for permutation in &model.permutations {
            coverage.add_orders(model, permutation, &rows, &mut space, examples)?;
        }
        space.solver.budget.check()?;
        Ok(coverage)
    }

    /// Counts the orders of a few steps that `permutation` asks for.
    fn add_orders(
        &mut self,
        model: &Model,
        permutation: &Permutation,
        rows: &[&Row],
        space: &mut Space,
        examples: usize,
    ) -> Result<(), Error> {
        let base = permutation.steps.len();
        let size = model.strength_of(permutation);
        let count = (base as u128).saturating_pow(size as u32);
        if count > MAX_TUPLES as u128 {
            return Err(Error::TooLarge {
                count,
                what: "orders of steps covered",
                limit: MAX_TUPLES,
            });
        }
        let mut is_covered = Bits::new(count as usize);
        for row in
            rows.iter().filter(|row| space.allows(row) && model.invalid_choice(row).is_none())
        {
            let mut numbers = Vec::new();
            add_numbers(&permutation.order(row), size, base, 0, &mut numbers);
            for number in numbers {
                is_covered.insert(number);
            }
        }
        self.covered += is_covered.count();
        for number in (0..count as usize).filter(|&number| !is_covered.has(number)) {
            let Some(steps) = steps_of(number, size, base) else { continue };
            let neighbours = steps.windows(2).map(|pair| permutation.before(pair[0], pair[1]));
            let schema = Schema::from_iter(neighbours);
            if model.constraints.is_empty() || space.is_possible(&schema) {
                self.missing += 1;
                if self.examples.len() < examples {
                    self.examples.push(schema);
                }
            }
        }
        Ok(())
    }

    /// For each of `rows`, how many tuples it and those before it cover.
    ///
    /// # Errors
    /// As for [`Coverage::measure`].
    pub fn curve<'r>(
        model: &Model,
        rows: impl IntoIterator<Item = &'r Row>,
    ) -> Result<Vec<usize>, Error> {
        let mut numbering = Numbering::new(model)?;
        let mut seen = Bits::new(numbering.size());
        let mut total = 0;
        let mut curve = Vec::new();
        for row in rows {
            for number in numbering.tuples(row) {
                if !seen.has(number as usize) {
                    seen.insert(number as usize);
                    total += 1;
                }
            }
            curve.push(total);
        }
        Ok(curve)
    }

    /// For each of `rows`, a number for each tuple that it covers.
    ///
    /// # Errors
    /// As for [`Coverage::measure`], and when the lists would be too long.
    pub fn tuples_of(model: &Model, rows: &[Row]) -> Result<Vec<Vec<u32>>, Error> {
        let mut numbering = Numbering::new(model)?;
        let per_row = rows.first().map_or(0, |row| numbering.tuples(row).len());
        let count = per_row as u128 * rows.len() as u128;
        if count > MAX_LISTED as u128 {
            return Err(Error::TooLarge { count, what: "tuples listed", limit: MAX_LISTED });
        }
        Ok(rows.iter().map(|row| numbering.tuples(row)).collect_vec())
    }

    /// The covered share, from 0 to 1.
    pub fn share(&self) -> f64 {
        if self.missing == 0 {
            1.0
        } else {
            self.covered as f64 / (self.covered + self.missing) as f64
        }
    }
}

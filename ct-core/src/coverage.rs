//! How much of what a model asks for some rows cover.

use crate::bits::Bits;
use crate::tuples::{Demand, MAX_TUPLES, Numbering};
use crate::{Error, Model, Row, Schema};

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
        model.space()?;
        let mut demand = Demand::new(model)?;
        let mut coverage = Coverage::default();
        for (rows, part) in demand.sort(rows).iter().zip(&mut demand.parts) {
            let settled = part.settled(rows);
            coverage.covered += settled
                .iter()
                .zip(&part.waived)
                .map(|(all, waived)| all.count() - waived.count())
                .sum::<usize>();
            part.each_open(&settled, |tuple| {
                coverage.missing += 1;
                if coverage.examples.len() < examples {
                    coverage.examples.push(tuple.iter().copied().collect());
                }
                true
            });
        }
        Ok(coverage)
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
        let (mut seen, mut total) = (Bits::new(numbering.size()), 0);
        let add = |row: &Row| {
            for number in numbering.tuples(row) {
                total += usize::from(!seen.has(number as usize));
                seen.insert(number as usize);
            }
            total
        };
        Ok(rows.into_iter().map(add).collect())
    }

    /// For each of `rows`, a number for each tuple that it covers.
    ///
    /// # Errors
    /// As for [`Coverage::measure`], and when the lists would be too long.
    pub fn tuples_of(model: &Model, rows: &[Row]) -> Result<Vec<Vec<u32>>, Error> {
        let mut numbering = Numbering::new(model)?;
        let (count, limit) = (
            rows.first().map_or(0, |row| numbering.tuples(row).len() as u128 * rows.len() as u128),
            4 * MAX_TUPLES,
        );
        if count > limit as u128 {
            return Err(Error::TooLarge { count, what: "tuples listed", limit });
        }
        Ok(rows.iter().map(|row| numbering.tuples(row)).collect())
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

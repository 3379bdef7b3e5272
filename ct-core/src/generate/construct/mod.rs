//! Arrays for factors that all have the same number of values, from algebra and from symmetry.
//!
//! Search alone is far from the records there. An array may come with more factors or values than
//! were asked for: the caller drops the factors, and treats the values as open cells.

mod algebra;
#[cfg(feature = "large")]
mod cyclotomy;
mod field;
#[cfg(feature = "large")]
mod hash_family;
mod orbits;
mod starter;
#[cfg(feature = "large")]
mod wide_product;

use crate::Row;
use crate::rng::Rng;
pub(super) use algebra::binary_pair_rows;
use field::{Field, order_from};
use orbits::Orbits;
use starter::Starter;

/// The most values for which a starter is looked for. Past that the search rarely ends.
const MAX_STARTER_VALUES: usize = 16;

/// What to construct.
#[derive(Clone, Copy)]
pub(super) struct Uniform {
    pub(super) factors: usize,
    pub(super) values: usize,
    pub(super) strength: usize,
}

impl Uniform {
    /// The smallest array to be had with fewer than `rows` rows. Each search may do `budget` work.
    pub(super) fn construct(self, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let formula = self.by_formula(rows);
        if self.strength != 2 || self.values < 3 {
            return formula;
        }
        let size = |best: &Option<Vec<Row>>| best.as_ref().map_or(rows, Vec::len);
        let product = self.by_product(size(&formula), budget).or(formula);
        let cyclic = self.by_starter(size(&product), budget).or(product);
        self.by_orbits(size(&cyclic), budget).or(cyclic)
    }

    /// The same, by the methods that only an optimised build has time for.
    #[cfg(feature = "large")]
    pub(super) fn construct_at_length(
        self,
        rows: usize,
        budget: u64,
        generator: &crate::Generator,
    ) -> Option<Vec<Row>> {
        if self.strength < 2 || self.values < 2 || budget == 0 {
            return None;
        } else if self.strength == 2 {
            let cover = |factors| {
                let base =
                    generator.generate(&crate::Model::with_levels(&vec![self.values; factors]));
                base.expect("it is less than the model at hand").rows
            };
            return wide_product::construct(self, rows, &cover);
        }
        // Their steps take a fraction of the time of those of the other searches.
        let budget = 4 * budget;
        let cyclotomic = cyclotomy::construct(self, rows, budget);
        let fewest = cyclotomic.as_ref().map_or(rows, Vec::len);
        hash_family::construct(self, fewest, budget).or(cyclotomic)
    }

    fn by_formula(self, rows: usize) -> Option<Vec<Row>> {
        let Uniform { factors, values, strength } = self;
        let fits = |count: usize, times: usize| {
            count
                .checked_pow(strength as u32)
                .is_some_and(|size| size.saturating_mul(times) - times + 1 < rows)
        };
        let order_with = |has_room: &dyn Fn(usize) -> bool| {
            std::iter::successors(Some(order_from(values.max(2))), |&order| {
                Some(order_from(order + 1))
            })
            .find(|&order| has_room(order))
        };
        if values < 2 {
            return None;
        } else if (values, strength) == (2, 2) {
            return (binary_pair_rows(factors) < rows).then(|| algebra::kleitman_spencer(factors));
        } else if factors <= strength + 1 {
            return fits(values, 1).then(|| algebra::zero_sum(values, strength));
        }
        let plain = order_with(&|order| algebra::orthogonal_width(order, strength) >= factors)
            .filter(|&order| fits(order, 1));
        let register = order_with(&|order| order * order + order + 1 >= factors)
            .filter(|&order| strength == 3 && fits(order, 2));
        match (plain, register) {
            (_, Some(order)) if plain.is_none_or(|plain| 2 * order.pow(3) <= plain.pow(3)) => {
                Some(algebra::shift_register(&Field::new(order), factors))
            }
            _ => plain.map(|order| algebra::orthogonal(&Field::new(order), strength, factors)),
        }
    }

    fn by_product(self, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let order = order_from(self.values);
        let left = rows
            .checked_sub(order * order - order)
            .filter(|&left| left > self.values * self.values && self.factors > order + 1)?;
        let base =
            Uniform { factors: self.factors.div_ceil(order), ..self }.construct(left, budget)?;
        Some(algebra::product(&base, &Field::new(order), self.factors))
    }

    fn by_starter(self, mut rows: usize, budget: u64) -> Option<Vec<Row>> {
        let mut best = None;
        for fixed in
            (1..=3).filter(|&fixed| self.values > 2 * fixed && self.values <= MAX_STARTER_VALUES)
        {
            let group = self.values - fixed;
            let longest =
                (rows.saturating_sub(fixed * fixed + 1) / group).min(self.factors + self.values);
            // The shorter a starter is the harder it is to find, so the first failure ends the descent.
            let mut left = budget;
            for length in (self.factors..=longest).rev() {
                let starter = Starter { length, fixed, group };
                let Some(mut found) = starter
                    .has_room()
                    .then(|| starter.search(&mut left, &mut Rng::new(0)))
                    .flatten()
                else {
                    break;
                };
                let corner = Uniform { values: fixed, ..self };
                let corner = if fixed == 1 {
                    Some(vec![vec![0; self.factors]])
                } else {
                    corner.construct(rows - found.len(), budget)
                };
                if let Some(corner) = corner {
                    found.extend(corner);
                    (rows, best) = (found.len(), Some(found));
                }
            }
        }
        best
    }

    fn by_orbits(self, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let (values, cycle) = (self.values, 2 * self.values - 1);
        // The bases that fit grow quickly with the rows, and only the tightest shape is worth a search.
        let shape =
            Orbits { values, cycle, rows: values * cycle, bases: self.factors.div_ceil(cycle) };
        (values <= 4 && shape.rows < rows && shape.bases <= 4)
            .then(|| shape.search(&mut { budget }, &mut Rng::new(0)))?
    }
}

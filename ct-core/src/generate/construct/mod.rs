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

use super::job::Job;
use crate::Row;
use crate::rng::Rng;
pub(super) use algebra::binary_pair_rows;
use field::{Field, order_from};
use orbits::Orbits;
use starter::Starter;

/// The most values for which a starter is looked for. Past that the search rarely ends.
const MAX_STARTER_VALUES: usize = 16;

/// The most values that a starter leaves fixed. They need an array of their own, which is to be small.
const MAX_FIXED_VALUES: usize = 3;

/// The most values for which orbits are tried. It is for three and four that they beat plain search.
const MAX_ORBIT_VALUES: usize = 4;

/// The most base columns that are looked for, since only the shape with the fewest rows is tried.
const MAX_ORBIT_BASES: usize = 4;

/// Multiplies the budget of cyclotomy and hash families, whose steps take a fraction of the time.
#[cfg(feature = "large")]
const CHEAP_STEPS_PER_STEP: u64 = 4;

/// What to construct.
#[derive(Clone, Copy)]
pub(super) struct Uniform {
    pub(super) factors: usize,
    pub(super) values: usize,
    pub(super) strength: usize,
}

impl Uniform {
    /// The smallest array to be had with fewer than `rows` rows. Each search may do `budget` work.
    fn construct(self, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let formula = self.by_formula(rows);
        if self.strength != 2 || self.values < 3 {
            return formula;
        }
        let size = |best: &Option<Vec<Row>>| best.as_ref().map_or(rows, Vec::len);
        let product = self.by_product(size(&formula), budget).or(formula);
        let cyclic = self.by_starter(size(&product), budget).or(product);
        self.by_orbits(size(&cyclic), budget).or(cyclic)
    }

    /// The same, by all the methods that `job` may use.
    pub(super) fn construct_for(self, job: &Job, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let basic = self.construct(rows, budget);
        if job.is_basic || self.strength < 2 || self.values < 2 || budget == 0 {
            return basic;
        }
        #[cfg(feature = "large")]
        if let Some(array) = self.at_length(basic.as_ref().map_or(rows, Vec::len), budget, job) {
            return Some(array);
        }
        basic
    }

    /// By the methods that only an optimised build has time for.
    #[cfg(feature = "large")]
    fn at_length(self, rows: usize, budget: u64, job: &Job) -> Option<Vec<Row>> {
        if self.strength == 2 {
            return wide_product::construct(self, rows, job.generator.effort);
        }
        let budget = CHEAP_STEPS_PER_STEP * budget;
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
        if values < 2 {
            return None;
        }
        if values == 2 && strength == 2 {
            if binary_pair_rows(factors) >= rows {
                return None;
            }
            return Some(algebra::kleitman_spencer(factors));
        }
        if factors <= strength + 1 {
            if !fits(values, 1) {
                return None;
            }
            return Some(algebra::zero_sum(values, strength));
        }
        let plain =
            self.least_order(&|order| algebra::orthogonal_width(order, strength) >= factors);
        let register = self.least_order(&|order| order * order + order + 1 >= factors);
        let plain_fits = fits(plain, 1);
        let register_fits = strength == 3 && fits(register, 2);
        if register_fits && (!plain_fits || 2 * register.pow(3) <= plain.pow(3)) {
            Some(algebra::shift_register(&Field::new(register), factors))
        } else if plain_fits {
            Some(algebra::orthogonal(&Field::new(plain), strength, factors))
        } else {
            None
        }
    }

    /// The order of the smallest field that has enough values and passes `has_room`.
    fn least_order(self, has_room: &dyn Fn(usize) -> bool) -> usize {
        let mut order = order_from(self.values);
        while !has_room(order) {
            order = order_from(order + 1);
        }
        order
    }

    fn by_product(self, rows: usize, budget: u64) -> Option<Vec<Row>> {
        let order = order_from(self.values);
        let left = rows.checked_sub(order * order - order)?;
        if left <= self.values * self.values || self.factors <= order + 1 {
            return None;
        }
        let base =
            Uniform { factors: self.factors.div_ceil(order), ..self }.construct(left, budget)?;
        Some(algebra::product(&base, &Field::new(order), self.factors))
    }

    fn by_starter(self, mut rows: usize, budget: u64) -> Option<Vec<Row>> {
        if self.values > MAX_STARTER_VALUES {
            return None;
        }
        let mut best = None;
        for fixed in (1..=MAX_FIXED_VALUES).filter(|&fixed| self.values > 2 * fixed) {
            let group = self.values - fixed;
            let longest =
                (rows.saturating_sub(fixed * fixed + 1) / group).min(self.factors + self.values);
            // The shorter a starter is the harder it is to find, so the first failure ends the descent.
            let mut left = budget;
            for length in (self.factors..=longest).rev() {
                let starter = Starter { length, fixed, group };
                if !starter.has_room() {
                    break;
                }
                let Some(mut found) = starter.search(&mut left, &mut Rng::new(0)) else { break };
                if let Some(corner) = self.corner(fixed, rows - found.len(), budget) {
                    found.extend(corner);
                    rows = found.len();
                    best = Some(found);
                }
            }
        }
        best
    }

    /// The array on the `fixed` values that completes the rows of a starter.
    fn corner(self, fixed: usize, rows: usize, budget: u64) -> Option<Vec<Row>> {
        if fixed == 1 {
            return Some(vec![vec![0; self.factors]]);
        }
        Uniform { values: fixed, ..self }.construct(rows, budget)
    }

    fn by_orbits(self, rows: usize, mut budget: u64) -> Option<Vec<Row>> {
        let values = self.values;
        let cycle = 2 * self.values - 1;
        // The bases that fit grow quickly with the rows, and only the tightest shape is worth a search.
        let shape =
            Orbits { values, cycle, rows: values * cycle, bases: self.factors.div_ceil(cycle) };
        if values > MAX_ORBIT_VALUES || shape.rows >= rows || shape.bases > MAX_ORBIT_BASES {
            return None;
        }
        shape.search(&mut budget, &mut Rng::new(0))
    }
}

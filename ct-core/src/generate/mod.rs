//! Covering arrays: the best start that applies, then a search that removes rows.

mod bound;
mod construct;
#[cfg(feature = "costly")]
mod costly;
mod counts;
mod cover;
mod density;
mod incidence;
mod ipog;
mod orders;
mod search;
mod separate;
mod sequences;

use crate::rng::Rng;
use crate::tuples::Requirements;
use crate::{Choice, Error, Model, Row, Schema, SortOnce, ValueId, order};
pub(crate) use density::{dense_row, dense_row_with};
use search::Search;
pub use sequences::covering_sequences;

/// The most rows that the largest factors of a model may need.
pub const MAX_ROWS: usize = 1_000_000;

/// How to look for an array. The same model and settings give the same rows on every platform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    /// Another seed gives another array.
    pub seed: u64,
    /// Multiplies the search budget. At 0 there is no search.
    pub effort: u32,
    /// Caps the budget before `effort` multiplies it, for callers that run unoptimised.
    pub frugal: bool,
    /// What the array is for.
    pub purpose: Purpose,
}

/// What the outcomes of an array's rows are to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Whether some t-way interaction is faulty.
    Covering,
    /// Which one it is, if there is one: no two lie in the same rows.
    Locating,
    /// The same, and also that there are several: no interaction's rows lie within another's.
    Detecting,
}

impl Default for Generator {
    fn default() -> Self {
        Self { seed: 0, effort: 1, frugal: false, purpose: Purpose::Covering }
    }
}

/// Valid rows that cover every tuple that a model asks for and that some valid row contains.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Array {
    /// The rows, no two alike: the included ones, and then so that each prefix covers as much as it can.
    pub rows: Vec<Row>,
    /// No such array has fewer rows than this.
    pub lower_bound: usize,
    /// For a locating or detecting array, what the constraints make impossible to tell apart.
    pub inseparable: Vec<Inseparable>,
}

/// Every valid row that contains `tuple` also contains `implied`. For a locating array, the reverse
/// holds too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Inseparable {
    /// A t-way interaction.
    pub tuple: Schema,
    /// What comes with it.
    pub implied: Schema,
}

impl Array {
    /// Whether the array is known to be as small as any.
    pub fn is_optimal(&self) -> bool {
        self.rows.len() == self.lower_bound
    }
}

impl Generator {
    /// A covering array for `model`.
    ///
    /// # Errors
    /// When the model is malformed, has no valid row, includes an invalid one or is past a limit.
    pub fn generate(&self, model: &Model) -> Result<Array, Error> {
        if !model.permutations.is_empty() {
            if self.purpose != Purpose::Covering {
                return Err(Error::Malformed(
                    "an array with a permutation cannot be locating".into(),
                ));
            }
            let base = orders::Base::of(model)?;
            let array = self.generate(&base.model)?;
            let budget = orders::budget(self.effort, self.frugal);
            let rows = orders::cover(model, &base, &array.rows, budget, &mut Rng::new(self.seed))?;
            return Ok(Array { rows, ..array });
        }
        let mut space = model.space()?;
        let mut requirements = Requirements::new(model, &space)?;
        check_size(model)?;
        let mut included = vec![Vec::new(); requirements.parts.len()];
        for (at, schema) in model.included.iter().enumerate() {
            let row = space.complete(schema);
            space.solver.budget.check()?;
            let row = row.ok_or(Error::ImpossibleInclude(at))?;
            let (part, schema) = requirements.place(schema, &row);
            included[part].push(schema);
        }
        let rng = &mut Rng::new(self.seed);
        let favourites = favourites(model);
        let (mut inner, mut lower_bound, mut inseparable) = (Vec::new(), 0, Vec::new());
        let mut given = Vec::new();
        for (part, included) in requirements.parts.iter_mut().zip(&included) {
            let (mut rows, bound) = cover::cover(part, included, self, rng);
            if favourites.iter().any(|values| !values.is_empty()) {
                rows = Search::new(part, rows, included, rng).favour(&favourites);
            }
            if self.purpose != Purpose::Covering {
                inseparable.extend(separate::separate(part, &mut rows, self.purpose, rng));
            }
            inner.extend(rows.split_off(included.len()));
            given.extend(rows);
            lower_bound += bound;
        }
        space.solver.budget.check()?;
        // A factor that does not count is no part of an interaction.
        let counts =
            |choice: &Choice| usize::from(choice.value) < model.factors[choice.factor].values.len();
        inseparable.iter_mut().for_each(|pair| {
            pair.implied = pair.implied.choices().iter().copied().filter(counts).collect()
        });
        inseparable.retain(|pair| pair.implied.degree() > 0);
        if inner.is_empty() && given.is_empty() {
            inner.extend(space.complete(&Schema::default()));
        }
        let mut seen = std::collections::BTreeMap::new();
        let mut distinct = |rows: Vec<Row>| -> Vec<Row> {
            rows.into_iter()
                .map(|row| requirements.decode(row))
                .filter(|row| seen.insert(row.clone(), 0usize).is_none())
                .collect()
        };
        let mut rows = distinct(given);
        let fixed = rows.len();
        rows.extend(distinct(inner));
        let weights = order::model_weights(model);
        let order =
            order::by_coverage(model, &rows, fixed, weights.as_ref().map(|weights| weights as _));
        let rows = order.into_iter().map(|at| std::mem::take(&mut rows[at])).collect();
        Ok(Array { rows, lower_bound: lower_bound.max(1), inseparable })
    }
}

fn check_size(model: &Model) -> Result<(), Error> {
    let count = model.rows_without_constraints();
    if count > MAX_ROWS as u128 {
        Err(Error::TooLarge { count, what: "rows", limit: MAX_ROWS })
    } else {
        Ok(())
    }
}

/// For each factor, the values that weigh more than its lightest, heaviest first.
fn favourites(model: &Model) -> Vec<Vec<ValueId>> {
    let of_factor = |factor: &crate::Factor| {
        let lightest = factor.values.iter().map(|value| value.weight).min().unwrap_or(1);
        let mut values = factor.values_where(|value| value.weight > lightest);
        values.order_by_key(|&value| std::cmp::Reverse(factor.values[usize::from(value)].weight));
        values
    };
    model.factors.iter().map(of_factor).collect()
}

//! Covering arrays: the best start that applies, then a search that removes rows.

mod bound;
mod construct;
#[cfg(feature = "large")]
mod costly;
mod counts;
mod cover;
mod density;
mod incidence;
mod ipog;
mod job;
mod orders;
#[cfg(feature = "large")]
mod pairwise;
mod search;
mod separate;
mod sequences;

use std::collections::BTreeMap;

use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::tuples::Requirements;
use crate::{Choice, Error, Model, Row, Schema, SortOnce, Space, ValueId, order};
pub(crate) use density::{dense_row, dense_row_with};
pub use job::Progress;
use job::{Covering, Job};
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
    /// Keeps to the [basic methods](Generator::generate_basic), and caps their budget before `effort`
    /// multiplies it. That is for callers that run unoptimised.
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
        self.generate_with_progress(model, &|_| {})
    }

    /// The same, and tells `observer` now and then how far it has got.
    ///
    /// # Errors
    /// As for [`Generator::generate`].
    pub fn generate_with_progress(
        &self,
        model: &Model,
        observer: &dyn Fn(Progress),
    ) -> Result<Array, Error> {
        generate(model, &Job::new(self, observer))
    }

    /// An array by the basic methods alone, as a [`frugal`](Generator::frugal) generator and a build
    /// without the feature `large` make it. It may be larger, and has the rows that release 0.1 gave.
    ///
    /// # Errors
    /// As for [`Generator::generate`].
    pub fn generate_basic(&self, model: &Model) -> Result<Array, Error> {
        generate(model, &Job { generator: self, is_basic: true, observer: &|_| {} })
    }
}

fn generate(model: &Model, job: &Job) -> Result<Array, Error> {
    if !model.permutations.is_empty() {
        return generate_with_orders(model, job);
    }
    let mut space = model.space()?;
    let (covering, inseparable) = cover_model(model, &mut space, job)?;
    space.solver.budget.check()?;

    let Covering { given, mut rows, lower_bound } = covering;
    if given.is_empty() && rows.is_empty() {
        rows.extend(space.complete(&Schema::default()));
    }
    let rows = arrange(model, given, rows);
    Ok(Array { rows, lower_bound: lower_bound.max(1), inseparable })
}

/// Covers the other factors first, and then gives the rows their orders.
fn generate_with_orders(model: &Model, job: &Job) -> Result<Array, Error> {
    let Generator { seed, effort, frugal, purpose } = *job.generator;
    if purpose != Purpose::Covering {
        return Err(Error::Malformed("an array with a permutation cannot be locating".into()));
    }
    let base = orders::Base::of(model)?;
    let array = generate(&base.model, job)?;
    let budget = orders::budget(effort, frugal);
    let rows = orders::cover(model, &base, &array.rows, budget, &mut Rng::new(seed))?;
    Ok(Array { rows, ..array })
}

/// Picks the methods for `model`.
fn cover_model(
    model: &Model,
    space: &mut Space,
    job: &Job,
) -> Result<(Covering, Vec<Inseparable>), Error> {
    let rng = &mut Rng::new(job.generator.seed);
    #[cfg(feature = "large")]
    if !job.is_basic && pairwise::suits(model, &space.solver, job.generator.purpose) {
        return Ok((pairwise::cover(model, &space.solver, job, rng)?, Vec::new()));
    }
    cover_parts(model, space, job, rng)
}

/// Covers each part of the requirements of `model`.
fn cover_parts(
    model: &Model,
    space: &mut Space,
    job: &Job,
    rng: &mut Rng,
) -> Result<(Covering, Vec<Inseparable>), Error> {
    let mut requirements = Requirements::new(model, space)?;
    check_size(model)?;
    let mut included = vec![Vec::new(); requirements.parts.len()];
    for (at, schema) in model.included.iter().enumerate() {
        let row = space.complete(schema);
        space.solver.budget.check()?;
        let row = row.ok_or(Error::ImpossibleInclude(at))?;
        let (part, schema) = requirements.place(schema, &row);
        included[part].push(schema);
    }

    let purpose = job.generator.purpose;
    let favourites = favourites(model);
    let mut covering = Covering::default();
    let mut inseparable = Vec::new();
    for (part, included) in requirements.parts.iter_mut().zip(&included) {
        let (mut rows, bound) = cover::cover(part, included, job, rng);
        if favourites.iter().any(|values| !values.is_empty()) {
            rows = Search::new(part, rows, included, rng).favour(&favourites);
        }
        if purpose != Purpose::Covering {
            inseparable.extend(separate::separate(part, &mut rows, purpose, rng));
        }
        covering.rows.extend(rows.split_off(included.len()));
        covering.given.extend(rows);
        covering.lower_bound += bound;
    }
    for row in covering.given.iter_mut().chain(&mut covering.rows) {
        *row = requirements.decode(std::mem::take(row));
    }

    // A factor that does not count is no part of an interaction.
    let counts =
        |choice: &Choice| usize::from(choice.value) < model.factors[choice.factor].values.len();
    for pair in &mut inseparable {
        pair.implied = pair.implied.choices().iter().copied().filter(counts).collect();
    }
    inseparable.retain(|pair| pair.implied.degree() > 0);
    Ok((covering, inseparable))
}

/// The `given` rows, and then the `others` so that each prefix covers most, with no row twice.
fn arrange(model: &Model, mut given: Vec<Row>, mut others: Vec<Row>) -> Vec<Row> {
    // A map, since that is compiled anyway.
    let mut seen = BTreeMap::new();
    for rows in [&mut given, &mut others] {
        for row in std::mem::take(rows) {
            let is_new = seen.insert(row.clone(), 0usize).is_none();
            if is_new {
                rows.push(row);
            }
        }
    }
    let fixed = given.len();
    let mut rows = given;
    rows.append(&mut others);
    let weights = order::model_weights(model);
    let order =
        order::by_coverage(model, &rows, fixed, weights.as_ref().map(|weights| weights as _));
    order.into_iter().map(|at| std::mem::take(&mut rows[at])).collect_vec()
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
    model.factors.iter().map(of_factor).collect_vec()
}

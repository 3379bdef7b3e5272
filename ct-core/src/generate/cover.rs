//! Covering one part of the requirements: which starts to try, and how long to search from each.

use super::construct::{Uniform, binary_pair_rows};
use super::job::{Job, Progress};
use super::search::Search;
use super::{bound, dense_row, ipog};
use crate::combinatorics::tuple_count;
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::{Layer, Part};
use crate::{Choice, Row, Schema, SortOnce, ValueId};

/// The density algorithm lists the tuples that given rows lack, which it does up to this many.
const MAX_LISTED: usize = 20_000;

/// A search takes about this many steps for each row and each root of the number of factors, and
/// this many more, before it stops finding smaller arrays.
const STEPS_PER_ROW: u64 = 45;
const BASE_STEPS: u64 = 8_000;

/// The same where there is time. Pairs under constraints gain too little from it.
const LONG_BASE_STEPS: u64 = 150_000;

/// What a step costs besides the tuples through the two cells that it changes.
const STEP_OVERHEAD: u64 = 200;

/// The most work of one search, and of a frugal one. A unit costs from 2 ns to 12 ns as the tables
/// grow, and three times that unoptimised.
const MAX_WORK: u64 = 240_000_000;
const MAX_FRUGAL_WORK: u64 = 40_000_000;

/// Search takes up to this much off a greedy array, and much less off a constructed one.
const SEARCH_GAIN_PERCENT: usize = 20;

/// A search gives up once one part in so many of its steps has gone by without a row being removed.
const PATIENCE_DIVISOR: u64 = 3;

/// A search within a construction may do so many times the work of the main one, but only one part in
/// so many of the most work, since there may be several.
const CONSTRUCTION_FACTOR: u64 = 4;
const CONSTRUCTION_DIVISOR: u64 = 4;

/// A core with this many of the tuples is large, and any saving on it is worth the whole budget.
const LARGE_CORE_PERCENT: u128 = 60;

/// A core with fewer than this is small, and is only tried if it could give an optimal array.
const SMALL_CORE_PERCENT: u128 = 20;

/// A core between those must save more than search would, with one part in so many of the budget.
const MEDIUM_CORE_DIVISOR: u64 = 8;

/// The array of a small core must have so many thirds of the rows, or IPOG has too much to add.
const SMALL_CORE_LEAST_THIRDS: usize = 2;

/// An array for `part` that starts with one row for each of `included`, and a lower bound on its size.
pub(super) fn cover(
    part: &mut Part,
    included: &[Schema],
    job: &Job,
    rng: &mut Rng,
) -> (Vec<Row>, usize) {
    let mut greedy = ipog::grow(part, included, rng);
    job.report(Progress::Growing { rows: greedy.len() });
    let lower_bound = lower_bound(part, &greedy, included);
    if let Some(extended) = extend(part, included, greedy.len(), rng) {
        greedy = extended;
    }
    if greedy.len() <= lower_bound {
        return (greedy, lower_bound);
    }
    let budget = Budget::new(part, greedy.len(), job);
    let constructed = construct(part, included, greedy.len(), lower_bound, &budget, job, rng);
    let mut shrink = |rows: Vec<Row>| {
        if rows.len() <= lower_bound || budget.search == 0 {
            return rows;
        }
        Search::new(part, rows, included, rng).shrink(
            lower_bound,
            budget.search,
            budget.patience,
            job,
        )
    };
    let Some(constructed) = constructed else { return (shrink(greedy), lower_bound) };
    let may_search_win = constructed.len() * 100 > greedy.len() * (100 - SEARCH_GAIN_PERCENT);
    if constructed.len() > lower_bound && may_search_win {
        let searched = shrink(greedy);
        if searched.len() < constructed.len() {
            return (searched, lower_bound);
        }
    }
    (shrink(constructed), lower_bound)
}

/// How much work the searches may do, counted in tuples touched.
struct Budget {
    search: u64,
    /// How much of that may go by without a row being removed.
    patience: u64,
    /// For each search within a construction.
    construction: u64,
}

impl Budget {
    fn new(part: &Part, rows: usize, job: &Job) -> Self {
        let generator = job.generator;
        let has_pairs_only = part.layers.iter().all(|layer| layer.strength <= 2);
        let is_brief = job.is_basic || (has_pairs_only && part.solver.size() > 0);
        let base_steps = if is_brief { BASE_STEPS } else { LONG_BASE_STEPS };
        let tuples_per_cell = part.layers.iter().map(Layer::tuples_per_cell).max().unwrap_or(0);
        let step = 2 * tuples_per_cell as u64 + STEP_OVERHEAD;
        let steps = STEPS_PER_ROW * rows as u64 * (part.order.len() as u64).isqrt() + base_steps;
        let ceiling = if generator.frugal { MAX_FRUGAL_WORK } else { MAX_WORK };
        let search = ceiling.min(step * steps);
        let effort = u64::from(generator.effort);
        Budget {
            search: search * effort,
            patience: search.min(step * steps / PATIENCE_DIVISOR) * effort,
            construction: (search * CONSTRUCTION_FACTOR).min(ceiling / CONSTRUCTION_DIVISOR)
                * effort,
        }
    }
}

fn lower_bound(part: &Part, rows: &[Row], included: &[Schema]) -> usize {
    let levels = part.solver.levels();
    let mut whole = included.iter().filter(|schema| schema.degree() == levels.len()).collect_vec();
    whole.order();
    whole.dedup();
    let mut bound = bound::lower_bound(part, rows).max(whole.len());

    for (layer, waived) in part.layers.iter().zip(&part.waived) {
        if layer.strength >= 2 && waived.count() == 0 {
            bound = bound.max(rows_for_free_pairs(&layer.factors, &part.solver));
        }
    }
    bound
}

/// How many rows the pairs of those `factors` need that no constraint has to do with.
pub(super) fn rows_for_free_pairs(factors: &[usize], solver: &Solver) -> usize {
    let is_free = |&&factor: &&usize| {
        let mut values = 0..solver.levels()[factor] as ValueId;
        values.len() >= 2 && values.all(|value| !solver.constrains(Choice { factor, value }))
    };
    let free = factors.iter().filter(is_free).count();
    if free >= 2 { binary_pair_rows(free) } else { 0 }
}

/// Fewer than `rows` rows, if `included` are whole rows and the density algorithm completes them so.
fn extend(part: &mut Part, included: &[Schema], rows: usize, rng: &mut Rng) -> Option<Vec<Row>> {
    let mut extended = Vec::new();
    for schema in included {
        let values = (0..part.order.len()).map(|factor| schema.value(factor));
        extended.push(values.collect::<Option<Row>>()?);
    }
    if extended.is_empty() {
        return None;
    }
    let mut missing = part.missing(&extended, MAX_LISTED)?;
    while !missing.is_empty() && extended.len() < rows {
        let like = extended[rng.below(extended.len())].clone();
        extended.push(dense_row(&missing, &mut part.solver, &like, rng));
        missing.remove_covered(&extended[extended.len() - 1]);
    }
    (extended.len() < rows).then_some(extended)
}

/// Fewer than `rows` rows, from an array constructed for the largest factors. IPOG adds the other
/// factors, and whatever the constraints or the included rows make necessary.
fn construct(
    part: &mut Part,
    included: &[Schema],
    mut rows: usize,
    lower_bound: usize,
    budget: &Budget,
    job: &Job,
    rng: &mut Rng,
) -> Option<Vec<Row>> {
    let layer = part.layers.iter().max_by_key(|layer| (layer.strength, layer.size))?;
    let factors = layer.factors.to_vec();
    let strength = layer.strength;
    let levels: Vec<usize> =
        factors.iter().map(|&factor| part.solver.levels()[factor]).collect_vec();
    // A core is the factors with the most values, with one less, or with a third less.
    let mut cores = [levels[0], levels[0] - 1, levels[0] * 2 / 3]
        .map(|least| levels.partition_point(|&count| count >= least.max(2)))
        .to_vec();
    cores.dedup();
    let mut best = None;
    for core in cores.into_iter().filter(|&core| core > strength) {
        // A core is worth its IPOG pass if it has many of the tuples, or could give an optimal array.
        let percent = tuple_count(levels[..core].iter().copied(), strength) * 100
            / tuple_count(levels.iter().copied(), strength);
        let (below, work) = match percent {
            LARGE_CORE_PERCENT.. => (rows, budget.construction),
            SMALL_CORE_PERCENT.. => (
                rows * (100 - SEARCH_GAIN_PERCENT) / 100,
                budget.construction / MEDIUM_CORE_DIVISOR,
            ),
            _ => (rows.min(lower_bound + 1), 0),
        };
        let wanted = Uniform { factors: core, values: levels[0], strength };
        let Some(array) = wanted.construct_for(job, below, work) else { continue };
        if percent < SMALL_CORE_PERCENT && array.len() * 3 < rows * SMALL_CORE_LEAST_THIRDS {
            continue;
        }
        let mut start = included.to_vec();
        start.append(&mut fit(&array, &factors[..core], &mut part.solver, rng));
        let grown = ipog::grow(part, &start, rng);
        if grown.len() < rows {
            rows = grown.len();
            best = Some(grown);
        }
    }
    best
}

/// The rows of `array` for these `factors`, less the values that they lack or the constraints forbid.
fn fit(array: &[Row], factors: &[usize], solver: &mut Solver, rng: &mut Rng) -> Vec<Schema> {
    // Renaming the values makes the array depend on the seed.
    let names =
        factors.iter().map(|&factor| rng.permutation(solver.levels()[factor])).collect_vec();
    let mut schemas = Vec::new();
    for row in array {
        let mut choices = Vec::new();
        for (at, &factor) in factors.iter().enumerate() {
            if let Some(&value) = names[at].get(usize::from(row[at])) {
                choices.push(Choice { factor, value: value as ValueId });
            }
        }
        if !solver.is_possible(&choices) {
            for choice in std::mem::take(&mut choices) {
                choices.push(choice);
                if !solver.is_possible(&choices) {
                    choices.pop();
                }
            }
        }
        schemas.push(choices.into_iter().collect());
    }
    schemas
}

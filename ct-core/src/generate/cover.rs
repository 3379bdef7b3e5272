//! Covering one part of the requirements: which starts to try, and how long to search from each.

use super::construct::{Uniform, binary_pair_rows};
use super::search::Search;
use super::{Generator, bound, dense_row, ipog};
use crate::bits::Bits;
use crate::combinatorics::tuple_count;
use crate::rng::Rng;
use crate::tuples::{Layer, Part};
use crate::{Choice, Row, Schema, SortOnce, ValueId};

/// The density algorithm lists the tuples that given rows lack, which it does up to this many.
const MAX_LISTED: usize = 20_000;

/// An array for `part` that starts with one row for each of `included`, and a lower bound on its size.
pub(super) fn cover(
    part: &mut Part,
    included: &[Schema],
    generator: &Generator,
    rng: &mut Rng,
) -> (Vec<Row>, usize) {
    let mut greedy = ipog::grow(part, included, rng);
    let lower_bound = lower_bound(part, &greedy, included);
    if let Some(extended) = extend(part, included, greedy.len(), rng) {
        greedy = extended;
    }
    let budget = Budget::new(part, greedy.len(), generator);
    let is_open = greedy.len() > lower_bound;
    let constructed = is_open
        .then(|| construct(part, included, greedy.len(), lower_bound, &budget, rng))
        .flatten();
    let mut shrink = |rows: Vec<Row>| match rows.len() > lower_bound && budget.search > 0 {
        true => Search::new(part, rows, included, rng).shrink(
            lower_bound,
            budget.search,
            budget.patience,
        ),
        false => rows,
    };
    // Search takes up to a fifth off a greedy array, and much less off a constructed one.
    let rows = match constructed {
        Some(constructed)
            if constructed.len() == lower_bound || constructed.len() * 5 <= greedy.len() * 4 =>
        {
            shrink(constructed)
        }
        constructed => {
            let searched = shrink(greedy);
            constructed.filter(|rows| rows.len() <= searched.len()).map_or(searched, shrink)
        }
    };
    (rows, lower_bound)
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
    fn new(part: &Part, rows: usize, generator: &Generator) -> Self {
        let step =
            2 * part.layers.iter().map(Layer::tuples_per_cell).max().unwrap_or(0) as u64 + 200;
        let steps = 45 * rows as u64 * (part.order.len() as u64).isqrt() + 8_000;
        // A unit costs from 2 ns to 12 ns as the tables grow, and three times that unoptimised.
        let ceiling = if generator.frugal { 40_000_000 } else { 240_000_000 };
        let (search, effort) = ((step * steps).min(ceiling), u64::from(generator.effort));
        Budget {
            search: search * effort,
            patience: search.min(step * steps / 3) * effort,
            construction: (search * 4).min(ceiling / 4) * effort,
        }
    }
}

fn lower_bound(part: &Part, rows: &[Row], included: &[Schema]) -> usize {
    let levels = part.solver.levels();
    let is_free = |&&factor: &&usize| {
        levels[factor] >= 2
            && (0..levels[factor] as ValueId)
                .all(|value| !part.solver.constrains(Choice { factor, value }))
    };
    let has_all_pairs =
        |(layer, waived): &(&Layer, &Bits)| layer.strength >= 2 && waived.count() == 0;
    let free = part
        .layers
        .iter()
        .zip(&part.waived)
        .filter(has_all_pairs)
        .map(|(layer, _)| layer.factors.iter().filter(is_free).count());
    let mut whole: Vec<&Schema> =
        included.iter().filter(|schema| schema.degree() == levels.len()).collect();
    whole.order();
    whole.dedup();
    let by_pairs = free.filter(|&factors| factors >= 2).map(binary_pair_rows);
    by_pairs.chain([whole.len()]).fold(bound::lower_bound(part, rows), usize::max)
}

/// Fewer than `rows` rows, if `included` are whole rows and the density algorithm completes them so.
fn extend(part: &mut Part, included: &[Schema], rows: usize, rng: &mut Rng) -> Option<Vec<Row>> {
    let whole = |schema: &Schema| {
        (0..part.order.len()).map(|factor| schema.value(factor)).collect::<Option<Row>>()
    };
    let mut extended = included
        .iter()
        .map(whole)
        .collect::<Option<Vec<Row>>>()
        .filter(|given| !given.is_empty())?;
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
    rng: &mut Rng,
) -> Option<Vec<Row>> {
    let layer = part.layers.iter().max_by_key(|layer| (layer.strength, layer.size))?;
    let (factors, strength) = (layer.factors.to_vec(), layer.strength);
    let levels: Vec<usize> = factors.iter().map(|&factor| part.solver.levels()[factor]).collect();
    let mut cores = [levels[0], levels[0] - 1, levels[0] * 2 / 3]
        .map(|least| levels.partition_point(|&count| count >= least.max(2)))
        .to_vec();
    cores.dedup();
    let mut best = None;
    for core in cores.into_iter().filter(|&core| core > strength) {
        let wanted = Uniform { factors: core, values: levels[0], strength };
        // A core is worth its IPOG pass if it has many of the tuples, or could give an optimal array.
        let share = tuple_count(levels[..core].iter().copied(), strength) * 100
            / tuple_count(levels.iter().copied(), strength);
        let (below, work) = match share {
            60.. => (rows, budget.construction),
            20.. => (rows * 4 / 5, budget.construction / 8),
            _ => (rows.min(lower_bound + 1), 0),
        };
        let Some(array) = wanted
            .construct(below, work)
            .filter(|array| share >= 20 || array.len() * 3 >= rows * 2)
        else {
            continue;
        };
        // Renaming the values makes the array depend on the seed.
        let names: Vec<Vec<usize>> =
            levels[..core].iter().map(|&count| rng.permutation(count)).collect();
        let mut start = included.to_vec();
        for row in array {
            let choice = |at: usize| {
                Some(Choice {
                    factor: factors[at],
                    value: *names[at].get(usize::from(row[at]))? as ValueId,
                })
            };
            let mut choices: Vec<Choice> = (0..core).filter_map(choice).collect();
            if !part.solver.is_possible(&choices) {
                choices = choices.into_iter().fold(Vec::new(), |mut kept, choice| {
                    kept.push(choice);
                    kept.truncate(kept.len() - usize::from(!part.solver.is_possible(&kept)));
                    kept
                });
            }
            start.push(choices.into_iter().collect());
        }
        let grown = ipog::grow(part, &start, rng);
        if grown.len() < rows {
            (rows, best) = (grown.len(), Some(grown));
        }
    }
    best
}

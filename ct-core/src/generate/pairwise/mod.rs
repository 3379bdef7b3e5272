//! Pairwise arrays under heavy constraints, as those of product lines are.
//!
//! There, most changes of one cell are invalid, and most pairs come with others. So this works on
//! sets of values, as bits:
//!
//! 1. [`greedy`] makes a first array, which also shows all [`exclusions`].
//! 2. From those follow the few pairs that no other implies. A second greedy array covers just these.
//! 3. [`search`] drops rows from a [`table`], and [`repair`]s other rows to take in their pairs.
//! 4. When it stalls, a [`clique`] may show that no array is smaller.

mod clique;
mod exclusions;
mod greedy;
mod matrix;
mod repair;
mod search;
mod table;
mod weights;

use super::cover::rows_for_free_pairs;
use super::job::{Covering, Job, Progress};
use crate::rng::Rng;
use crate::solve::{Solver, Stepwise};
use crate::tuples::MAX_TUPLES;
use crate::{Error, Factor, Model, Purpose, Row};
use exclusions::Exclusions;
use greedy::Greedy;
use matrix::Matrix;
use search::Search;
use table::Table;

/// The most values of all factors and helpers. Five matrices have a bit for each two of them.
const MAX_SYMBOLS: usize = 40_000;

/// The most cells, with one for each value, that the largest factors may need. Each takes a few bytes.
const MAX_CELLS: u128 = 200_000_000;

/// How long the search may go without dropping a row, for each value and row, and at most. Work is
/// counted in units of one to two nanoseconds.
const PATIENCE_PER_CELL: u64 = 4_000;
const MAX_PATIENCE: u64 = 2_000_000_000;

/// How long it may take in all.
const MAX_WORK: u64 = 15_000_000_000;

/// Constraints are heavy if they have this many terms, and one for each factor. Below that, the basic
/// methods do as well in less time, and have their constructions.
const MIN_TERMS: usize = 100;

/// Whether these methods can cover `model`, and do so better than the basic ones.
pub(super) fn suits(model: &Model, solver: &Solver, purpose: Purpose) -> bool {
    let is_plain = |factor: &Factor| {
        factor.only_if.is_none()
            && factor.values.iter().all(|value| !value.invalid && value.weight == 1)
    };
    let asks_for_all_pairs = purpose == Purpose::Covering
        && model.strength == 2
        && model.factors.len() >= 2
        && model.factors.iter().all(is_plain)
        && model.groups.iter().all(|group| group.strength == 2);
    let symbols = model.levels().iter().sum::<usize>() + 2 * model.helpers;
    let fits =
        symbols <= MAX_SYMBOLS && model.rows_without_constraints() * symbols as u128 <= MAX_CELLS;
    let is_heavy = solver.size() >= MIN_TERMS.max(model.factors.len());
    asks_for_all_pairs && fits && (is_heavy || model.tuples() > MAX_TUPLES as u128)
}

/// An array for a model that [`suits`]. It starts with a row for each included schema.
pub(super) fn cover(
    model: &Model,
    solver: &Solver,
    job: &Job,
    rng: &mut Rng,
) -> Result<Covering, Error> {
    let width = model.factors.len();
    let rules = &mut solver.stepwise();
    let symbols = &rules.symbols.clone();
    let mut exclusions = Exclusions::by_propagation(rules, width);

    let pairs = exclusions.other_pairs(symbols);
    let mut greedy = Greedy::new(rules, &mut exclusions, pairs, rng);
    let mut given = Vec::new();
    for (at, schema) in model.included.iter().enumerate() {
        let needed =
            Vec::from_iter(schema.choices().iter().map(|own| symbols.of(own.factor, own.value)));
        let row = greedy.row_with(&needed);
        solver.budget.check()?;
        given.push(row.ok_or(Error::ImpossibleInclude(at))?);
    }
    let mut rows = all_rows(greedy, job);
    solver.budget.check()?;

    let mut wanted = exclusions.essential_pairs(symbols);
    for row in &given {
        wanted.unlink_all(symbols.in_row(row));
    }
    let free_pairs = rows_for_free_pairs(&Vec::from_iter(0..width), solver);
    let plain_bound = exclusions.most_on_two_factors(symbols).max(free_pairs);
    if rows.len() + given.len() > plain_bound {
        let second = all_rows(Greedy::new(rules, &mut exclusions, wanted.clone(), rng), job);
        if second.len() < rows.len() {
            rows = second;
        }
    }
    let floor = plain_bound.saturating_sub(given.len());
    let mut covering = Covering { given, rows, lower_bound: floor };
    shrink(&mut covering, &wanted, rules, &exclusions, job, rng);
    covering.lower_bound = covering.lower_bound.max(plain_bound);
    for row in covering.given.iter_mut().chain(&mut covering.rows) {
        row.truncate(width);
    }
    Ok(covering)
}

fn all_rows(mut greedy: Greedy, job: &Job) -> Vec<Row> {
    let mut rows = Vec::new();
    while let Some(row) = greedy.next_row() {
        rows.push(row);
        job.report(Progress::Growing { rows: rows.len() });
    }
    rows
}

/// Drops rows from `covering` while they can still have all the `wanted` pairs, and raises its bound.
fn shrink(
    covering: &mut Covering,
    wanted: &Matrix,
    rules: &mut Stepwise,
    exclusions: &Exclusions,
    job: &Job,
    rng: &mut Rng,
) {
    let effort = u64::from(job.generator.effort);
    if effort == 0 || covering.rows.len() <= covering.lower_bound {
        return;
    }
    let symbols = &rules.symbols.clone();
    let cells = (symbols.count() * covering.rows.len()) as u64;
    let usual_patience = MAX_PATIENCE.min(PATIENCE_PER_CELL * cells);
    let patience = usual_patience * effort;
    let table = Table::new(symbols, wanted, covering.rows.clone());
    let mut search = Search::new(symbols, exclusions, rules, table);

    let start = search.work();
    let end = start + MAX_WORK * effort;
    let mut clique = Vec::new();
    let mut progressed_at = start;
    // The wait for a bound doubles, so that it takes a small share of any long search.
    let mut stall_for_bound = usual_patience / 8;
    while covering.rows.len() > covering.lower_bound {
        let work = search.work();
        if search.table.uncovered.is_empty() {
            covering.rows = search.table.array();
            progressed_at = work;
            let share = (work - start) as f64 / (end - start) as f64;
            job.report(Progress::Shrinking { rows: covering.rows.len(), share });
            if covering.rows.len() > covering.lower_bound {
                search.drop_row();
            }
            continue;
        }
        let is_over = work >= end.min(progressed_at + patience);
        if is_over || work >= progressed_at + stall_for_bound {
            clique = search.clique(clique, stall_for_bound.min(patience / 4) / 2, rng);
            covering.lower_bound = covering.lower_bound.max(clique.len());
            stall_for_bound *= 4;
        }
        if is_over {
            return;
        }
        search.take_step(rng);
    }
}

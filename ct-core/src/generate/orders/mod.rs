//! Arrays for models with permutations: sequence covering arrays, beside the other factors.
//!
//! The other factors get their own array first: see `base`. Then each permutation in turn gets its
//! orders. They `start` from a construction, rows are added until the `table` has all that is wanted,
//! and a `search` takes as many of those away again as it can.

mod base;
mod contexts;
mod counts;
mod search;
mod start;
mod table;

use crate::rng::Rng;
use crate::{Error, Model, Row};
pub(super) use base::Base;
use table::{Line, Table};

/// How many counts the search may change, at an effort of 1.
const BUDGET: u64 = 400_000_000;

/// The same where it runs unoptimised, which takes about a third of a second.
const FRUGAL_BUDGET: u64 = 25_000_000;

pub(super) fn budget(effort: u32, is_frugal: bool) -> u64 {
    u64::from(effort) * if is_frugal { FRUGAL_BUDGET } else { BUDGET }
}

/// The rows for `model`, given the `array` of its `base`.
pub(super) fn cover(
    model: &Model,
    base: &Base,
    array: &[Row],
    budget: u64,
    rng: &mut Rng,
) -> Result<Vec<Row>, Error> {
    let mut solver = model.space()?.solver;
    let mut lines: Vec<Line> = base.lines(model, array, &mut solver)?;
    for position in 0..model.permutations.len() {
        let needed = lines.len();
        let mut table = Table::new(model, position, lines, &solver)?;
        start::complete(&mut table, &mut solver, rng);
        search::shrink(&mut table, needed, budget / model.permutations.len() as u64, rng);
        lines = table.finish();
    }
    solver.budget.check()?;
    let mut rows: Vec<Row> = Vec::new();
    for line in lines {
        if !rows.contains(&line.row) {
            rows.push(line.row);
        }
    }
    Ok(rows)
}

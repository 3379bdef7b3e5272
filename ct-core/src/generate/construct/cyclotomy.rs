//! Arrays from the discrete logarithm (Colbourn). For two values, these are Paley's matrices.
//!
//! Take GF(q) with q − 1 a multiple of v. The cell in row i and column j is the logarithm of i + j,
//! modulo v. Such columns look random, but are more evenly spread than random ones. The rows may be
//! taken again with each constant added, beside one more column that has that constant. No formula says
//! which q is large enough, so each is tried.

use super::Uniform;
use super::field::{Field, order_from};
use crate::{Row, ValueId};

/// A set of rows is this many words, which keeps the checks quick.
const WORDS: usize = 8;

/// Stands in a cell that the caller is to fill.
const OPEN: ValueId = ValueId::MAX;

/// An array is of use if it has all but one in so many of the columns.
const COLUMNS_PER_MISSING: usize = 12;

type RowSet = [u64; WORDS];

/// The smallest array of this kind with fewer than `rows` rows, if one is found within `budget`.
pub(super) fn construct(wanted: Uniform, rows: usize, mut budget: u64) -> Option<Vec<Row>> {
    let Uniform { factors, values, strength } = wanted;
    let enough = factors - factors / COLUMNS_PER_MISSING;
    // No array has fewer rows than one set of factors has tuples.
    let sizes = values.pow(strength as u32).max(enough)..(rows + values - 1).min(WORDS * 64);
    for size in sizes {
        for shifts in [1, values] {
            let order = (size - values) / shifts;
            let is_whole = order * shifts + values == size;
            if !is_whole
                || order % values != 1
                || order + 1 < enough
                || order_from(order.max(2)) != order
            {
                continue;
            }
            let array = array(&Field::new(order), values, shifts);
            let columns = covering_columns(&array, wanted, enough, &mut budget);
            if columns.len() >= enough {
                let cell =
                    |row: &Row, at: usize| columns.get(at).map_or(OPEN, |&column| row[column]);
                return Some(
                    array
                        .iter()
                        .map(|row| (0..factors).map(|at| cell(row, at)).collect())
                        .collect(),
                );
            }
        }
    }
    None
}

/// The rows for so many `shifts`, and then the constant rows. The column of the shift is the first.
fn array(field: &Field, values: usize, shifts: usize) -> Vec<Row> {
    let mut rows = Vec::new();
    for shift in 0..shifts {
        for row in 0..field.order {
            let logarithms = (0..field.order).map(|column| field.logarithm(field.add(row, column)));
            let cells = [0].into_iter().chain(logarithms);
            rows.push(cells.map(|cell| ((cell + shift) % values) as ValueId).collect());
        }
    }
    for value in 0..values {
        let mut constant = vec![value as ValueId; field.order + 1];
        constant[0] = ((value + 1) % values) as ValueId;
        rows.push(constant);
    }
    rows
}

/// Columns of `array` that have all tuples, taken in turn until there are as many as `wanted`, or
/// there cannot be `enough`.
fn covering_columns(array: &[Row], wanted: Uniform, enough: usize, budget: &mut u64) -> Vec<usize> {
    let width = array[0].len();
    let mut columns = Vec::new();
    let mut taken: Vec<Vec<RowSet>> = Vec::new();
    // The column of the shift comes last, since the others are the likelier to fit.
    for (tried, column) in (1..width).chain([0]).enumerate() {
        if columns.len() == wanted.factors || columns.len() + width - tried < enough {
            break;
        }
        let mut holders = vec![RowSet::default(); wanted.values];
        for (at, row) in array.iter().enumerate() {
            holders[usize::from(row[column])][at / 64] |= 1 << (at % 64);
        }
        if holders.iter().all(|rows| has_all_tuples(rows, &taken, wanted.strength - 1, budget)) {
            columns.push(column);
            taken.push(holders);
        }
    }
    columns
}

/// Whether `rows` have every tuple of this `strength` of the `columns`. Past the budget, none have.
fn has_all_tuples(
    rows: &RowSet,
    columns: &[Vec<RowSet>],
    strength: usize,
    budget: &mut u64,
) -> bool {
    *budget = budget.saturating_sub(1);
    if *rows == RowSet::default() || *budget == 0 {
        return false;
    }
    strength == 0
        || columns.iter().enumerate().all(|(at, column)| {
            column.iter().all(|holders| {
                let both = std::array::from_fn(|word| rows[word] & holders[word]);
                has_all_tuples(&both, &columns[..at], strength - 1, budget)
            })
        })
}

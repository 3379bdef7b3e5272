//! Covering arrays that a formula gives.

use super::field::Field;
use crate::combinatorics::choose;
use crate::lean::CollectVec;
use crate::{Row, ValueId};

/// Every list of `length` numbers below `base`, the first changing fastest.
pub(super) fn words(base: usize, length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..base.pow(length as u32)).map(move |number| {
        (0..length as u32).map(|place| number / base.pow(place) % base).collect_vec()
    })
}

/// `values^strength` rows for `strength + 1` factors: the last makes the sum a multiple of `values`.
pub(super) fn zero_sum(values: usize, strength: usize) -> Vec<Row> {
    let row = |word: Vec<usize>| {
        let last = word.iter().sum::<usize>() % values;
        word.iter().chain(&[last]).map(|&v| v as ValueId).collect_vec()
    };
    words(values, strength).map(row).collect_vec()
}

/// How many factors [`orthogonal`] has room for.
pub(super) fn orthogonal_width(order: usize, strength: usize) -> usize {
    if strength > order {
        0
    } else {
        order + 1 + usize::from(strength == 3 && order.is_multiple_of(2))
    }
}

/// Bush's orthogonal array: a row for each polynomial of a degree below the strength, with its value
/// at each element and then its highest coefficients. The constant rows come first.
pub(super) fn orthogonal(field: &Field, strength: usize, factors: usize) -> Vec<Row> {
    let row = |coefficients: Vec<usize>| {
        let value_at = |x| {
            coefficients.iter().rev().fold(0, |sum, &next| field.add(field.multiply(sum, x), next))
        };
        (0..field.order)
            .map(value_at)
            .chain(coefficients.iter().rev().copied())
            .take(factors)
            .map(|v| v as ValueId)
            .collect_vec()
    };
    words(field.order, strength).map(row).collect_vec()
}

/// The fewest rows that cover all pairs of so many two-valued factors (Kleitman and Spencer).
pub(crate) fn binary_pair_rows(factors: usize) -> usize {
    (4..)
        .find(|&rows| choose(rows - 1, rows.div_ceil(2)) >= factors)
        .expect("binomials have no bound")
}

/// A row of zeros, over columns that are different sets of just more than half of the other rows.
pub(super) fn kleitman_spencer(factors: usize) -> Vec<Row> {
    let rows = binary_pair_rows(factors);
    let columns: Vec<u32> = (0u32..)
        .filter(|set| set.count_ones() as usize == rows.div_ceil(2))
        .take(factors)
        .collect_vec();
    (0..rows)
        .map(|row| columns.iter().map(|set| (set >> row & 1) as ValueId).collect_vec())
        .collect_vec()
}

/// `2q³ − 1` rows of strength 3 for up to `q² + q + 1` factors (Raaphorst, Moura and Stevens): every
/// window of a maximal shift-register sequence, forwards and backwards, and a row of zeros.
pub(super) fn shift_register(field: &Field, factors: usize) -> Vec<Row> {
    let order = field.order;
    let period = order.pow(3) - 1;
    let sequence = words(order, 3)
        .filter(|taps| taps[0] != 0)
        .find_map(|taps| maximal_sequence(field, &taps, period))
        .expect("there is a primitive cubic");
    let window = |start: usize, step: usize| {
        (0..factors).map(|at| sequence[(start + at * step) % period] as ValueId).collect_vec()
    };
    (0..period)
        .flat_map(|start| [window(start, 1), window(start, period - 1)])
        .chain([vec![0; factors]])
        .collect_vec()
}

/// The sequence of a shift register with three `taps`, unless it repeats before `period` steps.
fn maximal_sequence(field: &Field, taps: &[usize], period: usize) -> Option<Vec<usize>> {
    const START: [usize; 3] = [0, 0, 1];
    let mut sequence = START.to_vec();
    loop {
        let state = &sequence[sequence.len() - START.len()..];
        sequence.push(field.dot(state, taps));
        if sequence.len() == period + START.len() {
            return Some(sequence);
        }
        if sequence.ends_with(&START) {
            return None;
        }
    }
}

/// Strength 2 for `q` times the factors of `base`, in `q² − q` more rows. Each factor of `base` is
/// repeated, which covers equal values among its copies, and an orthogonal array adds the unequal.
pub(super) fn product(base: &[Row], field: &Field, factors: usize) -> Vec<Row> {
    let order = field.order;
    let repeated =
        base.iter().map(|row| (0..factors).map(|factor| row[factor / order]).collect_vec());
    let unequal = orthogonal(field, 2, order).into_iter().skip(order);
    repeated
        .chain(unequal.map(|row| (0..factors).map(|factor| row[factor % order]).collect_vec()))
        .collect_vec()
}

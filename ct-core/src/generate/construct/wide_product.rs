//! The [product](super::algebra::product) of a searched array, with further factors (after Colbourn,
//! Martirosyan, Mullen, Shasha, Sherwood and Yucas).
//!
//! The product has q copies of each factor of its base, and leaves the last column of its orthogonal
//! array unused. That column has no 0 in the rows that are added, so a further copy would never be 0
//! beside another value of its siblings. Where a factor has each value once in some q *chosen* rows of
//! the base, the further copy can be 0 in all of those. The added rows make up for what that loses.

use super::Uniform;
use super::algebra::{orthogonal, product};
use super::field::{Field, order_from};
use crate::rng::Rng;
use crate::{Generator, Model, Row, ValueId};

/// How many sets of rows are tried as the chosen ones.
const TRIES: usize = 4_000;

/// How many widths of the base are tried. The narrowest needs a further copy of every factor.
const WIDTHS_TRIED: usize = 4;

/// An array with fewer than `rows` rows, if one comes of a base that is searched for with this `effort`.
pub(super) fn construct(wanted: Uniform, rows: usize, effort: u32) -> Option<Vec<Row>> {
    let Uniform { factors, values, .. } = wanted;
    let order = order_from(values);
    let added = order * order - order;
    if values < 3 || factors <= order * 2 || added + values * values >= rows {
        return None;
    }
    let narrowest = factors.div_ceil(order + 1);
    let widest = factors.div_ceil(order);
    let mut widths = Vec::from_iter(
        (0..WIDTHS_TRIED).map(|at| narrowest + (widest - narrowest) * at / (WIDTHS_TRIED - 1)),
    );
    widths.dedup();
    let generator = Generator { effort, ..Generator::default() };
    for width in widths {
        let base = generator.generate(&Model::with_levels(&vec![values; width])).ok()?.rows;
        if base.len() + added >= rows {
            break;
        }
        let chosen = best_rows(&base, values);
        let mut array = product(&base, &Field::new(order), order * width);
        add_further_copies(&mut array, &base, &chosen, order);
        if array[0].len() >= factors {
            return Some(array);
        }
    }
    None
}

/// The factors of `base` that have distinct values in the `chosen` rows.
fn varied_factors(base: &[Row], chosen: &[usize]) -> impl Iterator<Item = usize> {
    (0..base[0].len()).filter(|&factor| {
        let value = |at: usize| base[chosen[at]][factor];
        (0..chosen.len()).all(|at| (0..at).all(|earlier| value(earlier) != value(at)))
    })
}

/// So many rows in which many factors have distinct values, by a random walk that never loses one.
fn best_rows(base: &[Row], count: usize) -> Vec<usize> {
    let rng = &mut Rng::new(0);
    let mut best = Vec::from_iter(0..count);
    let mut most = 0;
    for _ in 0..TRIES {
        let mut chosen = best.clone();
        for _ in 0..=rng.below(count) {
            chosen[rng.below(count)] = rng.below(base.len());
        }
        let varied = varied_factors(base, &chosen).count();
        if varied >= most {
            best = chosen;
            most = varied;
        }
    }
    best
}

/// Gives `array`, the product of `base`, a further copy of each factor that can have one.
fn add_further_copies(array: &mut [Row], base: &[Row], chosen: &[usize], order: usize) {
    let added = orthogonal(&Field::new(order), 2, order + 1).split_off(order);
    for factor in varied_factors(base, chosen) {
        // The copy is renamed so that all copies are equal in the chosen rows, before those become 0.
        let renamed = |value| chosen.iter().position(|&at| base[at][factor] == value);
        for (at, row) in base.iter().enumerate() {
            let name = renamed(row[factor]).filter(|_| !chosen.contains(&at));
            array[at].push(name.unwrap_or(0) as ValueId);
        }
        for (row, own) in array[base.len()..].iter_mut().zip(&added) {
            row.push(own[order]);
        }
    }
}

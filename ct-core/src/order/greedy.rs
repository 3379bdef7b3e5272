//! Ordering rows so that each prefix covers as much as it can.
//!
//! A row's *gain* is the weight of its tuples that no earlier row has. The row with the highest
//! gain goes next, and each of its tuples is then taken off the gain of every row that has it.

use crate::combinatorics::choose;
use crate::lean::CollectVec;
use crate::tuples::{MAX_TUPLES, Numbering};
use crate::{Choice, Model, Row};

/// The most tuples, counted once for each row, that are listed. Past it, shorter tuples stand in.
const MAX_LISTED: usize = 1_000_000;

/// Longer tuples than this cost much to list, so these stand in for them.
const MAX_ORDERED_STRENGTH: usize = 3;

/// How many rows are picked before the rest are left as they are. Each pick looks at every row.
const MAX_PICKED: usize = 2_000;

/// What each choice weighs. A tuple weighs the product of its choices' weights.
type Weight<'a> = &'a dyn Fn(Choice) -> f64;

/// The positions of `rows`: the `fixed` first ones, and then each time the row that gains most.
/// Without a `weight`, every tuple weighs 1.
pub(crate) fn by_coverage(
    model: &Model,
    rows: &[Row],
    fixed: usize,
    weight: Option<Weight<'_>>,
) -> Vec<usize> {
    let mut left: Vec<usize> = (0..rows.len()).collect_vec();
    let has_choice = rows.len() > fixed + 1;
    let is_affordable = rows.len() * model.factors.len() <= MAX_TUPLES;
    if !has_choice || !is_affordable {
        return left;
    }
    let strength = affordable_strength(model, rows.len());
    let plain = Model { strength, groups: Vec::new(), constraints: Vec::new(), ..model.clone() };
    let Ok(mut numbering) = Numbering::new(&plain) else { return left };

    let mut gains = Gains::new(&mut numbering, rows, weight);
    let mut order = Vec::new();
    while !left.is_empty() && order.len() < fixed + MAX_PICKED {
        let best = if order.len() < fixed { 0 } else { gains.best_of(&left) };
        let row = left.remove(best);
        gains.cover(row);
        order.push(row);
    }
    order.extend(left);
    order
}

/// The weights of the model's values, unless all are alike.
pub(crate) fn model_weights(model: &Model) -> Option<impl Fn(Choice) -> f64> {
    let mut values = model.factors.iter().flat_map(|factor| &factor.values);
    if values.all(|value| value.weight == 1) {
        return None;
    }
    Some(|choice| f64::from(model.value(choice).weight))
}

/// The highest strength, up to the model's, at which the tuples of so many rows can be listed.
fn affordable_strength(model: &Model, row_count: usize) -> usize {
    let width = model.factors.len();
    let mut strength = model.strength.min(width).clamp(1, MAX_ORDERED_STRENGTH);
    while strength > 1 && choose(width, strength).saturating_mul(row_count) > MAX_LISTED {
        strength -= 1;
    }
    strength
}

/// What each row would add to the rows picked so far.
struct Gains {
    /// For each row, its gain.
    gains: Box<[f64]>,
    /// For each row, the numbers of its tuples.
    tuples: Box<[Vec<u32>]>,
    /// For each tuple, its weight.
    weights: Box<[f64]>,
    /// For each tuple that is not yet covered, where in `links` the list of its rows starts.
    heads: Box<[u32]>,
    links: Box<[Link]>,
}

/// One entry in a linked list of the rows that have some tuple.
#[derive(Clone, Copy)]
struct Link {
    row: u32,
    next: u32,
}

/// Ends a list. The link at this position is not used.
const END: u32 = 0;

impl Gains {
    fn new(numbering: &mut Numbering, rows: &[Row], weight: Option<Weight<'_>>) -> Self {
        let tuples: Box<[Vec<u32>]> = rows.iter().map(|row| numbering.tuples(row)).collect();
        let link_count: usize = tuples.iter().map(Vec::len).sum();
        let mut gains = vec![0.0; rows.len()].into_boxed_slice();
        let mut weights = vec![1.0; numbering.size()].into_boxed_slice();
        let mut heads = vec![END; numbering.size()].into_boxed_slice();
        let mut links = vec![Link { row: 0, next: END }; 1 + link_count].into_boxed_slice();

        let mut last_link = END;
        for (row, numbers) in tuples.iter().enumerate() {
            let mut numbers = numbers.as_slice();
            while let [number, rest @ ..] = numbers {
                let number = *number as usize;
                if heads[number] == END
                    && let Some(weight) = weight
                {
                    weights[number] = numbering.choices(number).into_iter().map(weight).product();
                }
                last_link += 1;
                links[last_link as usize] = Link { row: row as u32, next: heads[number] };
                heads[number] = last_link;
                gains[row] += weights[number];
                numbers = rest;
            }
        }
        Gains { gains, tuples, weights, heads, links }
    }

    /// The position in `rows` of the first one with the highest gain.
    fn best_of(&self, rows: &[usize]) -> usize {
        let mut best = 0;
        let mut at = 1;
        while at < rows.len() {
            if self.gains[rows[at]] > self.gains[rows[best]] {
                best = at;
            }
            at += 1;
        }
        best
    }

    /// Takes the tuples of `row` off the gain of every row that has them.
    fn cover(&mut self, row: usize) {
        let mut numbers = self.tuples[row].as_slice();
        while let [number, rest @ ..] = numbers {
            let number = *number as usize;
            while self.heads[number] != END {
                let link = self.links[self.heads[number] as usize];
                self.gains[link.row as usize] -= self.weights[number];
                self.heads[number] = link.next;
            }
            numbers = rest;
        }
    }
}

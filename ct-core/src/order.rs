//! The order of rows in which each prefix covers as much as it can, so that a run cut short has
//! done the most.

use crate::tuples::{MAX_TUPLES, Numbering, choose};
use crate::{Choice, Model, Row};

/// The most tuples, counted once for each row, that are listed. Past it, shorter tuples stand in.
const MAX_LISTED: usize = 1_000_000;

/// How many rows are picked before the rest are left as they are.
const MAX_PICKED: usize = 2_000;

/// The positions of `rows`: the `fixed` first ones, and then each time the row that adds most
/// weight. A tuple weighs the product of what `weight` gives for its choices, or else 1.
pub(crate) fn by_coverage(
    model: &Model,
    rows: &[Row],
    fixed: usize,
    weight: Option<&dyn Fn(Choice) -> f64>,
) -> Vec<usize> {
    let width = model.factors.len();
    let is_affordable =
        |&strength: &usize| choose(width, strength).saturating_mul(rows.len()) <= MAX_LISTED;
    let strength = (2..=model.strength.min(width).min(3)).rev().find(is_affordable).unwrap_or(1);
    let plain = Model { strength, groups: Vec::new(), constraints: Vec::new(), ..model.clone() };
    let numbering = (rows.len() > fixed + 1 && rows.len() * width <= MAX_TUPLES)
        .then(|| Numbering::new(&plain).ok());
    let Some(mut numbering) = numbering.flatten() else { return (0..rows.len()).collect() };

    // For each tuple, the rows that have it, as a list that is linked through `earlier`.
    let tuples: Vec<Vec<u32>> = rows.iter().map(|row| numbering.tuples(row)).collect();
    let (mut latest, mut weights) = (vec![0u32; numbering.size()], vec![1.0; numbering.size()]);
    let (mut links, mut gains) =
        (vec![(0u32, 0u32); 1 + tuples.iter().map(Vec::len).sum::<usize>()], vec![0.0; rows.len()]);
    let (latest, weights, links, gains) =
        (&mut latest[..], &mut weights[..], &mut links[..], &mut gains[..]);
    let mut link = 0;
    for (row, numbers) in tuples.iter().enumerate() {
        let mut rest = &numbers[..];
        while let [number, tail @ ..] = rest {
            let number = *number as usize;
            if let (0, Some(weight)) = (latest[number], weight) {
                weights[number] = numbering.choices(number).into_iter().map(weight).product();
            }
            link += 1;
            (links[link], latest[number]) = ((row as u32, latest[number]), link as u32);
            gains[row] += weights[number];
            rest = tail;
        }
    }
    let (mut order, mut left): (Vec<usize>, Vec<usize>) = (Vec::new(), (0..rows.len()).collect());
    while !left.is_empty() && order.len() < fixed + MAX_PICKED {
        let choices = if order.len() < fixed { &left[..1] } else { &left[..] };
        let (mut best, mut at) = (0, 1);
        while at < choices.len() {
            best = if gains[choices[at]] > gains[choices[best]] { at } else { best };
            at += 1;
        }
        order.push(left.remove(best));
        let mut rest = &tuples[order[order.len() - 1]][..];
        while let [number, tail @ ..] = rest {
            let number = *number as usize;
            while latest[number] != 0 {
                let (row, earlier) = links[latest[number] as usize];
                gains[row as usize] -= weights[number];
                latest[number] = earlier;
            }
            rest = tail;
        }
    }
    order.extend(left);
    order
}

/// The weights of the model's values, unless all are alike.
pub(crate) fn model_weights(model: &Model) -> Option<impl Fn(Choice) -> f64> {
    let is_weighted =
        model.factors.iter().flat_map(|factor| &factor.values).any(|value| value.weight != 1);
    is_weighted.then_some(|choice| f64::from(model.value(choice).weight))
}

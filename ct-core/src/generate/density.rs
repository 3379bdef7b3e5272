//! The density algorithm (Bryce and Colbourn): one row at a time, for a list of tuples.
//!
//! Each cell gets the value that would cover the most tuples if the undecided cells were then
//! drawn at random. A row is thus at least as good as the average one.

use crate::lean::CollectVec;
use crate::model::agrees;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::TupleList;
use crate::{Choice, Row, ValueId};

/// Short lists afford several tries: as many as fit this many choices, up to [`MAX_TRIES`].
const CHOICES_PER_ROW: usize = 6_000;
const MAX_TRIES: usize = 12;

/// A valid row with at least one of `tuples`, all of which must be possible, and many if it can.
/// Cells that cover nothing keep the value in `preferred`, as far as the row stays valid.
pub(crate) fn dense_row(
    tuples: &TupleList,
    solver: &mut Solver,
    preferred: &[ValueId],
    rng: &mut Rng,
) -> Row {
    let index = Index::new(tuples, solver.levels());
    let tries =
        (CHOICES_PER_ROW / tuples.choices.len().max(1)).clamp(1, MAX_TRIES).min(tuples.len());
    let first = index.row(tuples.get(rng.below(tuples.len())), solver, preferred, rng);
    if tries == 1 {
        return first;
    }
    let mut rows = Vec::with_capacity(tries);
    for _ in 1..tries {
        let seed = tuples.get(rng.below(tuples.len()));
        rows.push(index.row(seed, solver, preferred, rng));
    }
    // The last of equals is taken, so the first try wins a tie.
    rows.push(first);
    let covered = |row: &Row| tuples.iter().filter(|tuple| agrees(tuple, row)).count();
    rows.into_iter().max_by_key(covered).expect("there is a first try")
}

/// Like [`dense_row`], but the row has `fixed`, which the valid row `preferred` has too.
pub(crate) fn dense_row_with(
    fixed: &[Choice],
    tuples: &TupleList,
    solver: &mut Solver,
    preferred: &[ValueId],
    rng: &mut Rng,
) -> Row {
    Index::new(tuples, solver.levels()).row(fixed, solver, preferred, rng)
}

/// The tuples by factor.
struct Index {
    /// For each factor, where its entries end.
    ends: Vec<usize>,
    /// A tuple's position, and the value that it needs of the factor.
    entries: Vec<(u32, ValueId)>,
    /// For each tuple, the chance that a random row has it.
    chances: Vec<f32>,
}

impl Index {
    fn new(tuples: &TupleList, levels: &[usize]) -> Self {
        let choices = tuples.choices.as_slice();
        let tuple_ends = tuples.ends.as_slice();
        let mut index = Index {
            ends: vec![0; levels.len() + 1],
            entries: vec![(0, 0); choices.len()],
            chances: vec![1.0; tuples.len()],
        };
        let ends = &mut index.ends[..];
        let entries = &mut index.entries[..];
        let chances = &mut index.chances[..];
        let mut at = 0;
        while at < choices.len() {
            ends[choices[at].factor + 1] += 1;
            at += 1;
        }
        // Each factor's mark starts where its entries do, and moves to their end as they are filled in.
        for factor in 1..ends.len() {
            ends[factor] += ends[factor - 1];
        }
        let mut at = 0;
        let mut tuple = 0;
        while at < choices.len() {
            while at == tuple_ends[tuple] {
                tuple += 1;
            }
            let Choice { factor, value } = choices[at];
            entries[ends[factor]] = (tuple as u32, value);
            ends[factor] += 1;
            chances[tuple] /= levels[factor] as f32;
            at += 1;
        }
        index
    }

    /// A valid row with `seed`, whose other cells are decided one by one in a random order.
    fn row(
        &self,
        seed: &[Choice],
        solver: &mut Solver,
        preferred: &[ValueId],
        rng: &mut Rng,
    ) -> Row {
        // The seed is possible, so only a spent budget leaves it without a row.
        let mut row = solver.nearest(preferred, seed).unwrap_or_else(|| solver.witness());
        let mut decided = vec![false; row.len()];
        for choice in seed {
            decided[choice.factor] = true;
        }
        let mut chances = self.chances.clone();
        let mut scores = Vec::new();
        let others: Vec<usize> =
            rng.permutation(row.len()).into_iter().filter(|&factor| !decided[factor]).collect_vec();
        for factor in seed.iter().map(|choice| choice.factor).chain(others) {
            let levels = solver.levels()[factor];
            let start = if factor == 0 { 0 } else { self.ends[factor - 1] };
            let entries = &self.entries[start..self.ends[factor]];
            scores.clear();
            scores.resize(levels, 0.0f32);
            let chances = chances.as_mut_slice();
            let scores = scores.as_mut_slice();
            let mut rest = entries;
            while let [(tuple, value), tail @ ..] = rest {
                scores[*value as usize] += chances[*tuple as usize];
                rest = tail;
            }
            while !decided[factor] {
                let mut best = row[factor] as usize;
                for value in 0..levels {
                    if scores[value] > scores[best] {
                        best = value;
                    }
                }
                if scores[best] == 0.0 {
                    break;
                }
                // If the constraints refuse this value, the next best gets its turn.
                scores[best] = 0.0;
                let choice = Choice { factor, value: best as ValueId };
                decided[factor] = solver.impose(&mut row, &[choice], &decided);
            }
            // Tuples with the chosen value are now likelier, and the others are out of reach.
            let chosen = row[factor];
            let mut rest = entries;
            while let [(tuple, value), tail @ ..] = rest {
                chances[*tuple as usize] *= if *value == chosen { levels as f32 } else { 0.0 };
                rest = tail;
            }
        }
        row
    }
}

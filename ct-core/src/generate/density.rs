//! The density algorithm (Bryce and Colbourn): one row at a time, for a list of tuples.
//!
//! Each cell gets the value that would cover the most tuples if the undecided cells were then
//! drawn at random. A row is thus at least as good as the average one.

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
    let mut attempt = || index.row(tuples.get(rng.below(tuples.len())), solver, preferred, rng);
    let covered = |row: &Row| tuples.iter().filter(|tuple| agrees(tuple, row)).count();
    let first = attempt();
    if tries == 1 {
        return first;
    }
    let rows = (1..tries).map(|_| attempt()).chain([first]);
    rows.max_by_key(covered).expect("there is a first try")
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
        let (choices, tuple_ends) = (tuples.choices.as_slice(), tuples.ends.as_slice());
        let mut index = Index {
            ends: vec![0; levels.len() + 1],
            entries: vec![(0, 0); choices.len()],
            chances: vec![1.0; tuples.len()],
        };
        let (ends, entries, chances) =
            (&mut index.ends[..], &mut index.entries[..], &mut index.chances[..]);
        let mut at = 0;
        while at < choices.len() {
            ends[choices[at].factor + 1] += 1;
            at += 1;
        }
        (1..ends.len()).for_each(|factor| ends[factor] += ends[factor - 1]);
        let (mut at, mut tuple) = (0, 0);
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
        seed.iter().for_each(|choice| decided[choice.factor] = true);
        let (mut chances, mut scores) = (self.chances.clone(), Vec::new());
        let others: Vec<usize> =
            rng.permutation(row.len()).into_iter().filter(|&factor| !decided[factor]).collect();
        for factor in seed.iter().map(|choice| choice.factor).chain(others) {
            let levels = solver.levels()[factor];
            let entries = &self.entries
                [if factor == 0 { 0 } else { self.ends[factor - 1] }..self.ends[factor]];
            scores.clear();
            scores.resize(levels, 0.0f32);
            let (chances, scores) = (chances.as_mut_slice(), scores.as_mut_slice());
            let mut rest = entries;
            while let [(tuple, value), tail @ ..] = rest {
                scores[*value as usize] += chances[*tuple as usize];
                rest = tail;
            }
            while !decided[factor] {
                let best = (0..levels).fold(row[factor] as usize, |best, v| {
                    if scores[v] > scores[best] { v } else { best }
                });
                if std::mem::take(&mut scores[best]) == 0.0 {
                    break;
                }
                decided[factor] =
                    solver.impose(&mut row, &[Choice { factor, value: best as ValueId }], &decided);
            }
            let (chosen, mut rest) = (row[factor], entries);
            while let [(tuple, value), tail @ ..] = rest {
                chances[*tuple as usize] *= if *value == chosen { levels as f32 } else { 0.0 };
                rest = tail;
            }
        }
        row
    }
}

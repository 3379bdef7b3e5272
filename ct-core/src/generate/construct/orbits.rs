//! Pairwise arrays whose columns are a few base columns, each turned through cycles of rows.
//!
//! The symmetry shrinks the search enough to reach sizes that plain search misses for three and
//! four values, such as 15 rows for twenty factors of three.

use crate::rng::Rng;
use crate::{Row, ValueId};

/// The chance of accepting a move, for each pair that it loses.
const TOLERANCE: f64 = 0.1;

/// The shape of such an array.
#[derive(Clone, Copy)]
pub(super) struct Orbits {
    pub(super) values: usize,
    /// How many rows a cycle has, and so how many columns a base column gives.
    pub(super) cycle: usize,
    /// A multiple of `cycle`, and at most 64.
    pub(super) rows: usize,
    pub(super) bases: usize,
}

impl Orbits {
    /// The array, if annealing finds it before `budget` is spent.
    pub(super) fn search(self, budget: &mut u64, rng: &mut Rng) -> Option<Vec<Row>> {
        let Orbits { values, cycle, rows, bases } = self;
        // For each column and value, the rows that have it.
        let mut masks = vec![0u64; bases * cycle * values];
        let mut cells: Vec<Vec<usize>> = (0..bases)
            .map(|_| rng.permutation(rows).iter().map(|at| at % values).collect())
            .collect();
        for (base, row) in (0..bases).flat_map(|base| (0..rows).map(move |row| (base, row))) {
            self.toggle(&mut masks, base, row, cells[base][row]);
        }
        while (0..bases).any(|base| self.missing(&masks, base) > 0) {
            let base = rng.below(bases);
            let mut missing = self.missing(&masks, base);
            for _ in 0..rows {
                *budget = budget.checked_sub((masks.len() * values / 2) as u64)?;
                let (first, second) = (rng.below(rows), rng.below(rows));
                // Swaps keep a column balanced, which nearly all good columns are.
                let changes = match rng.below(4) {
                    0 => vec![(first, rng.below(values))],
                    _ => vec![(first, cells[base][second]), (second, cells[base][first])],
                };
                let flip = |masks: &mut [u64], cells: &[usize]| {
                    for &(row, value) in &changes {
                        self.toggle(masks, base, row, cells[row]);
                        self.toggle(masks, base, row, value);
                    }
                };
                if changes[0].1 == cells[base][first] {
                    continue;
                }
                flip(&mut masks, &cells[base]);
                let now = self.missing(&masks, base);
                if (missing..now).all(|_| rng.fraction() < TOLERANCE) {
                    changes.iter().for_each(|&(row, value)| cells[base][row] = value);
                    missing = now;
                } else {
                    flip(&mut masks, &cells[base]);
                }
                if missing == 0 {
                    break;
                }
            }
        }
        let value_in = |column: &[u64], row: usize| {
            column.iter().position(|mask| mask >> row & 1 == 1).unwrap_or(0) as ValueId
        };
        Some(
            (0..rows)
                .map(|row| masks.chunks(values).map(|column| value_in(column, row)).collect())
                .collect(),
        )
    }

    /// Adds or removes one cell of a base column, and its images in the columns turned from it.
    fn toggle(self, masks: &mut [u64], base: usize, row: usize, value: usize) {
        let (start, mut turn) = (row - row % self.cycle, 0);
        while turn < self.cycle {
            masks[(base * self.cycle + turn) * self.values + value] ^=
                1 << (start + (row + turn) % self.cycle);
            turn += 1;
        }
    }

    /// How many pairs one base column lacks with other columns, counting those alike by symmetry once.
    fn missing(self, masks: &[u64], base: usize) -> usize {
        let own = base * self.cycle * self.values;
        let (turned, next) =
            (own + (self.cycle / 2 + 1) * self.values, own + self.cycle * self.values);
        let (mut missing, mut other) = (0, if own == 0 { self.values } else { 0 });
        while other < masks.len() {
            let mut value = own;
            while value < own + self.values {
                missing += (masks[value] & masks[other] == 0) as usize;
                value += 1;
            }
            other += 1;
            other = if other == own {
                own + self.values
            } else if other == turned {
                next
            } else {
                other
            };
        }
        missing
    }
}

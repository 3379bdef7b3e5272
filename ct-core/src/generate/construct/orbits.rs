//! Pairwise arrays whose columns are a few base columns, each turned through cycles of rows.
//!
//! The symmetry shrinks the search enough to reach sizes that plain search misses for three and
//! four values, such as 15 rows for thirteen factors of three.

use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::{Row, ValueId};

/// The chance of accepting a move, for each pair that it loses.
const TOLERANCE: f64 = 0.1;

/// One move in this many sets a cell. The others are swaps, which keep a column balanced, as nearly
/// all good columns are.
const SET_CELL_ONE_IN: usize = 4;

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
        let mut cells: Vec<Vec<usize>> = Vec::new();
        for base in 0..bases {
            let column: Vec<usize> =
                rng.permutation(rows).iter().map(|at| at % values).collect_vec();
            for (row, &value) in column.iter().enumerate() {
                self.toggle(&mut masks, base, row, value);
            }
            cells.push(column);
        }
        while (0..bases).any(|base| self.missing(&masks, base) > 0) {
            let base = rng.below(bases);
            let mut missing = self.missing(&masks, base);
            for _ in 0..rows {
                *budget = budget.checked_sub((masks.len() * values / 2) as u64)?;
                let changes = self.draw_move(&cells[base], rng);
                let (first, new_value) = changes[0];
                if new_value == cells[base][first] {
                    continue;
                }
                self.flip(&mut masks, base, &cells[base], &changes);
                let now = self.missing(&masks, base);
                if tolerates(now.saturating_sub(missing), rng) {
                    for &(row, value) in &changes {
                        cells[base][row] = value;
                    }
                    missing = now;
                } else {
                    self.flip(&mut masks, base, &cells[base], &changes);
                }
                if missing == 0 {
                    break;
                }
            }
        }
        Some(self.to_rows(&masks))
    }

    /// Random changes to a base column, each a row and its new value.
    fn draw_move(self, column: &[usize], rng: &mut Rng) -> Vec<(usize, usize)> {
        let first = rng.below(self.rows);
        let second = rng.below(self.rows);
        if rng.below(SET_CELL_ONE_IN) == 0 {
            vec![(first, rng.below(self.values))]
        } else {
            vec![(first, column[second]), (second, column[first])]
        }
    }

    /// Makes `changes` to a base column in `masks`, or undoes them if they have been made.
    fn flip(self, masks: &mut [u64], base: usize, column: &[usize], changes: &[(usize, usize)]) {
        for &(row, value) in changes {
            self.toggle(masks, base, row, column[row]);
            self.toggle(masks, base, row, value);
        }
    }

    /// The array that `masks` stand for.
    fn to_rows(self, masks: &[u64]) -> Vec<Row> {
        let value_in = |column: &[u64], row: usize| {
            column.iter().position(|mask| mask >> row & 1 == 1).unwrap_or(0) as ValueId
        };
        (0..self.rows)
            .map(|row| masks.chunks(self.values).map(|column| value_in(column, row)).collect_vec())
            .collect_vec()
    }

    /// Adds or removes one cell of a base column, and its images in the columns turned from it.
    fn toggle(self, masks: &mut [u64], base: usize, row: usize, value: usize) {
        let start = row - row % self.cycle;
        let mut turn = 0;
        while turn < self.cycle {
            masks[(base * self.cycle + turn) * self.values + value] ^=
                1 << (start + (row + turn) % self.cycle);
            turn += 1;
        }
    }

    /// How many pairs one base column lacks with other columns, counting those alike by symmetry once.
    fn missing(self, masks: &[u64], base: usize) -> usize {
        let own = base * self.cycle * self.values;
        let turned = own + (self.cycle / 2 + 1) * self.values;
        let next = own + self.cycle * self.values;
        let mut missing = 0;
        let mut other = if own == 0 { self.values } else { 0 };
        while other < masks.len() {
            let mut value = own;
            while value < own + self.values {
                missing += (masks[value] & masks[other] == 0) as usize;
                value += 1;
            }
            other += 1;
            // Skips the column itself, and the later turns, which mirror the earlier ones.
            if other == own {
                other = own + self.values;
            } else if other == turned {
                other = next;
            }
        }
        missing
    }
}

/// Draws whether to accept a move that loses so many pairs.
fn tolerates(lost: usize, rng: &mut Rng) -> bool {
    for _ in 0..lost {
        if rng.fraction() >= TOLERANCE {
            return false;
        }
    }
    true
}

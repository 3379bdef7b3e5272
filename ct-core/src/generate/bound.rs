//! A number of rows that no covering array can go below.

use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::solve::Solver;
use crate::tuples::{Layer, Part};
use crate::{Row, SortOnce, ValueId};

/// How many cells may be read before settling for the bound found so far.
const MAX_WORK: usize = 30_000;

/// The most wanted tuples on any one set of factors: each needs a row of its own.
/// `rows` must cover `part`, so that they show which tuples are possible.
pub(super) fn lower_bound(part: &Part, rows: &[Row]) -> usize {
    let mut best = 0;
    for (layer, waived) in part.layers.iter().zip(&part.waived) {
        let mut walk = Walk { solver: &part.solver, layer, waived, rows, best, work: 0 };
        walk.visit(0, 0, 1, &vec![0; rows.len()]);
        best = walk.best;
    }
    best
}

/// A branch-and-bound walk over the factor sets of a layer, whose factors have falling levels.
struct Walk<'a> {
    solver: &'a Solver,
    layer: &'a Layer,
    waived: &'a Bits,
    rows: &'a [Row],
    best: usize,
    work: usize,
}

impl Walk<'_> {
    /// `numbers` has, for each row, the number of its tuple on the `place` factors chosen so far.
    fn visit(&mut self, place: usize, from: usize, product: usize, numbers: &[u32]) {
        let layer = self.layer;
        if place == layer.strength {
            self.best = self.best.max(self.count_wanted(numbers));
            return;
        }
        let levels = |position: usize| self.solver.levels()[layer.factors[position]];
        for position in from..=layer.factors.len() - (layer.strength - place) {
            let at_most = (position..position + layer.strength - place)
                .map(levels)
                .fold(product, usize::saturating_mul);
            let cannot_improve = at_most <= self.best || self.best == self.rows.len();
            let has_done_enough = self.work > MAX_WORK && self.best > 0;
            if cannot_improve || has_done_enough {
                return;
            }
            self.work += self.rows.len();
            let value = |row: &Row| -> ValueId { row[layer.factors[position]] };
            let longer: Vec<u32> = self
                .rows
                .iter()
                .zip(numbers)
                .map(|(row, n)| n + layer.term(place, position, value(row)))
                .collect_vec();
            self.visit(place + 1, position + 1, product * levels(position), &longer);
        }
    }

    /// How many different tuples `numbers` has that are not waived.
    fn count_wanted(&self, numbers: &[u32]) -> usize {
        let mut distinct: Vec<u32> =
            numbers.iter().copied().filter(|&n| !self.waived.has(n as usize)).collect_vec();
        distinct.order();
        distinct.dedup();
        distinct.len()
    }
}

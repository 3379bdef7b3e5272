//! Running a small cube whole, which leaves no doubt about it.

use super::inside;
use super::knowledge::Knowledge;
use super::theory::Hypothesis;
use crate::model::Cube;
use crate::solve::Solver;
use crate::{Choice, Row, ValueId};

/// A cube is small if no more of its rows than this are left to run…
const FEW_LEFT: usize = 64;

/// …or if it has no more than this in all. Pairs are then a weak check, since a few scattered passes
/// would slip through them.
const FEW_ROWS: usize = 100;

/// So many rows of a small cube are run although they will probably be skipped.
const FEW_SKIPS: usize = 12;

/// The rows of `fault` that have yet to run, if it is small. Rows that have an invalid value which it
/// does not name are left out.
pub(super) fn rows_left(known: &Knowledge, fault: &Hypothesis) -> Option<Vec<Row>> {
    let mut done = fault.trials(&known.evidence);
    done.retain(|trial| known.evidence.believes(trial));
    if done.len() as f64 == inside::size(known, &fault.cube) {
        return Some(Vec::new());
    }
    let Some(solver) = known.solver_within(&fault.cube, &|_| false) else {
        return Some(Vec::new());
    };
    let most = FEW_LEFT.max(FEW_ROWS.saturating_sub(done.len()));
    let mut rows = Rows::new(solver, &fault.cube);
    let mut left = Vec::new();
    loop {
        let trial = known.evidence.get(&rows.row);
        if !trial.is_some_and(|trial| known.evidence.believes(trial)) {
            left.push(rows.row.clone());
        }
        if left.len() > most {
            return None;
        }
        if !rows.advance() {
            return Some(left);
        }
    }
}

/// Those of them that are worth running. Rows like those that were skipped may each take a time limit
/// to say nothing, so many are not.
pub(super) fn rows_to_run(known: &Knowledge, fault: &Hypothesis) -> Vec<Row> {
    let mut rows = rows_left(known, fault).unwrap_or_default();
    let may_be_skipped = |row: &Row| {
        let mut hypotheses = known.theory.hypotheses().iter();
        hypotheses.any(|other| !other.is_fault() && other.cube.contains(row))
    };
    if rows.iter().filter(|row| may_be_skipped(row)).count() > FEW_SKIPS {
        rows.retain(|row| !may_be_skipped(row));
    }
    rows
}

/// Goes through the rows of a solver, as an odometer does.
struct Rows<'c> {
    solver: Solver,
    cube: &'c Cube,
    row: Row,
    /// For each factor, the value that it had when an earlier one last moved. It goes round to that.
    starts: Row,
}

impl<'c> Rows<'c> {
    fn new(solver: Solver, cube: &'c Cube) -> Self {
        let row = solver.witness();
        Rows { solver, cube, starts: row.clone(), row }
    }

    /// Moves the last factor that can move, given those before it. Returns whether there was one.
    fn advance(&mut self) -> bool {
        let mut is_kept = vec![true; self.row.len()];
        for factor in (0..self.row.len()).rev() {
            is_kept[factor] = false;
            let level = self.solver.levels()[factor] as ValueId;
            let mut value = (self.row[factor] + 1) % level;
            while value != self.starts[factor] {
                let is_in_cube = self.cube.side(factor).is_none_or(|side| side.has(value));
                let choices = [Choice { factor, value }];
                if is_in_cube && self.solver.impose(&mut self.row, &choices, &is_kept) {
                    self.starts[factor + 1..].copy_from_slice(&self.row[factor + 1..]);
                    return true;
                }
                value = (value + 1) % level;
            }
        }
        false
    }
}

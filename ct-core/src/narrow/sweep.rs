//! A series of reruns that covers a list of tuples, in few rows.

use crate::generate::{dense_row, dense_row_with};
use crate::model::Cube;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::TupleList;
use crate::{Row, Schema};

/// How many further goals a row is searched for. Each may take a complete search.
const MERGES_TRIED: usize = 24;

/// What is left to cover, in the rows that a solver allows.
#[derive(Clone)]
pub(super) struct Sweep {
    /// All of these are possible.
    tuples: TupleList,
    /// Cubes that should each have a row. Those that cannot are dropped as they come up.
    goals: Vec<Cube>,
    solver: Solver,
}

impl Sweep {
    /// The sweep for those of `tuples` that are possible, and for `goals`. `None` if there are none.
    pub(super) fn new(mut tuples: TupleList, goals: Vec<Cube>, mut solver: Solver) -> Option<Self> {
        tuples.retain(|tuple| solver.is_possible(tuple));
        let has_work = !tuples.is_empty() || !goals.is_empty();
        has_work.then_some(Sweep { tuples, goals, solver })
    }

    /// A row with much of what is left, and otherwise like `preferred`.
    pub(super) fn next_row(&mut self, preferred: &Row, rng: &mut Rng) -> Option<Row> {
        let row = match self.row_for_goals(preferred, rng) {
            Some(row) => row,
            None if self.tuples.is_empty() => return None,
            None => dense_row(&self.tuples, &mut self.solver, preferred, rng),
        };
        self.tuples.remove_covered(&row);
        self.goals.retain(|goal| !goal.contains(&row));
        Some(row)
    }

    /// A row in one goal, and in as many more as go with it. Its other cells cover tuples.
    fn row_for_goals(&mut self, preferred: &Row, rng: &mut Rng) -> Option<Row> {
        let (mut cube, mut row) = loop {
            let goal = self.goals.pop()?;
            if let Some(row) = self.solver.nearest_within(preferred, &goal) {
                break (goal, row);
            }
        };
        let mut tried = 0;
        for at in rng.permutation(self.goals.len()) {
            if !cube.meets(&self.goals[at]) {
                continue;
            }
            let both = cube.intersection(&self.goals[at]);
            if let Some(better) = self.solver.nearest_within(&row, &both) {
                cube = both;
                row = better;
            }
            tried += 1;
            if tried == MERGES_TRIED {
                break;
            }
        }
        let fixed = Schema::of_row(&row, cube.factors());
        Some(dense_row_with(fixed.choices(), &self.tuples, &mut self.solver, &row, rng))
    }
}

//! A series of reruns that covers a list of tuples, in few rows.

use super::knowledge::Knowledge;
use crate::generate::{dense_row, dense_row_with};
use crate::lean::CollectVec;
use crate::model::Cube;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::TupleList;
use crate::{Row, Schema, SortOnce};

/// How many further goals a row is searched for. Each may take a complete search.
const MERGES_TRIED: usize = 24;

/// Of more tuples than this, most are covered before anyone need ask whether they are possible.
const MAX_SIFTED: usize = 5_000;

/// What is left to cover, in the rows that a solver allows.
#[derive(Clone)]
pub(super) struct Sweep {
    /// The last of these is possible, and so are all if they are sifted.
    tuples: TupleList,
    are_sifted: bool,
    /// Cubes that should each have a row. Those that cannot are dropped as they come up.
    goals: Vec<Cube>,
    solver: Solver,
}

impl Sweep {
    /// The sweep for those of `tuples` that are possible, and for `goals`. `None` if there are none.
    pub(super) fn new(tuples: TupleList, goals: Vec<Cube>, solver: Solver) -> Option<Self> {
        let mut sweep = Sweep { tuples, are_sifted: false, goals, solver };
        if sweep.tuples.len() > MAX_SIFTED {
            sweep.drop_plainly_impossible();
        }
        sweep.sift();
        let has_work = !sweep.tuples.is_empty() || !sweep.goals.is_empty();
        has_work.then_some(sweep)
    }

    /// Drops the tuples in which one value is impossible, or forces another factor's value to differ.
    fn drop_plainly_impossible(&mut self) {
        let levels = self.solver.levels().to_vec();
        // For each factor and value that has come up, the choices that it forces if it is possible.
        let mut forced: Vec<Vec<Option<Option<Schema>>>> =
            levels.iter().map(|&count| vec![None; count]).collect_vec();
        self.tuples.retain(|tuple| {
            tuple.iter().all(|&choice| {
                let closure =
                    forced[choice.factor][usize::from(choice.value)].get_or_insert_with(|| {
                        let is_possible = self.solver.is_possible(&[choice]);
                        is_possible.then(|| self.solver.closure(&[choice]).into_iter().collect())
                    });
                let Some(closure) = closure else { return false };
                tuple
                    .iter()
                    .all(|own| closure.value(own.factor).is_none_or(|value| value == own.value))
            })
        });
    }

    /// Drops impossible tuples: all from a short list, and from a long one those at its end.
    fn sift(&mut self) {
        while self.tuples.len() > MAX_SIFTED {
            if self.solver.is_possible(self.tuples.get(self.tuples.len() - 1)) {
                return;
            }
            self.tuples.pop();
        }
        if !std::mem::replace(&mut self.are_sifted, true) {
            self.tuples.retain(|tuple| self.solver.is_possible(tuple));
        }
    }

    /// A row with much of what is left, and otherwise like `preferred`.
    pub(super) fn next_row(
        &mut self,
        known: &Knowledge,
        preferred: &Row,
        rng: &mut Rng,
    ) -> Option<Row> {
        let cheap = self.row_with_known_setting(known, preferred, rng);
        let row = match cheap.or_else(|| self.row_for_goals(preferred, rng)) {
            Some(row) => row,
            None if self.tuples.is_empty() => return None,
            None if self.are_sifted => dense_row(&self.tuples, &mut self.solver, preferred, rng),
            None => {
                let last = self.tuples.get(self.tuples.len() - 1);
                let row = self.solver.nearest(preferred, last)?;
                dense_row_with(last, &self.tuples, &mut self.solver, &row, rng)
            }
        };
        self.tuples.remove_covered(&row);
        self.sift();
        self.goals.retain(|goal| !goal.contains(&row));
        Some(row)
    }

    /// A row with something that is left: in the latest setting of the costly factors if that has any,
    /// and else in the one that has been run and has most.
    fn row_with_known_setting(
        &mut self,
        known: &Knowledge,
        preferred: &Row,
        rng: &mut Rng,
    ) -> Option<Row> {
        let mut choices = Vec::new();
        for setting in known.settings() {
            let cube = known.cube_of(&setting);
            let goals = self.goals.iter().filter(|goal| goal.meets(&cube)).count();
            let tuples = self.tuples.iter().filter_map(|tuple| setting.union(tuple)).count();
            choices.push((setting, goals + tuples));
        }
        choices.get_mut(1..)?.order_by_key(|&(_, count)| std::cmp::Reverse(count));
        for (setting, _) in choices {
            let cube = known.cube_of(&setting);
            let goals = self.goals.iter().filter(|goal| goal.meets(&cube));
            let tuples = self.tuples.iter().filter_map(|tuple| setting.union(tuple));
            let starts = goals.map(|goal| goal.intersection(&cube));
            let found = starts.chain(tuples.map(|both| known.cube_of(&both))).find_map(|start| {
                let row = self.solver.nearest_within(preferred, &start)?;
                Some((start, row))
            });
            if let Some((start, row)) = found {
                return Some(self.enriched(start, row, rng));
            }
        }
        None
    }

    /// A row in one goal, and in as many more as go with it. Its other cells cover tuples.
    fn row_for_goals(&mut self, preferred: &Row, rng: &mut Rng) -> Option<Row> {
        loop {
            let goal = self.goals.pop()?;
            if let Some(row) = self.solver.nearest_within(preferred, &goal) {
                return Some(self.enriched(goal, row, rng));
            }
        }
    }

    /// `row` moved within `cube`, into as many goals and tuples as it can have.
    fn enriched(&mut self, mut cube: Cube, mut row: Row, rng: &mut Rng) -> Row {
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
        dense_row_with(fixed.choices(), &self.tuples, &mut self.solver, &row, rng)
    }
}

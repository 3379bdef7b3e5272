//! Weighted tabu search: drop the row that matters least, repair the coverage, and repeat.

mod step;

use super::counts::Counts;
use super::incidence::Incidence;
use super::job::{Job, Progress};
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::Part;
use crate::{Choice, FactorId, Row, Schema, ValueId};

/// Adding up the losses of this many cells counts as touching one tuple.
const LOSSES_PER_WORK: usize = 8;

/// What a unit of the solver's work costs, in tuples.
const SOLVER_WORK: u64 = 4;

/// The solver's work is charged once in this many steps, so that most steps need not ask for it.
const STEPS_PER_SOLVER_CHARGE: u64 = 64;

/// A cell may change again after this many steps at the soonest, so that a move is not just undone.
const MIN_TENURE: u64 = 2;

/// Fewer than this many steps are added to that at random, so that moves do not go in a circle.
const TENURE_SPREAD: usize = 3;

/// A covering array that is being shrunk.
pub(super) struct Search<'a> {
    solver: &'a mut Solver,
    rng: &'a mut Rng,
    counts: Counts<'a>,
    incidence: Incidence,
    rows: Box<[Box<[ValueId]>]>,
    /// The numbers of the rows that have not been dropped, ascending.
    alive: Vec<usize>,
    /// For each of the first rows, the cells that an included schema fixes.
    pinned: Box<[Box<[bool]>]>,
    /// For each row and factor, the step at which the cell may change again.
    tabu_until: Box<[u64]>,
    width: usize,
    step: u64,
    /// The step at which a row was last dropped.
    dropped_at: u64,
    /// For each choice of the picked tuple, the rows that lack only that, each with its gain.
    moves: Box<[Vec<(usize, i64)>]>,
    picked: Vec<Choice>,
}

impl<'a> Search<'a> {
    /// `rows` must cover `part`, and start with one row for each of `included`.
    pub(super) fn new(
        part: &'a mut Part,
        rows: Vec<Row>,
        included: &[Schema],
        rng: &'a mut Rng,
    ) -> Self {
        let width = part.solver.levels().len();
        let counts = Counts::new(&part.layers, &part.waived, &rows, width);
        let mut incidence = Incidence::new(part.solver.levels());
        for (id, row) in rows.iter().enumerate() {
            for (factor, &value) in row.iter().enumerate() {
                incidence.toggle(id, Choice { factor, value });
            }
        }
        let pinned =
            |schema: &Schema| (0..width).map(|factor| schema.value(factor).is_some()).collect();
        Search {
            solver: &mut part.solver,
            rng,
            moves: vec![Vec::new(); counts.uncovered.stride].into(),
            counts,
            incidence,
            alive: (0..rows.len()).collect_vec(),
            pinned: included.iter().map(pinned).collect(),
            tabu_until: vec![0; rows.len() * width].into(),
            rows: rows.into_iter().map(Vec::into_boxed_slice).collect(),
            width,
            step: 0,
            dropped_at: 0,
            picked: Vec::new(),
        }
    }

    /// The smallest covering array found within `budget`. It stops at `floor` rows, and when a
    /// good share of the budget has gone by without progress.
    pub(super) fn shrink(
        mut self,
        floor: usize,
        budget: u64,
        patience: u64,
        job: &Job,
    ) -> Vec<Row> {
        let mut best = Vec::new();
        let mut solver_work = self.solver.work();
        let mut progressed_at = 0;
        loop {
            if self.counts.uncovered.tuples.is_empty() {
                let least = self.least_needed_row();
                self.counts.work += (self.alive.len() * self.width / LOSSES_PER_WORK) as u64;
                let Some((loss, at)) = least else { return self.rows() };
                if self.alive.len() <= floor {
                    return self.rows();
                }
                // Without a loss the rows still cover everything, and the next round saves fewer.
                if loss > 0 {
                    best = self.rows();
                }
                progressed_at = self.counts.work;
                let share = (progressed_at as f64 / budget as f64).min(1.0);
                job.report(Progress::Shrinking { rows: self.alive.len(), share });
                self.drop_row(at);
            } else if self.counts.work >= budget.min(progressed_at + patience) {
                return best;
            } else {
                self.take_step();
                if self.step.is_multiple_of(STEPS_PER_SOLVER_CHARGE) {
                    let now = self.solver.work();
                    self.counts.work += SOLVER_WORK * (now - solver_work);
                    solver_work = now;
                }
            }
        }
    }

    /// The rows, with each cell that covers nothing alone set to the first of `favourites` for its
    /// factor that it can take.
    pub(super) fn favour(mut self, favourites: &[Vec<ValueId>]) -> Vec<Row> {
        for row in 0..self.rows.len() {
            for (factor, values) in favourites.iter().enumerate() {
                for &value in values {
                    let choice = Choice { factor, value };
                    if self.rows[row][factor] == value
                        || self.counts.loss(row, factor) > 0
                        || self.is_pinned(row, factor)
                    {
                        break;
                    } else if self.solver.allows_change(&mut self.rows[row], choice) {
                        self.change(row, choice);
                        break;
                    }
                }
            }
        }
        self.rows()
    }

    fn rows(&self) -> Vec<Row> {
        self.alive.iter().map(|&row| self.rows[row].to_vec()).collect_vec()
    }

    #[inline(always)]
    fn is_pinned(&self, row: usize, factor: FactorId) -> bool {
        row < self.pinned.len() && self.pinned[row][factor]
    }

    /// The least loss of a row that may be dropped, and that row's position in `alive`.
    fn least_needed_row(&self) -> Option<(i64, usize)> {
        let droppable = self.alive.iter().enumerate().skip(self.pinned.len());
        droppable.map(|(at, &row)| (self.counts.row_loss(row), at)).min()
    }

    fn drop_row(&mut self, at: usize) {
        let row = self.alive.remove(at);
        self.dropped_at = self.step;
        self.counts.remove_row(row, &self.rows[row]);
        for (factor, &value) in self.rows[row].iter().enumerate() {
            self.incidence.toggle(row, Choice { factor, value });
        }
    }

    fn change(&mut self, row: usize, choice: Choice) {
        self.incidence.toggle(row, Choice { value: self.rows[row][choice.factor], ..choice });
        self.incidence.toggle(row, choice);
        self.counts.change(row, &mut self.rows[row], choice);
        let tenure = MIN_TENURE + self.rng.below(TENURE_SPREAD) as u64;
        self.tabu_until[row * self.width + choice.factor] = self.step + tenure;
    }
}

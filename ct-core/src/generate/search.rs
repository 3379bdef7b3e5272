//! Weighted tabu search: drop the row that matters least, repair the coverage, and repeat.

use super::counts::Counts;
use super::incidence::Incidence;
use super::job::{Job, Progress};
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::Part;
use crate::{Choice, FactorId, Row, Schema, ValueId};

/// What a step costs besides the tuples that it touches, in tuples.
const STEP_WORK: u64 = 100;

/// After this many steps on one size, losing moves are made more often.
const STEPS_UNTIL_BOLD: u64 = 20_000;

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

/// A change of one cell.
#[derive(Clone, Copy)]
struct Move {
    row: usize,
    choice: Choice,
    score: i64,
    tabu_until: u64,
}

/// A way to cover a tuple.
enum Edit {
    Cell(Move),
    Row { row: usize, cells: Row, score: i64 },
}

impl Edit {
    /// The weight that it covers, less the weight that it uncovers.
    fn score(&self) -> i64 {
        match self {
            Edit::Cell(Move { score, .. }) | Edit::Row { score, .. } => *score,
        }
    }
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
            row.iter()
                .enumerate()
                .for_each(|(factor, &value)| incidence.toggle(id, Choice { factor, value }));
        }
        let pinned =
            |schema: &Schema| (0..width).map(|factor| schema.value(factor).is_some()).collect();
        Search {
            solver: &mut part.solver,
            rng,
            moves: vec![Vec::new(); counts.uncovered.stride].into(),
            counts,
            incidence,
            alive: (0..rows.len()).collect(),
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
        let (mut solver_work, mut progressed_at) = (self.solver.work(), 0);
        loop {
            if self.counts.uncovered.tuples.is_empty() {
                let droppable = self.alive.iter().enumerate().skip(self.pinned.len());
                let least = droppable.map(|(at, &row)| (self.counts.row_loss(row), at)).min();
                self.counts.work += (self.alive.len() * self.width / 8) as u64;
                let Some((loss, at)) = least.filter(|_| self.alive.len() > floor) else {
                    return self.rows();
                };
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
                if self.step.is_multiple_of(64) {
                    let before = std::mem::replace(&mut solver_work, self.solver.work());
                    self.counts.work += 4 * (solver_work - before);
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
        self.alive.iter().map(|&row| self.rows[row].to_vec()).collect()
    }

    #[inline(always)]
    fn is_pinned(&self, row: usize, factor: FactorId) -> bool {
        row < self.pinned.len() && self.pinned[row][factor]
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
        self.tabu_until[row * self.width + choice.factor] =
            self.step + 2 + self.rng.below(3) as u64;
    }

    /// Covers one uncovered tuple, at the least loss.
    fn take_step(&mut self) {
        self.step += 1;
        self.counts.work += STEP_WORK;
        let position = self.rng.below(self.counts.uncovered.tuples.len());
        let mut tuple = std::mem::take(&mut self.picked);
        tuple.clear();
        tuple.extend_from_slice(self.counts.uncovered.tuple(position));
        self.list_moves(&tuple);
        self.add_gains(&tuple);
        let (valid, blocked) = self.best_moves(&tuple);
        let best = blocked
            .and_then(|blocked| self.repaired(blocked, valid, &tuple))
            .or(valid.map(Edit::Cell));
        let score = best.as_ref().map_or(-1, Edit::score);
        // Weight on a plateau too, now and then, or a few moves that cancel out could go on for ever.
        if score < 0 || (score == 0 && self.rng.below(16) == 0) {
            self.counts.add_weight(position);
        }
        // Mostly it pays to wait until the weight has made a move worth its loss. After a long time
        // without progress, it pays to be bolder.
        let caution = if self.step - self.dropped_at < STEPS_UNTIL_BOLD { 20 } else { 3 };
        let edit = match best {
            Some(_) if score < 0 && self.rng.below(caution) != 0 => None,
            None if self.rng.below(16) == 0 => {
                let rows = [(); 4].map(|()| self.alive[self.rng.below(self.alive.len())]);
                rows.into_iter()
                    .filter_map(|row| self.forced(row, &tuple, 0))
                    .max_by_key(Edit::score)
            }
            best => best,
        };
        match edit {
            Some(Edit::Cell(Move { row, choice, .. })) => self.change(row, choice),
            Some(Edit::Row { row, cells, .. }) => {
                for (factor, &value) in cells.iter().enumerate() {
                    if self.rows[row][factor] != value {
                        self.change(row, Choice { factor, value });
                    }
                }
            }
            None => {}
        }
        self.picked = tuple;
    }

    /// Finds the rows that are one cell away from `tuple`.
    fn list_moves(&mut self, tuple: &[Choice]) {
        let mut place = 0;
        while place < tuple.len() {
            self.moves[place].clear();
            place += 1;
        }
        let (mut block, blocks) = (0, (self.rows.len() + 63) >> 6);
        self.counts.work += (blocks * tuple.len()) as u64;
        while block < blocks {
            let (mut lacking, mut lacking_twice, mut present, mut place) = (0, 0, 0, 0);
            while place < tuple.len() {
                let rows = self.incidence.rows(block, tuple[place]);
                (lacking_twice, lacking, present) =
                    (lacking_twice | lacking & !rows, lacking | !rows, present | rows);
                place += 1;
            }
            if tuple.len() == 1 {
                // Dropped rows have no values at all, which one missing value cannot tell.
                let others = (0..self.solver.levels()[tuple[0].factor] as ValueId)
                    .map(|value| Choice { value, ..tuple[0] });
                present = others.fold(0, |rows, other| rows | self.incidence.rows(block, other));
            }
            let mut near = present & !lacking_twice;
            while near != 0 {
                let row = block * 64 + near.trailing_zeros() as usize;
                near &= near - 1;
                let mut place = 0;
                while self.rows[row][tuple[place].factor] == tuple[place].value {
                    place += 1;
                }
                let factor = tuple[place].factor;
                self.counts.work += 2;
                if self.tabu_until[row * self.width + factor] <= self.step
                    && !self.is_pinned(row, factor)
                {
                    self.moves[place].push((row, 0));
                }
            }
            block += 1;
        }
    }

    /// Credits each move with the uncovered tuples that it would cover.
    fn add_gains(&mut self, tuple: &[Choice]) {
        let uncovered = &self.counts.uncovered;
        let (opens, choices) = (uncovered.tuples.as_slice(), uncovered.choices.as_slice());
        let (mut place, mut work) = (0, opens.len() * tuple.len());
        while place < tuple.len() {
            let (moves, Choice { factor, value }) =
                (self.moves[place].as_mut_slice(), tuple[place]);
            let (mut at, count) = (0, if moves.is_empty() { 0 } else { opens.len() });
            while at < count {
                let (start, end) =
                    (at * uncovered.stride, at * uncovered.stride + opens[at].strength);
                let mut shared = start;
                while shared < end
                    && (choices[shared].factor != factor || choices[shared].value != value)
                {
                    shared += 1;
                }
                let mut next = if shared < end { moves.len() } else { 0 };
                work += next;
                while next > 0 {
                    next -= 1;
                    let (row, mut other) = (&*self.rows[moves[next].0], start);
                    while other < end
                        && (other == shared || row[choices[other].factor] == choices[other].value)
                    {
                        other += 1;
                    }
                    if other == end {
                        moves[next].1 += opens[at].weight;
                    }
                }
                at += 1;
            }
            place += 1;
        }
        self.counts.work += work as u64;
    }

    /// The best move that keeps its row valid, and the best that does not. Of equals, the oldest.
    fn best_moves(&mut self, tuple: &[Choice]) -> (Option<Move>, Option<Move>) {
        fn beats(challenger: &Move, holder: &Option<Move>) -> bool {
            let Some(holder) = holder else { return true };
            challenger.score > holder.score
                || (challenger.score == holder.score && challenger.tabu_until < holder.tabu_until)
        }
        let (mut valid, mut blocked, mut place) = (None, None, 0);
        while place < tuple.len() {
            let (choice, mut moves) = (tuple[place], self.moves[place].as_slice());
            let is_free = !self.solver.constrains(choice);
            while let [(row, gain), rest @ ..] = moves {
                let (row, score) = (*row, *gain - self.counts.loss(*row, choice.factor));
                let candidate = Move {
                    row,
                    choice,
                    score,
                    tabu_until: self.tabu_until[row * self.width + choice.factor],
                };
                if beats(&candidate, &valid) {
                    if is_free || self.solver.allows_change(&mut self.rows[row], choice) {
                        valid = Some(candidate);
                    } else if beats(&candidate, &blocked) {
                        blocked = Some(candidate);
                    }
                }
                moves = rest;
            }
            place += 1;
        }
        (valid, blocked)
    }

    /// The `blocked` move with the other changes that make it valid, if that beats the `valid` one.
    fn repaired(&mut self, blocked: Move, valid: Option<Move>, tuple: &[Choice]) -> Option<Edit> {
        let beats_valid = |score: i64| valid.is_none_or(|valid| score > valid.score);
        let gain = blocked.score + self.counts.loss(blocked.row, blocked.choice.factor);
        beats_valid(blocked.score)
            .then(|| self.forced(blocked.row, tuple, gain))?
            .filter(|edit| beats_valid(edit.score()))
    }

    /// `row` with `tuple` and whatever else the constraints then requirements, scored as `gain` less the
    /// losses of the cells that change.
    fn forced(&mut self, row: usize, tuple: &[Choice], gain: i64) -> Option<Edit> {
        let mut target = self.rows[row].to_vec();
        let kept = self.pinned.get(row).map_or(&[][..], |pinned| pinned);
        let clashes = |choice: &Choice| {
            self.is_pinned(row, choice.factor) && target[choice.factor] != choice.value
        };
        if tuple.iter().any(clashes) || !self.solver.impose(&mut target, tuple, kept) {
            return None;
        }
        self.counts.work += self.width as u64 / 2;
        let (old, new, mut loss, mut factor) = (&*self.rows[row], target.as_slice(), 0, 0);
        while factor < self.width {
            loss += if old[factor] == new[factor] { 0 } else { self.counts.loss(row, factor) };
            factor += 1;
        }
        Some(Edit::Row { row, cells: target, score: gain - loss })
    }
}

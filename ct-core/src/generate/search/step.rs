//! One step of the search: pick an uncovered tuple, rate the ways to cover it, and perhaps take one.

use super::Search;
use crate::{Choice, Row, ValueId};

/// What a step costs besides the tuples that it touches, in tuples.
const STEP_WORK: u64 = 100;

/// What it costs to look at a row that is one cell away from the picked tuple, in tuples.
const MOVE_WORK: u64 = 2;

/// Comparing this many cells of a forced row counts as touching one tuple.
const COMPARED_CELLS_PER_WORK: u64 = 2;

/// One in this many steps on a plateau adds weight, or moves that cancel out could go on for ever.
const PLATEAU_WEIGHT_ONE_IN: usize = 16;

/// One in this many losing moves is made: mostly it pays to wait until the weight makes up the loss.
const CAUTIOUS_LOSS_ONE_IN: usize = 20;

/// The same after a long time without progress, when it pays to be bolder.
const BOLD_LOSS_ONE_IN: usize = 3;

/// After this many steps on one size, losing moves are made more often.
const STEPS_UNTIL_BOLD: u64 = 20_000;

/// One in this many steps that find no move forces the tuple into a row, or it might stay uncovered.
const FORCE_ONE_IN: usize = 16;

/// How many random rows are tried for that, so that one with a small loss can be taken.
const FORCED_ROWS: usize = 4;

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

impl Search<'_> {
    /// Covers one uncovered tuple, at the least loss.
    pub(super) fn take_step(&mut self) {
        self.step += 1;
        self.counts.work += STEP_WORK;
        let position = self.rng.below(self.counts.uncovered.tuples.len());
        let mut tuple = std::mem::take(&mut self.picked);
        tuple.clear();
        tuple.extend_from_slice(self.counts.uncovered.tuple(position));
        self.list_moves(&tuple);
        self.add_gains(&tuple);
        let best = self.best_edit(&tuple);
        // To have no edit counts as a loss.
        let score = best.as_ref().map_or(-1, Edit::score);
        if score < 0 || (score == 0 && self.rng.below(PLATEAU_WEIGHT_ONE_IN) == 0) {
            self.counts.add_weight(position);
        }
        if let Some(edit) = self.decide(best, &tuple) {
            self.apply(edit);
        }
        self.picked = tuple;
    }

    /// The best of the listed moves, with other changes to its row if the constraints need them.
    fn best_edit(&mut self, tuple: &[Choice]) -> Option<Edit> {
        let (valid, blocked) = self.best_moves(tuple);
        if let Some(blocked) = blocked
            && let Some(edit) = self.repaired(blocked, valid, tuple)
        {
            return Some(edit);
        }
        valid.map(Edit::Cell)
    }

    /// What to do, given the `best` edit: a losing one is seldom made, and a missing one seldom forced.
    fn decide(&mut self, best: Option<Edit>, tuple: &[Choice]) -> Option<Edit> {
        let Some(best) = best else {
            if self.rng.below(FORCE_ONE_IN) != 0 {
                return None;
            }
            return self.forced_at_random(tuple);
        };
        let is_bold = self.step - self.dropped_at >= STEPS_UNTIL_BOLD;
        let one_in = if is_bold { BOLD_LOSS_ONE_IN } else { CAUTIOUS_LOSS_ONE_IN };
        if best.score() < 0 && self.rng.below(one_in) != 0 {
            return None;
        }
        Some(best)
    }

    /// The best way to force `tuple` into one of a few random rows. Of equals, the last.
    fn forced_at_random(&mut self, tuple: &[Choice]) -> Option<Edit> {
        let mut best: Option<Edit> = None;
        for _ in 0..FORCED_ROWS {
            let row = self.alive[self.rng.below(self.alive.len())];
            let Some(edit) = self.forced(row, tuple, 0) else { continue };
            if best.as_ref().is_none_or(|best| edit.score() >= best.score()) {
                best = Some(edit);
            }
        }
        best
    }

    fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Cell(Move { row, choice, .. }) => self.change(row, choice),
            Edit::Row { row, cells, .. } => {
                for (factor, &value) in cells.iter().enumerate() {
                    if self.rows[row][factor] != value {
                        self.change(row, Choice { factor, value });
                    }
                }
            }
        }
    }

    /// Finds the rows that are one cell away from `tuple`.
    fn list_moves(&mut self, tuple: &[Choice]) {
        let mut place = 0;
        while place < tuple.len() {
            self.moves[place].clear();
            place += 1;
        }
        let mut block = 0;
        let blocks = (self.rows.len() + 63) >> 6;
        self.counts.work += (blocks * tuple.len()) as u64;
        while block < blocks {
            let mut lacking = 0;
            let mut lacking_twice = 0;
            let mut present = 0;
            let mut place = 0;
            while place < tuple.len() {
                let rows = self.incidence.rows(block, tuple[place]);
                lacking_twice |= lacking & !rows;
                lacking |= !rows;
                present |= rows;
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
                self.counts.work += MOVE_WORK;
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
        let opens = uncovered.tuples.as_slice();
        let choices = uncovered.choices.as_slice();
        let mut place = 0;
        let mut work = opens.len() * tuple.len();
        while place < tuple.len() {
            let moves = self.moves[place].as_mut_slice();
            let Choice { factor, value } = tuple[place];
            let mut at = 0;
            let count = if moves.is_empty() { 0 } else { opens.len() };
            while at < count {
                let start = at * uncovered.stride;
                let end = start + opens[at].strength;
                // Only a tuple with the move's choice can gain from it.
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
                    // The row must have the rest of that tuple already.
                    let row = &*self.rows[moves[next].0];
                    let mut other = start;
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
        let mut valid = None;
        let mut blocked = None;
        let mut place = 0;
        while place < tuple.len() {
            let choice = tuple[place];
            let mut moves = self.moves[place].as_slice();
            let is_free = !self.solver.constrains(choice);
            while let [(row, gain), rest @ ..] = moves {
                let row = *row;
                let score = *gain - self.counts.loss(row, choice.factor);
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
        if !beats_valid(blocked.score) {
            return None;
        }
        let gain = blocked.score + self.counts.loss(blocked.row, blocked.choice.factor);
        let edit = self.forced(blocked.row, tuple, gain)?;
        if beats_valid(edit.score()) { Some(edit) } else { None }
    }

    /// `row` with `tuple` and whatever else the constraints then require, scored as `gain` less the
    /// losses of the cells that change.
    fn forced(&mut self, row: usize, tuple: &[Choice], gain: i64) -> Option<Edit> {
        let mut target = self.rows[row].to_vec();
        let kept = self.pinned.get(row).map_or(&[][..], |pinned| pinned);
        let clashes = |choice: &Choice| {
            self.is_pinned(row, choice.factor) && target[choice.factor] != choice.value
        };
        if tuple.iter().any(clashes) {
            return None;
        }
        let is_possible = self.solver.impose(&mut target, tuple, kept);
        if !is_possible {
            return None;
        }
        self.counts.work += self.width as u64 / COMPARED_CELLS_PER_WORK;
        let old = &*self.rows[row];
        let new = target.as_slice();
        let mut loss = 0;
        let mut factor = 0;
        while factor < self.width {
            if old[factor] != new[factor] {
                loss += self.counts.loss(row, factor);
            }
            factor += 1;
        }
        Some(Edit::Row { row, cells: target, score: gain - loss })
    }
}

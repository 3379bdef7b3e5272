//! IPOG (Lei et al.): grows an array one factor at a time, first along its rows, then by new rows.

use super::incidence::Incidence;
use crate::bits::{Bits, ones};
use crate::rng::Rng;
use crate::solve::Solver;
use crate::tuples::{FREE, Layer, Part, Scratch};
use crate::{Choice, FactorId, Row, Schema, SortOnce, ValueId};

/// Rows that cover `part`. They start with one row for each of `included`, which must be possible.
pub(super) fn grow(part: &mut Part, included: &[Schema], rng: &mut Rng) -> Vec<Row> {
    let Part { solver, order, layers, waived, .. } = part;
    let mut array = Array { rows: Vec::new(), incidence: Incidence::new(solver.levels()), solver };
    for schema in included {
        array.add_row(schema.choices());
    }
    // For each layer, how many of its factors have been added.
    let mut positions = vec![0; layers.len()];
    for (placed, &factor) in order.iter().enumerate() {
        let mut fronts = Vec::new();
        for ((layer, waived), position) in layers.iter().zip(&*waived).zip(&mut positions) {
            if layer.factors.get(*position) != Some(&factor) {
                continue;
            }
            if *position + 1 >= layer.strength {
                let levels = array.solver.levels()[factor];
                fronts.push(Front::new(layer, waived, *position, levels));
            }
            *position += 1;
        }
        array.grow_along(factor, &mut fronts, rng);
        fronts.order_by_key(|front| std::cmp::Reverse(front.layer.strength));
        for front in &fronts {
            array.grow_down(front, placed + 1);
        }
    }
    array.finish(rng)
}

/// The uncovered tuples of one layer that end in the factor being added.
struct Front<'a> {
    layer: &'a Layer,
    position: usize,
    /// For each stem (a tuple without its last choice), the values that it has yet to meet.
    wanted: Box<[u64]>,
    words: usize,
    remaining: usize,
    scratch: Scratch,
}

impl<'a> Front<'a> {
    fn new(layer: &'a Layer, waived: &Bits, position: usize, levels: usize) -> Self {
        let stems = layer.block(position, 0).len();
        let words = levels.div_ceil(64);
        let mut all = Bits::new(levels);
        for value in 0..levels {
            all.insert(value);
        }
        let mut wanted: Box<[u64]> = all.words.repeat(stems).into();
        let mut remaining = stems * levels;
        for value in 0..levels {
            let block = layer.block(position, value as ValueId);
            let waived_words = &waived.words[block.start / 64..block.end.div_ceil(64)];
            if waived_words.iter().any(|&word| word != 0) {
                for (stem, _) in block.enumerate().filter(|&(_, number)| waived.has(number)) {
                    wanted[stem * words + value / 64] ^= 1 << (value % 64);
                    remaining -= 1;
                }
            }
        }
        Front { layer, position, wanted, words, remaining, scratch: Scratch::default() }
    }

    /// Adds to `gains` what each value would cover in `row`, and lists the stems that matter.
    fn score(&mut self, row: &[ValueId], gains: &mut [u32], open: &mut Vec<u32>) {
        let mut stems = self.layer.stems(row, self.position, &mut self.scratch);
        open.clear();
        while let [stem, rest @ ..] = stems {
            let mut word = 0;
            let mut any = 0;
            while word < self.words {
                let mut values = self.wanted[*stem as usize * self.words + word];
                any |= values;
                while values != 0 {
                    gains[word * 64 + values.trailing_zeros() as usize] += 1;
                    values &= values - 1;
                }
                word += 1;
            }
            if any != 0 {
                open.push(*stem);
            }
            stems = rest;
        }
    }

    /// Records that each of `stems` has met `value`.
    fn cover(&mut self, mut stems: &[u32], value: ValueId) {
        let word = value as usize / 64;
        let bit = value % 64;
        while let [stem, rest @ ..] = stems {
            let values = &mut self.wanted[*stem as usize * self.words + word];
            self.remaining -= (*values >> bit & 1) as usize;
            *values &= !(1 << bit);
            stems = rest;
        }
    }
}

/// A row with open cells, and a valid way to fill them.
struct Draft {
    cells: Row,
    is_set: Vec<bool>,
    witness: Row,
}

struct Array<'a> {
    rows: Vec<Draft>,
    incidence: Incidence,
    solver: &'a mut Solver,
}

impl Array<'_> {
    fn add_row(&mut self, choices: &[Choice]) {
        let id = self.rows.len();
        let width = self.solver.levels().len();
        let witness = self.solver.witness();
        self.rows.push(Draft { cells: vec![FREE; width], is_set: vec![false; width], witness });
        for factor in 0..width {
            self.incidence.toggle(id, Choice { factor, value: FREE });
        }
        let placed = self.set(id, choices);
        debug_assert!(placed, "only possible tuples start a row");
    }

    /// Puts `choices` into a row that has no other values for them, if it can stay valid.
    fn set(&mut self, id: usize, choices: &[Choice]) -> bool {
        let row = &mut self.rows[id];
        if !self.solver.impose(&mut row.witness, choices, &row.is_set) {
            return false;
        }
        for &choice in choices {
            if !row.is_set[choice.factor] {
                row.is_set[choice.factor] = true;
                row.cells[choice.factor] = choice.value;
                self.incidence.toggle(id, Choice { value: FREE, ..choice });
                self.incidence.toggle(id, choice);
            }
        }
        true
    }

    /// Gives each row the value of `factor` that covers most, or none if none covers anything.
    fn grow_along(&mut self, factor: FactorId, fronts: &mut [Front], rng: &mut Rng) {
        let levels = self.solver.levels()[factor];
        let mut gains = vec![0; levels];
        let mut uses = vec![0u32; levels];
        let mut open = vec![Vec::new(); fronts.len()];
        let first = rng.below(levels);
        let closures = self.closures(factor);
        for id in 0..self.rows.len() {
            if fronts.iter().all(|front| front.remaining == 0) {
                return;
            }
            gains.fill(0);
            for (front, open) in fronts.iter_mut().zip(&mut open) {
                front.score(&self.rows[id].cells, &mut gains, open);
            }
            while !self.rows[id].is_set[factor] {
                let best = best_value(&gains, &uses, first);
                if gains[best] == 0 {
                    break;
                }
                // If the row cannot take this value, the next best gets its turn.
                gains[best] = 0;
                let Some(closure) = &closures[best] else { continue };
                let (_, fitting) = self.compare(id >> 6, 1 << (id & 63), closure);
                if fitting != 0 {
                    self.set(id, closure);
                }
            }
            let value = self.rows[id].cells[factor];
            if value != FREE {
                uses[value as usize] += 1;
                for (front, open) in fronts.iter_mut().zip(&open) {
                    front.cover(open, value);
                }
            }
        }
    }

    /// For each value of `factor` that is possible, that choice and those that it implies.
    fn closures(&mut self, factor: FactorId) -> Vec<Option<Vec<Choice>>> {
        let mut closures = vec![None; self.solver.levels()[factor]];
        for (value, closure) in closures.iter_mut().enumerate() {
            let choice = [Choice { factor, value: value as ValueId }];
            if self.solver.is_possible(&choice) {
                *closure = Some(self.solver.closure(&choice));
            }
        }
        closures
    }

    /// Fits each tuple that is left into the open cells of some row, or else into a new row.
    fn grow_down(&mut self, front: &Front, placed: usize) {
        let layer = front.layer;
        let mut tuple = vec![Choice { factor: 0, value: 0 }; layer.strength];
        // A tuple of all the factors so far fills its row, so no other need look there.
        let limit = if layer.strength == placed { self.rows.len() } else { usize::MAX };
        for (at, &values) in front.wanted.iter().enumerate().filter(|(_, values)| **values != 0) {
            for bit in ones(values) {
                let value = (at % front.words * 64 + bit) as ValueId;
                let stem = at / front.words;
                layer.decode(layer.block(front.position, value).start + stem, &mut tuple);
                if self.solver.is_possible(&tuple) {
                    self.fit(&tuple, limit);
                }
            }
        }
    }

    /// Puts `tuple` into a row, unless one has it. Only blocks with a row below `limit` are looked at.
    fn fit(&mut self, tuple: &[Choice], limit: usize) {
        let mut open = Vec::new();
        // Later rows have more open cells, and are the likelier to have gained the tuple by chance.
        let mut block = self.rows.len().min(limit).div_ceil(64);
        while block > 0 {
            block -= 1;
            let (having, fitting) = self.compare(block, u64::MAX, tuple);
            if having != 0 {
                return;
            } else if fitting != 0 {
                open.push((block, fitting));
            }
        }
        // With what the constraints imply written out, few rows seem to fit that do not.
        let closure = self.solver.closure(tuple);
        for (block, fitting) in open.into_iter().rev() {
            let (_, fitting) = self.compare(block, fitting, &closure[tuple.len()..]);
            for bit in ones(fitting) {
                let placed = self.set(block * 64 + bit, &closure);
                if placed {
                    return;
                }
            }
        }
        self.add_row(&closure);
    }

    /// Which of some rows of one block have all of `choices`, and which have no other values there.
    fn compare(&self, block: usize, rows: u64, mut choices: &[Choice]) -> (u64, u64) {
        let mut having = rows;
        let mut fitting = rows;
        while fitting != 0
            && let [choice, rest @ ..] = choices
        {
            let rows = self.incidence.rows(block, *choice);
            having &= rows;
            fitting &= rows | self.incidence.rows(block, Choice { value: FREE, ..*choice });
            choices = rest;
        }
        (having, fitting)
    }

    /// Fills the open cells at random, which covers tuples twice and so gives a search room.
    fn finish(self, rng: &mut Rng) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.rows.len());
        for Draft { is_set, mut witness, .. } in self.rows {
            for factor in (0..witness.len()).filter(|&factor| !is_set[factor]) {
                let value = rng.below(self.solver.levels()[factor]) as ValueId;
                if self.solver.allows_change(&mut witness, Choice { factor, value }) {
                    witness[factor] = value;
                }
            }
            rows.push(witness);
        }
        rows
    }
}

/// The value that gains most. Of equals the least used, and then the next from `first` on.
fn best_value(gains: &[u32], uses: &[u32], first: usize) -> usize {
    let mut best = first;
    for value in (first..gains.len()).chain(0..first) {
        if gains[value] > gains[best] || (gains[value] == gains[best] && uses[value] < uses[best]) {
            best = value;
        }
    }
    best
}

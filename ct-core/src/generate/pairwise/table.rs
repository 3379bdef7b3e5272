//! An array that is being changed, with what each cell alone covers.
//!
//! No count is kept for a pair, since there may be a hundred million. Its rows are those that hold both
//! of its symbols, and only a pair with fewer than two of them needs any care.

use super::exclusions::Pair;
use super::matrix::{self, Line, Matrix};
use super::weights::Weights;
use crate::solve::{Symbol, Symbols};
use crate::{Choice, FactorId, Row};

/// So many rows with a symbol are looked at whole. Two of them have most of its partners.
const ROWS_TO_FILTER_BY: usize = 8;

/// The position of a row. It stays when others are dropped.
pub(super) type Slot = usize;

/// A pair that no row has.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub(super) pair: Pair,
    pub(super) weight: i64,
}

/// Rows, and how they cover some pairs.
pub(super) struct Table<'a> {
    symbols: &'a Symbols,
    wanted: &'a Matrix,
    pub(super) rows: Vec<Row>,
    /// The slots that have a row.
    pub(super) alive: Vec<Slot>,
    /// For each slot its symbols, and for each symbol its slots.
    pub(super) contents: Matrix,
    pub(super) holders: Matrix,
    /// For each factor and slot, the weight of the pairs through that cell which no other row has.
    losses: Vec<i64>,
    /// For each slot, the same of all its pairs.
    pub(super) row_losses: Vec<i64>,
    pub(super) uncovered: Vec<Open>,
    pub(super) weights: Weights,
    /// Room for the partners that one row has, and two, and for those that are left.
    once: Box<Line>,
    twice: Box<Line>,
    rare: Vec<(Symbol, Option<Slot>)>,
    /// Words and cells looked at so far, as a measure of cost.
    pub(super) work: u64,
}

impl<'a> Table<'a> {
    /// `rows` must have all the `wanted` pairs.
    pub(super) fn new(symbols: &'a Symbols, wanted: &'a Matrix, rows: Vec<Row>) -> Self {
        let slots = rows.len();
        let mut table = Table {
            symbols,
            wanted,
            alive: (0..slots).collect(),
            contents: Matrix::new(slots, symbols.count()),
            holders: Matrix::new(symbols.count(), slots),
            losses: vec![0; symbols.factor_count() * slots],
            row_losses: vec![0; slots],
            uncovered: Vec::new(),
            weights: Weights::new(symbols.count()),
            once: vec![0; wanted.stride].into(),
            twice: vec![0; wanted.stride].into(),
            rare: Vec::new(),
            work: 0,
            rows,
        };
        for (slot, row) in table.rows.iter().enumerate() {
            for symbol in symbols.in_row(row) {
                matrix::insert(table.contents.line_mut(slot), symbol);
                matrix::insert(table.holders.line_mut(symbol), slot);
            }
        }
        table.visit_sole_pairs(|table, pair, slot| table.add_loss(pair, slot, 1));
        table
    }

    /// Calls `visit` with each wanted pair that only one row has, and with that row.
    pub(super) fn visit_sole_pairs(&mut self, mut visit: impl FnMut(&mut Self, Pair, Slot)) {
        for symbol in 0..self.symbols.count() {
            self.find_rare(symbol, None);
            for at in 0..self.rare.len() {
                if let (partner, Some(slot)) = self.rare[at]
                    && partner > symbol
                {
                    visit(self, [symbol, partner], slot);
                }
            }
        }
    }

    /// The rows that have not been dropped.
    pub(super) fn array(&self) -> Vec<Row> {
        self.alive.iter().map(|&slot| self.rows[slot].clone()).collect()
    }

    /// For each slot, what a change of its cell for `factor` would uncover.
    pub(super) fn losses_of(&self, factor: FactorId) -> &[i64] {
        &self.losses[factor * self.rows.len()..][..self.rows.len()]
    }

    /// Makes the uncovered pair at this position weigh more.
    pub(super) fn add_weight(&mut self, at: usize) {
        let open = &mut self.uncovered[at];
        open.weight += 1;
        self.weights.increase(open.pair);
    }

    /// Drops the row in `slot`.
    pub(super) fn remove_row(&mut self, slot: Slot) {
        self.alive.retain(|&other| other != slot);
        for symbol in Vec::from_iter(matrix::members(self.contents.line(slot))) {
            self.remove_symbol(symbol, slot);
        }
    }

    /// Gives some cells of the row in `slot` other values.
    pub(super) fn change_row(&mut self, slot: Slot, changes: &[Choice]) {
        for &Choice { factor, value } in changes {
            let old = std::mem::replace(&mut self.rows[slot][factor], value);
            self.remove_symbol(self.symbols.of(factor, old), slot);
        }
        for choice in changes {
            self.insert_symbol(self.symbols.of(choice.factor, choice.value), slot);
        }
        let contents = self.contents.line(slot);
        self.uncovered.retain(|open| !open.pair.iter().all(|&own| matrix::has(contents, own)));
        self.work += self.uncovered.len() as u64;
    }

    fn remove_symbol(&mut self, symbol: Symbol, slot: Slot) {
        matrix::remove(self.contents.line_mut(slot), symbol);
        matrix::remove(self.holders.line_mut(symbol), slot);
        self.find_rare(symbol, Some(slot));
        for at in 0..self.rare.len() {
            let (partner, other_holder) = self.rare[at];
            let pair = [symbol, partner];
            let weight = self.weights.of(pair);
            if let Some(other) = other_holder {
                self.add_loss(pair, other, weight);
            } else {
                self.add_loss(pair, slot, -weight);
                self.uncovered.push(Open { pair, weight });
            }
        }
    }

    fn insert_symbol(&mut self, symbol: Symbol, slot: Slot) {
        self.find_rare(symbol, Some(slot));
        for at in 0..self.rare.len() {
            let (partner, other_holder) = self.rare[at];
            let pair = [symbol, partner];
            match other_holder {
                Some(other) => self.add_loss(pair, other, -self.weights.of(pair)),
                None => self.add_loss(pair, slot, self.weights.of(pair)),
            }
        }
        matrix::insert(self.contents.line_mut(slot), symbol);
        matrix::insert(self.holders.line_mut(symbol), slot);
    }

    fn add_loss(&mut self, pair: Pair, slot: Slot, weight: i64) {
        for symbol in pair {
            self.losses[self.symbols.choice(symbol).factor * self.rows.len() + slot] += weight;
        }
        self.row_losses[slot] += weight;
    }

    /// Lists the wanted partners that at most one row has together with `symbol`, each with that row. With
    /// a slot, only the partners that are `within` it are looked at.
    fn find_rare(&mut self, symbol: Symbol, within: Option<Slot>) {
        let partners = self.wanted.line(symbol);
        self.rare.clear();
        if partners.iter().all(|&word| word == 0) {
            return;
        }
        let holders = self.holders.line(symbol);
        self.once.fill(0);
        self.twice.fill(0);
        let filters = if within.is_some() { ROWS_TO_FILTER_BY } else { usize::MAX };
        for slot in matrix::members(holders).take(filters) {
            let words = self.once.iter_mut().zip(&mut self.twice).zip(self.contents.line(slot));
            for ((once, twice), word) in words {
                *twice |= *once & word;
                *once |= word;
            }
            self.work += partners.len() as u64;
        }
        if let Some(slot) = within {
            for (twice, word) in self.twice.iter_mut().zip(self.contents.line(slot)) {
                *twice |= !word;
            }
        }
        'partners: for partner in matrix::difference(partners, &self.twice) {
            self.work += 4 + holders.len() as u64;
            let mut holder = None;
            for (at, (own, other)) in holders.iter().zip(self.holders.line(partner)).enumerate() {
                let both = own & other;
                if both != 0 && (holder.is_some() || !both.is_power_of_two()) {
                    continue 'partners;
                } else if both != 0 {
                    holder = Some(at * 64 + both.trailing_zeros() as usize);
                }
            }
            self.rare.push((partner, holder));
        }
        self.work += 3 * partners.len() as u64 + 20 * self.rare.len() as u64;
    }
}

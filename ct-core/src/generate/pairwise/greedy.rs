//! A first array, one row at a time.
//!
//! A row starts with a pair that no row has. It then takes value after value, those with the most
//! uncovered pairs first, while the rules draw the consequences. A pair that can start no row is
//! impossible, so the array also shows which values exclude each other.

use super::exclusions::{Exclusions, Pair};
use super::matrix::{self, Line, Matrix};
use crate::rng::Rng;
use crate::solve::{Stepwise, Symbol};
use crate::{Row, SortOnce, ValueId};

/// Makes rows for some pairs.
pub(super) struct Greedy<'a> {
    rules: &'a mut Stepwise,
    exclusions: &'a mut Exclusions,
    rng: &'a mut Rng,
    uncovered: Matrix,
    /// For each symbol, how many uncovered pairs it is in.
    degrees: Vec<usize>,
    /// For each symbol, whether all its uncovered pairs have been tried by themselves.
    is_sifted: Vec<bool>,
    /// The symbols that the row at hand has, and those that it can no longer take.
    taken: Box<Line>,
    barred: Box<Line>,
}

impl<'a> Greedy<'a> {
    pub(super) fn new(
        rules: &'a mut Stepwise,
        exclusions: &'a mut Exclusions,
        pairs: Matrix,
        rng: &'a mut Rng,
    ) -> Self {
        let count = rules.symbols.count();
        Greedy {
            rules,
            exclusions,
            rng,
            degrees: (0..count).map(|symbol| matrix::count(pairs.line(symbol))).collect(),
            is_sifted: vec![false; count],
            taken: vec![0; pairs.stride].into(),
            barred: vec![0; pairs.stride].into(),
            uncovered: pairs,
        }
    }

    /// A row with a pair that no earlier one has, if any is left.
    pub(super) fn next_row(&mut self) -> Option<Row> {
        while !self.rules.budget.is_spent() {
            let first = (0..self.degrees.len()).max_by_key(|&symbol| self.degrees[symbol])?;
            let partners = matrix::members(self.uncovered.line(first));
            let second = partners.max_by_key(|&symbol| self.degrees[symbol])?;
            match self.row_with(&[first, second]) {
                Some(row) => return Some(row),
                None => self.learn_from([first, second]),
            }
        }
        None
    }

    /// A row with the `needed` symbols and many uncovered pairs, if a valid one has them.
    pub(super) fn row_with(&mut self, needed: &[Symbol]) -> Option<Row> {
        self.taken.fill(0);
        self.barred.fill(0);
        self.note_settled(0);
        if !needed.iter().all(|&symbol| self.take(symbol)) {
            self.rules.retreat(0);
            return None;
        }
        let mut order = self.rng.permutation(self.degrees.len());
        order.retain(|&symbol| self.degrees[symbol] > 0);
        order.order_by_key(|&symbol| std::cmp::Reverse(self.degrees[symbol]));
        for symbol in order {
            if !matrix::has(&self.taken, symbol) && !matrix::has(&self.barred, symbol) {
                self.consider(symbol);
            }
        }
        let symbols = &self.rules.symbols;
        let random = |factor| self.rng.below(symbols.of_factor(factor).len()) as ValueId;
        let preferred = (0..symbols.factor_count()).map(random).collect();
        let row = self.rules.finish(needed, preferred)?;
        self.cover(&row);
        Some(row)
    }

    /// Gives the factor of `symbol` the value that covers most, or else takes a whole pair with `symbol`.
    fn consider(&mut self, symbol: Symbol) {
        let gain = |own: Symbol| matrix::count_common(self.uncovered.line(own), &self.taken);
        let mut best = symbol;
        let mut best_gain = gain(symbol);
        for sibling in self.rules.symbols.siblings(symbol) {
            let may_be_better = sibling != symbol && self.degrees[sibling] > best_gain;
            if may_be_better && !matrix::has(&self.barred, sibling) && gain(sibling) > best_gain {
                best = sibling;
                best_gain = gain(sibling);
            }
        }
        if best_gain > 0 {
            self.take(best);
            return;
        }
        let partners = matrix::difference(self.uncovered.line(symbol), &self.barred);
        if let Some(partner) = partners.max_by_key(|&partner| self.degrees[partner])
            && self.take(symbol)
        {
            self.take(partner);
        }
    }

    /// Puts `symbol` into the row at hand, if it can be there.
    fn take(&mut self, symbol: Symbol) -> bool {
        let mark = self.rules.mark();
        if matrix::has(&self.barred, symbol) || !self.rules.try_take(symbol) {
            matrix::insert(&mut self.barred, symbol);
            return false;
        }
        matrix::add_all(&mut self.barred, self.exclusions.of(symbol));
        self.note_settled(mark);
        true
    }

    fn note_settled(&mut self, mark: usize) {
        for settled in self.rules.settled_since(mark) {
            let set = if settled.is_taken { &mut self.taken } else { &mut self.barred };
            matrix::insert(set, settled.symbol);
        }
    }

    /// Takes the pairs of `row` as covered.
    fn cover(&mut self, row: &[ValueId]) {
        self.taken.fill(0);
        for symbol in self.rules.symbols.in_row(row) {
            matrix::insert(&mut self.taken, symbol);
        }
        for symbol in matrix::members(&self.taken) {
            if self.degrees[symbol] > 0 {
                let partners = self.uncovered.line_mut(symbol);
                self.degrees[symbol] -= matrix::count_common(partners, &self.taken);
                matrix::remove_all(partners, &self.taken);
            }
        }
    }

    /// Drops a `pair` that is in no valid row, and others that are likely to fail for the same reason.
    fn learn_from(&mut self, pair: Pair) {
        self.exclude(pair);
        for symbol in pair {
            if !std::mem::replace(&mut self.is_sifted[symbol], true) {
                self.sift(symbol);
            }
        }
    }

    /// Drops the uncovered pairs with `symbol` that are plainly impossible.
    fn sift(&mut self, symbol: Symbol) {
        let first_values = vec![0; self.rules.symbols.factor_count()];
        let is_alive = self.rules.finish(&[symbol], first_values).is_some();
        if !is_alive {
            self.exclusions.add_dead(symbol, &self.rules.symbols);
        }
        self.rules.try_take(symbol);
        let depth = self.rules.depth();
        for partner in Vec::from_iter(matrix::members(self.uncovered.line(symbol))) {
            if !is_alive || !self.rules.try_take(partner) {
                self.exclude([symbol, partner]);
            }
            self.rules.retreat(depth);
        }
        self.rules.retreat(0);
    }

    fn exclude(&mut self, pair: Pair) {
        self.exclusions.add(pair);
        self.uncovered.unlink(pair[0], pair[1]);
        for symbol in pair {
            self.degrees[symbol] -= 1;
        }
    }
}

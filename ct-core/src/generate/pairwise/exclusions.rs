//! Which values exclude each other, and which pairs are left to cover.

use super::matrix::{self, Line, Matrix};
use crate::solve::{Stepwise, Symbol, Symbols};

/// Two symbols of different factors.
pub(super) type Pair = [Symbol; 2];

/// The pairs of symbols that are known to be in no valid row.
pub(super) struct Exclusions {
    /// A symbol excludes its siblings. One that is in no valid row excludes all, even itself.
    matrix: Matrix,
    /// The symbols of the model's own factors come before this one, and those of helpers after.
    pub(super) first_helper: Symbol,
}

impl Exclusions {
    /// Those that show without a search. `width` is the number of factors that are no helpers.
    pub(super) fn by_propagation(rules: &mut Stepwise, width: usize) -> Self {
        let count = rules.symbols.count();
        let first_helper = rules.symbols.of_factor(width - 1).end;
        let mut exclusions = Exclusions { matrix: Matrix::new(count, count), first_helper };
        let mut implied = Vec::new();
        for symbol in 0..count {
            let mark = rules.mark();
            if !rules.try_take(symbol) {
                exclusions.add_dead(symbol, &rules.symbols);
            }
            for settled in rules.settled_since(mark) {
                if !settled.is_taken {
                    matrix::insert(exclusions.matrix.line_mut(symbol), settled.symbol);
                } else if settled.symbol != symbol {
                    implied.push([symbol, settled.symbol]);
                }
            }
            rules.retreat(0);
        }
        // Propagation may show from one side what it does not from the other.
        exclusions.matrix.make_symmetric();
        for [symbol, consequence] in implied {
            exclusions.matrix.add_line(symbol, consequence);
        }
        exclusions.matrix.make_symmetric();
        exclusions
    }

    /// The symbols that `symbol` excludes.
    pub(super) fn of(&self, symbol: Symbol) -> &Line {
        self.matrix.line(symbol)
    }

    pub(super) fn add(&mut self, [first, second]: Pair) {
        self.matrix.link(first, second);
    }

    /// Notes that no valid row has `symbol`.
    pub(super) fn add_dead(&mut self, symbol: Symbol, symbols: &Symbols) {
        for other in 0..symbols.count() {
            self.add([symbol, other]);
        }
    }

    /// How many possible pairs there are on the two factors, among those of most values, that have most.
    pub(super) fn most_on_two_factors(&self, symbols: &Symbols) -> usize {
        const FACTORS_TRIED: usize = 8;
        let mut factors =
            Vec::from_iter((0..symbols.factor_count()).map(|own| symbols.of_factor(own)));
        factors.retain(|own| own.start < self.first_helper);
        factors.sort_by_key(|own| std::cmp::Reverse(own.len()));
        factors.truncate(FACTORS_TRIED);
        let mut most = 0;
        for (at, firsts) in factors.iter().enumerate() {
            for seconds in &factors[..at] {
                let partners =
                    |own| seconds.clone().filter(|&other| !self.matrix.has(own, other)).count();
                most = most.max(firsts.clone().map(partners).sum());
            }
        }
        most
    }

    /// The pairs of the model's own symbols that are not known to be excluded.
    pub(super) fn other_pairs(&self, symbols: &Symbols) -> Matrix {
        let mut own = vec![0; self.matrix.stride];
        for symbol in 0..self.first_helper {
            matrix::insert(&mut own, symbol);
        }
        let mut pairs = Matrix::new(symbols.count(), symbols.count());
        for symbol in 0..self.first_helper {
            let partners = pairs.line_mut(symbol);
            partners.copy_from_slice(&own);
            matrix::remove_all(partners, self.of(symbol));
            matrix::remove(partners, symbol);
        }
        pairs
    }

    /// The possible pairs that no other implies. Call it once all exclusions are known.
    ///
    /// If `a` implies `b`, a row with `a, c` has `b, c` too. So `b, c` needs no care unless `a` and `c`
    /// exclude each other. That takes in fixed values, which all imply, and all but one of equivalent ones.
    pub(super) fn essential_pairs(&self, symbols: &Symbols) -> Matrix {
        let mut pairs = self.other_pairs(symbols);
        let mut implied_pairs = Matrix::new(symbols.count(), symbols.count());
        for strong in (0..self.first_helper).filter(|&symbol| !self.matrix.has(symbol, symbol)) {
            for weak in self.implied_by(strong, symbols) {
                if strong < weak || !self.implies(weak, strong, symbols) {
                    matrix::add_all(implied_pairs.line_mut(weak), pairs.line(strong));
                }
            }
        }
        for symbol in 0..self.first_helper {
            matrix::remove_all(pairs.line_mut(symbol), implied_pairs.line(symbol));
        }
        for symbol in 0..self.first_helper {
            for partner in Vec::from_iter(matrix::members(pairs.line(symbol))) {
                if implied_pairs.has(partner, symbol) {
                    matrix::remove(pairs.line_mut(symbol), partner);
                }
            }
        }
        pairs
    }

    /// The model's own symbols, of other factors, that every row with `symbol` has.
    fn implied_by(&self, symbol: Symbol, symbols: &Symbols) -> Vec<Symbol> {
        let excluded =
            matrix::members(self.of(symbol)).take_while(|&other| other < self.first_helper);
        let mut factors = Vec::from_iter(excluded.map(|other| symbols.choice(other).factor));
        factors.dedup();
        let mut implied = Vec::new();
        for factor in factors {
            let mut left =
                symbols.of_factor(factor).filter(|&other| !self.matrix.has(symbol, other));
            implied.extend(left.next().filter(|&only| only != symbol && left.next().is_none()));
        }
        implied
    }

    fn implies(&self, first: Symbol, second: Symbol, symbols: &Symbols) -> bool {
        symbols.siblings(second).all(|other| other == second || self.matrix.has(first, other))
    }
}

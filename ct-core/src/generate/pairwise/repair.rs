//! Putting a pair into a copy of a row, with the other changes that cost least.
//!
//! The cells that the pair excludes change first, and then those that the new values exclude. A longer
//! rule that breaks is satisfied by its cheapest value. No cell changes twice, so it may come to a dead
//! end, and only then does the row go to the solver.

use super::exclusions::{Exclusions, Pair};
use super::matrix::{self, Line};
use super::table::{Slot, Table};
use crate::rng::Rng;
use crate::solve::{Stepwise, Symbol, Symbols};
use crate::{Choice, FactorId, Row, SortOnce};

/// The copy, and what it takes to change it.
pub(super) struct Repair<'a> {
    symbols: &'a Symbols,
    exclusions: &'a Exclusions,
    pub(super) rules: &'a mut Stepwise,
    row: Row,
    pub(super) contents: Box<Line>,
    /// The factors whose cells have changed.
    pub(super) changed: Vec<FactorId>,
    /// The symbols that the values which have been put in exclude.
    barred: Box<Line>,
    /// Long rules that were broken, some perhaps satisfied since.
    broken: Vec<usize>,
    /// Words looked at so far, as a measure of cost.
    pub(super) work: u64,
}

impl<'a> Repair<'a> {
    pub(super) fn new(
        symbols: &'a Symbols,
        exclusions: &'a Exclusions,
        rules: &'a mut Stepwise,
    ) -> Self {
        let empty: Box<Line> = vec![0; symbols.count().div_ceil(64)].into();
        Repair {
            symbols,
            exclusions,
            rules,
            row: Row::new(),
            contents: empty.clone(),
            changed: Vec::new(),
            barred: empty,
            broken: Vec::new(),
            work: 0,
        }
    }

    /// The new values of the cells that have changed.
    pub(super) fn changes(&self) -> Vec<Choice> {
        self.changed.iter().map(|&factor| Choice { factor, value: self.row[factor] }).collect()
    }

    fn start(&mut self, table: &Table, slot: Slot) {
        self.row.clone_from(&table.rows[slot]);
        self.contents.copy_from_slice(table.contents.line(slot));
        self.barred.fill(0);
        self.changed.clear();
        self.broken.clear();
        self.work += 100 + 8 * self.barred.len() as u64;
    }

    /// Makes the copy a valid row with `pair`, like that in `slot`. `None` at a dead end.
    pub(super) fn locally(
        &mut self,
        table: &Table,
        slot: Slot,
        pair: Pair,
        rng: &mut Rng,
    ) -> Option<()> {
        self.start(table, slot);
        for symbol in pair {
            self.put(symbol);
        }
        let mut checked = 0;
        loop {
            self.replace_barred(rng)?;
            for &factor in &self.changed[checked..] {
                self.rules.add_broken(&self.row, factor, &mut self.broken);
            }
            checked = self.changed.len();
            while self.broken.last().is_some_and(|&rule| self.rules.holds(rule, &self.row)) {
                self.broken.pop();
            }
            let Some(rule) = self.broken.pop() else { return Some(()) };
            let way = self.cheapest_way(rule, table, slot, rng)?;
            self.put(way);
        }
    }

    /// Changes each cell whose value is barred.
    fn replace_barred(&mut self, rng: &mut Rng) -> Option<()> {
        let mut is_settled = false;
        while !is_settled {
            is_settled = true;
            self.work += self.barred.len() as u64;
            for word in 0..self.barred.len() {
                while let clashes @ 1.. = self.contents[word] & self.barred[word] {
                    let siblings =
                        self.symbols.siblings(word * 64 + clashes.trailing_zeros() as usize);
                    let start = siblings.start + rng.below(siblings.len());
                    let mut in_turn = (start..siblings.end).chain(siblings.start..start);
                    self.put(in_turn.find(|&other| !matrix::has(&self.barred, other))?);
                    is_settled = false;
                }
            }
        }
        Some(())
    }

    /// The symbol that satisfies the long `rule` and uncovers least.
    fn cheapest_way(
        &mut self,
        rule: usize,
        table: &Table,
        slot: Slot,
        rng: &mut Rng,
    ) -> Option<Symbol> {
        let ways = self.rules.ways_to_satisfy(rule)?;
        ways.filter(|&way| !matrix::has(&self.barred, way)).min_by_key(|&way| {
            self.work += 20 + self.barred.len() as u64;
            let displaced = matrix::common(self.exclusions.of(way), &self.contents);
            let loss = |symbol| table.losses_of(self.symbols.choice(symbol).factor)[slot];
            (displaced.map(loss).sum::<i64>(), rng.word())
        })
    }

    /// The same by a complete search, which keeps the cells that matter most as long as it can.
    pub(super) fn by_search(
        &mut self,
        table: &Table,
        slot: Slot,
        pair: Pair,
        rng: &mut Rng,
    ) -> Option<()> {
        self.start(table, slot);
        let mut factors = rng.permutation(self.row.len());
        factors.order_by_key(|&factor| -table.losses_of(factor)[slot]);
        let cells = factors.iter().map(|&factor| self.symbols.of(factor, self.row[factor]));
        for symbol in pair.into_iter().chain(cells) {
            self.rules.try_take(symbol);
        }
        self.work += 60 * factors.len() as u64;
        let row = self.rules.finish(&pair, self.row.clone())?;
        for symbol in self.symbols.in_row(&row) {
            self.set(symbol);
        }
        Some(())
    }

    /// Gives its factor the value `symbol`, for good.
    fn put(&mut self, symbol: Symbol) {
        self.set(symbol);
        matrix::add_all(&mut self.barred, self.exclusions.of(symbol));
        self.work += 10 + self.barred.len() as u64;
    }

    fn set(&mut self, symbol: Symbol) {
        let Choice { factor, value } = self.symbols.choice(symbol);
        if self.row[factor] != value {
            matrix::remove(&mut self.contents, self.symbols.of(factor, self.row[factor]));
            matrix::insert(&mut self.contents, symbol);
            self.row[factor] = value;
            self.changed.push(factor);
        }
    }
}

//! Weighted search: drop the row that matters least, cover its pairs in other rows, and repeat.
//!
//! A step picks an uncovered pair, and reckons for every row what taking it would gain and lose. The
//! most promising rows are [repaired](super::repair) in full, and the best of those changes.

use std::cmp::Reverse;

use super::clique;
use super::exclusions::{Exclusions, Pair};
use super::matrix::{self, Line};
use super::repair::Repair;
use super::table::{Slot, Table};
use crate::Choice;
use crate::rng::Rng;
use crate::solve::{Stepwise, Symbol, Symbols};

/// What a step costs besides the words and cells that it looks at.
const STEP_WORK: u64 = 200;

/// The most rows that one step repairs in full. More help only where long rules often break.
const MAX_REPAIRED: usize = 12;

/// A row that has changed rests for one step, and for fewer than this many more.
const TABU_SPREAD: usize = 3;

/// The estimate of a row that has been tried.
const TAKEN: i64 = i64::MIN;

/// An array that is being shrunk.
pub(super) struct Search<'a> {
    symbols: &'a Symbols,
    exclusions: &'a Exclusions,
    pub(super) table: Table<'a>,
    repair: Repair<'a>,
    /// For each slot, the step at which it may change again.
    tabu_until: Vec<u64>,
    step: u64,
    /// For each slot, what the picked pair would gain there if nothing but what it excludes changed.
    estimates: Vec<i64>,
    /// The symbols that the picked pair excludes.
    barred: Box<Line>,
}

/// A row, and what it may gain by the picked pair.
#[derive(Clone, Copy)]
struct Promise {
    slot: Slot,
    estimate: i64,
}

/// Changes to one row.
struct Move {
    slot: Slot,
    changes: Vec<Choice>,
    /// The weight that it covers, less the weight that it uncovers.
    score: i64,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        symbols: &'a Symbols,
        exclusions: &'a Exclusions,
        rules: &'a mut Stepwise,
        table: Table<'a>,
    ) -> Self {
        let slots = table.rows.len();
        Search {
            symbols,
            exclusions,
            repair: Repair::new(symbols, exclusions, rules),
            tabu_until: vec![0; slots],
            step: 0,
            estimates: vec![0; slots],
            barred: vec![0; table.contents.stride].into(),
            table,
        }
    }

    /// The cost so far, in units of about a nanosecond.
    pub(super) fn work(&self) -> u64 {
        self.table.work + self.repair.work + 10 * self.repair.rules.work()
    }

    /// The most pairs that exclude each other, as [`clique::largest`] finds them in these rows.
    pub(super) fn clique(&mut self, known: Vec<Pair>, budget: u64, rng: &mut Rng) -> Vec<Pair> {
        clique::largest(known, &mut self.table, self.repair.rules, self.exclusions, budget, rng)
    }

    /// Drops the row that matters least.
    pub(super) fn drop_row(&mut self) {
        let table = &mut self.table;
        let least = table.alive.iter().min_by_key(|&&slot| table.row_losses[slot]);
        table.remove_row(*least.expect("the bound keeps one row"));
    }

    /// Covers one uncovered pair at the least loss, and makes it weigh more unless that was a gain.
    pub(super) fn take_step(&mut self, rng: &mut Rng) {
        self.step += 1;
        let position = rng.below(self.table.uncovered.len());
        let pair = self.table.uncovered[position].pair;
        self.estimate(pair);
        let best = self.best_move(pair, rng);
        if best.as_ref().is_none_or(|best| best.score <= 0) {
            self.table.add_weight(position);
        }
        if let Some(Move { slot, changes, .. }) = best {
            self.table.change_row(slot, &changes);
            self.tabu_until[slot] = self.step + 2 + rng.below(TABU_SPREAD) as u64;
        }
    }

    /// Reckons for each row what taking `pair` would come to, if nothing changed but what it excludes.
    fn estimate(&mut self, pair: Pair) {
        self.barred.copy_from_slice(self.exclusions.of(pair[0]));
        matrix::add_all(&mut self.barred, self.exclusions.of(pair[1]));
        self.estimates.fill(0);
        let table = &self.table;
        let mut work = 4 * (self.barred.len() + self.estimates.len()) + 6 * table.uncovered.len();
        for symbol in matrix::members(&self.barred) {
            let losses = table.losses_of(self.symbols.choice(symbol).factor);
            work += 4 + table.holders.stride;
            for slot in matrix::members(table.holders.line(symbol)) {
                self.estimates[slot] -= losses[slot];
                work += 2;
            }
        }

        let is_barred = |symbol: Symbol| matrix::has(&self.barred, symbol);
        let is_forced = |own: Symbol| {
            self.symbols.siblings(own).all(|other| (other == own) != is_barred(other))
        };
        let mut sure_gain = 0;
        for open in table.uncovered.iter().filter(|open| !open.pair.into_iter().any(is_barred)) {
            let needed = match open.pair.map(is_forced) {
                [true, false] => open.pair[1],
                [false, true] => open.pair[0],
                [false, false] => continue,
                [true, true] => {
                    sure_gain += open.weight;
                    continue;
                }
            };
            for slot in matrix::members(table.holders.line(needed)) {
                self.estimates[slot] += open.weight;
                work += 2;
            }
        }
        for estimate in &mut self.estimates {
            *estimate += sure_gain;
        }
        self.table.work += STEP_WORK + work as u64;
    }

    /// The best of the moves that put `pair` into one of the most promising rows.
    fn best_move(&mut self, pair: Pair, rng: &mut Rng) -> Option<Move> {
        let favourite = self.take_most_promising()?;
        let mut best: Option<Move> = None;
        let mut next = Some(favourite);
        for _ in 0..MAX_REPAIRED {
            let Some(Promise { slot, estimate }) = next else { break };
            // A full repair seldom does better than its estimate.
            if best.as_ref().is_some_and(|best| best.score >= estimate) {
                break;
            }
            if self.repair.locally(&self.table, slot, pair, rng).is_some() {
                let score = self.score(slot);
                if best.as_ref().is_none_or(|best| score > best.score) {
                    best = Some(Move { slot, changes: self.repair.changes(), score });
                }
                if score >= estimate {
                    break;
                }
            }
            next = self.take_most_promising();
        }
        best.or_else(|| {
            let slot = favourite.slot;
            self.repair.by_search(&self.table, slot, pair, rng)?;
            Some(Move { slot, changes: self.repair.changes(), score: self.score(slot) })
        })
    }

    /// The row with the best estimate, of those that may change and have not been taken in this step.
    /// Of equals, the one that has waited longest.
    fn take_most_promising(&mut self) -> Option<Promise> {
        let mut best = None;
        let mut best_rank = (TAKEN, Reverse(0));
        for &slot in &self.table.alive {
            let rank = (self.estimates[slot], Reverse(self.tabu_until[slot]));
            if rank > best_rank && self.tabu_until[slot] <= self.step {
                best = Some(slot);
                best_rank = rank;
            }
        }
        self.table.work += self.table.alive.len() as u64;
        let slot = best?;
        Some(Promise { slot, estimate: std::mem::replace(&mut self.estimates[slot], TAKEN) })
    }

    /// That of the repaired copy of the row in `slot`.
    fn score(&mut self, slot: Slot) -> i64 {
        let Repair { contents, changed, .. } = &self.repair;
        let mut score = 0;
        for open in &self.table.uncovered {
            if open.pair.iter().all(|&symbol| matrix::has(contents, symbol)) {
                score += open.weight;
            }
        }
        for &factor in changed {
            score -= self.table.losses_of(factor)[slot];
        }
        self.table.work += (2 * self.table.uncovered.len() + 4 * changed.len()) as u64;
        score
    }
}

//! A lower bound: pairs of which no two fit in one row.
//!
//! An array of just that many rows has each such pair in one row only, and a search for a smaller one
//! keeps losing them. So the candidates are the pairs that have gained weight, and those that one row
//! has. A local search then swaps candidates into the set.

use std::cmp::Reverse;

use super::exclusions::{Exclusions, Pair};
use super::matrix::{self, Line};
use super::table::Table;
use crate::rng::Rng;
use crate::solve::{Stepwise, Symbol};

/// How many candidates there are for each row, and at least. More only slow the swaps.
const CANDIDATES_PER_ROW: usize = 8;
const MIN_CANDIDATES: usize = 400;

/// The first set may take this much work whatever the budget, which is enough for thousands of rows.
const MAX_FIRST_WORK: u64 = 1_000_000_000;

/// One swap in so many takes any candidate, whatever it displaces.
const SWAPS_PER_LEAP: usize = 50;

/// A set of such pairs among some candidates.
struct Clique<'a> {
    rules: &'a mut Stepwise,
    exclusions: &'a Exclusions,
    candidates: Vec<Pair>,
    /// For each candidate, how many members it may share a row with. A member counts itself.
    rivals: Vec<usize>,
    /// Each with the candidates that it may share a row with.
    members: Vec<(usize, Vec<u32>)>,
    barred: Box<Line>,
    work: u64,
}

/// The largest such set that `budget` finds with the help of `table`, or else `known`. The table has one
/// row less than an array is known to need at most.
pub(super) fn largest(
    known: Vec<Pair>,
    table: &mut Table,
    rules: &mut Stepwise,
    exclusions: &Exclusions,
    budget: u64,
    rng: &mut Rng,
) -> Vec<Pair> {
    let mut candidates = known.clone();
    candidates.extend(promising_pairs(table, exclusions));
    let mut clique = Clique {
        rules,
        exclusions,
        rivals: vec![0; candidates.len()],
        candidates,
        members: Vec::new(),
        barred: vec![0; table.contents.stride].into(),
        work: 0,
    };
    for at in 0..clique.candidates.len() {
        if clique.rivals[at] == 0 && (at < known.len() || clique.work < MAX_FIRST_WORK) {
            clique.add(at);
        }
    }
    let mut best = known;
    loop {
        if clique.members.len() > best.len() {
            best = clique.members.iter().map(|&(at, _)| clique.candidates[at]).collect();
        }
        if clique.work >= budget || best.len() > table.alive.len() || clique.candidates.is_empty() {
            return best;
        }
        clique.swap(rng);
    }
}

/// The candidates: the heaviest first, and of equals those whose symbols are rare and exclude most.
fn promising_pairs(table: &mut Table, exclusions: &Exclusions) -> Vec<Pair> {
    let mut pairs = table.weights.heavy_pairs();
    table.visit_sole_pairs(|_, pair, _| pairs.push(pair));
    let rarity =
        |own: Symbol| [matrix::count(table.holders.line(own)), matrix::count(exclusions.of(own))];
    let rarities = Vec::from_iter((0..exclusions.first_helper).map(rarity));
    pairs.sort_by_cached_key(|&pair| {
        let [first, second] = pair.map(|symbol| rarities[symbol]);
        (Reverse(table.weights.of(pair)), first[0] + second[0], Reverse(first[1] + second[1]), pair)
    });
    pairs.dedup();
    pairs.truncate(MIN_CANDIDATES.max(CANDIDATES_PER_ROW * table.alive.len()));
    pairs
}

impl Clique<'_> {
    /// Adds a candidate, in the place of as few members as can be.
    fn swap(&mut self, rng: &mut Rng) {
        self.work += 2 * self.candidates.len() as u64;
        let with =
            |count| Vec::from_iter((0..self.rivals.len()).filter(|&at| self.rivals[at] == count));
        let mut choices = with(0);
        if choices.is_empty() && rng.below(SWAPS_PER_LEAP) != 0 {
            choices = with(1);
        }
        let newcomer = match choices.len() {
            0 => rng.below(self.candidates.len()),
            count => choices[rng.below(count)],
        };
        let rivals = &mut self.rivals;
        self.members.retain(|(_, compatible)| {
            let stays = compatible.binary_search(&(newcomer as u32)).is_err();
            if !stays {
                for &at in compatible {
                    rivals[at as usize] -= 1;
                }
            }
            stays
        });
        self.work += 30 * self.members.len() as u64;
        self.add(newcomer);
    }

    fn add(&mut self, newcomer: usize) {
        let pair = self.candidates[newcomer];
        self.barred.fill(0);
        let mark = self.rules.mark();
        for symbol in pair {
            self.rules.try_take(symbol);
            matrix::add_all(&mut self.barred, self.exclusions.of(symbol));
        }
        for settled in self.rules.settled_since(mark) {
            if settled.is_taken {
                matrix::add_all(&mut self.barred, self.exclusions.of(settled.symbol));
                self.work += 30 + self.barred.len() as u64;
            }
        }
        self.rules.retreat(0);
        let mut compatible = Vec::new();
        for (at, other) in self.candidates.iter().enumerate() {
            if !other.iter().any(|&symbol| matrix::has(&self.barred, symbol)) {
                compatible.push(at as u32);
                self.rivals[at] += 1;
            }
        }
        self.work += 3 * self.candidates.len() as u64;
        self.members.push((newcomer, compatible));
    }
}

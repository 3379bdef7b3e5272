//! Bugs that are thresholds, sets, sums and equalities.

use std::collections::HashSet;

use ct_core::{Factor, Model, Row};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::play::all_rows;

/// The factors that matter have at most this many combinations, and all have at most a hundred times
/// as many. Brute force goes through them.
const MAX_CELLS: usize = 1_500;

/// A test of the numbers that a row stands for.
type Test = Box<dyn Fn(&[i64]) -> bool>;

/// A model whose values are numbers, and which of its rows fail.
pub(crate) struct Relation {
    pub(crate) name: String,
    pub(crate) model: Model,
    numbers: Vec<Vec<i64>>,
    /// The factors that matter.
    relevant: Vec<usize>,
    test: Test,
}

impl Relation {
    pub(crate) fn new(
        name: &str,
        numbers: Vec<Vec<i64>>,
        relevant: Vec<usize>,
        test: Test,
    ) -> Self {
        let mut factors = Vec::new();
        for (id, values) in numbers.iter().enumerate() {
            factors.push(Factor::new(format!("P{id}"), values.iter().map(i64::to_string)));
        }
        Relation { name: name.into(), model: Model::new(factors), numbers, relevant, test }
    }

    /// A match farther back than the window, which has the shape of a bug in miniz_oxide 0.9.1.
    pub(crate) fn window() -> Self {
        let levels = vec![6, 0, 1, 2, 9];
        let distances = vec![200, 600, 3_000, 5_000, 10_000, 20_000];
        let numbers =
            vec![levels, (0..5).collect(), (8..16).collect(), distances, (0..3).collect()];
        let test = |n: &[i64]| n[0] != 0 && n[1] != 2 && n[3] > 1 << n[2];
        Relation::new("window", numbers, vec![0, 1, 2, 3], Box::new(test))
    }

    /// One with two to five factors that matter, of 3 to 8 values, and one to three that do not.
    /// Between 2% and 70% of its rows fail.
    pub(crate) fn random(seed: u64) -> Self {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let degree = 2 + seed as usize % 4;
        loop {
            let mut factors: Vec<usize> = (0..degree + rng.random_range(1..=3)).collect();
            factors.shuffle(rng);
            let relevant = factors[..degree].to_vec();
            let mut numbers = Vec::new();
            for id in 0..factors.len() {
                let level = rng.random_range(if relevant.contains(&id) { 3..=8 } else { 2..=4 });
                let mut values: Vec<i64> = (0..level).collect();
                // People list the default first.
                if rng.random_bool(0.3) {
                    values[..=rng.random_range(0..level as usize)].rotate_right(1);
                }
                numbers.push(values);
            }
            let (name, test) = formula(rng, &relevant, &numbers);
            let relation = Relation::new(&format!("{seed}: {name}"), numbers, relevant, test);
            let cells = relation.cells();
            let failing = cells.iter().filter(|cell| relation.fails(cell)).count();
            let share = failing as f64 / cells.len() as f64;
            if cells.len() <= MAX_CELLS && (0.02..=0.7).contains(&share) {
                return relation;
            }
        }
    }

    pub(crate) fn fails(&self, row: &Row) -> bool {
        let number = |(values, &value): (&Vec<i64>, &u16)| values[usize::from(value)];
        (self.test)(&self.numbers.iter().zip(row).map(number).collect::<Vec<_>>())
    }

    /// A row for each combination of the factors that matter.
    fn cells(&self) -> Vec<Row> {
        let level = |id| if self.relevant.contains(&id) { self.numbers[id].len() } else { 1 };
        all_rows(&(0..self.numbers.len()).map(level).collect::<Vec<_>>())
    }

    /// A lower bound on the boxes that describe it: so many failing rows that no box has two.
    pub(crate) fn least_boxes(&self) -> usize {
        let mut failing = self.cells();
        failing.retain(|cell| self.fails(cell));
        let is_failing: HashSet<&Row> = failing.iter().collect();
        let share_a_box = |first: &Row, second: &Row| {
            (0..1 << self.relevant.len()).all(|mix| {
                let mut mixed = first.clone();
                for (bit, &id) in self.relevant.iter().enumerate() {
                    if mix >> bit & 1 == 1 {
                        mixed[id] = second[id];
                    }
                }
                is_failing.contains(&mixed)
            })
        };
        let mut loneliest = Vec::from_iter(&failing);
        loneliest.sort_by_cached_key(|row| failing.iter().filter(|b| share_a_box(row, b)).count());
        let mut apart: Vec<&Row> = Vec::new();
        for row in loneliest {
            if !apart.iter().any(|other| share_a_box(row, other)) {
                apart.push(row);
            }
        }
        apart.len()
    }
}

/// Tests of `factors` that must all hold, or one time in five either of two such groups.
fn formula(
    rng: &mut Xoshiro256PlusPlus,
    factors: &[usize],
    numbers: &[Vec<i64>],
) -> (String, Test) {
    if factors.len() >= 3 && rng.random_bool(0.2) {
        let (first, second) = factors.split_at(factors.len() / 2);
        let (first_name, first) = conjunction(rng, first, numbers);
        let (second_name, second) = conjunction(rng, second, numbers);
        return (
            format!("{first_name} or {second_name}"),
            Box::new(move |n| first(n) || second(n)),
        );
    }
    conjunction(rng, factors, numbers)
}

fn conjunction(
    rng: &mut Xoshiro256PlusPlus,
    mut factors: &[usize],
    numbers: &[Vec<i64>],
) -> (String, Test) {
    let mut names = Vec::new();
    let mut tests = Vec::new();
    while !factors.is_empty() {
        let arity = [1, 1, 2, 2, 3][rng.random_range(0..5)].min(factors.len());
        let (own, rest) = factors.split_at(arity);
        let (name, test) = atom(rng, own, numbers);
        names.push(name);
        tests.push(test);
        factors = rest;
    }
    (names.join(", "), Box::new(move |n| tests.iter().all(|test| test(n))))
}

fn atom(rng: &mut Xoshiro256PlusPlus, factors: &[usize], numbers: &[Vec<i64>]) -> (String, Test) {
    let greatest: i64 = factors.iter().map(|&id| numbers[id].len() as i64 - 1).sum();
    let limit = rng.random_range(1..=greatest);
    let mask: i64 = rng.random_range(1..(2 << greatest) - 1);
    let offset = rng.random_range(0..2);
    let (name, test): (String, Test) = match (factors, rng.random_range(0..4)) {
        (&[a], 0) => (format!("P{a} >= {limit}"), Box::new(move |n| n[a] >= limit)),
        (&[a], 1) => (format!("P{a} < {limit}"), Box::new(move |n| n[a] < limit)),
        (&[a], 2) => (format!("P{a} != {limit}"), Box::new(move |n| n[a] != limit)),
        (&[a], _) => (format!("P{a} in {mask:b}"), Box::new(move |n| mask >> n[a] & 1 == 1)),
        (&[a, b], 0) => {
            (format!("P{a} + P{b} >= {limit}"), Box::new(move |n| n[a] + n[b] >= limit))
        }
        (&[a, b], 1) => {
            (format!("P{a} > P{b} + {offset}"), Box::new(move |n| n[a] > n[b] + offset))
        }
        (&[a, b], 2) => (format!("P{a} == P{b}"), Box::new(move |n| n[a] == n[b])),
        (&[a, b], _) => {
            (format!("P{a} + P{b} == {limit}"), Box::new(move |n| n[a] + n[b] == limit))
        }
        (&[a, b, c], 0) => {
            (format!("P{a} == P{b} == P{c}"), Box::new(move |n| n[a] == n[b] && n[b] == n[c]))
        }
        (&[a, b, c], 1) => (format!("P{a} + P{b} < P{c}"), Box::new(move |n| n[a] + n[b] < n[c])),
        (&[a, b, c], _) => (
            format!("P{a} + P{b} + P{c} >= {limit}"),
            Box::new(move |n| n[a] + n[b] + n[c] >= limit),
        ),
        _ => unreachable!("an atom has one to three factors"),
    };
    (name, test)
}

//! Pairwise arrays from one starter row, rotated through the factors and shifted through the values.
//!
//! A few values are fixed by the shift, and the rest form a cyclic group. The starter must show every
//! difference of that group at every distance. A small array on the fixed values completes it.

use crate::rng::Rng;
use crate::{Row, ValueId};

/// The most placements of the fixed values that are drawn before the best is taken.
const PLACEMENTS: u64 = 20_000;

/// The shape of a starter.
#[derive(Clone, Copy)]
pub(super) struct Starter {
    pub(super) length: usize,
    /// How many values the shift leaves alone. They are the lowest.
    pub(super) fixed: usize,
    /// How many values it cycles.
    pub(super) group: usize,
}

/// For each place, the fixed value there, if any.
type Placement = Vec<Option<usize>>;

impl Starter {
    /// How many places the fixed values take. With two or more, each needs a second place, for the
    /// distance at which its first meets another fixed value.
    fn fixed_places(self) -> usize {
        if self.fixed == 1 { 1 } else { 2 * self.fixed }
    }

    /// Whether each distance may have enough pairs of cycling values.
    pub(super) fn has_room(self) -> bool {
        let cycling = self.length.saturating_sub(self.fixed_places());
        cycling * cycling.saturating_sub(1) >= self.group * (self.length - 1)
    }

    /// The `length * group` rows, if a starter is found before `budget` is spent.
    pub(super) fn search(self, budget: &mut u64, rng: &mut Rng) -> Option<Vec<Row>> {
        let (placement, odds) = self.place(budget, rng)?;
        // With far less than one solution to expect, there is likely none.
        let starter = (odds > 0.3).then(|| Tabu::new(self, &placement, rng).run(budget, rng))??;
        let cell = |at: usize, shift: usize| {
            placement[at].unwrap_or(self.fixed + (starter[at] + shift) % self.group) as ValueId
        };
        let row = |number: usize| {
            (0..self.length)
                .map(|at| cell((at + number) % self.length, number / self.length))
                .collect()
        };
        Some((0..self.length * self.group).map(row).collect())
    }

    /// A good placement, and how many starters are to be expected with it.
    fn place(self, budget: &mut u64, rng: &mut Rng) -> Option<(Placement, f64)> {
        // The chance that so many random differences show all of them.
        let mut seen = vec![0.0; self.group + 1];
        seen[0] = 1.0;
        let next = |_| {
            let all = seen[self.group];
            for count in (1..=self.group).rev() {
                seen[count] = (seen[count] * count as f64
                    + seen[count - 1] * (self.group - count + 1) as f64)
                    / self.group as f64;
            }
            seen[0] = 0.0;
            all
        };
        let chance: Vec<f64> = (0..=self.length).map(next).collect();
        let rows =
            (1..self.length - self.fixed_places()).fold(1.0, |rows, _| rows * self.group as f64);
        let draw = |_| {
            let (order, mut placement) = (rng.permutation(self.length), vec![None; self.length]);
            let places = &order[..self.fixed_places()];
            places
                .iter()
                .enumerate()
                .for_each(|(at, &place)| placement[place] = Some(at % self.fixed));
            let mut odds = rows;
            for distance in 1..=self.length / 2 {
                let cycles =
                    |place: usize, step: usize| placement[(place + step) % self.length].is_none();
                let meets = |value: usize, step| {
                    places.iter().skip(value).step_by(self.fixed).any(|&place| cycles(place, step))
                };
                let lost =
                    places.len() + places.iter().filter(|&&place| cycles(place, distance)).count();
                let is_met = (0..self.fixed)
                    .all(|value| meets(value, distance) && meets(value, self.length - distance));
                odds *=
                    if is_met { chance[self.length.saturating_sub(lost)] } else { return None };
            }
            Some((placement, odds))
        };
        let cost = 10 * self.length as u64;
        let tries = if self.fixed == 1 { 1 } else { (*budget / 32 / cost).min(PLACEMENTS) };
        *budget -= (tries * cost).min(*budget);
        (0..tries).filter_map(draw).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Tabu search over the cycling values of a starter.
struct Tabu {
    shape: Starter,
    /// The places that hold cycling values, and the value at each place.
    places: Box<[usize]>,
    values: Box<[usize]>,
    /// For each distance and difference, how many ordered pairs of places show it.
    counts: Box<[i32]>,
    missing: i32,
}

impl Tabu {
    fn new(shape: Starter, placement: &Placement, rng: &mut Rng) -> Self {
        let places: Box<[usize]> =
            (0..shape.length).filter(|&at| placement[at].is_none()).collect();
        let values = (0..shape.length).map(|_| rng.below(shape.group)).collect();
        let (counts, missing) =
            (vec![0; shape.length * shape.group].into(), ((shape.length - 1) * shape.group) as i32);
        let mut tabu = Tabu { shape, places, values, counts, missing };
        (0..tabu.places.len()).for_each(|at| tabu.count(tabu.places[at], at, 1));
        tabu
    }

    /// Adds or takes away the pairs of `place` with the first `others` places.
    fn count(&mut self, place: usize, others: usize, change: i32) {
        let (length, group, mut at) = (self.shape.length, self.shape.group, 0);
        while at < others {
            let other = self.places[at];
            at += 1;
            if other != place {
                let distance = if other > place { other - place } else { other + length - place };
                let (from, to) = (self.values[place], self.values[other]);
                let (difference, back) = if to == from {
                    (0, 0)
                } else if to > from {
                    (to - from, from + group - to)
                } else {
                    (to + group - from, from - to)
                };
                let (forth, back) =
                    (distance * group + difference, (length - distance) * group + back);
                self.missing -= (self.counts[forth] == 0) as i32;
                self.counts[forth] += change;
                self.missing += (self.counts[forth] == 0) as i32 - (self.counts[back] == 0) as i32;
                self.counts[back] += change;
                self.missing += (self.counts[back] == 0) as i32;
            }
        }
    }

    fn run(mut self, budget: &mut u64, rng: &mut Rng) -> Option<Box<[usize]>> {
        let (places, group) = (self.places.len(), self.shape.group);
        let (mut tabu_until, mut step) = (vec![0; self.shape.length * group], 0);
        while self.missing > 0 {
            *budget = budget.checked_sub((places * places * group) as u64)?;
            step += 1;
            let (mut best, mut ties) = ((i32::MAX, self.places[0], 0), 0);
            for at in 0..places {
                let (place, old) = (self.places[at], self.values[self.places[at]]);
                self.count(place, places, -1);
                for value in 0..group {
                    if value == old || tabu_until[place * group + value] > step {
                        continue;
                    }
                    let missing = self.missing - self.gain(place, value);
                    ties = if missing < best.0 { 1 } else { ties + usize::from(missing == best.0) };
                    if missing < best.0 || (missing == best.0 && rng.below(ties) == 0) {
                        best = (missing, place, value);
                    }
                }
                self.count(place, places, 1);
            }
            let (_, place, value) = best;
            tabu_until[place * group + self.values[place]] = step + 3 + rng.below(8);
            self.count(place, places, -1);
            self.values[place] = value;
            self.count(place, places, 1);
        }
        Some(self.values)
    }

    /// About how many missing pairs `value` would show at `place`, whose own have been taken away.
    fn gain(&self, place: usize, value: usize) -> i32 {
        let (length, group, mut gain, mut others) =
            (self.shape.length, self.shape.group, 0, &*self.places);
        while let [other, rest @ ..] = others {
            let (distance, to) = (
                if *other >= place { *other - place } else { *other + length - place },
                self.values[*other],
            );
            let difference = if to >= value { to - value } else { to + group - value };
            gain += 2 * (distance != 0 && self.counts[distance * group + difference] == 0) as i32;
            others = rest;
        }
        gain
    }
}

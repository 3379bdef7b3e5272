//! Pairwise arrays from one starter row, rotated through the factors and shifted through the values.
//!
//! A few values are fixed by the shift, and the rest form a cyclic group. The starter must show every
//! difference of that group at every distance. A small array on the fixed values completes it.

use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::{Row, ValueId};

/// The most placements of the fixed values that are drawn before the best is taken.
const PLACEMENTS: u64 = 20_000;

/// What drawing and rating a placement is charged, for each place.
const WORK_PER_PLACE: u64 = 10;

/// Placements get one part in this many of the budget, which leaves most of it to the tabu search.
const PLACEMENT_SHARE: u64 = 32;

/// With no more starters than this to expect, there is likely none, and no search is made.
const MIN_ODDS: f64 = 0.3;

/// A place may not take its old value back for this many steps, so that a move is not just undone.
const MIN_TENURE: usize = 3;

/// Fewer than this many steps are added to that at random, so that moves do not go in a circle.
const TENURE_SPREAD: usize = 8;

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
        let is_promising = odds > MIN_ODDS;
        if !is_promising {
            return None;
        }
        let starter = Tabu::new(self, &placement, rng).run(budget, rng)?;
        let cell = |at: usize, shift: usize| {
            placement[at].unwrap_or(self.fixed + (starter[at] + shift) % self.group) as ValueId
        };
        let row = |number: usize| {
            (0..self.length)
                .map(|at| cell((at + number) % self.length, number / self.length))
                .collect_vec()
        };
        Some((0..self.length * self.group).map(row).collect_vec())
    }

    /// A good placement, and how many starters are to be expected with it.
    fn place(self, budget: &mut u64, rng: &mut Rng) -> Option<(Placement, f64)> {
        let chances = self.chances_of_all_differences();
        let starters =
            (1..self.length - self.fixed_places()).fold(1.0, |count, _| count * self.group as f64);
        let cost = WORK_PER_PLACE * self.length as u64;
        let tries =
            if self.fixed == 1 { 1 } else { (*budget / PLACEMENT_SHARE / cost).min(PLACEMENTS) };
        *budget -= (tries * cost).min(*budget);

        let mut best: Option<(Placement, f64)> = None;
        for _ in 0..tries {
            let order = rng.permutation(self.length);
            let places = &order[..self.fixed_places()];
            let mut placement = vec![None; self.length];
            for (at, &place) in places.iter().enumerate() {
                placement[place] = Some(at % self.fixed);
            }
            let Some(odds) = self.odds(&placement, places, starters, &chances) else { continue };
            if best.as_ref().is_none_or(|(_, best_odds)| odds.total_cmp(best_odds).is_ge()) {
                best = Some((placement, odds));
            }
        }
        best
    }

    /// For each number of random differences, the chance that they show all those of the group.
    fn chances_of_all_differences(self) -> Vec<f64> {
        // For each count, the chance that the draws so far show just so many different ones.
        let mut seen = vec![0.0; self.group + 1];
        seen[0] = 1.0;
        let mut chances = Vec::new();
        for _ in 0..=self.length {
            chances.push(seen[self.group]);
            for count in (1..=self.group).rev() {
                let repeated = seen[count] * count as f64;
                let fresh = seen[count - 1] * (self.group - count + 1) as f64;
                seen[count] = (repeated + fresh) / self.group as f64;
            }
            seen[0] = 0.0;
        }
        chances
    }

    /// How many of all `starters` are expected to work with the fixed values at `places`. There is no
    /// answer if a fixed value meets no cycling one at some distance.
    fn odds(
        self,
        placement: &Placement,
        places: &[usize],
        starters: f64,
        chances: &[f64],
    ) -> Option<f64> {
        let cycles = |place: usize, step: usize| placement[(place + step) % self.length].is_none();
        let meets = |value: usize, step| {
            places.iter().skip(value).step_by(self.fixed).any(|&place| cycles(place, step))
        };
        let mut odds = starters;
        for distance in 1..=self.length / 2 {
            let is_met = (0..self.fixed)
                .all(|value| meets(value, distance) && meets(value, self.length - distance));
            if !is_met {
                return None;
            }
            // A pair with a fixed value shows no difference.
            let lost =
                places.len() + places.iter().filter(|&&place| cycles(place, distance)).count();
            odds *= chances[self.length.saturating_sub(lost)];
        }
        Some(odds)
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
        let mut values: Box<[usize]> = vec![0; shape.length].into();
        for value in &mut values {
            *value = rng.below(shape.group);
        }
        let counts = vec![0; shape.length * shape.group].into();
        let missing = ((shape.length - 1) * shape.group) as i32;
        let mut tabu = Tabu { shape, places, values, counts, missing };
        for at in 0..tabu.places.len() {
            tabu.count(tabu.places[at], at, 1);
        }
        tabu
    }

    /// Adds or takes away the pairs of `place` with the first `others` places.
    fn count(&mut self, place: usize, others: usize, change: i32) {
        let length = self.shape.length;
        let group = self.shape.group;
        let mut at = 0;
        while at < others {
            let other = self.places[at];
            at += 1;
            if other != place {
                let distance = if other > place { other - place } else { other + length - place };
                let from = self.values[place];
                let to = self.values[other];
                let difference = if to >= from { to - from } else { to + group - from };
                let opposite = if difference == 0 { 0 } else { group - difference };
                let forth = distance * group + difference;
                let back = (length - distance) * group + opposite;
                self.missing -= (self.counts[forth] == 0) as i32;
                self.counts[forth] += change;
                self.missing += (self.counts[forth] == 0) as i32;
                self.missing -= (self.counts[back] == 0) as i32;
                self.counts[back] += change;
                self.missing += (self.counts[back] == 0) as i32;
            }
        }
    }

    /// The values of a starter, if one is found before `budget` is spent.
    fn run(mut self, budget: &mut u64, rng: &mut Rng) -> Option<Box<[usize]>> {
        let places = self.places.len();
        let group = self.shape.group;
        let mut tabu_until = vec![0; self.shape.length * group];
        let mut step = 0;
        while self.missing > 0 {
            *budget = budget.checked_sub((places * places * group) as u64)?;
            step += 1;
            let (place, value) = self.best_move(&tabu_until, step, rng);
            tabu_until[place * group + self.values[place]] =
                step + MIN_TENURE + rng.below(TENURE_SPREAD);
            self.count(place, places, -1);
            self.values[place] = value;
            self.count(place, places, 1);
        }
        Some(self.values)
    }

    /// The place and new value, not tabu, that leave the fewest pairs missing. Of equals, a random one.
    fn best_move(&mut self, tabu_until: &[usize], step: usize, rng: &mut Rng) -> (usize, usize) {
        let places = self.places.len();
        let group = self.shape.group;
        let mut best = (self.places[0], 0);
        let mut fewest = i32::MAX;
        let mut ties = 0;
        for at in 0..places {
            let place = self.places[at];
            let old = self.values[place];
            self.count(place, places, -1);
            for value in 0..group {
                if value == old || tabu_until[place * group + value] > step {
                    continue;
                }
                let missing = self.missing - self.gain(place, value);
                if missing < fewest {
                    fewest = missing;
                    ties = 1;
                    best = (place, value);
                } else if missing == fewest {
                    ties += 1;
                    if rng.below(ties) == 0 {
                        best = (place, value);
                    }
                }
            }
            self.count(place, places, 1);
        }
        best
    }

    /// About how many missing pairs `value` would show at `place`, whose own have been taken away.
    fn gain(&self, place: usize, value: usize) -> i32 {
        let length = self.shape.length;
        let group = self.shape.group;
        let mut gain = 0;
        let mut others = &*self.places;
        while let [other, rest @ ..] = others {
            let distance = if *other >= place { *other - place } else { *other + length - place };
            let to = self.values[*other];
            let difference = if to >= value { to - value } else { to + group - value };
            if distance != 0 && self.counts[distance * group + difference] == 0 {
                // The pair counts once in each direction.
                gain += 2;
            }
            others = rest;
        }
        gain
    }
}

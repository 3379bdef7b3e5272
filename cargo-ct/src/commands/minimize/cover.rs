//! The cheapest choice of sets that has every element: local search, then branch and bound.

use std::collections::HashSet;

/// How many memberships each of the two searches may look at.
const BUDGET: u64 = 60_000_000;

/// Sets that together have every element.
pub(super) struct Cover {
    /// Their positions, ascending.
    pub(super) chosen: Vec<usize>,
    /// Whether no cover costs less.
    pub(super) is_exact: bool,
}

/// The cheapest cover that can be found for the elements of `sets`. Every cost is at least 1.
pub(super) fn cheapest(sets: &[Vec<u32>], costs: &[u64]) -> Cover {
    let mut state = State::new(sets, costs);
    let mut best = state.improve();
    (0..sets.len()).for_each(|set| state.choose(set, false));
    (state.weights, state.work) = (vec![1; state.holders.len()], 0);
    let is_exact = state.branch(&mut vec![false; sets.len()], &mut best);
    Cover { chosen: best.1, is_exact }
}

/// A cover's cost, and its sets.
type Best = (u64, Vec<usize>);

/// Some chosen sets, and what they leave uncovered.
struct State<'c> {
    /// For each set its elements, and for each element its sets, the rarest element first.
    members: Vec<Vec<u32>>,
    holders: Vec<Vec<u32>>,
    costs: &'c [u64],
    chosen: Vec<usize>,
    cost: u64,
    /// For each element, how many chosen sets have it, and how much the local search wants it.
    counts: Vec<u32>,
    weights: Vec<u64>,
    work: u64,
}

impl<'c> State<'c> {
    fn new(sets: &[Vec<u32>], costs: &'c [u64]) -> Self {
        let mut numbers: Vec<u32> =
            sets.iter().flatten().copied().collect::<HashSet<_>>().into_iter().collect();
        numbers.sort_unstable();
        let mut holders = vec![Vec::new(); numbers.len()];
        for (set, elements) in (0..).zip(sets) {
            elements.iter().for_each(|element| {
                holders[numbers.partition_point(|other| other < element)].push(set)
            });
        }
        // Elements that are in the same sets are one.
        holders.sort_by(|a: &Vec<u32>, b| (a.len(), a).cmp(&(b.len(), b)));
        holders.dedup();
        let mut members = vec![Vec::new(); sets.len()];
        for (element, sets) in (0..).zip(&holders) {
            sets.iter().for_each(|&set| members[set as usize].push(element));
        }
        State {
            members,
            costs,
            chosen: Vec::new(),
            cost: 0,
            counts: vec![0; holders.len()],
            weights: vec![1; holders.len()],
            holders,
            work: 0,
        }
    }

    fn choose(&mut self, set: usize, is_chosen: bool) {
        if self.chosen.contains(&set) != is_chosen {
            self.chosen.retain(|&other| other != set);
            self.chosen.extend(is_chosen.then_some(set));
            self.cost =
                if is_chosen { self.cost + self.costs[set] } else { self.cost - self.costs[set] };
            self.members[set].iter().for_each(|&element| {
                self.counts[element as usize] = self.counts[element as usize]
                    .wrapping_add_signed(if is_chosen { 1 } else { -1 })
            });
        }
    }

    /// The weight, for each unit of cost, of the elements of `set` that so many chosen sets have.
    fn worth(&mut self, set: usize, count: u32) -> f64 {
        self.work += self.members[set].len() as u64 + 1;
        let weight: u64 = self.members[set]
            .iter()
            .filter(|&&element| self.counts[element as usize] == count)
            .map(|&element| self.weights[element as usize])
            .sum();
        weight as f64 / self.costs[set] as f64
    }

    fn uncovered(&mut self) -> Vec<usize> {
        self.work += self.counts.len() as u64 + 1;
        (0..self.counts.len()).filter(|&element| self.counts[element] == 0).collect()
    }

    /// The sets that have `element` and are not `barred`, those that add most first.
    fn candidates(&mut self, element: usize, barred: &dyn Fn(usize) -> bool) -> Vec<(f64, usize)> {
        let sets = self.holders[element]
            .clone()
            .into_iter()
            .map(|set| set as usize)
            .filter(|&set| !barred(set));
        let mut ranked: Vec<(f64, usize)> = sets.map(|set| (self.worth(set, 0), set)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
    }

    fn snapshot(&self) -> Best {
        let mut chosen = self.chosen.clone();
        chosen.sort_unstable();
        (self.cost, chosen)
    }

    /// Covers greedily, and then keeps swapping sets at a lower cost, with more weight on what stays uncovered.
    fn improve(&mut self) -> Best {
        for element in 0..self.counts.len() {
            if self.counts[element] == 0 {
                let set = self.candidates(element, &|_| false)[0].1;
                self.choose(set, true);
            }
        }
        let (mut best, mut added) = (self.snapshot(), usize::MAX);
        self.work = 0;
        for step in 0..200 * self.members.len() {
            let mut dropped = usize::MAX;
            while self.cost >= best.0 {
                let losses = self
                    .chosen
                    .clone()
                    .into_iter()
                    .filter(|&set| set != added)
                    .map(|set| (self.worth(set, 1), set));
                let Some((_, set)) = losses.min_by(|a, b| a.0.total_cmp(&b.0)) else { return best };
                self.choose(set, false);
                dropped = set;
            }
            let uncovered = self.uncovered();
            if uncovered.is_empty() {
                (best, added) = (self.snapshot(), usize::MAX);
            } else if self.work > BUDGET {
                break;
            } else {
                let element = uncovered[step % uncovered.len()];
                added = self
                    .candidates(element, &|set| set == dropped)
                    .first()
                    .map_or(dropped, |(_, set)| *set);
                self.choose(added, true);
                uncovered.into_iter().for_each(|element| self.weights[element] += 1);
            }
        }
        best
    }

    /// Tries every way to cover the rest for less than `best`. Returns false if the budget ran out.
    fn branch(&mut self, barred: &mut Vec<bool>, best: &mut Best) -> bool {
        let uncovered = self.uncovered();
        // Elements that share no set each need one of their own.
        let (mut taken, mut bound, mut tightest) = (vec![false; barred.len()], self.cost, None);
        for &element in &uncovered {
            let open = || {
                self.holders[element].iter().map(|&set| set as usize).filter(|&set| !barred[set])
            };
            self.work += self.holders[element].len() as u64;
            tightest = tightest.into_iter().chain([(open().count(), element)]).min();
            if open().all(|set| !taken[set]) {
                bound = open()
                    .map(|set| self.costs[set])
                    .min()
                    .map_or(u64::MAX, |cost| bound.saturating_add(cost));
                open().for_each(|set| taken[set] = true);
            }
        }
        let Some((_, element)) = tightest.filter(|_| bound < best.0) else {
            if bound < best.0 {
                *best = self.snapshot();
            }
            return true;
        };
        // What has no alternative is taken in one go, which keeps the recursion shallow.
        let forced = |&element: &usize| match self.holders[element]
            .iter()
            .filter(|&&set| !barred[set as usize])
            .collect::<Vec<_>>()[..]
        {
            [&set] => Some(set as usize),
            _ => None,
        };
        let forced: Vec<usize> = uncovered.iter().filter_map(forced).collect();
        let options: Vec<Vec<usize>> = if forced.is_empty() {
            self.candidates(element, &|set| barred[set])
                .into_iter()
                .map(|(_, set)| vec![set])
                .collect()
        } else {
            vec![forced]
        };
        let mut is_complete = true;
        for sets in &options {
            sets.iter().for_each(|&set| self.choose(set, true));
            is_complete = is_complete && self.work < BUDGET && self.branch(barred, best);
            sets.iter().for_each(|&set| self.choose(set, false));
            barred[sets[0]] = true;
        }
        options.iter().for_each(|sets| barred[sets[0]] = false);
        is_complete
    }
}

#[test]
fn small_covers_are_as_cheap_as_brute_force_finds() {
    use rand::{RngExt, SeedableRng};
    for seed in 0..200 {
        let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let sets: Vec<Vec<u32>> = (0..rng.random_range(1..10))
            .map(|_| (0..14).filter(|_| rng.random_bool(0.3)).collect())
            .collect();
        let costs: Vec<u64> = sets.iter().map(|_| 1 + rng.random_range(0..=seed % 2 * 8)).collect();
        let judge = |chosen: &[usize]| {
            (
                chosen.iter().flat_map(|&set| &sets[set]).collect::<HashSet<_>>().len(),
                chosen.iter().map(|&set| costs[set]).sum::<u64>(),
            )
        };
        let all = (0..1 << sets.len()).map(|mask: u32| {
            judge(&Vec::from_iter((0..sets.len()).filter(|set| mask >> set & 1 == 1)))
        });
        let cover = cheapest(&sets, &costs);
        assert_eq!(
            (Some(judge(&cover.chosen)), cover.is_exact),
            (all.max_by_key(|&(size, cost)| (size, std::cmp::Reverse(cost))), true),
            "seed {seed}"
        );
    }
}

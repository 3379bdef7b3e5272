//! The searches, against brute force.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::problem::Problem;
use super::selection::Solution;
use super::{branch_and_bound, cheapest};

/// A problem that is small enough to try every choice of sets.
struct Small {
    sets: Vec<Vec<u32>>,
    costs: Vec<u64>,
}

impl Small {
    fn random(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let max_cost = if seed.is_multiple_of(2) { 1 } else { 9 };
        let mut small = Small { sets: Vec::new(), costs: Vec::new() };
        for _ in 0..rng.random_range(1..10) {
            small.sets.push((0..14).filter(|_| rng.random_bool(0.3)).collect());
            small.costs.push(rng.random_range(1..=max_cost));
        }
        small
    }

    /// The cost of `chosen`, if they have every element.
    fn cost_of_cover(&self, chosen: &[usize]) -> Option<u64> {
        let covered: BTreeSet<u32> =
            chosen.iter().flat_map(|&set| self.sets[set].clone()).collect();
        let is_cover = self.sets.iter().flatten().all(|element| covered.contains(element));
        is_cover.then(|| chosen.iter().map(|&set| self.costs[set]).sum())
    }

    fn least_cost(&self) -> Option<u64> {
        let count = self.sets.len();
        let subset = |mask: u32| Vec::from_iter((0..count).filter(|set| mask >> set & 1 == 1));
        (0..1 << count).filter_map(|mask| self.cost_of_cover(&subset(mask))).min()
    }
}

#[test]
fn small_covers_are_as_cheap_as_brute_force_finds() {
    for seed in 0..200 {
        let small = Small::random(seed);
        let cover = cheapest(&small.sets, &small.costs);
        assert_eq!(small.cost_of_cover(&cover.chosen), small.least_cost(), "seed {seed}");
        assert!(cover.is_exact, "seed {seed}");
    }
}

/// On problems this small, local search leaves it nothing to find.
#[test]
fn branch_and_bound_alone_finds_the_cheapest_cover() {
    for seed in 0..200 {
        let small = Small::random(seed);
        let problem = Problem::new(&small.sets, &small.costs);
        let mut best = Solution { sets: Vec::new(), cost: u64::MAX };
        assert!(branch_and_bound::search(&problem, &mut best).is_ok(), "seed {seed}");
        assert_eq!(small.cost_of_cover(&best.sets), small.least_cost(), "seed {seed}");
    }
}

#[test]
fn the_worked_example_ends_with_b_and_c() {
    let sets = [vec![1, 2], vec![1, 3], vec![2, 4], vec![3], vec![4]];
    let cover = cheapest(&sets, &[1; 5]);
    assert_eq!(cover.chosen, [1, 2]);
    assert!(cover.is_exact);
}

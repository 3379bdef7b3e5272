//! What both searches work on: some chosen sets, and what they leave uncovered.

use super::problem::Problem;

/// How many memberships a search may look at, which takes well under a second.
const BUDGET: u64 = 60_000_000;

/// A choice of sets that has every element.
pub(super) struct Solution {
    /// Ascending.
    pub(super) sets: Vec<usize>,
    pub(super) cost: u64,
}

/// A choice of sets that is being worked on.
pub(super) struct Selection<'p> {
    problem: &'p Problem<'p>,
    /// The oldest first.
    chosen: Vec<usize>,
    cost: u64,
    /// For each element, how many chosen sets have it.
    cover_counts: Vec<u32>,
    /// For each element, how much it matters. All start at 1.
    pub(super) weights: Vec<u64>,
    /// How many memberships have been looked at.
    pub(super) work: u64,
}

impl<'p> Selection<'p> {
    /// Starts with no set.
    pub(super) fn new(problem: &'p Problem) -> Self {
        Selection {
            problem,
            chosen: Vec::new(),
            cost: 0,
            cover_counts: vec![0; problem.element_count()],
            weights: vec![1; problem.element_count()],
            work: 0,
        }
    }

    /// Chooses a set that is not chosen.
    pub(super) fn add(&mut self, set: usize) {
        self.chosen.push(set);
        self.cost += self.problem.costs[set];
        for element in self.problem.elements_of(set) {
            self.cover_counts[element] += 1;
        }
    }

    /// Drops a set that is chosen.
    pub(super) fn remove(&mut self, set: usize) {
        self.chosen.retain(|&other| other != set);
        self.cost -= self.problem.costs[set];
        for element in self.problem.elements_of(set) {
            self.cover_counts[element] -= 1;
        }
    }

    /// The cost of the chosen sets.
    pub(super) fn cost(&self) -> u64 {
        self.cost
    }

    /// Whether the search has to stop.
    pub(super) fn is_over_budget(&self) -> bool {
        self.work > BUDGET
    }

    /// Whether some chosen set has `element`.
    pub(super) fn covers(&self, element: usize) -> bool {
        self.cover_counts[element] > 0
    }

    /// The elements that no chosen set has, the rarest first.
    pub(super) fn uncovered(&mut self) -> Vec<usize> {
        let count = self.problem.element_count();
        self.work += count as u64 + 1;
        (0..count).filter(|&element| !self.covers(element)).collect()
    }

    /// `sets`, in the order of how much each would add for its cost, the most first.
    pub(super) fn rank_by_gain(&mut self, sets: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut gains = Vec::new();
        for set in sets {
            gains.push((set, self.weight_per_cost(set, 0)));
        }
        gains.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        gains.into_iter().map(|(set, _)| set).collect()
    }

    /// The chosen set, other than `spared`, that would be missed least. In a tie it is the oldest.
    pub(super) fn least_missed(&mut self, spared: Option<usize>) -> Option<usize> {
        let mut least = None;
        let mut least_loss = f64::INFINITY;
        for set in self.chosen.clone() {
            if Some(set) == spared {
                continue;
            }
            let loss = self.weight_per_cost(set, 1);
            if loss < least_loss {
                least = Some(set);
                least_loss = loss;
            }
        }
        least
    }

    /// The weight of the elements of `set` that `cover_count` chosen sets have, over its cost.
    fn weight_per_cost(&mut self, set: usize, cover_count: u32) -> f64 {
        let elements = self.problem.elements_of(set);
        self.work += elements.len() as u64 + 1;
        let counted = elements.filter(|&element| self.cover_counts[element] == cover_count);
        let weight: u64 = counted.map(|element| self.weights[element]).sum();
        weight as f64 / self.problem.costs[set] as f64
    }

    /// The chosen sets, which must cover everything.
    pub(super) fn to_solution(&self) -> Solution {
        let mut sets = self.chosen.clone();
        sets.sort_unstable();
        Solution { sets, cost: self.cost }
    }
}

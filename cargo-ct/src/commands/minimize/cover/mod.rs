//! The cheapest choice of sets that has every element: weighted set cover.
//!
//! For `minimize`, a set is a row, and its elements are the tuples or the code that it covers. Take
//! five sets that each cost 1:
//!
//! ```text
//! A = {1, 2}    B = {1, 3}    C = {2, 4}    D = {3}    E = {4}
//! ```
//!
//! 1. A greedy pass goes through the elements, and for each that is not yet covered takes the set
//!    that adds most: A for 1, B for 3, and C for 4. That costs 3.
//! 2. [Local search](local_search) looks for a cover that costs less. It drops the set that is
//!    missed least, which is A, and finds that B and C still cover everything. That costs 2. It
//!    goes on with one set at a time, and finds no cover.
//! 3. [Branch and bound](branch_and_bound) tries whatever could still be cheaper. No set has both 1
//!    and 4, so every cover costs at least 2, and there is nothing to try. B and C are the minimum.
//!
//! Both searches stop after a fixed amount of work, so the answer does not depend on the machine.

mod branch_and_bound;
mod local_search;
mod problem;
mod selection;
#[cfg(test)]
mod tests;

use problem::Problem;

/// Sets that together have every element.
pub(super) struct Cover {
    /// Their positions, ascending.
    pub(super) chosen: Vec<usize>,
    /// Whether no cover costs less.
    pub(super) is_exact: bool,
}

impl Cover {
    /// What may be said of its size.
    pub(super) fn guarantee(&self) -> &'static str {
        if self.is_exact {
            "exact: nothing less does"
        } else {
            "near the minimum, but not proven to be it"
        }
    }
}

/// The cheapest cover that can be found for the elements of `sets`. Every cost is at least 1.
pub(super) fn cheapest(sets: &[Vec<u32>], costs: &[u64]) -> Cover {
    let problem = Problem::new(sets, costs);
    let mut best = local_search::search(&problem);
    let is_exact = branch_and_bound::search(&problem, &mut best).is_ok();
    Cover { chosen: best.sets, is_exact }
}

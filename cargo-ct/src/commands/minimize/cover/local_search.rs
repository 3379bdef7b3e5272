//! A cheap cover, found by swapping sets.
//!
//! The selection is kept cheaper than the best cover so far, so whenever it covers everything it is
//! a new best. Elements that stay uncovered gain weight, until they are worth uncovering others.

use super::problem::Problem;
use super::selection::{Selection, Solution};

/// The most swaps for each set, so that a small problem does not use up the whole budget.
const STEPS_PER_SET: usize = 200;

/// The cheapest cover that is met.
pub(super) fn search(problem: &Problem) -> Solution {
    let mut selection = greedy_cover(problem);
    let mut best = selection.to_solution();
    selection.work = 0;

    // A step may not undo the move before it: the set just added stays in, and the set just
    // dropped stays out.
    let mut just_added = None;
    for step in 0..STEPS_PER_SET * problem.set_count() {
        let mut just_dropped = None;
        while selection.cost() >= best.cost {
            let Some(set) = selection.least_missed(just_added) else { return best };
            selection.remove(set);
            just_dropped = Some(set);
        }

        let uncovered = selection.uncovered();
        if uncovered.is_empty() {
            best = selection.to_solution();
            just_added = None;
            continue;
        }
        if selection.is_over_budget() {
            break;
        }
        // Counting through the elements varies the search with no need for random numbers.
        let target = uncovered[step % uncovered.len()];
        let others = problem.sets_with(target).filter(|&set| Some(set) != just_dropped);
        let best_other = selection.rank_by_gain(others).first().copied();
        let set = best_other.or(just_dropped).expect("some set has the element");
        selection.add(set);
        just_added = Some(set);
        for element in uncovered {
            selection.weights[element] += 1;
        }
    }
    best
}

/// For each element in turn that is not yet covered, takes the set that adds most.
fn greedy_cover<'p>(problem: &'p Problem) -> Selection<'p> {
    let mut selection = Selection::new(problem);
    for element in 0..problem.element_count() {
        if !selection.covers(element) {
            let ranked = selection.rank_by_gain(problem.sets_with(element));
            selection.add(ranked[0]);
        }
    }
    selection
}

//! The proof that a cover is the cheapest, or else a cheaper one.
//!
//! Some set must cover the element that has the fewest sets left, so each of those is tried in
//! turn. A branch ends when even a lower bound on its cost is no better than the best cover.

use std::collections::BTreeSet;

use super::problem::Problem;
use super::selection::{Selection, Solution};

/// The search stopped before it had tried everything.
pub(super) struct OutOfBudget;

/// Replaces `best` by any cheaper cover. Unless the budget runs out, none is cheaper afterwards.
pub(super) fn search(problem: &Problem, best: &mut Solution) -> Result<(), OutOfBudget> {
    let selection = Selection::new(problem);
    let is_excluded = vec![false; problem.set_count()];
    Search { problem, selection, is_excluded, best }.complete()
}

struct Search<'s> {
    problem: &'s Problem<'s>,
    selection: Selection<'s>,
    /// For each set, whether an earlier branch has tried all the covers that have it.
    is_excluded: Vec<bool>,
    best: &'s mut Solution,
}

impl Search<'_> {
    /// Tries every way to cover the rest for less than the best.
    fn complete(&mut self) -> Result<(), OutOfBudget> {
        let uncovered = self.selection.uncovered();
        if self.lower_bound(&uncovered) >= self.best.cost {
            return Ok(());
        }
        let scarcest = uncovered.iter().min_by_key(|&&element| self.available(element).count());
        let Some(&scarcest) = scarcest else {
            *self.best = self.selection.to_solution();
            return Ok(());
        };
        // What has no alternative is taken in one go, which keeps the recursion shallow.
        let forced = self.forced_sets(&uncovered);
        if !forced.is_empty() {
            return self.complete_with(&forced);
        }

        let available: Vec<usize> = self.available(scarcest).collect();
        let options = self.selection.rank_by_gain(available.into_iter());
        for &set in &options {
            self.complete_with(&[set])?;
            self.is_excluded[set] = true;
        }
        for set in options {
            self.is_excluded[set] = false;
        }
        Ok(())
    }

    /// The same, with `sets` chosen for the while.
    fn complete_with(&mut self, sets: &[usize]) -> Result<(), OutOfBudget> {
        if self.selection.is_over_budget() {
            return Err(OutOfBudget);
        }
        for &set in sets {
            self.selection.add(set);
        }
        self.complete()?;
        for &set in sets {
            self.selection.remove(set);
        }
        Ok(())
    }

    /// The least that a cover in this branch can cost: elements that share no set each need their own.
    fn lower_bound(&mut self, uncovered: &[usize]) -> u64 {
        let mut bound = self.selection.cost();
        let mut is_counted = vec![false; self.problem.set_count()];
        for &element in uncovered {
            self.selection.work += self.problem.sets_with(element).len() as u64;
            if self.available(element).any(|set| is_counted[set]) {
                continue;
            }
            // With no set left for an element, this branch has no cover at any cost.
            let cheapest = self.available(element).map(|set| self.problem.costs[set]).min();
            bound = bound.saturating_add(cheapest.unwrap_or(u64::MAX));
            for set in self.available(element) {
                is_counted[set] = true;
            }
        }
        bound
    }

    /// The sets that are the only one left for some element.
    fn forced_sets(&self, uncovered: &[usize]) -> Vec<usize> {
        let mut forced = BTreeSet::new();
        for &element in uncovered {
            let mut sets = self.available(element);
            if let Some(only) = sets.next()
                && sets.next().is_none()
            {
                forced.insert(only);
            }
        }
        Vec::from_iter(forced)
    }

    /// The sets that this branch may take for `element`.
    fn available(&self, element: usize) -> impl Iterator<Item = usize> {
        self.problem.sets_with(element).filter(|&set| !self.is_excluded[set])
    }
}

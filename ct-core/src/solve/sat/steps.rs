//! The search, with a caller who makes the first decisions one by one.

use super::{MAX_LEARNED, Reason, Sat};
use crate::ValueId;
use crate::lean::CollectVec;
use crate::solve::cnf::{Literal, opposite, positive};

impl Sat {
    /// Decides `variable` and draws the consequences, or else changes nothing. Returns which.
    pub(in crate::solve) fn try_decide(&mut self, variable: usize) -> bool {
        let literal = positive(variable);
        if self.is_true[literal] || self.is_true[opposite(literal)] {
            return self.is_true[literal];
        }
        self.decisions.push(self.assigned);
        self.assign(literal, Reason::Decided);
        let is_consistent = self.propagate().is_none();
        if !is_consistent {
            self.backtrack(self.decisions.len() - 1);
        }
        is_consistent
    }

    /// How many decisions stand.
    pub(in crate::solve) fn depth(&self) -> usize {
        self.decisions.len()
    }

    /// Takes back all but the first `depth` decisions.
    pub(in crate::solve) fn retreat(&mut self, depth: usize) {
        self.backtrack(depth);
        // A search may have ended right after it learned a fact.
        self.propagate();
    }

    /// The literals that are true, in the order in which they became so.
    pub(in crate::solve) fn trail(&self) -> &[Literal] {
        &self.trail[..self.assigned]
    }

    /// Makes `row` a valid one near it that has the `needed` variables, and as many of the decisions
    /// as can stand. Returns whether there is one. All decisions are then taken back.
    pub(in crate::solve) fn complete(&mut self, row: &mut [ValueId], needed: &[usize]) -> bool {
        let mut assumptions = needed.iter().map(|&variable| positive(variable)).collect_vec();
        assumptions.extend(self.decisions.iter().map(|&at| self.trail[at]));
        self.visits = 0;
        let is_solved = loop {
            if self.search(&assumptions, row) {
                self.write_assignment(row);
                break true;
            }
            match assumptions.iter().position(|&literal| self.is_true[opposite(literal)]) {
                Some(at) if at >= needed.len() && !self.budget.is_spent() => assumptions.remove(at),
                _ => break false,
            };
        };
        self.retreat(0);
        if self.clauses.len() > self.given_clauses + MAX_LEARNED {
            self.forget_learned();
        }
        is_solved
    }
}

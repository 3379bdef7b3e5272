//! The loop of the search, and its choice of what to decide next.

use super::{Reason, Sat};
use crate::ValueId;
use crate::solve::cnf::{Domain, Literal, negative, opposite, positive};

/// For this many conflicts, the search stays near the preferred row. After that it takes the
/// problem to be hard, restarts, and decides first the variables that were in recent conflicts.
const NEARBY_CONFLICTS: usize = 40;

impl Sat {
    /// Gives every factor a value, with all of `assumptions` true. Returns whether it could.
    pub(super) fn search(&mut self, assumptions: &[Literal], preferred: &[ValueId]) -> bool {
        let mut conflicts = 0;
        let mut restart_at = NEARBY_CONFLICTS;
        // Everything before these two positions is known to be settled.
        let mut next_assumption = 0;
        let mut next_domain = 0;
        loop {
            if let Some(conflict) = self.propagate() {
                if self.decisions.is_empty() {
                    self.is_contradictory = true;
                    return false;
                }
                if self.budget.stops_at(self.visits) {
                    return false;
                }
                self.learn(conflict);
                conflicts += 1;
                // Ever longer runs between restarts keep the search complete.
                if conflicts == restart_at {
                    restart_at += restart_at / 2;
                    self.backtrack(0);
                }
                next_assumption = 0;
                next_domain = 0;
                continue;
            }
            while next_assumption < assumptions.len() && self.is_true[assumptions[next_assumption]]
            {
                next_assumption += 1;
            }
            let decision = if next_assumption < assumptions.len() {
                let assumption = assumptions[next_assumption];
                if self.is_true[opposite(assumption)] {
                    return false;
                }
                Some(assumption)
            } else if conflicts < NEARBY_CONFLICTS {
                self.nearest_decision(preferred, &mut next_domain)
            } else {
                self.most_active_decision(preferred)
            };
            let Some(decision) = decision else { return true };
            self.decisions.push(self.assigned);
            self.assign(decision, Reason::Decided);
        }
    }

    /// The preferred value, or the next one still possible, of the first factor that has none.
    /// It looks from `next_domain` on, and advances that.
    fn nearest_decision(&self, preferred: &[ValueId], next_domain: &mut usize) -> Option<Literal> {
        while *next_domain < self.domains.len() {
            let Domain { factor, first, end } = self.domains[*next_domain];
            *next_domain += 1;
            let mut variable = first + preferred[factor] as usize;
            while self.is_true[negative(variable)] {
                variable += 1;
                if variable == end {
                    variable = first;
                }
            }
            if !self.is_true[positive(variable)] {
                return Some(positive(variable));
            }
        }
        None
    }

    /// The most active value that is still open: taken if it is preferred, and else ruled out.
    fn most_active_decision(&self, preferred: &[ValueId]) -> Option<Literal> {
        let mut decision = None;
        let mut highest = f64::NEG_INFINITY;
        for &Domain { factor, first, end } in &self.domains {
            for variable in first..end {
                let is_assigned =
                    self.is_true[positive(variable)] || self.is_true[negative(variable)];
                let activity = self.variables[variable].activity;
                if is_assigned || activity <= highest {
                    continue;
                }
                highest = activity;
                let is_preferred = variable == first + preferred[factor] as usize;
                decision = Some(if is_preferred { positive(variable) } else { negative(variable) });
            }
        }
        decision
    }
}

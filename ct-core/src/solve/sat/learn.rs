//! Learning a clause from a conflict.

use super::{Reason, Sat};
use crate::solve::cnf::{Literal, opposite, variable_of};

/// Each conflict counts this much more than the one before, so that old ones fade.
const ACTIVITY_GROWTH: f64 = 1.05;

/// Activities are scaled down at this size, long before they could overflow.
const MAX_ACTIVITY: f64 = 1e100;

impl Sat {
    /// Learns a clause from `conflict`, jumps back to where it has one literal left, and makes that
    /// literal true.
    pub(super) fn learn(&mut self, conflict: Vec<Literal>) {
        let mut learned = self.analyze(conflict);
        self.fade_activities();
        let asserted = learned[0];
        let latest = (1..learned.len()).max_by_key(|&at| self.level_of(learned[at]));
        let Some(latest) = latest else {
            self.backtrack(0);
            self.assign(asserted, Reason::Decided);
            return;
        };
        // The second watch must be the literal that backtracking frees first.
        learned.swap(1, latest);
        self.backtrack(self.level_of(learned[1]));
        let id = self.add_clause(learned);
        self.assign(asserted, Reason::Clause(id));
    }

    /// Replaces the literals of the current level in `conflict` by their reasons, latest first, until
    /// only one is left: the first unique implication point. It leads the clause that is returned.
    fn analyze(&mut self, conflict: Vec<Literal>) -> Vec<Literal> {
        // The first place is filled at the end.
        let mut learned = vec![0];
        let mut at_current_level = 0;
        let mut position = self.assigned;
        let mut to_add = conflict;
        loop {
            for &literal in &to_add {
                let variable = &mut self.variables[variable_of(literal)];
                // What is false at level 0 is always false, and adds nothing to a clause.
                if variable.is_marked || variable.level == 0 {
                    continue;
                }
                variable.is_marked = true;
                variable.activity += self.activity_step;
                if variable.level == self.decisions.len() {
                    at_current_level += 1;
                } else {
                    learned.push(literal);
                }
            }
            position -= 1;
            while !self.variables[variable_of(self.trail[position])].is_marked {
                position -= 1;
            }
            let latest = self.trail[position];
            self.variables[variable_of(latest)].is_marked = false;
            at_current_level -= 1;
            if at_current_level == 0 {
                learned[0] = opposite(latest);
                break;
            }
            to_add.clear();
            match self.variables[variable_of(latest)].reason {
                Reason::Clause(id) => {
                    to_add.extend(self.clauses[id].iter().filter(|&&other| other != latest));
                }
                Reason::Sibling(chosen) => to_add.push(opposite(chosen)),
                Reason::Decided => unreachable!("a decision is the earliest literal of its level"),
            }
        }
        for &literal in &learned {
            self.variables[variable_of(literal)].is_marked = false;
        }
        learned
    }

    fn level_of(&self, literal: Literal) -> usize {
        self.variables[variable_of(literal)].level
    }

    fn fade_activities(&mut self) {
        self.activity_step *= ACTIVITY_GROWTH;
        if self.activity_step > MAX_ACTIVITY {
            for variable in &mut self.variables {
                variable.activity /= self.activity_step;
            }
            self.activity_step = 1.0;
        }
    }
}

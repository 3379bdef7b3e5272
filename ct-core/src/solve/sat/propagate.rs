//! Drawing what follows from the decisions, with two watched literals in each clause.

use super::{Reason, Sat};
use crate::solve::cnf::{Literal, is_positive, opposite, positive, variable_of};

impl Sat {
    /// Draws the consequences of the trail. Returns a clause whose literals are all false, if it
    /// meets one.
    pub(super) fn propagate(&mut self) -> Option<Vec<Literal>> {
        while self.propagated < self.assigned {
            let literal = self.trail[self.propagated];
            self.propagated += 1;
            self.work += 1;
            if is_positive(literal)
                && let Some(rival) = self.rule_out_siblings(literal)
            {
                return Some(vec![opposite(literal), opposite(rival)]);
            }
            if let Some(clause) = self.visit_watchers(opposite(literal)) {
                return Some(self.clauses[clause].to_vec());
            }
        }
        None
    }

    /// Makes the other values of `chosen`'s factor false. Returns one that is true already, if any.
    fn rule_out_siblings(&mut self, chosen: Literal) -> Option<Literal> {
        let domain = self.variables[variable_of(chosen)].domain;
        let mut variable = domain.first;
        while variable < domain.end {
            let sibling = positive(variable);
            if sibling != chosen && !self.is_true[opposite(sibling)] {
                if self.is_true[sibling] {
                    return Some(sibling);
                }
                self.assign(opposite(sibling), Reason::Sibling(chosen));
            }
            variable += 1;
        }
        None
    }

    /// Has each clause that watches `falsified` watch another literal, or else makes its last
    /// literal true. Returns a clause that can do neither, if there is one.
    fn visit_watchers(&mut self, falsified: Literal) -> Option<usize> {
        let mut at = self.watchers[falsified].len();
        self.visits += at as u64;
        while at > 0 {
            at -= 1;
            let id = self.watchers[falsified][at];
            let clause = &mut *self.clauses[id];
            let other = if clause[0] == falsified { clause[1] } else { clause[0] };
            if self.is_true[other] {
                continue;
            }
            clause[0] = other;
            clause[1] = falsified;
            let mut spare = 2;
            while spare < clause.len() && self.is_true[opposite(clause[spare])] {
                spare += 1;
            }
            if spare < clause.len() {
                clause[1] = clause[spare];
                clause[spare] = falsified;
                self.watchers[clause[1]].push(id);
                self.watchers[falsified].swap_remove(at);
            } else if self.is_true[opposite(other)] {
                return Some(id);
            } else {
                self.assign(other, Reason::Clause(id));
            }
        }
        None
    }
}

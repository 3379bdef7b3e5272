//! Rules as clauses over boolean variables, for the SAT solver.
//!
//! There is a variable for each value of each factor, and a clause that the factor has one of them.
//! That it has at most one takes no clauses: the solver knows it.
//!
//! Each gate but a rule's last has a variable too. `c = 0 or (a = 1 and b = 0)` becomes
//! `c0 ∨ g`, `¬g ∨ a1` and `¬g ∨ b0`. Such a variable only implies its parts, and they do not imply
//! it. So the search never has to decide one: when every factor has a value and no clause is
//! broken, the rules hold.

use super::rule::{Operator, Rule, Test};
use crate::FactorId;
use crate::lean::CollectVec;

/// A variable or its negation: twice the variable, plus one if it is negated.
pub(super) type Literal = usize;

#[inline(always)]
pub(super) fn positive(variable: usize) -> Literal {
    variable << 1
}

#[inline(always)]
pub(super) fn negative(variable: usize) -> Literal {
    variable << 1 | 1
}

#[inline(always)]
pub(super) fn opposite(literal: Literal) -> Literal {
    literal ^ 1
}

#[inline(always)]
pub(super) fn is_positive(literal: Literal) -> bool {
    literal & 1 == 0
}

#[inline(always)]
pub(super) fn variable_of(literal: Literal) -> usize {
    literal >> 1
}

/// The variables `first..end`, which stand for the values of a factor.
#[derive(Clone, Copy)]
pub(super) struct Domain {
    pub(super) factor: FactorId,
    pub(super) first: usize,
    pub(super) end: usize,
}

/// A formula in conjunctive normal form: each clause must have a true literal.
pub(super) struct Cnf {
    /// In the order of their factors. Their variables come before those of the gates.
    pub(super) domains: Vec<Domain>,
    pub(super) variable_count: usize,
    pub(super) clauses: Vec<Vec<Literal>>,
}

impl Cnf {
    /// The formula which says only that each of `factors`, ascending, has a value.
    pub(super) fn new(factors: &[FactorId], levels: &[usize]) -> Self {
        let mut cnf = Cnf { domains: Vec::new(), variable_count: 0, clauses: Vec::new() };
        for &factor in factors {
            let first = cnf.variable_count;
            let end = first + levels[factor];
            cnf.domains.push(Domain { factor, first, end });
            cnf.clauses.push((first..end).map(positive).collect_vec());
            cnf.variable_count = end;
        }
        cnf
    }

    /// Adds a rule about those factors.
    pub(super) fn add_rule(&mut self, rule: &Rule) {
        let first_gate = self.variable_count;
        let last = rule.gates.len() - 1;
        self.variable_count += last;
        for (at, gate) in rule.gates.iter().enumerate() {
            // For each part of the gate, the literals of which one is true where the part holds.
            let mut parts: Vec<Vec<Literal>> =
                gate.tests.iter().map(|test| self.literals_of(test)).collect_vec();
            for &inner in &gate.gates {
                parts.push(vec![positive(first_gate + inner)]);
            }
            let clauses = match gate.operator {
                Operator::And => parts,
                Operator::Or => vec![parts.concat()],
            };
            for mut clause in clauses {
                if at != last {
                    clause.push(negative(first_gate + at));
                }
                self.clauses.push(clause);
            }
        }
    }

    /// Literals of which one is true exactly where `test` passes.
    fn literals_of(&self, test: &Test) -> Vec<Literal> {
        let at = self.domains.partition_point(|domain| domain.factor < test.factor);
        let mut passing = Vec::new();
        let mut failing = Vec::new();
        for (variable, &passes) in (self.domains[at].first..).zip(&test.passes) {
            if passes {
                passing.push(positive(variable));
            } else {
                failing.push(negative(variable));
            }
        }
        // "Not this value" is shorter than a list of all the others.
        if failing.len() == 1 { failing } else { passing }
    }
}

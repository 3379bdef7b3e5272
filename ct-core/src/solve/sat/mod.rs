//! A complete search for a row that satisfies some rules, by conflict-driven clause learning.
//!
//! The search *decides* a value, and *propagates*: where all literals of a clause but one are false,
//! that one must be true. A clause with none left is a *conflict*. The search then *learns* a clause
//! that says what went wrong, and jumps back to the earliest point at which that clause applies.
//!
//! Take on/off factors, the preferred row `a b c d`, and these clauses:
//!
//! ```text
//! 1: ¬a ∨ ¬c ∨ d        2: ¬a ∨ ¬c ∨ ¬d
//!
//! level 1   decide a
//! level 2   decide b
//! level 3   decide c; clause 1 gives d; clause 2 is now a conflict
//!           replace d in it by the reason for d, clause 1, and learn ¬a ∨ ¬c
//! level 1   jump back over b, which played no part; the new clause gives ¬c
//! level 2   decide b
//! level 3   decide d: the row is a b ¬c d
//! ```
//!
//! Values that the caller insists on are decided first, as *assumptions*. A learned clause follows
//! from the rules alone, so it is kept, and the next question about `a` and `c` needs no search.

mod learn;
mod propagate;
mod search;
#[cfg(feature = "large")]
mod steps;

use super::budget::Budget;
use super::cnf::{Cnf, Domain, Literal, is_positive, negative, opposite, positive, variable_of};
use crate::model::Cube;
use crate::{Choice, FactorId, SortOnce, ValueId};

/// Learned clauses slow propagation, so past this many they are forgotten between searches.
const MAX_LEARNED: usize = 4_000;

/// Why a literal is true.
#[derive(Clone, Copy)]
enum Reason {
    /// It was decided, or it always holds.
    Decided,
    /// All other literals of this clause are false.
    Clause(usize),
    /// This literal, another value of the same factor, is true.
    Sibling(Literal),
}

#[derive(Clone, Copy)]
struct Variable {
    /// The values of the same factor. It is empty for a gate.
    domain: Domain,
    /// How many decisions stood when it was assigned.
    level: usize,
    reason: Reason,
    /// How much it has had to do with recent conflicts.
    activity: f64,
    /// Whether it is in the clause that is being learned.
    is_marked: bool,
}

/// The search over one set of factors that rules connect.
#[derive(Clone)]
pub(super) struct Sat {
    domains: Box<[Domain]>,
    variables: Box<[Variable]>,
    /// For each literal. While a variable is unassigned, neither of its literals is true.
    is_true: Box<[bool]>,
    /// The clauses of the rules, and after the first `given_clauses`, the learned ones.
    clauses: Vec<Box<[Literal]>>,
    given_clauses: usize,
    /// For each literal, the clauses that *watch* it: that have it in one of their first two places.
    /// A clause needs no attention until one of those two becomes false.
    watchers: Box<[Vec<usize>]>,
    /// The true literals, in the order of their assignment. Only the first `assigned` count.
    trail: Box<[Literal]>,
    assigned: usize,
    /// How much of the trail has had its consequences drawn.
    propagated: usize,
    /// Where on the trail each decision stands.
    decisions: Vec<usize>,
    /// What the next conflict adds to the activity of its variables.
    activity_step: f64,
    /// Whether the rules are known to have no row at all.
    is_contradictory: bool,
    /// Literals propagated so far, as a measure of cost.
    pub(super) work: u64,
    /// How many clauses the current search has looked at.
    visits: u64,
    budget: Budget,
}

impl Sat {
    pub(super) fn new(cnf: Cnf, budget: Budget) -> Self {
        let gate = Variable {
            domain: Domain { factor: 0, first: 0, end: 0 },
            level: 0,
            reason: Reason::Decided,
            activity: 0.0,
            is_marked: false,
        };
        let mut variables = vec![gate; cnf.variable_count];
        for &domain in &cnf.domains {
            variables[domain.first..domain.end].fill(Variable { domain, ..gate });
        }
        let mut sat = Sat {
            domains: cnf.domains.into(),
            variables: variables.into(),
            is_true: vec![false; 2 * cnf.variable_count].into(),
            clauses: Vec::new(),
            given_clauses: 0,
            watchers: vec![Vec::new(); 2 * cnf.variable_count].into(),
            trail: vec![0; cnf.variable_count].into(),
            assigned: 0,
            propagated: 0,
            decisions: Vec::new(),
            activity_step: 1.0,
            is_contradictory: false,
            work: 0,
            visits: 0,
            budget,
        };
        for clause in cnf.clauses {
            sat.add_given(clause);
        }
        sat.given_clauses = sat.clauses.len();
        sat
    }

    fn add_given(&mut self, mut clause: Vec<Literal>) {
        clause.order();
        clause.dedup();
        match clause[..] {
            [] => self.is_contradictory = true,
            [only] if self.is_true[opposite(only)] => self.is_contradictory = true,
            [only] if self.is_true[only] => {}
            [only] => self.assign(only, Reason::Decided),
            _ => {
                self.add_clause(clause);
            }
        }
    }

    /// Makes `row` satisfy the rules, changing few cells, and none in `choices` or flagged in `kept`
    /// (which may be empty). Returns whether it could. If not, `row` stays as it was.
    pub(super) fn solve(&mut self, row: &mut [ValueId], choices: &[Choice], kept: &[bool]) -> bool {
        let mut assumptions = self.literals_of(choices);
        if !kept.is_empty() {
            let mut domains = &*self.domains;
            while let [domain, rest @ ..] = domains {
                if kept[domain.factor] {
                    assumptions.push(positive(domain.first + row[domain.factor] as usize));
                }
                domains = rest;
            }
        }
        self.solve_assuming(row, &assumptions)
    }

    /// Like [`Sat::solve`], but the cells may change as long as the row stays in `cube`.
    pub(super) fn solve_within(&mut self, row: &mut [ValueId], cube: &Cube) -> bool {
        let mut assumptions = Vec::new();
        for side in cube.sides() {
            let Some(domain) = self.domain_of(side.factor) else { continue };
            for variable in domain.first..domain.end {
                if !side.has((variable - domain.first) as ValueId) {
                    assumptions.push(negative(variable));
                }
            }
        }
        self.solve_assuming(row, &assumptions)
    }

    fn solve_assuming(&mut self, row: &mut [ValueId], assumptions: &[Literal]) -> bool {
        if self.is_contradictory {
            return false;
        }
        self.visits = 0;
        let is_solved = self.search(assumptions, row);
        if is_solved {
            self.write_assignment(row);
        }
        self.backtrack(0);
        if self.clauses.len() > self.given_clauses + MAX_LEARNED {
            self.forget_learned();
        }
        is_solved
    }

    /// Adds to `choices`, which must be possible, those that follow from them without a search.
    pub(super) fn add_consequences(&mut self, choices: &mut Vec<Choice>) {
        self.decisions.push(self.assigned);
        for literal in self.literals_of(choices) {
            if !self.is_true[literal] {
                self.assign(literal, Reason::Decided);
            }
        }
        let first_consequence = self.assigned;
        self.propagate();
        for &literal in &self.trail[first_consequence..self.assigned] {
            let variable = variable_of(literal);
            let Domain { factor, first, end } = self.variables[variable].domain;
            let is_value = first < end;
            if is_value && is_positive(literal) {
                choices.push(Choice { factor, value: (variable - first) as ValueId });
            }
        }
        self.backtrack(0);
    }

    /// The literals of those of `choices` that are about these factors.
    fn literals_of(&self, choices: &[Choice]) -> Vec<Literal> {
        let mut literals = Vec::new();
        for choice in choices {
            if let Some(domain) = self.domain_of(choice.factor) {
                literals.push(positive(domain.first + choice.value as usize));
            }
        }
        literals
    }

    fn domain_of(&self, factor: FactorId) -> Option<Domain> {
        let at = self.domains.binary_search_by_key(&factor, |domain| domain.factor).ok()?;
        Some(self.domains[at])
    }

    /// Writes each factor's value to `row`. Every factor must have one.
    fn write_assignment(&self, row: &mut [ValueId]) {
        let mut domains = &*self.domains;
        while let [domain, rest @ ..] = domains {
            let mut variable = domain.first;
            while !self.is_true[positive(variable)] {
                variable += 1;
            }
            row[domain.factor] = (variable - domain.first) as ValueId;
            domains = rest;
        }
    }

    fn forget_learned(&mut self) {
        self.clauses.truncate(self.given_clauses);
        for watchers in &mut self.watchers {
            watchers.retain(|&clause| clause < self.given_clauses);
        }
    }

    fn assign(&mut self, literal: Literal, reason: Reason) {
        let variable = &mut self.variables[variable_of(literal)];
        variable.level = self.decisions.len();
        variable.reason = reason;
        self.is_true[literal] = true;
        self.trail[self.assigned] = literal;
        self.assigned += 1;
    }

    /// Takes back all but the first `level` decisions, with what followed from them.
    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else { return };
        while self.assigned > start {
            self.assigned -= 1;
            self.is_true[self.trail[self.assigned]] = false;
        }
        self.propagated = start;
        self.decisions.truncate(level);
    }

    /// Adds a clause of two or more literals, and returns its position.
    fn add_clause(&mut self, literals: Vec<Literal>) -> usize {
        let id = self.clauses.len();
        self.watchers[literals[0]].push(id);
        self.watchers[literals[1]].push(id);
        self.clauses.push(literals.into());
        id
    }
}

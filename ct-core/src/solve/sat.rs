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

use super::budget::Budget;
use super::cnf::{Cnf, Domain, Literal, is_positive, negative, opposite, positive, variable_of};
use crate::model::Cube;
use crate::{Choice, FactorId, SortOnce, ValueId};

/// For this many conflicts, the search stays near the preferred row. After that it takes the
/// problem to be hard, restarts, and decides first the variables that were in recent conflicts.
const NEARBY_CONFLICTS: usize = 40;

/// Learned clauses slow propagation, so past this many they are forgotten between searches.
const MAX_LEARNED: usize = 4_000;

/// Each conflict counts this much more than the one before, so that old ones fade.
const ACTIVITY_GROWTH: f64 = 1.05;

/// Activities are scaled down at this size, long before they could overflow.
const MAX_ACTIVITY: f64 = 1e100;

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

    /// Gives every factor a value, with all of `assumptions` true. Returns whether it could.
    fn search(&mut self, assumptions: &[Literal], preferred: &[ValueId]) -> bool {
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

    /// Draws the consequences of the trail. Returns a clause whose literals are all false, if it
    /// meets one.
    fn propagate(&mut self) -> Option<Vec<Literal>> {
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

    /// Learns a clause from `conflict`, jumps back to where it has one literal left, and makes that
    /// literal true.
    fn learn(&mut self, conflict: Vec<Literal>) {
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

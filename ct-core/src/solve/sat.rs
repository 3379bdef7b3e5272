//! A complete search for a row that satisfies some rules, by conflict-driven clause learning.
//!
//! There is a variable for each value of each factor, and one for each inner gate. A gate's
//! variable only implies its parts, so the search never has to decide one.

use super::rule::{Rule, Test};
use crate::{Choice, FactorId, SortOnce, ValueId};

/// Twice a variable, plus one if it is negated.
type Literal = usize;

/// The search stays near the preferred row for this many conflicts, and then follows them instead.
const NEARBY_CONFLICTS: usize = 40;
/// Learned clauses are forgotten between searches once there are this many.
const MAX_LEARNED: usize = 4_000;

/// Why a literal is true.
#[derive(Clone, Copy)]
enum Reason {
    Decided,
    Clause(usize),
    /// This literal, another value of the same factor, is true.
    Sibling(Literal),
}

#[derive(Clone, Copy)]
struct Variable {
    level: usize,
    reason: Reason,
    activity: f64,
    /// The variables of the same factor's values. Empty for a gate.
    siblings: (usize, usize),
    seen: bool,
}

/// The search over one set of factors that rules connect.
#[derive(Clone)]
pub(super) struct Sat {
    /// The factors, ascending, each with the variable of its first value.
    factors: Box<[(FactorId, usize)]>,
    variables: Box<[Variable]>,
    is_true: Box<[bool]>,
    clauses: Vec<Box<[Literal]>>,
    given_clauses: usize,
    /// For each literal, the clauses that have it in one of their first two places.
    watchers: Box<[Vec<usize>]>,
    trail: Box<[Literal]>,
    assigned: usize,
    propagated: usize,
    /// Where on the trail each decision stands.
    decisions: Vec<usize>,
    bump: f64,
    contradictory: bool,
    /// Literals propagated so far, as a measure of cost.
    pub(super) work: u64,
}

impl Sat {
    pub(super) fn new(factors: &[FactorId], levels: &[usize], rules: &[&Rule]) -> Self {
        let variable = |siblings| Variable {
            level: 0,
            reason: Reason::Decided,
            activity: 0.0,
            siblings,
            seen: false,
        };
        let (mut variables, mut firsts, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
        for &factor in factors {
            let (first, end) = (variables.len(), variables.len() + levels[factor]);
            variables.resize(end, variable((first, end)));
            firsts.push((factor, first));
            clauses.push((first..end).map(|value| 2 * value).collect::<Vec<_>>());
        }
        let literals = |test: &Test| -> Vec<Literal> {
            let first = firsts[firsts.partition_point(|&(factor, _)| factor < test.factor)].1;
            let values =
                |passes: bool| (first..).zip(&test.passes).filter(move |(_, p)| **p == passes);
            match values(false).count() {
                1 => values(false).map(|(value, _)| 2 * value + 1).collect(),
                _ => values(true).map(|(value, _)| 2 * value).collect(),
            }
        };
        for Rule(gates) in rules {
            let first = variables.len();
            variables.resize(first + gates.len() - 1, variable((0, 0)));
            for (at, gate) in gates.iter().enumerate() {
                let unless = (at + 1 < gates.len()).then_some(2 * (first + at) + 1);
                let inner = gate.gates.iter().map(|part| vec![2 * (first + part)]);
                let parts = gate.tests.iter().map(literals).chain(inner);
                if gate.needs_all {
                    clauses.extend(parts.map(|part| part.into_iter().chain(unless).collect()));
                } else {
                    clauses.push(parts.flatten().chain(unless).collect());
                }
            }
        }
        let mut sat = Sat {
            factors: firsts.into(),
            is_true: vec![false; 2 * variables.len()].into(),
            clauses: Vec::new(),
            given_clauses: 0,
            watchers: vec![Vec::new(); 2 * variables.len()].into(),
            trail: vec![0; variables.len()].into(),
            variables: variables.into(),
            assigned: 0,
            propagated: 0,
            decisions: Vec::new(),
            bump: 1.0,
            contradictory: false,
            work: 0,
        };
        for mut clause in clauses {
            clause.order();
            clause.dedup();
            match clause[..] {
                [] => sat.contradictory = true,
                [unit] if sat.is_true[unit ^ 1] => sat.contradictory = true,
                [unit] if sat.is_true[unit] => {}
                [unit] => sat.assign(unit, Reason::Decided),
                _ => _ = sat.add_clause(clause),
            }
        }
        sat.given_clauses = sat.clauses.len();
        sat
    }

    /// Makes `row` satisfy the rules, changing few cells, and none in `first` or flagged in `kept`.
    /// If that cannot be done, it returns false and leaves `row` alone.
    pub(super) fn solve(&mut self, row: &mut [ValueId], first: &[Choice], kept: &[bool]) -> bool {
        let mut assumed = self.literals(first);
        if !kept.is_empty() {
            let mut factors = &*self.factors;
            while let [(factor, variable), rest @ ..] = factors {
                if kept[*factor] {
                    assumed.push(2 * (variable + row[*factor] as usize));
                }
                factors = rest;
            }
        }
        let found = !self.contradictory && self.search(&assumed, row);
        let mut factors = &*self.factors;
        while found && let [(factor, variable), rest @ ..] = factors {
            row[*factor] = 0;
            while !self.is_true[2 * (variable + row[*factor] as usize)] {
                row[*factor] += 1;
            }
            factors = rest;
        }
        self.backtrack(0);
        if self.clauses.len() > self.given_clauses + MAX_LEARNED {
            let given = self.given_clauses;
            self.clauses.truncate(given);
            self.watchers.iter_mut().for_each(|watchers| watchers.retain(|&clause| clause < given));
        }
        found
    }

    /// Adds to `choices`, which must be possible, those that follow from them without a search.
    pub(super) fn add_consequences(&mut self, choices: &mut Vec<Choice>) {
        let start = self.assigned;
        self.decisions.push(start);
        for literal in self.literals(choices) {
            if !self.is_true[literal] {
                self.assign(literal, Reason::Decided);
            }
        }
        let given = self.assigned;
        self.propagate();
        for &literal in self.trail[given..self.assigned].iter().filter(|&literal| literal & 1 == 0)
        {
            let (first, end) = self.variables[literal >> 1].siblings;
            if let Ok(at) = self.factors.binary_search_by_key(&first, |&(_, first)| first)
                && first < end
            {
                choices.push(Choice {
                    factor: self.factors[at].0,
                    value: ((literal >> 1) - first) as ValueId,
                });
            }
        }
        self.backtrack(0);
    }

    /// The literals of those of `choices` that are about these factors.
    fn literals(&self, choices: &[Choice]) -> Vec<Literal> {
        let literal = |choice: &Choice| {
            let at =
                self.factors.binary_search_by_key(&choice.factor, |&(factor, _)| factor).ok()?;
            Some(2 * (self.factors[at].1 + choice.value as usize))
        };
        choices.iter().filter_map(literal).collect()
    }

    fn search(&mut self, assumed: &[Literal], preferred: &[ValueId]) -> bool {
        let (mut conflicts, mut restart_at) = (0, NEARBY_CONFLICTS);
        // Everything before these positions is known to be settled.
        let (mut next_assumed, mut next_factor) = (0, 0);
        loop {
            if let Some(conflict) = self.propagate() {
                if self.decisions.is_empty() {
                    self.contradictory = true;
                    return false;
                }
                self.learn(conflict);
                conflicts += 1;
                if conflicts == restart_at {
                    restart_at += restart_at / 2;
                    self.backtrack(0);
                }
                (next_assumed, next_factor) = (0, 0);
                continue;
            }
            while next_assumed < assumed.len() && self.is_true[assumed[next_assumed]] {
                next_assumed += 1;
            }
            let decision = if next_assumed < assumed.len() {
                if self.is_true[assumed[next_assumed] ^ 1] {
                    return false;
                }
                Some(assumed[next_assumed])
            } else if conflicts < NEARBY_CONFLICTS {
                self.nearest_choice(preferred, &mut next_factor)
            } else {
                self.most_active_choice(preferred)
            };
            let Some(decision) = decision else { return true };
            self.decisions.push(self.assigned);
            self.assign(decision, Reason::Decided);
        }
    }

    /// The preferred value, or the next one still possible, of the first factor that has none.
    fn nearest_choice(&self, preferred: &[ValueId], next: &mut usize) -> Option<Literal> {
        while *next < self.factors.len() {
            let (factor, first) = self.factors[*next];
            let mut variable = first + preferred[factor] as usize;
            while self.is_true[2 * variable + 1] {
                variable = if variable + 1 == self.variables[first].siblings.1 {
                    first
                } else {
                    variable + 1
                };
            }
            *next += 1;
            if !self.is_true[2 * variable] {
                return Some(2 * variable);
            }
        }
        None
    }

    fn most_active_choice(&self, preferred: &[ValueId]) -> Option<Literal> {
        let mut best: Option<(f64, Literal)> = None;
        for &(factor, first) in &self.factors {
            for id in first..self.variables[first].siblings.1 {
                let open = !self.is_true[2 * id] && !self.is_true[2 * id + 1];
                let activity = self.variables[id].activity;
                if open && best.is_none_or(|(most, _)| activity > most) {
                    best = Some((
                        activity,
                        2 * id + usize::from(id - first != preferred[factor] as usize),
                    ));
                }
            }
        }
        best.map(|(_, literal)| literal)
    }

    fn assign(&mut self, literal: Literal, reason: Reason) {
        self.is_true[literal] = true;
        self.variables[literal >> 1].level = self.decisions.len();
        self.variables[literal >> 1].reason = reason;
        self.trail[self.assigned] = literal;
        self.assigned += 1;
    }

    fn backtrack(&mut self, level: usize) {
        let Some(&start) = self.decisions.get(level) else { return };
        while self.assigned > start {
            self.assigned -= 1;
            self.is_true[self.trail[self.assigned]] = false;
        }
        self.propagated = start;
        self.decisions.truncate(level);
    }

    fn add_clause(&mut self, literals: Vec<Literal>) -> usize {
        let id = self.clauses.len();
        self.watchers[literals[0]].push(id);
        self.watchers[literals[1]].push(id);
        self.clauses.push(literals.into());
        id
    }

    /// Draws the consequences of the trail. A conflict is a clause whose literals are all false.
    fn propagate(&mut self) -> Option<Vec<Literal>> {
        while self.propagated < self.assigned {
            let literal = self.trail[self.propagated];
            self.propagated += 1;
            self.work += 1;
            let (mut sibling, end) = self.variables[literal >> 1].siblings;
            while literal & 1 == 0 && sibling < end {
                if 2 * sibling != literal && !self.is_true[2 * sibling + 1] {
                    if self.is_true[2 * sibling] {
                        return Some(vec![literal ^ 1, 2 * sibling + 1]);
                    }
                    self.assign(2 * sibling + 1, Reason::Sibling(literal));
                }
                sibling += 1;
            }
            if let Some(clause) = self.visit_watchers(literal ^ 1) {
                return Some(self.clauses[clause].to_vec());
            }
        }
        None
    }

    fn visit_watchers(&mut self, falsified: Literal) -> Option<usize> {
        let mut at = self.watchers[falsified].len();
        while at > 0 {
            at -= 1;
            let id = self.watchers[falsified][at];
            let clause = &mut *self.clauses[id];
            let other = clause[0] ^ clause[1] ^ falsified;
            if self.is_true[other] {
                continue;
            }
            (clause[0], clause[1]) = (other, falsified);
            let mut spare = 2;
            while spare < clause.len() && self.is_true[clause[spare] ^ 1] {
                spare += 1;
            }
            if spare < clause.len() {
                (clause[1], clause[spare]) = (clause[spare], falsified);
                self.watchers[clause[1]].push(id);
                self.watchers[falsified].swap_remove(at);
            } else if self.is_true[other ^ 1] {
                return Some(id);
            } else {
                self.assign(other, Reason::Clause(id));
            }
        }
        None
    }

    /// Resolves `conflict` down to one literal of the last decision, and backjumps to assert it.
    fn learn(&mut self, mut conflict: Vec<Literal>) {
        let mut learned = vec![0];
        let (mut open, mut position) = (0, self.assigned);
        loop {
            for &literal in &conflict {
                let variable = &mut self.variables[literal >> 1];
                if !variable.seen && variable.level > 0 {
                    variable.seen = true;
                    variable.activity += self.bump;
                    if variable.level == self.decisions.len() {
                        open += 1
                    } else {
                        learned.push(literal)
                    }
                }
            }
            position -= 1;
            while !self.variables[self.trail[position] >> 1].seen {
                position -= 1;
            }
            let literal = self.trail[position];
            self.variables[literal >> 1].seen = false;
            learned[0] = literal ^ 1;
            open -= 1;
            conflict.clear();
            match self.variables[literal >> 1].reason {
                Reason::Clause(id) if open > 0 => {
                    conflict.extend(self.clauses[id].iter().filter(|&&l| l != literal))
                }
                Reason::Sibling(chosen) if open > 0 => conflict.push(chosen ^ 1),
                _ => break,
            }
        }
        learned.iter().for_each(|literal| self.variables[literal >> 1].seen = false);
        self.bump *= 1.05;
        if self.bump > 1e100 {
            self.variables.iter_mut().for_each(|variable| variable.activity /= self.bump);
            self.bump = 1.0;
        }
        let asserted = learned[0];
        match (1..learned.len()).max_by_key(|&at| self.variables[learned[at] >> 1].level) {
            None => {
                self.backtrack(0);
                self.assign(asserted, Reason::Decided);
            }
            Some(latest) => {
                learned.swap(1, latest);
                self.backtrack(self.variables[learned[1] >> 1].level);
                let id = self.add_clause(learned);
                self.assign(asserted, Reason::Clause(id));
            }
        }
    }
}

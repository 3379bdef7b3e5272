//! Conditions in a form that is quick to evaluate.

use crate::{Choice, FactorId, ValueId};

/// A test of one factor.
#[derive(Clone)]
pub(super) struct Test {
    pub(super) factor: FactorId,
    /// For each value, whether it passes.
    pub(super) passes: Box<[bool]>,
}

/// How a gate combines its parts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    And,
    Or,
}

/// A conjunction or disjunction of tests and of earlier gates.
#[derive(Clone)]
pub(super) struct Gate {
    pub(super) operator: Operator,
    pub(super) tests: Box<[Test]>,
    /// Positions of earlier gates in the same rule.
    pub(super) gates: Box<[usize]>,
}

/// One thing that every row satisfies. Its last gate is the whole, and most rules have only that.
#[derive(Clone)]
pub(super) struct Rule {
    pub(super) gates: Box<[Gate]>,
}

impl Rule {
    /// The tests of all its gates.
    pub(super) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.gates.iter().flat_map(|gate| &gate.tests)
    }

    /// Its tests, if all that it asks is that one of them passes.
    pub(super) fn as_clause(&self) -> Option<&[Test]> {
        match &*self.gates {
            [Gate { operator: Operator::Or, tests, .. }] => Some(tests),
            _ => None,
        }
    }

    /// Whether `row` satisfies the rule.
    #[inline(always)]
    fn holds(&self, row: &[ValueId], memo: &mut Memo) -> bool {
        memo.evaluation += 1;
        self.gate_holds(self.gates.len() - 1, row, memo)
    }

    /// It looks only at the parts that decide, which in a decision diagram are those of one path.
    fn gate_holds(&self, position: usize, row: &[ValueId], memo: &mut Memo) -> bool {
        let gate = &self.gates[position];
        // "And" is true, and "or" false, until one part says otherwise.
        let undecided = matches!(gate.operator, Operator::And);
        let mut tests = &*gate.tests;
        while let [test, rest @ ..] = tests {
            if test.passes[row[test.factor] as usize] != undecided {
                return !undecided;
            }
            tests = rest;
        }
        let mut parts = &*gate.gates;
        while let [part, rest @ ..] = parts {
            if memo.evaluated_in[*part] != memo.evaluation {
                memo.evaluated_in[*part] = memo.evaluation;
                memo.truths[*part] = self.gate_holds(*part, row, memo);
            }
            if memo.truths[*part] != undecided {
                return !undecided;
            }
            parts = rest;
        }
        undecided
    }
}

/// The truths of the gates that one evaluation has met, since several gates may share a part.
#[derive(Clone)]
struct Memo {
    /// How many evaluations there have been.
    evaluation: u64,
    /// For each gate, the latest evaluation that met it. A new one thus forgets all.
    evaluated_in: Box<[u64]>,
    truths: Box<[bool]>,
}

/// Rules, with an index of those that each choice can break. A rule is named by its position.
#[derive(Clone)]
pub(super) struct RuleSet {
    pub(super) rules: Box<[Rule]>,
    /// For each factor and value, the rules with a test that it fails. A rule has no negations, so
    /// changing a cell to that value can break no other.
    at_risk: Box<[Box<[Vec<usize>]>]>,
    memo: Memo,
    /// Gates evaluated after changes so far, as a measure of cost.
    pub(super) work: u64,
}

impl RuleSet {
    pub(super) fn new(rules: Vec<Rule>, levels: &[usize]) -> Self {
        let mut at_risk: Box<[Box<[Vec<usize>]>]> =
            levels.iter().map(|&count| vec![Vec::new(); count].into()).collect();
        for (id, rule) in rules.iter().enumerate() {
            for test in rule.tests() {
                for (list, &passes) in at_risk[test.factor].iter_mut().zip(&test.passes) {
                    if !passes && list.last() != Some(&id) {
                        list.push(id);
                    }
                }
            }
        }
        let most_gates = rules.iter().map(|rule| rule.gates.len()).max().unwrap_or(0);
        let memo = Memo {
            evaluation: 0,
            evaluated_in: vec![0; most_gates].into(),
            truths: vec![false; most_gates].into(),
        };
        RuleSet { rules: rules.into(), at_risk, memo, work: 0 }
    }

    /// The rules that changing a cell to `choice` may break.
    #[inline(always)]
    pub(super) fn at_risk(&self, choice: Choice) -> &[usize] {
        self.at_risk[choice.factor][choice.value as usize].as_slice()
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, rule: usize, row: &[ValueId]) -> bool {
        self.rules[rule].holds(row, &mut self.memo)
    }

    pub(super) fn all_hold(&mut self, row: &[ValueId]) -> bool {
        self.rules.iter().all(|rule| rule.holds(row, &mut self.memo))
    }

    /// The first rule that `row` breaks, of those that its cell for `factor` puts at risk.
    pub(super) fn first_broken(&mut self, row: &[ValueId], factor: FactorId) -> Option<usize> {
        let mut ids = self.at_risk[factor][row[factor] as usize].as_slice();
        while let [id, rest @ ..] = ids {
            let rule = &self.rules[*id];
            self.work += rule.gates.len() as u64;
            if !rule.holds(row, &mut self.memo) {
                return Some(*id);
            }
            ids = rest;
        }
        None
    }

    /// Like [`RuleSet::first_broken`], but appends every such rule to `broken`.
    pub(super) fn add_broken(
        &mut self,
        row: &[ValueId],
        factor: FactorId,
        broken: &mut Vec<usize>,
    ) {
        let mut ids = self.at_risk[factor][row[factor] as usize].as_slice();
        while let [id, rest @ ..] = ids {
            let rule = &self.rules[*id];
            self.work += rule.gates.len() as u64;
            if !rule.holds(row, &mut self.memo) {
                broken.push(*id);
            }
            ids = rest;
        }
    }
}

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

    /// Whether `row` satisfies the rule. `truths` is scratch space for one flag a gate.
    pub(super) fn holds(&self, row: &[ValueId], truths: &mut [bool]) -> bool {
        let mut at = 0;
        let mut gates = &*self.gates;
        while let [gate, later @ ..] = gates {
            // "And" is true, and "or" false, until one part says otherwise.
            let undecided = matches!(gate.operator, Operator::And);
            let mut truth = undecided;
            let mut tests = &*gate.tests;
            while truth == undecided
                && let [test, rest @ ..] = tests
            {
                truth = test.passes[row[test.factor] as usize];
                tests = rest;
            }
            let mut parts = &*gate.gates;
            while truth == undecided
                && let [part, rest @ ..] = parts
            {
                truth = truths[*part];
                parts = rest;
            }
            truths[at] = truth;
            at += 1;
            gates = later;
        }
        truths[at - 1]
    }
}

/// Rules, with an index of those that each choice can break. A rule is named by its position.
#[derive(Clone)]
pub(super) struct RuleSet {
    pub(super) rules: Box<[Rule]>,
    /// For each factor and value, the rules with a test that it fails. A rule has no negations, so
    /// changing a cell to that value can break no other.
    at_risk: Box<[Box<[Vec<usize>]>]>,
    /// Scratch space for [`Rule::holds`].
    truths: Box<[bool]>,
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
        RuleSet { rules: rules.into(), at_risk, truths: vec![false; most_gates].into(), work: 0 }
    }

    /// The rules that changing a cell to `choice` may break.
    #[inline(always)]
    pub(super) fn at_risk(&self, choice: Choice) -> &[usize] {
        self.at_risk[choice.factor][choice.value as usize].as_slice()
    }

    #[inline(always)]
    pub(super) fn holds(&mut self, rule: usize, row: &[ValueId]) -> bool {
        self.rules[rule].holds(row, &mut self.truths)
    }

    pub(super) fn all_hold(&mut self, row: &[ValueId]) -> bool {
        self.rules.iter().all(|rule| rule.holds(row, &mut self.truths))
    }

    /// The first rule that `row` breaks, of those that its cell for `factor` puts at risk.
    pub(super) fn first_broken(&mut self, row: &[ValueId], factor: FactorId) -> Option<usize> {
        let mut ids = self.at_risk[factor][row[factor] as usize].as_slice();
        while let [id, rest @ ..] = ids {
            let rule = &self.rules[*id];
            self.work += rule.gates.len() as u64;
            if !rule.holds(row, &mut self.truths) {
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
            if !rule.holds(row, &mut self.truths) {
                broken.push(*id);
            }
            ids = rest;
        }
    }
}

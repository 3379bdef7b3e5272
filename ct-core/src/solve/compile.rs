//! From a condition to rules: negations are pushed down to the factors, and levels are merged.
//!
//! `!(a = 0 & b = 1) & (c = 0 | (c = 1 | a = 1 & b = 0))` becomes two rules:
//!
//! ```text
//! rule 0   gate 0: a ≠ 0 or b ≠ 1
//! rule 1   gate 0: a = 1 and b = 0
//!          gate 1: c in {0, 1} or gate 0
//! ```

use super::rule::{Gate, Operator, Rule, Test};
use crate::{Condition, FactorId, Node, ValueId};

/// A factor beyond those that have levels is a helper, which is off or on.
pub(super) const HELPER_LEVELS: usize = 2;

/// That a node of the condition has this truth.
#[derive(Clone, Copy)]
struct Goal {
    node: usize,
    truth: bool,
}

impl Goal {
    /// A number of its own, below twice the number of nodes.
    fn index(self) -> usize {
        2 * self.node + usize::from(self.truth)
    }
}

/// One rule for each part of the conjunction that `condition` is.
pub(super) fn compile(condition: &Condition, levels: &[usize]) -> Vec<Rule> {
    let nodes = condition.nodes();
    let mut compiler = Compiler::new(&nodes, levels);
    let mut is_seen = vec![false; 2 * nodes.len()];
    let mut goals = vec![Goal { node: nodes.len() - 1, truth: true }];
    while let Some(goal) = goals.pop() {
        if is_seen[goal.index()] {
            continue;
        }
        is_seen[goal.index()] = true;
        match (&nodes[goal.node], goal.truth) {
            (Node::Not(part), truth) => goals.push(Goal { node: *part, truth: !truth }),
            (Node::All(parts), true) | (Node::Any(parts), false) => {
                goals.extend(parts.iter().rev().map(|&node| Goal { node, truth: goal.truth }));
            }
            _ => compiler.add_rule(goal),
        }
    }
    compiler.rules
}

struct Compiler<'a> {
    nodes: &'a [Node<usize>],
    levels: &'a [usize],
    /// For each node, how many others have it as a part.
    uses: Vec<usize>,
    /// The finished rules.
    rules: Vec<Rule>,
    /// The gates of the rule that is being made.
    gates: Vec<Gate>,
    /// For each goal, the latest gate that was made for it.
    made: Vec<Option<MadeGate>>,
}

#[derive(Clone, Copy)]
struct MadeGate {
    rule: usize,
    gate: usize,
}

/// A part that is still to be put into a gate.
struct Input {
    goal: Goal,
    /// Whether something else uses it too. Merging such a part into each of its users could make
    /// the rule grow without bound, so it gets a gate of its own.
    is_shared: bool,
}

impl<'a> Compiler<'a> {
    fn new(nodes: &'a [Node<usize>], levels: &'a [usize]) -> Self {
        let mut uses = vec![0; nodes.len()];
        for node in nodes {
            for &part in node.parts() {
                uses[part] += 1;
            }
        }
        let made = vec![None; 2 * nodes.len()];
        Compiler { nodes, levels, uses, rules: Vec::new(), gates: Vec::new(), made }
    }

    fn add_rule(&mut self, goal: Goal) {
        self.gate(goal, Operator::Or);
        let gates = std::mem::take(&mut self.gates);
        self.rules.push(Rule { gates: gates.into() });
    }

    /// The position of the gate that holds when `goal` is met. It is made if the rule lacks it.
    fn gate(&mut self, goal: Goal, operator: Operator) -> usize {
        let rule = self.rules.len();
        if let Some(made) = self.made[goal.index()]
            && made.rule == rule
        {
            return made.gate;
        }
        let mut tests = Vec::new();
        let mut gates = Vec::new();
        let mut inputs = vec![Input { goal, is_shared: false }];
        while let Some(input) = inputs.pop() {
            let Goal { node, truth } = input.goal;
            match &self.nodes[node] {
                Node::OneOf(factor, values) => {
                    merge_test(&mut tests, self.test(*factor, values, truth), operator);
                }
                Node::Not(part) => {
                    let mut negated = self.input(*part, !truth);
                    negated.is_shared |= input.is_shared;
                    inputs.push(negated);
                }
                Node::All(parts) | Node::Any(parts) => {
                    let own_operator = self.operator(input.goal);
                    if !input.is_shared && (own_operator == operator || parts.len() == 1) {
                        inputs.extend(parts.iter().map(|&part| self.input(part, truth)));
                    } else {
                        gates.push(self.gate(input.goal, own_operator));
                    }
                }
            }
        }
        let gate = self.gates.len();
        self.gates.push(Gate { operator, tests: tests.into(), gates: gates.into() });
        self.made[goal.index()] = Some(MadeGate { rule, gate });
        gate
    }

    fn input(&self, node: usize, truth: bool) -> Input {
        Input { goal: Goal { node, truth }, is_shared: self.uses[node] > 1 }
    }

    /// How the parts of an `All` or `Any` node combine to meet `goal`, by De Morgan's laws.
    fn operator(&self, goal: Goal) -> Operator {
        match (&self.nodes[goal.node], goal.truth) {
            (Node::All(_), true) | (Node::Any(_), false) => Operator::And,
            _ => Operator::Or,
        }
    }

    /// The test that passes where "`factor` has one of `values`" has this `truth`.
    fn test(&self, factor: FactorId, values: &[ValueId], truth: bool) -> Test {
        let mut passes = vec![!truth; self.levels.get(factor).copied().unwrap_or(HELPER_LEVELS)];
        for &value in values {
            passes[usize::from(value)] = truth;
        }
        Test { factor, passes: passes.into() }
    }
}

/// Adds `test` to those of a gate, which has at most one for each factor.
fn merge_test(tests: &mut Vec<Test>, test: Test, operator: Operator) {
    let Some(earlier) = tests.iter_mut().find(|earlier| earlier.factor == test.factor) else {
        tests.push(test);
        return;
    };
    for (merged, &passes) in earlier.passes.iter_mut().zip(&test.passes) {
        match operator {
            Operator::And => *merged &= passes,
            Operator::Or => *merged |= passes,
        }
    }
}

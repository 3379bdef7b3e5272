//! Conditions compiled for quick evaluation: negations pushed to the factors, and levels merged.

use crate::condition::Node;
use crate::{Condition, FactorId, ValueId};

/// A test of one factor.
#[derive(Clone)]
pub(super) struct Test {
    pub(super) factor: FactorId,
    /// For each value, whether it passes.
    pub(super) passes: Box<[bool]>,
}

/// A conjunction or disjunction of tests and of earlier gates.
#[derive(Clone)]
pub(super) struct Gate {
    pub(super) needs_all: bool,
    pub(super) tests: Box<[Test]>,
    pub(super) gates: Box<[usize]>,
}

/// One thing that every row satisfies. Its last gate is the whole, and most rules have only that.
#[derive(Clone)]
pub(super) struct Rule(pub(super) Box<[Gate]>);

impl Rule {
    /// One rule for each part of the conjunction that `condition` is.
    pub(super) fn compile(condition: &Condition, levels: &[usize]) -> Vec<Rule> {
        let nodes = condition.nodes();
        let mut uses = vec![0; nodes.len()];
        for node in &nodes {
            node.map(|&part| uses[part] += 1);
        }
        let mut rules = Vec::new();
        let (mut seen, mut known) = (vec![[false; 2]; nodes.len()], vec![[None; 2]; nodes.len()]);
        let mut pending = vec![(nodes.len() - 1, true)];
        while let Some((node, truth)) = pending.pop() {
            match (&nodes[node], truth) {
                _ if std::mem::replace(&mut seen[node][usize::from(truth)], true) => {}
                (Node::Not(part), _) => pending.push((*part, !truth)),
                (Node::All(parts), true) | (Node::Any(parts), false) => {
                    pending.extend(parts.iter().rev().map(|&part| (part, truth)));
                }
                _ => {
                    let mut compiler = Compiler {
                        nodes: &nodes,
                        uses: &uses,
                        levels,
                        gates: vec![],
                        known: &mut known,
                        rule: rules.len(),
                    };
                    compiler.gate(node, truth, false);
                    rules.push(Rule(compiler.gates.into()));
                }
            }
        }
        rules
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.0.iter().flat_map(|gate| &gate.tests)
    }

    /// Its tests, if all that it asks is that one of them passes.
    pub(super) fn clause(&self) -> Option<&[Test]> {
        match &*self.0 {
            [gate] if !gate.needs_all => Some(&gate.tests),
            _ => None,
        }
    }

    /// Whether `row` satisfies the rule. `truths` is scratch space for one flag a gate.
    pub(super) fn holds(&self, row: &[ValueId], truths: &mut [bool]) -> bool {
        let mut at = 0;
        let mut gates = &*self.0;
        while let [gate, later @ ..] = gates {
            // One part that disagrees with the gate's neutral answer decides it.
            let mut truth = gate.needs_all;
            let mut tests = &*gate.tests;
            while truth == gate.needs_all
                && let [test, rest @ ..] = tests
            {
                truth = test.passes[row[test.factor] as usize];
                tests = rest;
            }
            let mut parts = &*gate.gates;
            while truth == gate.needs_all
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

struct Compiler<'a> {
    nodes: &'a [Node<usize>],
    uses: &'a [usize],
    levels: &'a [usize],
    gates: Vec<Gate>,
    /// For each node and truth, the latest rule that has a gate for it, and that gate.
    known: &'a mut [[Option<(usize, usize)>; 2]],
    rule: usize,
}

impl Compiler<'_> {
    /// The gate that holds when `node` has the given truth.
    fn gate(&mut self, node: usize, truth: bool, needs_all: bool) -> usize {
        if let Some((rule, gate)) = self.known[node][usize::from(truth)]
            && rule == self.rule
        {
            return gate;
        }
        let (mut tests, mut gates) = (Vec::<Test>::new(), Vec::new());
        let mut pending = vec![(node, truth, false)];
        while let Some((part, truth, shared)) = pending.pop() {
            let is_shared = |part: usize| self.uses[part] > 1;
            match &self.nodes[part] {
                Node::OneOf(factor, values) => {
                    let at =
                        tests.iter().position(|test| test.factor == *factor).unwrap_or_else(|| {
                            tests.push(Test {
                                factor: *factor,
                                passes: vec![needs_all; self.levels[*factor]].into(),
                            });
                            tests.len() - 1
                        });
                    let mut passes = vec![!truth; self.levels[*factor]];
                    values.iter().for_each(|&value| passes[usize::from(value)] = truth);
                    for (merged, pass) in tests[at].passes.iter_mut().zip(passes) {
                        *merged = if needs_all { *merged && pass } else { *merged || pass };
                    }
                }
                Node::Not(inner) => pending.push((*inner, !truth, shared || is_shared(*inner))),
                operator @ (Node::All(parts) | Node::Any(parts)) => {
                    let part_needs_all = matches!(operator, Node::All(_)) == truth;
                    // Merging a shared part into each of its users could grow without bound.
                    if !shared && (part_needs_all == needs_all || parts.len() == 1) {
                        pending.extend(parts.iter().map(|&inner| (inner, truth, is_shared(inner))));
                    } else {
                        gates.push(self.gate(part, truth, part_needs_all));
                    }
                }
            }
        }
        self.gates.push(Gate { needs_all, tests: tests.into(), gates: gates.into() });
        self.known[node][usize::from(truth)] = Some((self.rule, self.gates.len() - 1));
        self.gates.len() - 1
    }
}

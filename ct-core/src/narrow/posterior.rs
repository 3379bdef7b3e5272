//! Which part of one failing row is its cause: candidates, each with its probability.
//!
//! Say that `a b c` failed, and that rows with `a b` and with `c` have passed. A *candidate* is a
//! part of the row that is in no passing row, which leaves `a c`, `b c` and `a b c`. The short ones
//! are likelier, and if another row with `b c` has failed, that is likeliest: it explains both.
//!
//! Candidates are grown one factor at a time. Each degree is thinned by weighted sampling, so that the
//! cost is linear in the factors.

use super::agreement::Agreement;
use crate::bits::Bits;
use crate::lean::CollectVec;
use crate::rng::Rng;
use crate::{FactorId, SortOnce, ValueId};

/// How many subsets of each degree are kept.
const WIDTH: usize = 160;

/// How common causes of each degree are, relative to those of the degree before.
const DEGREE_ODDS: [f64; 5] = [1.0, 1.5, 0.7, 0.5, 0.4];

/// No subset is more than this likely, relative to one with a factor less.
const MAX_ODDS: f64 = 0.5;

/// The prior probability that the test fails whatever its values are.
const ALWAYS_FAILS: f64 = 0.02;

/// Longer subsets are not looked at once they promise only this share of what has been found.
const NOT_WORTH_GROWING: f64 = 0.002;

/// Candidates with less than this share of the probability are left out.
const NEGLIGIBLE: f64 = 1e-5;

/// A possible cause: factors whose values in the failing row make it fail.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) factors: Vec<FactorId>,
    pub(super) probability: f64,
}

/// What is known about one failing row.
pub(super) struct Question<'a> {
    pub(super) row: &'a [ValueId],
    pub(super) passing: Vec<&'a [ValueId]>,
    /// Other rows that fail alike and have no cause yet.
    pub(super) failing: Vec<&'a [ValueId]>,
    /// For each factor, how readily its value in `row` is part of a cause. 0 rules it out.
    pub(super) suspicion: Vec<f64>,
    /// Subsets with a prior of their own, on top of the general one.
    pub(super) hunches: Vec<Candidate>,
}

/// A subset that is being grown.
struct Node {
    factors: Vec<FactorId>,
    /// Factors that its descendants may not add, because it has them or a sibling's do.
    closed: Bits,
    prior: f64,
    /// Which of the nearest passing rows, and of the failing rows, contain it.
    passing: u64,
    failing: u64,
}

/// A node with one more factor, not yet worth an allocation.
#[derive(Clone, Copy)]
struct Child {
    parent: usize,
    factor: FactorId,
    prior: f64,
    /// A guess at the probability of all the candidates that it leads to.
    promise: f64,
}

impl Question<'_> {
    /// The candidates, likeliest first. There is always one.
    pub(super) fn candidates(&self, rng: &mut Rng) -> Vec<Candidate> {
        let agreement = Agreement::new(self.row, &self.passing, &self.failing);
        let mut found = Vec::new();
        for hunch in &self.hunches {
            if agreement.nearest_passing(&hunch.factors).is_none() {
                let likelihood = agreement.likelihood(agreement.failing_with(&hunch.factors));
                let probability = hunch.probability * likelihood;
                found.push(Candidate { factors: hunch.factors.clone(), probability });
            }
        }

        let mut nodes = vec![self.root(&agreement)];
        let mut children = Vec::new();
        let mut mass = 0.0;
        while !nodes.is_empty() {
            children.clear();
            let mut promise = 0.0;
            for (parent, node) in nodes.iter().enumerate() {
                let passing = agreement.nearest_passing(&node.factors);
                if passing.is_none() {
                    let prior = if node.factors.is_empty() { ALWAYS_FAILS } else { node.prior };
                    let probability = prior * agreement.likelihood(node.failing);
                    mass += probability;
                    found.push(Candidate { factors: node.factors.clone(), probability });
                }
                promise += self.branch(&agreement, parent, node, passing, &mut children);
            }
            if promise <= NOT_WORTH_GROWING * mass {
                break;
            }
            nodes = thin(&agreement, &nodes, &children, promise, rng);
        }
        if found.is_empty() {
            let factors = (0..self.row.len()).collect_vec();
            found.push(Candidate { factors, probability: 1.0 });
        }
        rank(&agreement, found)
    }

    fn root(&self, agreement: &Agreement) -> Node {
        let mut closed = Bits::new(self.row.len());
        for (factor, &suspicion) in self.suspicion.iter().enumerate() {
            if suspicion == 0.0 {
                closed.insert(factor);
            }
        }
        let failing = agreement.failing_with(&[]);
        Node { factors: Vec::new(), closed, prior: 1.0, passing: u64::MAX, failing }
    }

    /// Lists the children of `node` and returns their total promise. If the row `passing` contains
    /// the node, only factors on which that row differs are worth adding.
    fn branch(
        &self,
        agreement: &Agreement,
        parent: usize,
        node: &Node,
        passing: Option<&[ValueId]>,
        children: &mut Vec<Child>,
    ) -> f64 {
        let degree = node.factors.len();
        let width = self.row.len();
        // A degree's share of the prior is spread over all its subsets.
        let spread = (degree + 1) as f64 / (width - degree).max(1) as f64;
        let odds = (DEGREE_ODDS[degree.min(DEGREE_ODDS.len() - 1)] * spread).min(MAX_ODDS);
        let suspicion = &self.suspicion[..];
        let columns = &agreement.columns[..];
        let mut total = 0.0;
        let mut next = 0;
        while next < width {
            let factor = next;
            next += 1;
            if node.closed.has(factor) {
                continue;
            }
            if let Some(passing) = passing
                && passing[factor] == self.row[factor]
            {
                continue;
            }
            let column = &columns[factor];
            let prior = node.prior * odds * suspicion[factor];
            // The more passing rows still contain it, the more it must yet add to be a candidate.
            let distance = 1.0 + (node.passing & column.passing[0]).count_ones() as f64;
            let likelihood = agreement.likelihood(node.failing & column.failing);
            let promise = prior * likelihood / (distance * distance);
            total += promise;
            children.push(Child { parent, factor, prior, promise });
        }
        total
    }
}

/// Samples about [`WIDTH`] children by promise. Each survivor's prior stands in for those dropped.
fn thin(
    agreement: &Agreement,
    nodes: &[Node],
    children: &[Child],
    total: f64,
    rng: &mut Rng,
) -> Vec<Node> {
    let stride = if children.len() <= WIDTH { 0.0 } else { total / WIDTH as f64 };
    let mut survivors = Vec::new();
    let mut until_next = stride * rng.fraction();
    let mut first_sibling = 0;
    let mut end = 0;
    while end < children.len() {
        let mut child = children[end];
        if children[first_sibling].parent != child.parent {
            first_sibling = end;
        }
        end += 1;
        if child.promise < stride {
            until_next -= child.promise;
            if until_next >= 0.0 {
                continue;
            }
            until_next += stride;
            child.prior *= stride / child.promise;
        }
        let parent = &nodes[child.parent];
        let mut closed = parent.closed.clone();
        let mut siblings = &children[first_sibling..end];
        while let [sibling, rest @ ..] = siblings {
            closed.insert(sibling.factor);
            siblings = rest;
        }
        let mut factors = Vec::with_capacity(parent.factors.len() + 1);
        factors.extend_from_slice(&parent.factors);
        factors.push(child.factor);
        let column = &agreement.columns[child.factor];
        survivors.push(Node {
            factors,
            closed,
            prior: child.prior,
            passing: parent.passing & column.passing[0],
            failing: parent.failing & column.failing,
        });
    }
    survivors
}

/// Sorts and normalises `found`, and makes the first minimal, which sampling may have missed.
fn rank(agreement: &Agreement, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let total: f64 = found.iter().map(|candidate| candidate.probability).sum();
    found.retain(|candidate| candidate.probability >= NEGLIGIBLE * total);
    found.order_by(&|a, b| b.probability.total_cmp(&a.probability));
    for candidate in &mut found {
        candidate.probability /= total.max(f64::MIN_POSITIVE);
    }
    let best = &mut found[0].factors;
    for at in (0..best.len()).rev() {
        let factor = best.remove(at);
        if agreement.nearest_passing(best).is_some() {
            best.insert(at, factor);
        }
    }
    found
}

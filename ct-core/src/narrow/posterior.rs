//! Which part of one failing row is its cause: candidates, each with its probability.
//!
//! A candidate is a subset of the row that is in no passing row. They are grown one degree at a
//! time, and each degree is thinned by weighted sampling, so that the cost is linear in the factors.

use crate::bits::Bits;
use crate::rng::Rng;
use crate::{FactorId, SortOnce, ValueId};

/// How many subsets of each degree are kept.
const WIDTH: usize = 160;

/// How common causes of each degree are, relative to those of the degree before.
const DEGREE_ODDS: [f64; 5] = [1.0, 1.5, 0.7, 0.5, 0.4];

/// The prior probability that the test fails whatever its values are.
const ALWAYS_FAILS: f64 = 0.02;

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
    /// Which of the 64 nearest passing rows, and of the failing rows, contain it.
    passing: u64,
    failing: u64,
}

/// A node with one more factor, not yet worth an allocation.
#[derive(Clone, Copy)]
struct Child {
    parent: usize,
    factor: FactorId,
    prior: f64,
    promise: f64,
}

/// The evidence as bit sets.
struct Tables {
    /// For each passing row, the factors at which it differs, fewest first.
    differences: Vec<Bits>,
    /// For each factor, the passing and the failing rows that agree on it.
    agreeing: Vec<(u64, u64)>,
    /// By how many failing rows a subset is in, the likelihood that it gives the evidence.
    likelihood: [f64; 65],
}

impl Question<'_> {
    /// The candidates, likeliest first. There is always one.
    pub(super) fn candidates(mut self, rng: &mut Rng) -> Vec<Candidate> {
        let tables = self.tables();
        let width = self.row.len();
        let mut closed = Bits::new(width);
        (0..width)
            .filter(|&factor| self.suspicion[factor] == 0.0)
            .for_each(|factor| closed.insert(factor));
        let all = |count: usize| if count >= 64 { u64::MAX } else { (1 << count) - 1 };
        let root = Node {
            factors: vec![],
            closed,
            prior: 1.0,
            passing: all(self.passing.len()),
            failing: all(self.failing.len()),
        };

        let mut found = std::mem::take(&mut self.hunches);
        found.retain(|hunch| tables.containing(&hunch.factors).is_none());
        for hunch in &mut found {
            let failing = hunch
                .factors
                .iter()
                .fold(root.failing, |rows, &factor| rows & tables.agreeing[factor].1);
            hunch.probability *= tables.likelihood[failing.count_ones() as usize];
        }
        let (mut nodes, mut children, mut mass) = (vec![root], Vec::new(), 0.0);
        while !nodes.is_empty() {
            children.clear();
            let mut promise = 0.0;
            for (parent, node) in nodes.iter().enumerate() {
                let to_escape = tables.containing(&node.factors);
                if to_escape.is_none() {
                    let prior = if node.factors.is_empty() { ALWAYS_FAILS } else { node.prior };
                    let probability = prior * tables.likelihood[node.failing.count_ones() as usize];
                    mass += probability;
                    found.push(Candidate { factors: node.factors.clone(), probability });
                }
                promise += self.branch(&tables, parent, node, to_escape, &mut children);
            }
            if promise <= 0.002 * mass {
                break;
            }
            nodes = thin(&tables, &nodes, &children, promise, rng);
        }
        tables.rank(found)
    }

    fn tables(&mut self) -> Tables {
        let row = self.row;
        let difference = |other: &[ValueId]| {
            let (mut factors, mut factor) = (Bits::new(row.len()), 0);
            while factor < row.len() {
                if other[factor] != row[factor] {
                    factors.insert(factor);
                }
                factor += 1;
            }
            factors
        };
        let counted = |other: &&[ValueId]| {
            let factors = difference(other);
            (factors.count(), factors)
        };
        let mut differences: Vec<(usize, Bits)> = self.passing.iter().map(counted).collect();
        differences.order_by_key(|(count, _)| *count);
        let differences: Vec<Bits> = differences.into_iter().map(|(_, factors)| factors).collect();
        // The latest failing rows are reruns near this row, which tell most.
        self.failing.drain(..self.failing.len().saturating_sub(64));
        let mut agreeing = vec![(u64::MAX, u64::MAX); row.len()];
        for (at, factors) in differences.iter().take(64).enumerate() {
            factors.iter().for_each(|factor| agreeing[factor].0 &= !(1 << at));
        }
        for (at, other) in self.failing.iter().enumerate() {
            difference(other).iter().for_each(|factor| agreeing[factor].1 &= !(1 << at));
        }
        // Either the cause explains every failure, or other faults fail rows at a Beta(1, 4) rate.
        let (failing, passing) = (self.failing.len(), self.passing.len() as f64);
        let (mut likelihood, mut by_others) = ([0.0; 65], 4.0 / (passing + 4.0));
        for left_over in 0..=failing {
            likelihood[failing - left_over] = by_others + f64::from(left_over == 0);
            by_others *= (left_over as f64 + 1.0) / (left_over as f64 + passing + 5.0);
        }
        Tables { differences, agreeing, likelihood }
    }

    /// Lists the children of `node` and returns their total promise. If a passing row contains the
    /// node, only factors that escape that row are worth adding.
    fn branch(
        &self,
        tables: &Tables,
        parent: usize,
        node: &Node,
        to_escape: Option<&Bits>,
        children: &mut Vec<Child>,
    ) -> f64 {
        let (degree, width) = (node.factors.len(), self.row.len());
        let odds = (DEGREE_ODDS[degree.min(4)] * (degree + 1) as f64
            / (width - degree).max(1) as f64)
            .min(0.5);
        let (suspicion, agreeing) = (&self.suspicion[..], &tables.agreeing[..]);
        let (mut total, mut word) = (0.0, 0);
        while word < node.closed.words.len() {
            let mut factors = !node.closed.words[word]
                & if let Some(factors) = to_escape { factors.words[word] } else { u64::MAX };
            while factors != 0 {
                let factor = word * 64 + factors.trailing_zeros() as usize;
                factors &= factors - 1;
                if factor >= width {
                    break;
                }
                let prior = node.prior * odds * suspicion[factor];
                // The more passing rows still contain it, the more it must yet add to be a candidate.
                let distance = 1.0 + (node.passing & agreeing[factor].0).count_ones() as f64;
                let likelihood =
                    tables.likelihood[(node.failing & agreeing[factor].1).count_ones() as usize];
                let promise = prior * likelihood / (distance * distance);
                total += promise;
                children.push(Child { parent, factor, prior, promise });
            }
            word += 1;
        }
        total
    }
}

/// Samples about [`WIDTH`] children by promise. Each survivor's prior stands in for those dropped.
fn thin(
    tables: &Tables,
    nodes: &[Node],
    children: &[Child],
    total: f64,
    rng: &mut Rng,
) -> Vec<Node> {
    let stride = if children.len() <= WIDTH { 0.0 } else { total / WIDTH as f64 };
    let mut survivors = Vec::new();
    let (mut until_next, mut at, mut family) = (stride * rng.fraction(), 0, 0);
    while at < children.len() {
        let child = children[at];
        if children[family].parent != child.parent {
            family = at;
        }
        at += 1;
        if child.promise < stride {
            until_next -= child.promise;
            if until_next >= 0.0 {
                continue;
            }
            until_next += stride;
        }
        let parent = &nodes[child.parent];
        let (mut closed, mut elder) = (parent.closed.clone(), family);
        while elder < at {
            closed.insert(children[elder].factor);
            elder += 1;
        }
        let mut factors = Vec::with_capacity(parent.factors.len() + 1);
        factors.extend_from_slice(&parent.factors);
        factors.push(child.factor);
        let (passing, failing) = tables.agreeing[child.factor];
        let prior =
            if child.promise < stride { child.prior * stride / child.promise } else { child.prior };
        survivors.push(Node {
            factors,
            closed,
            prior,
            passing: parent.passing & passing,
            failing: parent.failing & failing,
        });
    }
    survivors
}

impl Tables {
    /// The difference to the nearest passing row that contains the subset `factors`.
    fn containing(&self, factors: &[FactorId]) -> Option<&Bits> {
        let (mut nearest, mut rest) = (u64::MAX, factors);
        while let [factor, tail @ ..] = rest {
            (nearest, rest) = (nearest & self.agreeing[*factor].0, tail);
        }
        let first = nearest.trailing_zeros() as usize;
        if first < 64 {
            return self.differences.get(first);
        }
        self.differences
            .iter()
            .skip(64)
            .find(|difference| !factors.iter().any(|&factor| difference.has(factor)))
    }

    /// Sorts and normalises `found`, and makes the first minimal, which sampling may have missed.
    fn rank(&self, mut found: Vec<Candidate>) -> Vec<Candidate> {
        if found.is_empty() {
            found.push(Candidate { factors: (0..self.agreeing.len()).collect(), probability: 1.0 });
        }
        let total: f64 = found.iter().map(|candidate| candidate.probability).sum();
        found.retain(|candidate| candidate.probability >= 1e-5 * total);
        found.order_by(&|a, b| b.probability.total_cmp(&a.probability));
        found
            .iter_mut()
            .for_each(|candidate| candidate.probability /= total.max(f64::MIN_POSITIVE));
        let best = &mut found[0].factors;
        for at in (0..best.len()).rev() {
            let factor = best.remove(at);
            if self.containing(best).is_some() {
                best.insert(at, factor);
            }
        }
        found
    }
}

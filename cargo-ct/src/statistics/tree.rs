//! A classification tree of the failures (Yilmaz, Cohen and Porter).
//!
//! It describes where failures are frequent, so unlike a cause it survives noisy results:
//!
//! ```text
//! all rows: 11 of 90 fail
//!   b = 2: 10 of 30 fail
//!     e = 0: 10 of 10 fail
//!     e ≠ 0: 0 of 20 fail
//!   b ≠ 2: 1 of 60 fail
//! ```
//!
//! Each node is split by the value that says most about its outcomes. A leaf predicts the outcome
//! of most of its runs, and a tree costs 1 for each run that it gets wrong, and something for each
//! leaf. A split stays only if it lowers that cost. Above, singling out the last failure would
//! take more leaves than it is worth.

use ct_core::{Choice, Model, Schema};
use serde_json::{Value, json};

use super::sample::{Runs, Sample};

/// The deepest tree. Nobody could follow a longer chain of conditions.
const MAX_DEPTH: usize = 24;

/// The more runs there are, the more a chance pattern can explain, so a leaf's cost grows with
/// their logarithm. With this slope and offset it is 0.8 for 100 runs, and 1.6 for 1,000.
const LEAF_COST_SLOPE: f64 = 0.35;
const LEAF_COST_OFFSET: f64 = 0.8;

/// The cost of a leaf in a small table. Below a half, one failure can pay for two more leaves.
const MIN_LEAF_COST: f64 = 0.4;

/// `a = on` and `a = off` make the same split. This much gain, too little to change anything else,
/// has it named for the side with the failures.
const FAILING_SIDE_BONUS: f64 = 1e-9;

/// Some of the runs, perhaps split by whether they have one value.
pub(crate) struct Tree {
    counts: Counts,
    split: Option<Box<Split>>,
}

struct Split {
    choice: Choice,
    with: Tree,
    without: Tree,
}

/// How some runs went.
#[derive(Clone, Copy)]
struct Counts {
    failed: usize,
    total: usize,
}

impl Counts {
    /// How many a leaf gets wrong.
    fn minority(self) -> usize {
        self.failed.min(self.total - self.failed)
    }

    /// The information in the outcomes, in nats.
    fn entropy(self) -> f64 {
        let mut entropy = 0.0;
        for count in [self.failed, self.total - self.failed] {
            if count > 0 {
                entropy += count as f64 * (self.total as f64 / count as f64).ln();
            }
        }
        entropy
    }

    /// How much is learned of the outcomes by telling `part` of these runs from the rest.
    fn gain(self, part: Counts) -> f64 {
        let rest = Counts { failed: self.failed - part.failed, total: self.total - part.total };
        let gain = self.entropy() - part.entropy() - rest.entropy();
        let fails_more_often = part.failed * self.total > self.failed * part.total;
        if fails_more_often { gain + FAILING_SIDE_BONUS } else { gain }
    }
}

/// Grows the tree of one sample.
struct Learner<'s> {
    sample: &'s Sample,
    leaf_cost: f64,
}

impl<'s> Learner<'s> {
    fn grow(&self, runs: &Runs, depth: usize) -> Tree {
        let counts = Counts { failed: runs.shared(&self.sample.failing), total: runs.len() };
        let leaf = Tree { counts, split: None };
        // Even a split that gets every run right costs two leaves.
        if depth == MAX_DEPTH || self.cost(&leaf) <= 2.0 * self.leaf_cost {
            return leaf;
        }
        let Some((choice, runs_with_choice)) = self.best_choice(runs, counts) else { return leaf };
        let with = self.grow(&runs.and(runs_with_choice), depth + 1);
        let without = self.grow(&runs.without(runs_with_choice), depth + 1);
        let tree = Tree { counts, split: Some(Box::new(Split { choice: *choice, with, without })) };
        if self.cost(&tree) < self.cost(&leaf) { tree } else { leaf }
    }

    /// The value that says most about `runs`, unless even that says next to nothing.
    fn best_choice(&self, runs: &Runs, counts: Counts) -> Option<&'s (Choice, Runs)> {
        let failing = runs.and(&self.sample.failing);
        let mut best = None;
        let mut best_gain = f64::NEG_INFINITY;
        for candidate in &self.sample.choices {
            let (_, with_choice) = candidate;
            let part =
                Counts { failed: failing.shared(with_choice), total: runs.shared(with_choice) };
            let gain = counts.gain(part);
            if gain >= best_gain {
                best = Some(candidate);
                best_gain = gain;
            }
        }
        // The bar is low in a small table, where a split may pay only through those below it.
        let min_gain = self.leaf_cost * self.leaf_cost;
        if best_gain > min_gain { best } else { None }
    }

    fn cost(&self, tree: &Tree) -> f64 {
        match &tree.split {
            Some(split) => self.cost(&split.with) + self.cost(&split.without),
            None => tree.counts.minority() as f64 + self.leaf_cost,
        }
    }
}

impl Tree {
    /// The tree of all the runs in `sample`.
    pub(crate) fn new(sample: &Sample) -> Self {
        let leaf_cost = LEAF_COST_SLOPE * (sample.all.len() as f64).ln() - LEAF_COST_OFFSET;
        let learner = Learner { sample, leaf_cost: leaf_cost.max(MIN_LEAF_COST) };
        learner.grow(&sample.all, 0)
    }

    /// The tree as indented lines.
    pub(crate) fn text(&self, model: &Model) -> String {
        self.lines(model, "all rows", 0)
    }

    fn lines(&self, model: &Model, label: &str, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        let Counts { failed, total } = self.counts;
        let mut text = format!("{indent}{label}: {failed} of {total} fail\n");
        if let Some(split) = &self.split {
            let factor = &model.factors[split.choice.factor].name;
            let value = &model.value(split.choice).label;
            let equal = ct_text::describe(model, &Schema::from_iter([split.choice]));
            text += &split.with.lines(model, &equal, depth + 1);
            text += &split.without.lines(model, &format!("{factor} ≠ {value}"), depth + 1);
        }
        text
    }

    /// The tree as nested objects.
    pub(crate) fn json(&self, model: &Model) -> Value {
        let mut node = json!({"failed": self.counts.failed, "rows": self.counts.total});
        if let Some(split) = &self.split {
            node["factor"] = json!(model.factors[split.choice.factor].name);
            node["value"] = json!(model.value(split.choice).label);
            node["with"] = split.with.json(model);
            node["without"] = split.without.json(model);
        }
        node
    }
}

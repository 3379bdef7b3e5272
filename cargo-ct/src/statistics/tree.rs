//! A classification tree of the failures (Yilmaz, Cohen and Porter).
//!
//! It describes where failures are frequent, so unlike a cause it survives noisy results.

use ct_core::{Choice, Model, Schema};
use serde_json::{Value, json};

use super::sample::{Runs, Sample};

const MAX_DEPTH: usize = 24;

/// Some of the runs, perhaps split by whether they have one value.
pub(crate) struct Tree {
    failed: usize,
    total: usize,
    /// The value, the runs that have it, and the rest.
    split: Option<(Choice, Box<[Tree; 2]>)>,
}

impl Tree {
    pub(crate) fn new(sample: &Sample) -> Self {
        // The more runs there are, the more a chance pattern can explain, so the more a leaf must.
        let leaf_cost = (0.35 * (sample.all.len() as f64).ln() - 0.8).max(0.4);
        Tree::grow(sample, &sample.all, MAX_DEPTH, leaf_cost).0
    }

    /// The subtree for `runs`, and its cost: the runs that it gets wrong, and its leaves.
    fn grow(sample: &Sample, runs: &Runs, depth: usize, leaf_cost: f64) -> (Tree, f64) {
        let failing = runs.and(&sample.failing);
        let (failed, total) = (failing.len(), runs.len());
        let leaf =
            (Tree { failed, total, split: None }, failed.min(total - failed) as f64 + leaf_cost);
        if depth == 0 || leaf.1 <= 2.0 * leaf_cost {
            return leaf;
        }
        let gains = sample.choices.iter().map(|(choice, having)| {
            let (failed_with, with) = (failing.shared(having), runs.shared(having));
            let gain = entropy(failed, total)
                - entropy(failed_with, with)
                - entropy(failed - failed_with, total - with);
            // Of two ways to make one split, the side with the failures is named.
            (gain + if failed_with * total > failed * with { 1e-9 } else { 0.0 }, *choice, having)
        });
        let Some((_, choice, having)) = gains
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(gain, ..)| *gain > leaf_cost * leaf_cost)
        else {
            return leaf;
        };
        let [with, without] = [runs.and(having), runs.without(having)]
            .map(|part| Tree::grow(sample, &part, depth - 1, leaf_cost));
        let cost = with.1 + without.1;
        if cost < leaf.1 {
            (Tree { failed, total, split: Some((choice, [with.0, without.0].into())) }, cost)
        } else {
            leaf
        }
    }

    /// The tree as indented lines.
    pub(crate) fn text(&self, model: &Model) -> String {
        let mut text = String::new();
        self.write(model, "all rows", 0, &mut text);
        text
    }

    fn write(&self, model: &Model, label: &str, depth: usize, text: &mut String) {
        *text +=
            &format!("{:1$}{label}: {2} of {3} fail\n", "", 2 * depth, self.failed, self.total);
        if let Some((choice, sides)) = &self.split {
            sides[0].write(
                model,
                &ct_text::describe(model, &Schema::from_iter([*choice])),
                depth + 1,
                text,
            );
            sides[1].write(
                model,
                &format!("{} ≠ {}", model.factors[choice.factor].name, model.value(*choice).label),
                depth + 1,
                text,
            );
        }
    }

    pub(crate) fn json(&self, model: &Model) -> Value {
        let Some((choice, sides)) = &self.split else {
            return json!({"failed": self.failed, "rows": self.total});
        };
        let (factor, value) = (&model.factors[choice.factor].name, &model.value(*choice).label);
        json!({"failed": self.failed, "rows": self.total, "factor": factor, "value": value, "with": sides[0].json(model), "without": sides[1].json(model)})
    }
}

/// The information in the outcomes of `total` runs, in nats.
fn entropy(failed: usize, total: usize) -> f64 {
    [failed, total - failed]
        .iter()
        .filter(|&&count| count > 0)
        .map(|&count| count as f64 * (total as f64 / count as f64).ln())
        .sum()
}

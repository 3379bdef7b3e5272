//! The value that a factor has where its `only_if` is false: the first that the constraints allow.
//!
//! Say that `level` is 1 or 9, counts only if `zip`, and may not be 1 beside `trim`. Without `zip`
//! it is then 1, but for the rows with `trim`, where it is 9. So `trim` is still tested without `zip`.

use super::Model;
use super::condition::{Condition, Node};
use super::schema::{FactorId, ValueId};

impl Model {
    /// That `factor` has the first value that the constraints allow beside the rest of the row.
    pub(super) fn has_idle_value(&self, factor: FactorId) -> Condition {
        let (constraints, candidates) = self.idle_candidates(factor);
        let mut choices = Vec::new();
        let mut earlier_are_refused = Vec::new();
        for value in candidates {
            let has_it = Condition::is(factor, value);
            if earlier_are_refused.is_empty() {
                choices.push(has_it);
            } else {
                choices.push(has_it & Condition::all(earlier_are_refused.iter().cloned()));
            }
            let would_hold = constraints.rewrite(|tested, values| {
                if tested == factor {
                    Condition::constant(values.contains(&value))
                } else {
                    Condition::one_of(tested, values)
                }
            });
            earlier_are_refused.push(!would_hold);
        }
        if choices.len() == 1 { choices.remove(0) } else { Condition::any(choices) }
    }

    /// The constraints that test `factor`, and the values that it may have where it does not count.
    /// Of values that every test treats alike, only the first can be needed.
    pub(crate) fn idle_candidates(&self, factor: FactorId) -> (Condition, Vec<ValueId>) {
        let values = &self.factors[factor].values;
        let mut constraints = Vec::new();
        // For each value, the numbers of the tests that accept it.
        let mut accepted_by = vec![Vec::new(); values.len()];
        let mut tests = 0;
        for constraint in &self.constraints {
            let tests_before = tests;
            for node in constraint.nodes() {
                if let Node::OneOf(tested, accepted) = node
                    && tested == factor
                {
                    for value in accepted {
                        accepted_by[usize::from(value)].push(tests);
                    }
                    tests += 1;
                }
            }
            if tests > tests_before {
                constraints.push(constraint.clone());
            }
        }
        let mut candidates: Vec<ValueId> = vec![0];
        for (id, value) in values.iter().enumerate().skip(1) {
            let is_like = |&other: &ValueId| accepted_by[usize::from(other)] == accepted_by[id];
            if !value.invalid && !candidates.iter().any(is_like) {
                candidates.push(id as ValueId);
            }
        }
        (Condition::all(constraints), candidates)
    }
}

//! The cases of known bugs. In the model, a `known` rule is a constraint that forbids its bug.

use ct_core::{Condition, Model, Row, Schema};

use crate::parse::args::Rule;

/// A row with the known bug of the rule at `position`, and if it can be, with no other.
pub(super) fn row(model: &Model, rules: &[Rule], position: usize) -> Option<Row> {
    let has_bug = !model.constraints[position].clone();
    let row_with_bug = |mut model: Model| {
        model.constraints[position] = has_bug.clone();
        let any_row = model.space().ok()?.complete(&Schema::default());
        // A bug that needs a value shows only where that value's factor counts.
        for (id, factor) in model.factors.iter().enumerate() {
            if let Some(counts) = &factor.only_if {
                model.constraints.push(counts.clone() | Condition::is(id, 0));
            }
        }
        model.space().ok().and_then(|mut space| space.complete(&Schema::default())).or(any_row)
    };
    row_with_bug(model.clone()).or_else(|| row_with_bug(with_bugs_allowed(model, rules)))
}

/// `model` as it would be without its `known` rules.
pub(super) fn with_bugs_allowed(model: &Model, rules: &[Rule]) -> Model {
    let mut model = model.clone();
    for (position, rule) in rules.iter().enumerate() {
        if rule.is_known_bug() {
            model.constraints[position] = Condition::constant(true);
        }
    }
    model
}

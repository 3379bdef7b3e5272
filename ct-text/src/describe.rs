//! Rows and their parts, in the user's own names and labels.

use ct_core::lean::CollectVec;
use ct_core::{FactorId, Inseparable, Model, Schema, ValueId};

use crate::labels::write_steps;

/// How many inseparable interactions are listed. One constraint can tie hundreds together.
const INSEPARABLE_LISTED: usize = 10;

/// `schema` as `name = label, …`.
pub fn describe(model: &Model, schema: &Schema) -> String {
    let mut terms = Vec::new();
    for &choice in schema.choices() {
        let name = &model.factors[choice.factor].name;
        terms.push(format!("{name} = {}", model.value(choice).label));
    }
    terms.join(", ")
}

/// A whole row as `name = label, …`.
pub fn describe_row(model: &Model, row: &[ValueId]) -> String {
    let cells =
        shown_cells(model, row).into_iter().map(|(name, label)| format!("{name} = {label}"));
    cells.collect_vec().join(", ")
}

/// The names and labels that `row` is told by. A permutation is one list of its steps. A part such as
/// `codec.level` is left out where it does not count.
pub fn shown_cells<'m>(model: &'m Model, row: &[ValueId]) -> Vec<(&'m str, String)> {
    cells(model, row, &|id| !model.factors[id].name.contains('.') || model.is_active(id, row))
}

/// The same, but with just the factors that `is_shown` accepts, and the permutations.
pub fn cells<'m>(
    model: &'m Model,
    row: &[ValueId],
    is_shown: &dyn Fn(FactorId) -> bool,
) -> Vec<(&'m str, String)> {
    let mut cells = Vec::new();
    for (id, (factor, &value)) in model.factors.iter().zip(row).enumerate() {
        match model.permutation_of(id) {
            Some(permutation) if permutation.start == id => {
                cells.push((
                    permutation.name.as_str(),
                    write_steps(&permutation.steps, &permutation.order(row)),
                ));
            }
            None if is_shown(id) => {
                cells.push((&factor.name, factor.values[usize::from(value)].label.clone()))
            }
            _ => {}
        }
    }
    cells
}

/// A sentence with a list of the first of `pairs`, or `None` if there are none.
pub fn describe_inseparable(model: &Model, pairs: &[Inseparable]) -> Option<String> {
    if pairs.is_empty() {
        return None;
    }
    let mut text = String::from("the constraints make some interactions impossible to tell apart:");
    for pair in pairs.iter().take(INSEPARABLE_LISTED) {
        let tuple = describe(model, &pair.tuple);
        let implied = describe(model, &pair.implied);
        text += &format!("\n  ({tuple}) always comes with ({implied})");
    }
    if pairs.len() > INSEPARABLE_LISTED {
        text += &format!("\n  and {} more", pairs.len() - INSEPARABLE_LISTED);
    }
    Some(text)
}

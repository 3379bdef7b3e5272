//! Rows and their parts, in the user's own names and labels.

use ct_core::{FactorId, Inseparable, Model, Schema, ValueId};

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
    describe(model, &Schema::of_row(row, shown_factors(model, row)))
}

/// The factors that `row` is told by. A part such as `codec.level` is left out where it does not count.
pub fn shown_factors(model: &Model, row: &[ValueId]) -> Vec<FactorId> {
    let is_shown =
        |&id: &FactorId| !model.factors[id].name.contains('.') || model.is_active(id, row);
    (0..row.len()).filter(is_shown).collect()
}

/// The name and the label of each of those.
pub fn shown_cells<'m>(model: &'m Model, row: &'m [ValueId]) -> Vec<(&'m str, &'m str)> {
    let cells: Vec<_> = model.labels(row).collect();
    shown_factors(model, row).into_iter().map(|id| cells[id]).collect()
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

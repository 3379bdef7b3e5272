//! Reading `CT_ROW`, as in `tests::connects: os=Os::Mac, tls=true`.
//!
//! Labels may hold commas, so the text is matched against the model and not split.

use ct_core::{Choice, FactorId, Model, Row, Schema, ValueId};

use crate::launch::LAUNCH;
use crate::suite::Suite;

/// If `CT_ROW` names this function, its row, or why there is none.
pub(crate) fn requested_row(suite: &Suite) -> Option<Result<Row, String>> {
    let text = LAUNCH.variable("CT_ROW")?;
    let cells = text.trim().strip_prefix(suite.name())?.strip_prefix(':')?;
    if cells.starts_with(':') {
        // This function's name is only the start of a longer path.
        return None;
    }
    let row = parse(&suite.model(), cells.trim());
    Some(row.map_err(|why| format!("CT_ROW cannot be replayed: {why}")))
}

fn parse(model: &Model, mut cells: &str) -> Result<Row, String> {
    let mut choices = Vec::new();
    while !cells.is_empty() {
        let factor = take_factor(model, &mut cells)?;
        let value = take_value(model, factor, &mut cells)?;
        choices.push(Choice { factor, value });
    }
    let mut space = model.space().map_err(|why| why.to_string())?;
    let row = space.complete(&Schema::from_iter(choices));
    row.ok_or_else(|| "the constraints do not allow this row".into())
}

/// Reads `name =` from the start of `text`.
fn take_factor(model: &Model, text: &mut &str) -> Result<FactorId, String> {
    for (id, factor) in model.factors.iter().enumerate() {
        if let Some(after_name) = text.strip_prefix(&factor.name)
            && let Some(rest) = after_name.trim_start().strip_prefix('=')
        {
            *text = rest.trim_start();
            return Ok(id);
        }
    }
    let name = text.split('=').next().unwrap_or(text).trim();
    Err(format!("the function has no factor `{name}`"))
}

/// Reads the longest label that fits from the start of `text`, with the comma after it.
fn take_value(model: &Model, factor: FactorId, text: &mut &str) -> Result<ValueId, String> {
    let factor = &model.factors[factor];
    let mut found = None;
    let mut least_left = *text;
    for (id, value) in (0..).zip(&factor.values) {
        let Some(after_label) = text.strip_prefix(&value.label) else { continue };
        let left = match after_label.trim_start() {
            "" => "",
            more if more.starts_with(',') => more[1..].trim_start(),
            _ => continue,
        };
        if left.len() < least_left.len() {
            found = Some(id);
            least_left = left;
        }
    }
    let Some(value) = found else {
        let next_cells =
            model.factors.iter().filter_map(|next| text.find(&format!(", {}=", next.name)));
        let label = &text[..next_cells.min().unwrap_or(text.len())];
        return Err(format!("`{label}` is not a value of `{}`", factor.name));
    };
    *text = least_left;
    Ok(value)
}

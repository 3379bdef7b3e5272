//! Reading `CT_ROW`, as in `tests::connects: os=Os::Mac, tls=true, steps=[bind, open]`.

use ct_core::lean::CollectVec;
use ct_core::{Choice, FactorId, Model, Permutation, Schema, ValueId};
use ct_driver::test_binary::Call;

use crate::input::Pick;
use crate::launch::LAUNCH;
use crate::suite::Suite;

/// If `CT_ROW` names this function, what it asks for, or why there is no such thing.
pub(crate) fn requested_call(suite: &Suite) -> Option<Result<Call, String>> {
    let text = LAUNCH.variable("CT_ROW")?;
    let cells = text.trim().strip_prefix(suite.name())?.strip_prefix(':')?;
    if cells.starts_with(':') {
        // This function's name is only the start of a longer path.
        return None;
    }
    Some(parse(suite, cells.trim()).map_err(|why| format!("CT_ROW cannot be replayed: {why}")))
}

fn parse(suite: &Suite, mut cells: &str) -> Result<Call, String> {
    let model = &suite.model();
    let text = &mut cells;
    let mut choices = Vec::new();
    let mut codes = vec![None; suite.inputs.len()];
    while !text.is_empty() {
        if let Some(factor) = model.factors.iter().position(|factor| take_name(&factor.name, text))
        {
            choices.push(Choice { factor, value: take_value(model, factor, text)? });
        } else if let Some(permutation) =
            model.permutations.iter().find(|each| take_name(&each.name, text))
        {
            choices.append(&mut take_order(permutation, text)?);
        } else if let Some(position) =
            suite.inputs.iter().position(|input| take_name(input.name, text))
        {
            let input = &suite.inputs[position];
            codes[position] = Some(Pick::take(input, text)?.code(input));
        } else {
            let name = text.split('=').next().unwrap_or(text).trim();
            return Err(format!("the function has no factor `{name}`"));
        }
        *text = text.trim_start().strip_prefix(',').unwrap_or(text).trim_start();
    }
    if codes.iter().any(Option::is_some)
        && let Some(position) = codes.iter().position(Option::is_none)
    {
        return Err(format!("it has no input for `{}`", suite.inputs[position].name));
    }
    let mut space = model.space().map_err(|why| why.to_string())?;
    let row = space
        .complete(&Schema::from_iter(choices))
        .ok_or("the constraints do not allow this row")?;
    Ok(Call { row, input: codes.into_iter().flatten().collect_vec() })
}

/// Reads `name =` from the start of `text`, if it is there.
fn take_name(name: &str, text: &mut &str) -> bool {
    let rest =
        text.strip_prefix(name).and_then(|after_name| after_name.trim_start().strip_prefix('='));
    if let Some(rest) = rest {
        *text = rest.trim_start();
    }
    rest.is_some()
}

fn take_value(model: &Model, factor: FactorId, text: &mut &str) -> Result<ValueId, String> {
    let factor = &model.factors[factor];
    let labels: Vec<&str> = factor.values.iter().map(|value| value.label.as_str()).collect_vec();
    if let Some(value) = ct_text::take_label(&labels, text) {
        return Ok(value as ValueId);
    }
    let next_cells =
        model.factors.iter().filter_map(|next| text.find(&format!(", {}=", next.name)));
    let label = &text[..next_cells.min().unwrap_or(text.len())];
    Err(format!("`{label}` is not a value of `{}`", factor.name))
}

fn take_order(permutation: &Permutation, text: &mut &str) -> Result<Vec<Choice>, String> {
    let steps = ct_text::take_steps(&permutation.steps, text)?;
    match (1..steps.len()).find(|&at| steps[..at].contains(&steps[at])) {
        Some(at) => {
            Err(format!("`{}` has `{}` twice", permutation.name, permutation.steps[steps[at]]))
        }
        None => Ok(permutation.choices(&steps)),
    }
}

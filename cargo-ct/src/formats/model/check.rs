//! What can be wrong with a model in any format: it allows no row, no row with some value, or a
//! division by zero.

use ct_core::{Condition, Error, Model, Schema, Space};

use super::parsed::{ParsedModel, Type};
use super::source::{Located, Parsed, Source, Warnings};

/// The engine's model for `parsed`, if it has any valid row.
pub(super) fn checked_model<'t>(
    parsed: &ParsedModel<'t>,
    source: &Source<'t>,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, Model> {
    let model = parsed.to_model();
    check_divisions(parsed, &model)?;
    let mut space = model.space().map_err(|error| locate(&error, parsed, source))?;
    warn_of_unreachable_values(parsed, &mut space, warnings);
    Ok(model)
}

/// Refuses a division by zero in any row that no constraint rules out.
fn check_divisions<'t>(parsed: &ParsedModel<'t>, model: &Model) -> Parsed<'t, ()> {
    let divisions = Vec::from_iter(parsed.constraints.iter().flat_map(|each| &each.divisions));
    if divisions.is_empty() {
        return Ok(());
    }
    // A constraint has no say about the rows in which it divides by zero.
    let mut lenient = model.clone();
    for (condition, constraint) in lenient.constraints.iter_mut().zip(&parsed.constraints) {
        let by_zero = constraint.divisions.iter().map(|division| division.by_zero.clone());
        *condition = condition.clone() | Condition::any(by_zero);
    }
    let by_zero = divisions.iter().map(|division| division.by_zero.clone());
    lenient.constraints.push(Condition::any(by_zero));
    let Some(row) = lenient.space().ok().and_then(|mut space| space.complete(&Schema::default()))
    else {
        return Ok(());
    };
    let division = divisions.iter().find(|division| division.by_zero.holds(&row));
    let place = division.expect("the row was chosen to have one").place;
    Err(Located::new(place, "this divisor can be zero; rule that out before dividing"))
}

/// Puts a contradiction at the last constraint that has a part in it, and other errors at the top.
fn locate<'t>(error: &Error, parsed: &ParsedModel<'t>, source: &Source<'t>) -> Located<'t> {
    let Error::Unsatisfiable { constraints } = error else {
        return Located::new(source.text, error.to_string());
    };
    let places: Vec<&str> = constraints.iter().map(|&at| parsed.constraints[at].place).collect();
    let Some(last) = places.last() else {
        return Located::new(source.text, error.to_string());
    };
    let lines =
        Vec::from_iter(source.lines_of(places.iter().copied()).iter().map(usize::to_string));
    Located::new(last, format!("{error}; those to blame start on line {}", lines.join(", ")))
}

fn warn_of_unreachable_values<'t>(
    parsed: &ParsedModel<'t>,
    space: &mut Space,
    warnings: &mut Warnings<'t>,
) {
    for (factor_id, factor) in parsed.factors.iter().enumerate() {
        if factor.declared == Type::Variable {
            continue;
        }
        for (value_id, value) in (0..).zip(&factor.values) {
            if !space.is_possible(&Schema::new([(factor_id, value_id)])) {
                let label = value.label();
                let message = format!("the constraints allow no row with the value `{label}`");
                warnings.add(factor.place, message);
            }
        }
    }
}

//! The last touches to a factor's values, and the checks on them.

use ct_core::lean::{CollectVec, SortOnce};
use proc_macro2::TokenStream;

use super::factor::{Binding, Factor};
use super::query::{Answers, Stop};
use crate::parse::constant::Constant;
use crate::parse::float::Width;
use crate::parse::list::{ItemKind, List};
use crate::parse::structure::{Operand, Structure};
use crate::parse::value::Value;
use crate::source::Spelling;
use crate::{error, source};

/// `ty` is the type of `values`, if that is written somewhere.
pub(super) fn give_floats_their_type(values: &mut [Value], ty: Option<&syn::Type>) {
    let mut width = Width::named(&Spelling::of(&ty).to_string()).unwrap_or(Width::Unknown);
    let mut floats = Vec::new();
    for value in values {
        if let Structure::Literal(Constant::Float(number)) = &mut value.structure {
            // One suffix tells the type of all.
            width = width.max(number.width);
            floats.push(number);
        }
    }
    for number in floats {
        number.width = width;
    }
}

/// Shortens the labels that have holes in them: to the variant's name if it is in no other value.
pub(super) fn label_by_variant(values: &mut [Value]) {
    let variant_of = |value: &Value| match &value.structure {
        Structure::Variant(variant) => Some(variant.path.to_string()),
        _ => None,
    };
    for position in 0..values.len() {
        let value = &values[position];
        let Some(template) = &value.template else { continue };
        if value.structure.is_declared() || value.label != source::text(&value.tokens) {
            continue;
        }
        let is_unique = |name: &String| {
            values.iter().filter(|other| variant_of(other).as_ref() == Some(name)).count() == 1
        };
        let mut label = variant_of(value).filter(is_unique).unwrap_or_else(|| template.text());
        // Only their holes tell such values apart.
        if values.iter().any(|other| other.label == label) {
            label = value.label.clone();
        }
        values[position].label = label;
    }
}

/// Adds the values of `invalid(factor = list)`, after the valid ones.
pub(super) fn add_invalid(factor: &mut Factor, list: &TokenStream) -> syn::Result<()> {
    let parsed = List::parse(list, ItemKind::Expression)?;
    if let Some(owner) = &factor.owner {
        let message = format!(
            "the values of this part belong to `{}`; write the value out, with `each![..]` for its parts",
            source::text(&owner.ty)
        );
        return Err(error::at(list, message));
    }
    let (Binding::Argument(_) | Binding::Part, List::Values(values)) = (factor.binding, parsed)
    else {
        let message =
            "invalid values are a list or a range, for a parameter that is not `flags[..]`";
        return Err(error::at(list, message));
    };
    for value in values {
        match factor.position(&Operand::parse(&value.tokens)) {
            // A variant is among its enum's values whether it is valid or not.
            Some(position) if factor.values[position].structure.is_declared() => {
                factor.values[position].is_invalid = true;
            }
            _ => factor.values.push(Value { is_invalid: true, ..value }),
        }
    }
    let mut invalid = Vec::new();
    for value in std::mem::take(&mut factor.values) {
        if value.is_invalid {
            invalid.push(value);
        } else {
            factor.values.push(value);
        }
    }
    factor.values.append(&mut invalid);
    Ok(())
}

/// Marks the values that `#[cfg]` removes.
pub(super) fn apply_cfg(values: &mut [Value], answers: &mut Answers) -> Result<(), Stop> {
    for value in values {
        if !answers.cfg_holds(&value.cfg)? {
            value.is_present = false;
        }
    }
    Ok(())
}

/// Refuses a label that two present values have.
pub(super) fn check_labels(values: &[Value]) -> syn::Result<()> {
    let mut present: Vec<&Value> = values.iter().filter(|value| value.is_present).collect_vec();
    present.order_by(&|a, b| a.label.cmp(&b.label));
    for pair in present.windows(2) {
        let second = pair[1];
        if pair[0].label == second.label {
            return Err(error::at(&second.tokens, format!("`{}` is listed twice", second.label)));
        }
    }
    Ok(())
}

pub(super) fn check_has_valid_value(factor: &Factor) -> syn::Result<()> {
    if factor.present().any(|(_, value)| !value.is_invalid) {
        return Ok(());
    }
    let label = &factor.label;
    let message = format!("no valid value of `{label}` is left, so there would be nothing to test");
    Err(error::at(&factor.place, message))
}

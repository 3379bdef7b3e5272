//! The second step: which values go with which parameter. The result is the test's factors.

mod configured;
pub(crate) mod factor;
mod implied;
mod name;
pub(crate) mod query;
mod slot;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;

pub(crate) use self::configured::remove_parameters;
use self::factor::{Binding, Factor, Factors};
use self::implied::Implied;
use self::name::Name;
use self::query::{Answers, Stop};
use self::slot::Slot;
use crate::parse::args::Args;
use crate::parse::constant::Constant;
use crate::parse::float::Width;
use crate::parse::function::Function;
use crate::parse::list::{ItemKind, List};
use crate::parse::structure::{Operand, Structure};
use crate::parse::value::Value;
use crate::source::Spelling;
use crate::{error, source};

/// The factors of a test, or the query that has to be answered first.
pub(crate) fn factors(
    args: &Args,
    function: &Function,
    answers: &mut Answers,
) -> Result<Factors, Stop> {
    let mut factors = Factors::default();
    for slot in slot::with_lists(function, &args.lists)? {
        add_factors(&mut factors, slot, function, answers)?;
    }
    for list in &args.invalid {
        let id = factors.get(&list.name)?;
        add_invalid(&mut factors[id], &list.value)?;
        if let Binding::Argument(position) = factors[id].binding {
            give_floats_their_type(&mut factors[id].values, &function.parameters[position].ty);
        }
    }
    for factor in factors.iter_mut() {
        apply_cfg(&mut factor.values, answers)?;
        check_labels(&factor.values)?;
        check_has_valid_value(factor)?;
    }
    Ok(factors)
}

/// Adds the factors of one parameter: one, one for each flag, or none if the compiler infers it.
fn add_factors(
    factors: &mut Factors,
    mut slot: Slot,
    function: &Function,
    answers: &mut Answers,
) -> Result<(), Stop> {
    match slot.list.take() {
        Some(List::Values(values)) => factors.push(parameter_factor(slot, values)),
        Some(List::Enum(stand_in)) => {
            let values = implied::enum_values(&stand_in.ty, &stand_in.variants());
            factors.push(Factor { stand_in: Some(stand_in), ..parameter_factor(slot, values) });
        }
        Some(List::Flags(items)) => add_flags(factors, &slot, items, answers)?,
        None => {
            if let Some(values) = unlisted_values(&slot, function, answers)? {
                factors.push(parameter_factor(slot, values));
            }
        }
    }
    Ok(())
}

fn parameter_factor(slot: Slot, mut values: Vec<Value>) -> Factor {
    if let Some(ty) = slot.ty {
        give_floats_their_type(&mut values, ty);
    }
    Factor {
        label: slot.name.clone(),
        name: Name::Parameter(slot.name),
        place: slot.place,
        binding: slot.binding,
        values,
        stand_in: None,
    }
}

fn give_floats_their_type(values: &mut [Value], ty: &syn::Type) {
    let mut width = Width::named(&Spelling::of(ty).to_string()).unwrap_or(Width::Unknown);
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

/// The values of a parameter that has no list, or `None` for a generic that the arguments decide.
fn unlisted_values(
    slot: &Slot,
    function: &Function,
    answers: &mut Answers,
) -> Result<Option<Vec<Value>>, Stop> {
    let mut advice = "";
    match slot.ty {
        Some(ty) if !is_generic(ty, function) => match implied::values(ty, answers)? {
            Implied::Values(values) => return Ok(Some(values)),
            Implied::NeedsDerive => {
                advice = ", or put `#[derive(Values)]` on the enum \
                          (`values!` does that for an alias, or an enum from elsewhere)";
            }
            Implied::Nothing => {}
        },
        _ if is_inferred(slot, function) => return Ok(None),
        _ => {}
    }
    let name = &slot.name;
    let message = format!("`{name}` has no values; list them, as in `{name} = [..]`{advice}");
    Err(error::at(&slot.place, message).into())
}

/// Whether `ty` uses one of the function's type parameters.
fn is_generic(ty: &syn::Type, function: &Function) -> bool {
    let generics = &function.signature.generics;
    source::mentions(ty, &|name| generics.type_params().any(|generic| generic.ident == *name))
}

/// Whether `slot` is a generic parameter that the type of some parameter uses.
fn is_inferred(slot: &Slot, function: &Function) -> bool {
    let is_used_in = |ty: &syn::Type| source::mentions(ty, &|name| *name == slot.name);
    matches!(slot.binding, Binding::Generic(_))
        && function.parameters.iter().any(|parameter| is_used_in(&parameter.ty))
}

fn add_flags(
    factors: &mut Factors,
    slot: &Slot,
    mut items: Vec<Value>,
    answers: &mut Answers,
) -> Result<(), Stop> {
    let Binding::Argument(position) = slot.binding else {
        return Err(error::at(&slot.place, "a generic parameter cannot take `flags[..]`").into());
    };
    apply_cfg(&mut items, answers)?;
    check_labels(&items)?;
    for item in items {
        let is_taken = factors.iter().any(|factor| factor.label == item.label);
        let label =
            if is_taken { format!("{}[{}]", slot.name, item.label) } else { item.label.clone() };
        let span = item.tokens.span();
        let off = Value::boolean("off", false, span);
        let on = Value { is_present: item.is_present, ..Value::boolean("on", true, span) };
        factors.push(Factor {
            label,
            place: item.tokens.clone(),
            name: Name::Flag { parameter: slot.name.clone(), item: Box::new(item) },
            binding: Binding::Flag(position),
            values: vec![off, on],
            stand_in: None,
        });
    }
    Ok(())
}

/// Adds the values of `invalid(factor = list)`, after the valid ones.
fn add_invalid(factor: &mut Factor, list: &TokenStream) -> syn::Result<()> {
    let parsed = List::parse(list, ItemKind::Expression)?;
    let (Binding::Argument(_), List::Values(values)) = (factor.binding, parsed) else {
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
fn apply_cfg(values: &mut [Value], answers: &mut Answers) -> Result<(), Stop> {
    for value in values {
        if !answers.cfg_holds(&value.cfg)? {
            value.is_present = false;
        }
    }
    Ok(())
}

/// Refuses a label that two present values have.
fn check_labels(values: &[Value]) -> syn::Result<()> {
    let mut present: Vec<&Value> = values.iter().filter(|value| value.is_present).collect();
    present.sort_by(|a, b| a.label.cmp(&b.label));
    for pair in present.windows(2) {
        let second = pair[1];
        if pair[0].label == second.label {
            return Err(error::at(&second.tokens, format!("`{}` is listed twice", second.label)));
        }
    }
    Ok(())
}

fn check_has_valid_value(factor: &Factor) -> syn::Result<()> {
    if factor.present().any(|(_, value)| !value.is_invalid) {
        return Ok(());
    }
    let label = &factor.label;
    let message = format!("no valid value of `{label}` is left, so there would be nothing to test");
    Err(error::at(&factor.place, message))
}

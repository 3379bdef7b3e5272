//! The second step: which values go with which parameter. The result is the test's factors.

pub(crate) mod argument;
mod configured;
pub(crate) mod factor;
pub(crate) mod factors;
mod implied;
mod name;
pub(crate) mod parts;
pub(crate) mod query;
mod slot;
mod steps;
mod values;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::spanned::Spanned;

use self::argument::Argument;
pub(crate) use self::configured::remove_parameters;
use self::factor::{Binding, Factor};
use self::factors::Factors;
use self::name::{Name, PartPath};
use self::parts::{Resolver, Site};
use self::query::{Answers, Stop};
use self::slot::Slot;
use self::values::{apply_cfg, check_labels};
use crate::parse::args::Args;
use crate::parse::definition::Definition;
use crate::parse::function::Function;
use crate::parse::list::List;
use crate::parse::value::Value;
use crate::{error, source};

/// The factors of a test, and how its arguments are built from them.
pub(crate) struct Inputs {
    pub(crate) factors: Factors,
    /// In the order of the parameters. Those that another attribute supplies have none.
    pub(crate) arguments: Vec<Argument>,
}

/// The inputs of a test, or the query that has to be answered first.
pub(crate) fn inputs(
    args: &Args,
    function: &Function,
    answers: &mut Answers,
) -> Result<Inputs, Stop> {
    let mut factors = Factors::default();
    let resolver = &mut Resolver { factors: &mut factors, answers };
    let mut slots = slot::with_lists(function, &args.lists)?;
    let mut recipes = Vec::new();
    for slot in &mut slots {
        recipes.push(add_factors(resolver, slot, function)?);
    }
    for list in &args.invalid {
        resolver.factors.label_all();
        let id = resolver.factors.get(&list.name)?;
        values::add_invalid(&mut resolver.factors[id], &list.value)?;
        resolver.settle_values(id, true)?;
    }
    finish(&mut factors)?;
    let arguments = argument::all(&slots, recipes, function, &mut factors);
    Ok(Inputs { factors, arguments })
}

/// The factors of a derived type, and the recipe that builds it from them.
pub(crate) fn definition(
    definition: &Definition,
    answers: &mut Answers,
) -> Result<(Factors, TokenStream), Stop> {
    definition.check()?;
    let name = &definition.name;
    let site = Site {
        path: PartPath::of_parameter(&name.to_string()),
        binding: Binding::Part,
        place: name.to_token_stream(),
        ty: None,
        host: None,
        is_present: true,
    };
    let mut factors = Factors::default();
    let list = implied::of_definition(&name.clone().into(), definition)?;
    let recipe = Resolver { factors: &mut factors, answers }.list(site, list)?;
    finish(&mut factors)?;
    Ok((factors, recipe.tokens))
}

fn finish(factors: &mut Factors) -> syn::Result<()> {
    factors.label_all();
    for factor in factors.iter() {
        check_labels(&factor.values)?;
        values::check_has_valid_value(factor)?;
    }
    Ok(())
}

/// Adds the factors of one parameter, and returns its recipe. Flags have none, and nor has a generic
/// parameter that the compiler infers.
fn add_factors(
    resolver: &mut Resolver,
    slot: &mut Slot,
    function: &Function,
) -> Result<Option<TokenStream>, Stop> {
    let site = Site {
        path: PartPath::of_parameter(&slot.name),
        binding: slot.binding,
        place: slot.place.clone(),
        ty: slot.ty.cloned(),
        host: None,
        is_present: true,
    };
    if let (Some(source), Some(ty)) = (slot.source.take(), slot.ty) {
        return resolver.source(site, source, ty).map(Some);
    }
    let name = &slot.name;
    let lack = format!("`{name}` has no values; list them, as in `{name} = [..]`");
    let recipe = match (slot.list.take(), slot.ty) {
        (Some(List::Flags(items)), _) => {
            add_flags(resolver.factors, slot, items, resolver.answers)?;
            return Ok(None);
        }
        (Some(list), _) => resolver.list(site, list)?,
        (None, Some(ty)) if !is_generic(ty, function) => resolver.of_type(site, ty, &lack)?,
        (None, _) if is_inferred(slot, function) => return Ok(None),
        (None, _) => return Err(error::at(&slot.place, lack).into()),
    };
    Ok(Some(recipe.tokens))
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
    factors.label_all();
    for item in items {
        if let Some(template) = &item.template {
            return Err(error::at(&template.holes[0].place, "a flag cannot have holes").into());
        }
        let is_taken = factors.iter().any(|factor| factor.label == item.label);
        let label =
            if is_taken { format!("{}[{}]", slot.name, item.label) } else { item.label.clone() };
        let span = item.tokens.span();
        let off = Value::boolean("off", false, span);
        let on = Value { is_present: item.is_present, ..Value::boolean("on", true, span) };
        let place = item.tokens.clone();
        let name = Name::Flag { parameter: slot.name.clone(), item: Box::new(item) };
        let factor = Factor::new(name, place, Binding::Flag(position), vec![off, on]);
        factors.push(Factor { label, ..factor });
    }
    Ok(())
}

//! The parameters and generic parameters of a test, each with the list that was given for it.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericParam, Ident, Result, Type};

use super::factor::Binding;
use crate::error;
use crate::parse::args::{self, Assignment};
use crate::parse::function::Function;
use crate::parse::list::{self, ItemKind, List};
use crate::source::Spelling;

/// A generic parameter or a parameter, which may take values.
pub(super) struct Slot<'f> {
    pub(super) name: String,
    /// What messages about it point at.
    pub(super) place: TokenStream,
    pub(super) binding: Binding,
    /// The type of a parameter or of a const generic. A type parameter has none.
    pub(super) ty: Option<&'f Type>,
    pub(super) list: Option<List>,
}

/// The slots of `function`, with the attribute's `lists` given to those that they name.
pub(super) fn with_lists<'f>(
    function: &'f Function,
    lists: &[Assignment],
) -> Result<Vec<Slot<'f>>> {
    let mut slots = generic_slots(function);
    add_parameter_slots(&mut slots, function)?;
    for Assignment { name, value } in lists {
        let typed = Spelling::of(name).to_name();
        let Some(position) = find(&slots, &typed) else {
            let help = help_for_unknown(&slots, &typed);
            let message = format!("the function has no parameter `{typed}`; {help}");
            return Err(error::at(name, message));
        };
        let slot = &mut slots[position];
        let kind = if slot.ty.is_some() { ItemKind::Expression } else { ItemKind::Type };
        let list = List::parse(value, kind)?;
        if slot.list.is_some() {
            return Err(error::at(name, format!("`{name}` already has values")));
        }
        slot.list = Some(list);
        // Reports say `mode` if the list does, even where the parameter is `_mode`.
        slot.name = typed;
    }
    Ok(slots)
}

fn generic_slots<'f>(function: &'f Function) -> Vec<Slot<'f>> {
    let mut slots = Vec::new();
    for (position, generic) in function.signature.generics.params.iter().enumerate() {
        let slot = |name: &Ident, ty: Option<&'f Type>| Slot {
            name: name.unraw().to_string(),
            place: name.to_token_stream(),
            binding: Binding::Generic(position),
            ty,
            list: None,
        };
        match generic {
            GenericParam::Type(generic) => slots.push(slot(&generic.ident, None)),
            GenericParam::Const(generic) => slots.push(slot(&generic.ident, Some(&generic.ty))),
            GenericParam::Lifetime(_) => {}
        }
    }
    slots
}

fn add_parameter_slots<'f>(slots: &mut Vec<Slot<'f>>, function: &'f Function) -> Result<()> {
    for (position, parameter) in function.parameters.iter().enumerate() {
        if parameter.ignore.is_some() {
            continue;
        }
        let mut name = parameter.name.clone();
        // Several parameters can be `_`.
        if slots.iter().any(|slot| slot.name == name) {
            name += &position.to_string();
        }
        let mut list = None;
        if let Some(attribute) = &parameter.values {
            let items = attribute.tokens.clone();
            list = Some(List::Values(list::parse_items(items, ItemKind::Expression, attribute)?));
        }
        let place = parameter.pattern.to_token_stream();
        let binding = Binding::Argument(position);
        slots.push(Slot { name, place, binding, ty: Some(&parameter.ty), list });
    }
    Ok(())
}

/// The slot of this name, or else the one that has it after an underscore.
fn find(slots: &[Slot], name: &str) -> Option<usize> {
    let exact = slots.iter().position(|slot| slot.name == name);
    exact.or_else(|| slots.iter().position(|slot| slot.name.strip_prefix('_') == Some(name)))
}

fn help_for_unknown(slots: &[Slot], typed: &str) -> String {
    if typed == "t" {
        return "the strength is a bare integer, as in `t = 2`".into();
    }
    if let Some(usage) = args::usage(typed) {
        return format!("the option is written `{usage}`");
    }
    let names: Vec<&str> = slots.iter().map(|slot| slot.name.as_str()).collect();
    error::suggestion(typed, &names, "parameters")
}

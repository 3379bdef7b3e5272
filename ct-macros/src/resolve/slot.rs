//! The parameters and generic parameters of a test, each with the list that was given for it.

use ct_core::lean::CollectVec;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericParam, Ident, Result, Type};

use super::factor::Binding;
use crate::error;
use crate::parse::args::{self, Assignment};
use crate::parse::function::Function;
use crate::parse::list::{self, ItemKind, List};
use crate::parse::steps::Source;
use crate::parse::template::{self, Template};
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
    /// What it has in the place of a list.
    pub(super) source: Option<Source>,
    /// It may use the parameters whose turn is less. Those without a list have none before them.
    pub(super) turn: usize,
}

/// The slots of `function`, with the attribute's `lists` given to those that they name.
pub(super) fn with_lists<'f>(
    function: &'f Function,
    lists: &[Assignment],
) -> Result<Vec<Slot<'f>>> {
    let mut slots = generic_slots(function);
    add_parameter_slots(&mut slots, function, lists.len())?;
    for (turn, Assignment { name, value }) in (1..).zip(lists) {
        let typed = Spelling::of(name).to_name();
        let Some(position) = find(&slots, &typed) else {
            let help = help_for_unknown(&slots, &typed);
            let message = format!("the function has no parameter `{typed}`; {help}");
            return Err(error::at(name, message));
        };
        let slot = &mut slots[position];
        if slot.list.is_some() || slot.source.is_some() {
            return Err(error::at(name, format!("`{name}` already has values")));
        }
        if matches!(slot.binding, Binding::Argument(_)) {
            slot.source = Source::parse(value)?;
        }
        if slot.source.is_none() {
            slot.list = Some(parse_list(value, slot)?);
        }
        slot.turn = turn;
        // Reports say `mode` if the list does, even where the parameter is `_mode`.
        slot.name = typed;
    }
    Ok(slots)
}

fn parse_list(tokens: &TokenStream, slot: &Slot) -> Result<List> {
    if let (Binding::Argument(_), Some(ty)) = (slot.binding, slot.ty) {
        return List::for_parameter(tokens, ty);
    }
    if let Some(template) = Template::find(tokens)? {
        return Err(template::in_const_position(&template.holes[0].place));
    }
    List::parse(tokens, if slot.ty.is_some() { ItemKind::Expression } else { ItemKind::Type })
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
            source: None,
            turn: 0,
        };
        match generic {
            GenericParam::Type(generic) => slots.push(slot(&generic.ident, None)),
            GenericParam::Const(generic) => slots.push(slot(&generic.ident, Some(&generic.ty))),
            GenericParam::Lifetime(_) => {}
        }
    }
    slots
}

/// The attribute has so many `lists`, which are written before any `#[values(..)]`.
fn add_parameter_slots<'f>(
    slots: &mut Vec<Slot<'f>>,
    function: &'f Function,
    lists: usize,
) -> Result<()> {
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
        let turn = if list.is_some() { lists + 1 + position } else { 0 };
        slots.push(Slot {
            name,
            place,
            binding,
            ty: Some(&parameter.ty),
            list,
            source: None,
            turn,
        });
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
    let names: Vec<&str> = slots.iter().map(|slot| slot.name.as_str()).collect_vec();
    error::suggestion(typed, &names, "parameters")
}

//! The arguments of the call, and which of the others each one's values use.

use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericParam, Ident, Type};

use super::factor::{Binding, Factor};
use super::factors::Factors;
use super::slot::Slot;
use crate::parse::function::Function;
use crate::source::{self, is_punct};

/// How the value of one parameter is built.
pub(crate) struct Argument {
    /// Among the parameters.
    pub(crate) position: usize,
    /// `None` for flags.
    pub(crate) recipe: Option<TokenStream>,
    /// Whether its values may each have a type of their own, so that no variable can hold them.
    pub(crate) is_inferred: bool,
    pub(crate) uses: Vec<Use>,
}

/// An earlier parameter that a value copies or clones.
pub(crate) struct Use {
    /// As the value writes it.
    pub(crate) name: Ident,
    pub(crate) position: usize,
}

/// The arguments among `slots`, each of which has its place in `recipes`.
pub(super) fn all(
    slots: &[Slot],
    recipes: Vec<Option<TokenStream>>,
    function: &Function,
    factors: &mut Factors,
) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for (slot, recipe) in slots.iter().zip(recipes) {
        let (Binding::Argument(position), Some(ty)) = (slot.binding, slot.ty) else { continue };
        let mut uses = Vec::new();
        for name in names_in_values(slot, ty, recipe.as_ref(), factors) {
            let text = name.unraw().to_string();
            let Some(earlier) =
                slots.iter().find(|other| other.name == text && other.turn < slot.turn)
            else {
                continue;
            };
            if let (Binding::Argument(position), Some(ty)) = (earlier.binding, earlier.ty)
                && !is_inferred(ty, function, factors)
                && uses.iter().all(|used: &Use| used.position != position)
            {
                uses.push(Use { name, position });
            }
        }
        for factor in factors.iter_mut().filter(|factor| is_written_for(factor, slot)) {
            factor.uses = uses.iter().map(|used| used.position).collect_vec();
        }
        arguments.push(Argument {
            position,
            recipe,
            is_inferred: is_inferred(ty, function, factors),
            uses,
        });
    }
    arguments
}

/// Whether the test itself has the values of `factor`, for the parameter of `slot`.
fn is_written_for(factor: &Factor, slot: &Slot) -> bool {
    factor.name.parameter() == slot.name && factor.owner.is_none()
}

/// The names in the values of `slot`, which has the type `ty`, that could be variables.
fn names_in_values(
    slot: &Slot,
    ty: &Type,
    recipe: Option<&TokenStream>,
    factors: &Factors,
) -> Vec<Ident> {
    let mut names = Vec::new();
    if slot.turn == 0 {
        return names;
    }
    let takes_functions = source::mentions(ty, &|word| {
        ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|known| word == known)
    });
    add_names(recipe.to_token_stream(), &mut names);
    for factor in factors.iter().filter(|factor| is_written_for(factor, slot)) {
        for value in factor.values.iter().chain(factor.flag_item()).filter(|value| value.is_present)
        {
            let is_function = takes_functions && syn::parse2::<Ident>(value.tokens.clone()).is_ok();
            if !is_function {
                add_names(value.expression().clone(), &mut names);
            }
        }
    }
    names
}

fn add_names(tokens: TokenStream, names: &mut Vec<Ident>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => add_names(group.stream(), names),
            TokenTree::Ident(name) if may_be_variable(&tokens, at) => names.push(name.clone()),
            TokenTree::Literal(_) => add_captured_names(token, names),
            _ => {}
        }
    }
}

/// Whether the name at `at` is no function, macro, module, field or method.
fn may_be_variable(tokens: &[TokenTree], at: usize) -> bool {
    let begins_more = match &tokens[at + 1..] {
        [next, TokenTree::Group(_), ..] if is_punct(next, '!') => true,
        [next, ..] => is_punct(next, ':'),
        [] => false,
    };
    stands_first(&tokens[..at]) && !begins_more && !is_called(tokens, at)
}

/// Whether a name after `before` is no later part of a path, and no field or method.
pub(crate) fn stands_first(before: &[TokenTree]) -> bool {
    match before {
        [.., first, second] if is_punct(first, '.') && is_punct(second, '.') => true,
        [.., last] if is_punct(last, '.') => false,
        _ => !source::ends_in_path_separator(before),
    }
}

/// Whether arguments follow the name at `at`.
pub(crate) fn is_called(tokens: &[TokenTree], at: usize) -> bool {
    matches!(tokens.get(at + 1), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis)
}

/// The names that `literal` would capture as a format string: the `cap` of `"{cap:3}"` and `"{:cap$}"`.
fn add_captured_names(literal: &TokenTree, names: &mut Vec<Ident>) {
    let text = literal.to_string();
    for after_brace in text.split('{').skip(1) {
        let inside = after_brace.split('}').next().unwrap_or_default();
        for word in inside.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_') {
            if word.starts_with(|letter: char| letter.is_ascii_lowercase()) {
                names.push(Ident::new(word, literal.span()));
            }
        }
    }
}

/// Whether `ty` is `impl Trait`, or has a generic parameter that is not a factor.
fn is_inferred(ty: &Type, function: &Function, factors: &Factors) -> bool {
    let mut unlisted = Vec::new();
    for (position, generic) in function.signature.generics.params.iter().enumerate() {
        let is_listed = factors.bound_to(Binding::Generic(position)).is_some();
        match generic {
            GenericParam::Type(generic) if !is_listed => unlisted.push(&generic.ident),
            GenericParam::Const(generic) if !is_listed => unlisted.push(&generic.ident),
            _ => {}
        }
    }
    source::mentions(ty, &|name| name == "impl" || unlisted.contains(&name))
}

//! Compile errors, each of which points at the user's own tokens.

use std::fmt::Display;

use proc_macro2::Span;
use quote::ToTokens;

/// How many names a message lists. More would bury the advice.
const NAMES_LISTED: usize = 8;

/// An error that points at all of `place`.
pub(crate) fn at(place: &dyn ToTokens, message: impl Display) -> syn::Error {
    syn::Error::new_spanned(place, message)
}

/// An error that points at the macro.
pub(crate) fn at_call_site(message: &str) -> syn::Error {
    syn::Error::new(Span::call_site(), message)
}

/// The end of a message about a name that is not among the `known` ones, which are `plural`.
pub(crate) fn suggestion(typed: &str, known: &[&str], plural: &str) -> String {
    if let Some(name) = ct_text::nearest_name(typed, known.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    match known.len() {
        0 => format!("there are no {plural}"),
        1..=NAMES_LISTED => format!("the {plural} are `{}`", known.join("`, `")),
        _ => format!("the {plural} are `{}`, …", known[..NAMES_LISTED].join("`, `")),
    }
}

//! `cfg` predicates as conditions on a package's factors.

use ct_core::Condition;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, Token};

use crate::commands::features::factors::Factors;

/// The `a` and `b` of `name(a, b)`.
pub(super) fn arguments(meta: &Meta) -> Option<Vec<Meta>> {
    let list = meta.require_list().ok()?;
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    Some(parsed.into_iter().collect())
}

/// The `text` of `name = "text"`.
pub(super) fn string_value(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

/// `None` if any of `predicates` depends on more than features.
pub(super) fn translate_each(predicates: &[Meta], factors: &Factors) -> Option<Vec<Condition>> {
    predicates.iter().map(|predicate| translate(predicate, factors)).collect()
}

fn translate(predicate: &Meta, factors: &Factors) -> Option<Condition> {
    let operands = || translate_each(&arguments(predicate)?, factors);
    let name = predicate.path().get_ident()?.to_string();
    match name.as_str() {
        "all" => Some(Condition::all(operands()?)),
        "any" => Some(Condition::any(operands()?)),
        "not" => Some(!Condition::all(operands()?)),
        "feature" => Some(factors.is_on(&string_value(predicate)?)),
        // Only docs.rs sets it.
        "docsrs" => Some(Condition::constant(false)),
        _ => None,
    }
}

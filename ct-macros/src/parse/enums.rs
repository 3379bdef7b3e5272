//! The inputs of `#[derive(Values)]` and `values!`: an enum and the names of its variants.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::{Fields, Ident, ItemEnum, Path, Result, Token, Visibility};

use super::constant::Constant;
use super::operators;
use crate::error;

/// The variants of an enum.
#[derive(Default)]
pub(crate) struct Variants {
    pub(crate) present: Vec<Ident>,
    /// Those that `#[cfg]` took out. Constraints may still name them.
    pub(crate) removed: Vec<Ident>,
    /// For each present one, its place in the order of the discriminants, which is how a derived
    /// `PartialOrd` compares. If this is empty, the order is that of `present`.
    pub(crate) ranks: Vec<usize>,
}

/// The input of `#[derive(Values)]`.
pub(crate) struct Derived {
    pub(crate) name: Ident,
    pub(crate) visibility: Visibility,
    pub(crate) variants: Variants,
}

/// The input of `values!`: `path::Enum { Variant, … }`.
#[derive(Clone)]
pub(crate) struct StandIn {
    pub(crate) ty: Path,
    pub(crate) variants: Vec<Ident>,
}

impl Derived {
    pub(crate) fn parse(item: TokenStream) -> Result<Self> {
        let Ok(item) = syn::parse2::<ItemEnum>(item) else {
            return Err(error::at_call_site("`Values` can only be derived for an enum"));
        };
        if item.variants.is_empty() {
            let message = "this enum has no variants, so there would be nothing to test";
            return Err(error::at(&item.ident, message));
        }
        let mut variants = Variants::default();
        for variant in &item.variants {
            if !matches!(variant.fields, Fields::Unit) {
                let message = "`Values` needs variants without fields; \
                               list this enum's values in the test instead";
                return Err(error::at(&variant.fields, message));
            }
            variants.present.push(variant.ident.clone());
        }
        variants.ranks = ranks(&item).unwrap_or_default();
        if let Some(written) = before_cfg(&item) {
            for variant in written.variants {
                if !variants.present.contains(&variant.ident) {
                    variants.removed.push(variant.ident);
                }
            }
        }
        Ok(Derived { name: item.ident, visibility: item.vis, variants })
    }
}

/// `None` if the tokens do not show every discriminant.
fn ranks(item: &ItemEnum) -> Option<Vec<usize>> {
    let mut discriminants: Vec<i128> = Vec::new();
    for variant in &item.variants {
        discriminants.push(match &variant.discriminant {
            Some((_, expression)) => match operators::fold(expression)? {
                Constant::Integer(number) => number,
                _ => return None,
            },
            None => discriminants.last().map_or(0, |last| last.saturating_add(1)),
        });
    }
    let rank = |own: &i128| discriminants.iter().filter(|other| *other < own).count();
    Some(discriminants.iter().map(rank).collect())
}

/// The enum as its source file has it. A derive is given only what `#[cfg]` leaves.
fn before_cfg(item: &ItemEnum) -> Option<ItemEnum> {
    let variants = item.brace_token.span.join().source_text()?;
    syn::parse_str(&format!("enum E {variants}")).ok()
}

impl StandIn {
    pub(crate) fn variants(&self) -> Variants {
        Variants { present: self.variants.clone(), ..Variants::default() }
    }
}

impl Parse for StandIn {
    fn parse(input: ParseStream) -> Result<Self> {
        let ty = input.call(Path::parse_mod_style)?;
        let list;
        syn::braced!(list in input);
        let variants = list.parse_terminated(Ident::parse, Token![,])?;
        if variants.is_empty() {
            return Err(error::at(&ty, "list the enum's variants"));
        }
        Ok(StandIn { ty, variants: variants.into_iter().collect() })
    }
}

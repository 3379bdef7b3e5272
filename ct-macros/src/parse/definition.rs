//! The inputs of `#[derive(Values)]` and `values!`: a type, with its variants and their fields.

use ct_core::lean::CollectVec;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Fields, GenericParam, Generics, Ident, Item, ItemEnum, Path, Result, Token, Visibility};

use super::constant::Constant;
use super::operators;
use crate::{error, source};

/// A type that has `Values`.
pub(crate) struct Definition {
    pub(crate) name: Ident,
    pub(crate) visibility: Visibility,
    pub(crate) generics: Generics,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Struct(Fields),
    Enum(Vec<Variant>),
}

pub(crate) struct Variant {
    pub(crate) name: Ident,
    pub(crate) fields: Fields,
    /// Its place in the order of the discriminants, which is how a derived `PartialOrd` compares.
    pub(crate) rank: usize,
    /// False if `#[cfg]` took it out. Constraints may still name it.
    pub(crate) is_present: bool,
}

/// The input of `values!`: `path::Enum { Variant, … }`, which may end in `..`.
#[derive(Clone)]
pub(crate) struct StandIn {
    pub(crate) ty: Path,
    pub(crate) variants: Vec<Ident>,
    /// Whether the enum may have others.
    pub(crate) has_rest: bool,
}

/// What has to be kept of a derive's input to read it again: `(item) [removed variants]`.
pub(crate) fn outline(item: TokenStream) -> Result<TokenStream> {
    let mut item: Item = syn::parse2(item)?;
    let mut removed = Vec::new();
    match &mut item {
        Item::Struct(item) => {
            item.attrs.clear();
            keep_only_values(&mut item.fields);
        }
        Item::Enum(item) => {
            removed = removed_variants(item);
            item.attrs.clear();
            for variant in &mut item.variants {
                variant.attrs.clear();
                keep_only_values(&mut variant.fields);
            }
        }
        _ => {
            return Err(error::at_call_site(
                "`Values` can only be derived for a struct or an enum",
            ));
        }
    }
    Ok(quote!((#item) [#(#removed)*]))
}

fn keep_only_values(fields: &mut Fields) {
    for field in fields {
        field.attrs.retain(is_values);
    }
}

fn is_values(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("values")
}

impl Definition {
    /// Reads the two groups of an [`outline`].
    pub(crate) fn parse(item: TokenStream, removed: TokenStream) -> Result<Self> {
        Ok(match syn::parse2(item)? {
            Item::Struct(item) => Definition {
                name: item.ident,
                visibility: item.vis,
                generics: item.generics,
                body: Body::Struct(item.fields),
            },
            Item::Enum(item) => {
                let body = Body::Enum(variants(&item, removed)?);
                Definition { name: item.ident, visibility: item.vis, generics: item.generics, body }
            }
            _ => unreachable!("an outline has one of the two"),
        })
    }

    /// Refuses a type that can have no values.
    pub(crate) fn check(&self) -> Result<()> {
        if matches!(&self.body, Body::Enum(variants) if !variants.iter().any(|variant| variant.is_present))
        {
            let message = "this enum has no variants, so there would be nothing to test";
            return Err(error::at(&self.name, message));
        }
        let is_lifetime = |generic: &&GenericParam| matches!(generic, GenericParam::Lifetime(_));
        match self.generics.params.iter().find(|generic| !is_lifetime(generic)) {
            Some(generic) if self.has_parts() => {
                let message = "`Values` cannot be derived for a generic type; \
                               write it in the test, with `each![..]` for its fields";
                Err(error::at(generic, message))
            }
            _ => Ok(()),
        }
    }

    /// Whether its values are more than the names of variants.
    pub(crate) fn has_parts(&self) -> bool {
        match &self.body {
            Body::Struct(_) => true,
            Body::Enum(variants) => {
                variants.iter().any(|variant| !matches!(variant.fields, Fields::Unit))
            }
        }
    }
}

fn variants(item: &ItemEnum, removed: TokenStream) -> Result<Vec<Variant>> {
    let ranks = ranks(item).unwrap_or_else(|| (0..item.variants.len()).collect_vec());
    let mut variants = Vec::new();
    for (variant, rank) in item.variants.iter().zip(ranks) {
        let name = variant.ident.clone();
        variants.push(Variant { name, fields: variant.fields.clone(), rank, is_present: true });
    }
    for name in removed {
        let name = syn::parse2(name.into())?;
        variants.push(Variant {
            name,
            fields: Fields::Unit,
            rank: variants.len(),
            is_present: false,
        });
    }
    Ok(variants)
}

/// Refuses `#[values(..)]` anywhere but on a field, where it would be dropped without a word.
pub(crate) fn check_attributes(item: &TokenStream) -> Result<()> {
    let attributes = match syn::parse2(item.clone())? {
        Item::Struct(item) => item.attrs,
        Item::Enum(mut item) => {
            item.attrs.extend(item.variants.into_iter().flat_map(|variant| variant.attrs));
            item.attrs
        }
        _ => Vec::new(),
    };
    match attributes.iter().find(|attribute| is_values(attribute)) {
        Some(attribute) => Err(error::at(attribute, "`#[values(..)]` goes on a field")),
        None => Ok(()),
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
    Some(discriminants.iter().map(rank).collect_vec())
}

/// The variants that only the source file has. A derive is given what `#[cfg]` leaves.
fn removed_variants(item: &ItemEnum) -> Vec<Ident> {
    let source = item.brace_token.span.join().source_text().unwrap_or_default();
    let Ok(written) = syn::parse_str::<ItemEnum>(&format!("enum E {source}")) else {
        return Vec::new();
    };
    let mut names: Vec<Ident> =
        written.variants.into_iter().map(|variant| variant.ident).collect_vec();
    names.retain(|name| item.variants.iter().all(|present| present.ident != *name));
    names
}

impl StandIn {
    /// As [`outline`] would have it of such an enum.
    pub(crate) fn outline(&self) -> TokenStream {
        let name = source::last_name(&self.ty);
        let variants = &self.variants;
        quote!((enum #name { #(#variants),* }) [])
    }

    pub(crate) fn to_variants(&self) -> Vec<Variant> {
        let variant = |(rank, name): (usize, &Ident)| Variant {
            name: name.clone(),
            fields: Fields::Unit,
            rank,
            is_present: true,
        };
        self.variants.iter().enumerate().map(variant).collect_vec()
    }
}

impl Parse for StandIn {
    fn parse(input: ParseStream) -> Result<Self> {
        let ty = input.call(Path::parse_mod_style)?;
        let list;
        syn::braced!(list in input);
        let mut variants = Vec::new();
        while !list.is_empty() && !list.peek(Token![..]) {
            variants.push(list.parse()?);
            if list.peek(syn::token::Paren) || list.peek(syn::token::Brace) {
                let message = "`values!` takes variants without fields; \
                               list this one in the test, with `each![..]` for its fields";
                return Err(error::at(&list.parse::<TokenTree>()?, message));
            }
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        let has_rest = list.parse::<Option<Token![..]>>()?.is_some();
        list.parse::<Option<Token![,]>>()?;
        if variants.is_empty() {
            return Err(error::at(&ty, "list the enum's variants"));
        }
        Ok(StandIn { ty, variants, has_rest })
    }
}

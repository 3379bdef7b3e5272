//! `#[derive(Values)]` and `values!`: a macro under the enum's own name that tells its variants.
//!
//! Macros and types have separate namespaces but the same imports, so wherever the enum can be
//! named, `#[combinatorial]` can call this macro and be called back.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Fields, Ident, ItemEnum, Path, Result, Token, Visibility};

use crate::source::error;

pub(crate) fn derive(item: TokenStream) -> Result<TokenStream> {
    let Ok(item) = syn::parse2::<ItemEnum>(item) else {
        return Err(syn::Error::new(
            proc_macro2::Span::call_site(),
            "`Values` can only be derived for an enum",
        ));
    };
    if let Some(variant) =
        item.variants.iter().find(|variant| !matches!(variant.fields, Fields::Unit))
    {
        return error(
            &variant.fields,
            "`Values` needs variants without fields; list this enum's values in the test instead",
        );
    } else if item.variants.is_empty() {
        return error(&item.ident, "this enum has no variants, so there would be nothing to test");
    }
    let present: Vec<&Ident> = item.variants.iter().map(|variant| &variant.ident).collect();
    // The compiler has taken out what `#[cfg]` removes, but constraints may still name that.
    let written = item
        .brace_token
        .span
        .join()
        .source_text()
        .and_then(|text| syn::parse_str::<ItemEnum>(&format!("enum E {text}")).ok());
    let removed = written
        .iter()
        .flat_map(|item| &item.variants)
        .map(|variant| &variant.ident)
        .filter(|name| !present.contains(name));
    Ok(teller(&item.ident, &item.vis, &quote!([#(#present)*] [#(#removed)*])))
}

/// The input of `values!`: `path::Enum { Variant, … }`.
pub(crate) struct StandIn {
    pub(crate) ty: Path,
    pub(crate) variants: Vec<Ident>,
}

impl Parse for StandIn {
    fn parse(input: ParseStream) -> Result<Self> {
        let (ty, list);
        ty = input.call(Path::parse_mod_style)?;
        syn::braced!(list in input);
        let variants: Vec<Ident> =
            list.parse_terminated(Ident::parse, Token![,])?.into_iter().collect();
        if variants.is_empty() {
            error(ty, "list the enum's variants")
        } else {
            Ok(StandIn { ty, variants })
        }
    }
}

impl StandIn {
    /// An item that compiles only while the variants are all of the enum's.
    pub(crate) fn check(&self) -> TokenStream {
        let StandIn { ty, variants } = self;
        let value = Ident::new(
            "value",
            ty.segments.last().map_or_else(proc_macro2::Span::call_site, |last| last.ident.span()),
        );
        quote!(const _: fn(#ty) = |#value| match #value { #(#ty::#variants)|* => {} };)
    }
}

pub(crate) fn stand_in(input: TokenStream) -> Result<TokenStream> {
    let stand_in: StandIn = syn::parse2(input)?;
    let (check, variants) = (stand_in.check(), &stand_in.variants);
    let name = &stand_in.ty.segments.last().expect("a path has a segment").ident;
    let tellers = [name, &stand_in_name(name)]
        .map(|name| teller(name, &syn::parse_quote!(pub(crate)), &quote!([#(#variants)*] [])));
    Ok(quote!(#check #(#tellers)*))
}

/// The second name of a stand-in, for a parameter whose type is written as a path. If there is none,
/// the compiler cannot be kept from saying so, and this name is all the advice that it will give.
pub(crate) fn stand_in_name(ty: &Ident) -> Ident {
    format_ident!("derive_Values_or_values_for_{}", ty, span = ty.span())
}

fn teller(name: &Ident, visibility: &Visibility, variants: &TokenStream) -> TokenStream {
    // Exported macros share one namespace for the whole crate.
    let (mut hasher, place) = (DefaultHasher::new(), name.span().unwrap());
    (place.file(), place.line(), place.column(), variants.to_string()).hash(&mut hasher);
    let unique = format_ident!("__ct_values_{}_{:x}", name, hasher.finish());
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    quote! {
        #[doc(hidden)]
        #[allow(unused_macros, non_local_definitions)]
        #export
        macro_rules! #unique {
            ($resume:path, $state:tt) => { $resume! { $state (#variants) } };
            ($fallback:literal) => {
                macro_rules! __ct_answer { ($resume:path, $state:tt) => { $resume! { $state (#variants) } }; }
                pub(super) use __ct_answer;
            };
        }
        #[doc(hidden)]
        #[allow(unused_imports, unreachable_pub)]
        #visibility use #unique as #name;
    }
}

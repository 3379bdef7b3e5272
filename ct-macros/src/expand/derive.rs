//! `#[derive(Values)]` and `values!`: a macro under the enum's own name that tells its variants.
//!
//! Macros and types have separate namespaces but the same imports, so wherever the enum can be
//! named, `#[combinatorial]` can call this macro and be called back.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, Visibility};

use crate::parse::enums::{Derived, StandIn, Variants};
use crate::source;

/// The expansion of `#[derive(Values)]`.
pub(crate) fn derived(derived: &Derived) -> TokenStream {
    variants_macro(&derived.name, &derived.visibility, &derived.variants)
}

/// The expansion of `values!`.
pub(crate) fn stand_in(stand_in: &StandIn) -> TokenStream {
    let check = completeness_check(stand_in);
    let name = source::last_name(&stand_in.ty);
    let visibility = syn::parse_quote!(pub(crate));
    let variants = stand_in.variants();
    let for_bare_type = variants_macro(name, &visibility, &variants);
    let for_path = variants_macro(&stand_in_name(name), &visibility, &variants);
    quote!(#check #for_bare_type #for_path)
}

/// An item that compiles only while the stand-in's variants are all of the enum's.
pub(super) fn completeness_check(stand_in: &StandIn) -> TokenStream {
    let StandIn { ty, variants } = stand_in;
    let value = Ident::new("value", source::last_name(ty).span());
    quote!(const _: fn(#ty) = |#value| match #value { #(#ty::#variants)|* => {} };)
}

/// The second name of a stand-in, for a parameter whose type is written as a path. If there is none,
/// the compiler cannot be kept from saying so, and this name is all the advice that it will give.
pub(super) fn stand_in_name(ty: &Ident) -> Ident {
    format_ident!("derive_Values_or_values_for_{}", ty, span = ty.span())
}

/// The macro `name`. Its first rule answers a query. Its second is for the probe, which calls it in
/// the place of `include!`.
fn variants_macro(name: &Ident, visibility: &Visibility, variants: &Variants) -> TokenStream {
    let Variants { present, removed, ranks } = variants;
    let ranks = ranks.iter().map(|&rank| Literal::usize_unsuffixed(rank));
    let answer = quote!([#(#present)*] [#(#removed)*] [#(#ranks)*]);
    let unique = unique_name(name, &answer);
    // With the span of the enum, the import would be warned of where no test uses it.
    let mut name = name.clone();
    name.set_span(Span::call_site());
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions)]
        #export
        macro_rules! #unique {
            ($resume:path, $state:tt) => { $resume! { $state (#answer) } };
            ($fallback:literal) => {
                macro_rules! __ct_answer {
                    ($resume:path, $state:tt) => { $resume! { $state (#answer) } };
                }
                pub(super) use __ct_answer;
            };
        }
        #[doc(hidden)]
        #visibility use #unique as #name;
    }
}

/// A name that no other enum's macro has. Exported macros share one namespace for the whole crate.
fn unique_name(name: &Ident, answer: &TokenStream) -> Ident {
    let place = name.span().unwrap();
    let mut hasher = DefaultHasher::new();
    (place.file(), place.line(), place.column(), answer.to_string()).hash(&mut hasher);
    format_ident!("__ct_values_{}_{:x}", name, hasher.finish(), span = Span::call_site())
}

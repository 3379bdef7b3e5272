//! `#[derive(Values)]` and `values!`: a macro under the type's own name that tells its definition.
//!
//! Macros and types have separate namespaces but the same imports, so wherever the type can be
//! named, `#[combinatorial]` can call this macro and be called back. A type with parts also builds
//! itself from a slice of the row, since its fields and their values may be private.

use std::hash::{DefaultHasher, Hash, Hasher};

use ct_core::Schema;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Ident, Visibility};

use super::checks;
use super::values::Builder;
use crate::parse::definition::{Definition, StandIn};
use crate::parse::structure::Structure;
use crate::resolve::factor::Factor;
use crate::resolve::factors::Factors;
use crate::source;

/// The macro of `definition`, where the type is. It gives `answer`.
pub(crate) fn direct_macro(definition: &Definition, answer: &TokenStream) -> TokenStream {
    answering_macro(&definition.name, &definition.visibility, answer)
}

/// The same, in the module of a [`frame`].
pub(crate) fn inner_macro(definition: &Definition, answer: &TokenStream) -> TokenStream {
    let is_public = matches!(definition.visibility, Visibility::Public(_));
    let visibility = if is_public { syn::parse_quote!(pub) } else { syn::parse_quote!(pub(crate)) };
    answering_macro(&Ident::new("__CtDefinition", definition.name.span()), &visibility, answer)
}

/// The two parts of a derive that has queries, none of which may stand in the user's module.
pub(crate) fn frame(
    definition: &Definition,
    inner_macro: &TokenStream,
    implementation: &TokenStream,
) -> TokenStream {
    let Definition { name, visibility, .. } = definition;
    // With the macro's own span, no lint objects to the capitals in it.
    let module = unique_name(name, inner_macro);
    let name = unlinted(name);
    let implementation = anonymous(implementation);
    quote! {
        #[doc(hidden)]
        mod #module {
            use super::*;
            #inner_macro
        }
        #[doc(hidden)]
        #visibility use #module::__CtDefinition as #name;
        #implementation
    }
}

/// `items`, where their names clash with none.
pub(crate) fn anonymous(items: &TokenStream) -> TokenStream {
    quote! {
        #[allow(deprecated, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = { #items };
    }
}

/// The `Parts` of a type that `recipe` builds from `factors`.
pub(crate) fn implementation(
    definition: &Definition,
    factors: &Factors,
    recipe: &TokenStream,
    private: &TokenStream,
) -> TokenStream {
    let name = &definition.name;
    let (generics, arguments, bounds) = definition.generics.split_for_impl();
    let value =
        Builder { factors, fixed: &Schema::default(), assumptions: &[], private }.build(recipe);
    let mut relations = Vec::new();
    for (id, factor) in factors.iter().enumerate() {
        if !is_plain(factor)
            && let Some(relation) = checks::relation(id, factor, private)
        {
            relations.push(quote!(#id => #relation,));
        }
    }
    let length = factors.len();
    let checks = checks_of_stand_ins(factors);
    quote! {
        use #private::{AnyValue as _, Parts as _};
        #[automatically_derived]
        impl #generics #private::Parts for #name #arguments #bounds {
            fn __ct_build(__ct_row: &[u16]) -> Self {
                let __ct_row: [u16; #length] = #private::copy_row(__ct_row);
                #value
            }

            fn __ct_relation(__ct_part: usize, __ct_ids: [u16; 2]) -> #private::Relation {
                match __ct_part {
                    #(#relations)*
                    _ => #private::Relation::UNKNOWN,
                }
            }
        }
        #checks
    }
}

/// Whether tokens show all that a constraint could ask of the values of `factor`.
fn is_plain(factor: &Factor) -> bool {
    factor.values.iter().all(|value| matches!(value.structure, Structure::Literal(_)))
}

/// The expansion of `values!`.
pub(crate) fn stand_in(stand_in: &StandIn) -> TokenStream {
    let check = completeness_check(stand_in);
    let name = source::last_name(&stand_in.ty);
    let visibility = syn::parse_quote!(pub(crate));
    let answer = stand_in.outline();
    let for_bare_type = answering_macro(name, &visibility, &answer);
    let for_path = answering_macro(&stand_in_name(name), &visibility, &answer);
    quote!(#check #for_bare_type #for_path)
}

/// The checks of the lists among `factors` that are written `values!(..)`.
pub(super) fn checks_of_stand_ins(factors: &Factors) -> TokenStream {
    factors.iter().filter_map(|factor| factor.stand_in.as_ref()).map(completeness_check).collect()
}

/// An item that compiles only while the stand-in's variants are all of the enum's, or with `..`, some.
fn completeness_check(stand_in: &StandIn) -> TokenStream {
    let StandIn { ty, variants, has_rest } = stand_in;
    if *has_rest {
        return quote!(const _: fn() = || { #(let _: #ty = #ty::#variants;)* };);
    }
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
fn answering_macro(name: &Ident, visibility: &Visibility, answer: &TokenStream) -> TokenStream {
    let unique = unique_name(name, answer);
    let name = unlinted(name);
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions, clippy::all)]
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

/// With the span of the type, an import of `name` would be warned of where no test uses it.
fn unlinted(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site());
    name
}

/// A name that no other type's macro has. Exported macros share one namespace for the whole crate.
fn unique_name(name: &Ident, answer: &TokenStream) -> Ident {
    let place = name.span().unwrap();
    let mut hasher = DefaultHasher::new();
    (place.file(), place.line(), place.column(), answer.to_string()).hash(&mut hasher);
    format_ident!("__ct_values_{}_{:x}", name, hasher.finish(), span = Span::call_site())
}

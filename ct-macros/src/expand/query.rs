//! The expansions that put a [`Query`] to the compiler.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Path;

use super::derive;
use crate::compiler::invocation;
use crate::resolve::query::Query;
use crate::source::moved_inward;

/// Tokens that expand to `resume! { (state) (answer) }`. `number` sets the query apart from the
/// test's others.
pub(crate) fn ask(query: &Query, state: &TokenStream, number: usize) -> TokenStream {
    let private = invocation::private();
    let resume = quote!(#private::resume);
    match query {
        Query::Cfg(predicate) => quote! {
            #[cfg(#predicate)] #resume! { (#state) (yes) }
            #[cfg(not(#predicate))] #resume! { (#state) () }
        },
        Query::Variants(ty) => {
            let module = format_ident!("__ct_values_{number}");
            let probe = probe(ty);
            quote! {
                mod #module { #probe }
                #module::__ct_answer! { #resume, (#state) }
            }
        }
        Query::StandIn(name) => {
            let variants_macro = derive::stand_in_name(name);
            quote!(#variants_macro! { #resume, (#state) })
        }
    }
}

/// The inside of a module whose `__ct_answer!` tells the variants of `ty`, or that it has none.
///
/// The import hides the prelude's `include!` only if there is a macro at `ty`. The compiler can tell
/// that only from a module with nothing left to expand, hence the inner one.
fn probe(ty: &Path) -> TokenStream {
    // The path is used inside three modules: the test's, the probe's and `__ct_scope`.
    let path = moved_inward(&moved_inward(&moved_inward(ty)));
    let fallback = concat!(env!("CARGO_MANIFEST_DIR"), "/src/expand/no_values.rs");
    quote! {
        mod __ct_scope {
            pub(super) use super::super::super::*;
            pub(super) use #path as __CtValues;
        }
        use __ct_scope::__CtValues as include;
        include!(#fallback);
    }
}

//! The last step: the tokens that the macros write.
//!
//! A test becomes its function, a static that describes it, and a module of the same name with one
//! short `#[test]` for each case. Values and attributes are written in the static, beside the
//! function, so they mean what they do where the user wrote them.
//!
//! No lint of rustc's is allowed here, since the crate may forbid it. Tokens with the macro's own
//! span get no warnings anyway.

mod arguments;
pub(crate) mod body;
mod call;
mod cases;
mod checks;
pub(crate) mod derive;
pub(crate) mod query;
mod suite;
mod test;
mod values;
pub(crate) mod wrappers;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemFn, Result};
pub(crate) use test::{Part, Test};

use crate::parse::attributes::Attributes;

/// The module and the static of the test `item`, around their contents.
pub(crate) fn frame(
    item: &ItemFn,
    private: &TokenStream,
    cases: &TokenStream,
    suite: &TokenStream,
) -> TokenStream {
    let name = &item.sig.ident;
    let static_name = test::static_name(name);
    let lints = Attributes::parse(&item.attrs).unwrap_or_default().lints;
    quote! {
        #(#lints)*
        #[allow(clippy::module_inception)]
        mod #name { #cases }

        #[doc(hidden)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #(#lints)*
        static #static_name: &#private::Suite = {
            #suite
            &__CT_SUITE
        };
    }
}

/// The least that an editor needs of the test `item`: its function, and a module to offer to run.
///
/// A `#[test]` would be offered too, under a name that matches no case. rust-analyzer takes an
/// exported `main` in its place.
pub(crate) fn outline(item: &ItemFn) -> TokenStream {
    let name = &item.sig.ident;
    let function = body::function(item);
    quote! {
        #function
        #[cfg(test)]
        mod #name {
            #[export_name = "main"]
            fn run() {}
        }
    }
}

pub(crate) fn part(test: &Test, part: Part) -> Result<TokenStream> {
    let names = cases::names(test.plan);
    match part {
        Part::Module => Ok(cases::tests(test, &names)),
        Part::Block => suite::items(test, &names),
    }
}

/// What stands for `part` after a mistake. Both parts meet it, and one has the `error`, unless a derive has.
pub(crate) fn mistake(error: &TokenStream, part: Part, private: &TokenStream) -> TokenStream {
    match part {
        Part::Module => TokenStream::new(),
        Part::Block => {
            quote!(static __CT_SUITE: #private::Suite = { #error #private::Suite::MISTAKEN };)
        }
    }
}

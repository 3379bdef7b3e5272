//! The procedural macros of `ct-runtime`. Use them through that crate, which documents them.
//!
//! `#[combinatorial]` is a line of four steps, each of which uses only those before it:
//!
//! 1. `parse` reads the arguments, the function and the values, as they are written.
//! 2. `resolve` gives each parameter its values, and so makes the factors.
//! 3. `plan` turns the factors and constraints into a model, and the model into cases.
//! 4. `expand` writes the tests.
//!
//! `attribute` runs the steps, `derive` those that `#[derive(Values)]` needs, and `compiler` reads what rustc was asked to build.

mod attribute;
mod compiler;
mod derive;
mod error;
mod expand;
mod parse;
mod plan;
mod resolve;
mod source;

use proc_macro::TokenStream;

/// Expands a test function into one test for each row of a covering array.
#[proc_macro_attribute]
pub fn combinatorial(args: TokenStream, item: TokenStream) -> TokenStream {
    output(attribute::start(args.into(), item.into()))
}

/// Gives a struct or an enum values of its own, so that a test needs no list for it.
#[proc_macro_derive(Values, attributes(values))]
pub fn derive_values(item: TokenStream) -> TokenStream {
    output(derive::start(item.into()))
}

/// Stands in for `#[derive(Values)]` on an enum that is defined elsewhere.
#[proc_macro]
pub fn values(input: TokenStream) -> TokenStream {
    let stand_in = syn::parse2(input.into());
    output(stand_in.map(|stand_in| expand::derive::stand_in(&stand_in)))
}

/// Goes on with `#[combinatorial]` once the compiler has answered a query.
#[doc(hidden)]
#[proc_macro]
pub fn __resume(state: TokenStream) -> TokenStream {
    output(attribute::resume(state.into()))
}

/// Goes on with `#[derive(Values)]` likewise.
#[doc(hidden)]
#[proc_macro]
pub fn __resume_derive(state: TokenStream) -> TokenStream {
    output(derive::resume(state.into()))
}

/// Reads what the other attributes of a test have added for libtest.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __inspect(_: TokenStream, item: TokenStream) -> TokenStream {
    output(expand::wrappers::inspect(item.into()))
}

/// Is an error if the crate has tests that `harness = false` would drop.
#[doc(hidden)]
#[proc_macro]
pub fn __refuse_lost_tests(_: TokenStream) -> TokenStream {
    compiler::lost_tests::refuse().into()
}

fn output(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

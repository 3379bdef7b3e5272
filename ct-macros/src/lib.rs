//! The procedural macros of `ct-runtime`. Use them through that crate, which documents them.
//!
//! `#[combinatorial]` is a line of steps. `args` and `function` parse it. `inquiry` asks the
//! compiler what tokens cannot tell. `factors`, `constraint` and `plan` build the model and its
//! array, and `expand` writes the tests.

mod args;
mod constant;
mod constraint;
mod derive;
mod expand;
mod factors;
mod function;
mod harness;
mod inquiry;
mod invocation;
mod plan;
mod source;
mod values;

use proc_macro::TokenStream;

/// Expands a test function into one test for each row of a covering array.
#[proc_macro_attribute]
pub fn combinatorial(args: TokenStream, item: TokenStream) -> TokenStream {
    inquiry::start(args.into(), item.into()).into()
}

/// Lets `#[combinatorial]` use every variant of a fieldless enum, with no list.
#[proc_macro_derive(Values)]
pub fn derive_values(item: TokenStream) -> TokenStream {
    derive::derive(item.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Stands in for `#[derive(Values)]` on an enum that is defined elsewhere.
#[proc_macro]
pub fn values(input: TokenStream) -> TokenStream {
    derive::stand_in(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __resume(state: TokenStream) -> TokenStream {
    inquiry::resume(state.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __refuse_test(_: TokenStream, _: TokenStream) -> TokenStream {
    let message = "this test would never run, because this target has `harness = false`; move it to another file under `tests/`";
    syn::Error::new(proc_macro2::Span::call_site(), message).into_compile_error().into()
}

//! The test functions: one for each case, with the attributes of the user's function.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Result};

use crate::compiler::invocation;
use crate::error;
use crate::parse::args::Settings;
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::source::{self, moved_inward};

/// How much of a case's name may go to its values, so that libtest's line for it stays readable.
const SLUG_LENGTH: usize = 60;

/// The name of each case, such as `case_003_known_size_3`.
pub(super) fn names(plan: &Plan) -> Vec<String> {
    let mut names = Vec::new();
    for (position, case) in plan.cases.iter().enumerate() {
        let mut name = format!("case_{:03}", position + 1);
        if case.known.is_some() {
            name += "_known";
        }
        let slug = ct_text::slug(&plan.model, &case.row, SLUG_LENGTH);
        if !slug.is_empty() {
            name += &format!("_{slug}");
        }
        names.push(name);
    }
    names
}

/// Refuses an attribute that cannot work with these settings.
pub(super) fn check_wrappers(settings: &Settings, function: &Function) -> Result<()> {
    let Some(option) = &settings.isolate else { return Ok(()) };
    for wrapper in &function.wrappers {
        if source::last_name(wrapper.path()) == "file_serial" {
            let message = format!(
                "with `{option}`, a case would wait for a lock that its own parent holds; \
                 use the option `serial`"
            );
            return Err(error::at(wrapper, message));
        }
    }
    Ok(())
}

/// A test for each of `names`.
pub(super) fn tests(names: &[String], function: &Function) -> TokenStream {
    let test = match &function.test {
        Some(test) => moved_inward(test),
        None => quote!(#[::core::prelude::v1::test]),
    };
    let ignore = &function.ignore;
    let wrappers = wrappers(function);
    let mut tests = TokenStream::new();
    for (position, name) in names.iter().enumerate() {
        let case = case_function(name, position, function);
        tests.extend(quote!(#test #ignore #wrappers #case));
    }
    tests
}

/// An `Entry`: how the runner starts a case, since no `#[test]` function exists there.
pub(super) fn entry(function: &Function) -> TokenStream {
    let private = invocation::private();
    let async_runtime = match &function.test {
        None => None,
        Some(test) if is_tokio_test(test) => Some(tokio_main(test)),
        Some(test) => {
            let attribute = source::text(test);
            return quote!(#private::Entry::Unsupported(#attribute));
        }
    };
    let wrappers = wrappers(function);
    let case = case_function("entry", 0, function);
    quote!(#private::Entry::Supported({ #async_runtime #wrappers #case entry }))
}

fn is_tokio_test(test: &Attribute) -> bool {
    let segments = &test.path().segments;
    segments.len() == 2 && segments[0].ident == "tokio"
}

/// The `#[tokio::main]` that starts the same runtime as `test` does. Their default flavors differ.
fn tokio_main(test: &Attribute) -> TokenStream {
    let settings = test.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
    if source::mentions(&settings, &|name| name == "flavor") {
        quote!(#[::tokio::main(#settings)])
    } else {
        quote!(#[::tokio::main(flavor = "current_thread", #settings)])
    }
}

fn wrappers(function: &Function) -> TokenStream {
    let wrappers = &function.wrappers;
    moved_inward(&quote!(#(#wrappers)*))
}

fn case_function(name: &str, position: usize, function: &Function) -> TokenStream {
    let name = format_ident!("{name}");
    let position = Literal::usize_unsuffixed(position);
    if function.is_async() {
        quote!(async fn #name() { __CT_SUITE.case_async(#position).await; })
    } else {
        quote!(fn #name() { __CT_SUITE.case(#position); })
    }
}

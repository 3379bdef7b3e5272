//! The function inside its other attributes, such as `#[tokio::test]` or `#[gtest]`.
//!
//! Each case gets a function with those attributes, nested in a block. libtest does not list a test
//! there, so it does not matter whether they add `#[test]`. ct calls it, and so learns their verdict
//! as well as the body's:
//!
//! ```text
//! {
//!     #[gtest]
//!     #[inspect]
//!     fn parses_case_001() { /* asks for its row, and calls the body */ }
//!     Wrapper { call: || verdict(parses_case_001()), is_ignored: __CT_IS_IGNORED, .. }
//! }
//! ```
//!
//! `#[inspect]` comes last, and so sees what the others have added for libtest to read.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, ItemFn, Result, ReturnType, Type};

use super::body::{self, Placement};
use super::{Test, call};
use crate::compiler::arguments;
use crate::parse::attributes::{expected_panic, is_prelude_test};
use crate::source;

/// A `Body::Wrapped`. `names` are those of the cases.
pub(super) fn body(test: &Test, names: &[String]) -> Result<TokenStream> {
    let private = test.private;
    let output = Output::of(test);
    let mut shared = caller(test, &output)?;
    let mut in_each_case = TokenStream::new();
    if Placement::of(test.item) == Placement::InEachCase {
        in_each_case = body::function(test.item);
        in_each_case.extend(std::mem::take(&mut shared));
    }
    let mut wrappers = Vec::new();
    for (position, name) in names.iter().enumerate() {
        wrappers.push(wrapper(test, position, name, &output, &in_each_case));
    }
    Ok(quote!({
        // `#[inspect]` hides these where it finds more.
        const __CT_IS_IGNORED: bool = false;
        const __CT_SHOULD_PANIC: ::core::option::Option<&str> = ::core::option::Option::None;
        #shared
        #[allow(unnameable_test_items)]
        const __CT_WRAPPERS: &[#private::Wrapper] = &[#(#wrappers),*];
        #private::Body::Wrapped(__CT_WRAPPERS)
    }))
}

/// What the function returns, as its attributes see it.
enum Output {
    Nothing,
    Own(Box<Type>),
    /// Its own type is generic or has no name, so its verdict stands in.
    Verdict,
}

impl Output {
    fn of(test: &Test) -> Output {
        let ReturnType::Type(_, ty) = &test.function.signature.output else {
            return Output::Nothing;
        };
        let generics = &test.function.signature.generics;
        let is_unnameable = |word: &syn::Ident| {
            word == "impl" || source::mentions(&generics.params, &|generic| generic == word)
        };
        if matches!(**ty, Type::Never(_)) || source::mentions(ty, &is_unnameable) {
            Output::Verdict
        } else {
            Output::Own(ty.clone())
        }
    }

    fn arrow(&self, private: &TokenStream) -> TokenStream {
        match self {
            Output::Nothing => TokenStream::new(),
            Output::Own(ty) => quote!(-> #ty),
            Output::Verdict => quote!(-> ::core::result::Result<(), #private::Message>),
        }
    }

    /// A value of this type that means success, as an `Option`.
    fn success(&self) -> TokenStream {
        let is_result = |ty: &Type| match ty {
            Type::Path(ty) => source::last_name(&ty.path) == "Result",
            _ => false,
        };
        let value = match self {
            Output::Nothing => quote!(()),
            Output::Own(ty) if !is_result(ty) => return quote!(::core::option::Option::None),
            _ => quote!(::core::result::Result::Ok(::core::default::Default::default())),
        };
        quote!(::core::option::Option::Some(#value))
    }
}

/// The function that calls the body with the values of a row, and those that attributes supply.
fn caller(test: &Test, output: &Output) -> Result<TokenStream> {
    let private = test.private;
    let call = call::with_row(test, &|result| match output {
        Output::Verdict => {
            let verdict = call::verdict(private, &result);
            quote!(#private::as_result(#verdict))
        }
        _ => result,
    })?;
    let asyncness = &test.function.signature.asyncness;
    let parameters =
        call::supplied_parameters(test.function).into_iter().map(|supplied| supplied.declaration);
    let arrow = output.arrow(private);
    Ok(quote!(#asyncness fn __ct_call(__ct_row: &[u16], #(#parameters),*) #arrow { #call }))
}

/// The `Wrapper` of one case. `items` go inside its attributes.
fn wrapper(
    test: &Test,
    position: usize,
    case: &str,
    output: &Output,
    items: &TokenStream,
) -> TokenStream {
    let private = test.private;
    // Attributes key databases and logs by this name, so no two in one module are alike.
    let name = format_ident!("{}_{case}", test.name().unraw(), span = Span::call_site());
    let attributes = attributes(test, output);
    let asyncness = &test.function.signature.asyncness;
    let supplied = call::supplied_parameters(test.function);
    let parameters = supplied.iter().map(|supplied| &supplied.declaration);
    let arguments = supplied.iter().map(|supplied| &supplied.name);
    let arrow = output.arrow(private);
    let success = output.success();

    let call = quote!(__ct_call(__ct_inside.row(), #(#arguments),*));
    let call = match asyncness {
        Some(_) => quote!(__ct_inside.wait(#success, #call).await),
        None => quote!(__ct_inside.call(#success, || #call)),
    };
    let stand_in = stand_in(test, &name);
    let verdict = call::verdict(private, &quote!(#name()));
    quote!({
        #stand_in
        {
            #attributes
            #[#private::inspect]
            #asyncness fn #name(#(#parameters),*) #arrow {
                #items
                let __ct_inside = #private::Inside::case(&__CT_SUITE, #position);
                #call
            }
            #private::Wrapper {
                call: || #verdict,
                is_ignored: __CT_IS_IGNORED,
                should_panic: __CT_SHOULD_PANIC,
            }
        }
    })
}

fn attributes(test: &Test, output: &Output) -> TokenStream {
    let mut attributes = TokenStream::new();
    for wrapper in &test.function.attributes.wrappers {
        if !arguments::has_harness() && is_tokio_test(wrapper) {
            attributes.extend(tokio_main(wrapper));
        } else {
            wrapper.to_tokens(&mut attributes);
        }
    }
    // Some attributes look for it. Rust allows it only where nothing is returned.
    if let Some(should_panic) = &test.function.attributes.should_panic
        && matches!(output, Output::Nothing)
    {
        should_panic.written.to_tokens(&mut attributes);
    }
    attributes
}

/// Without a harness, the compiler removes a function as soon as it meets a `#[test]` on it, which
/// may be before `#[inspect]` can take that off. The case then finds this in its place, and fails.
fn stand_in(test: &Test, name: &syn::Ident) -> TokenStream {
    if arguments::has_harness() {
        return TokenStream::new();
    }
    let private = test.private;
    let wrappers = &test.function.attributes.wrappers;
    let message = format!(
        "the runner cannot honour `{}`; move `{}` to a file without `harness = false`",
        source::text(&quote!(#(#wrappers)*)),
        test.name()
    );
    quote! {
        fn #name() -> ::core::result::Result<(), #private::Message> {
            #private::as_result(::core::result::Result::Err(::core::convert::From::from(#message)))
        }
    }
}

fn is_tokio_test(attribute: &Attribute) -> bool {
    let segments = &attribute.path().segments;
    segments.len() == 2 && segments[0].ident == "tokio" && segments[1].ident == "test"
}

/// The `#[tokio::main]` that starts the same runtime as `test` does, since older releases of tokio
/// put their `#[test]` first. The default flavors of the two differ.
fn tokio_main(test: &Attribute) -> TokenStream {
    let settings = test.meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
    if source::mentions(&settings, &|name| name == "flavor") {
        quote!(#[::tokio::main(#settings)])
    } else {
        quote!(#[::tokio::main(flavor = "current_thread", #settings)])
    }
}

/// The expansion of `#[inspect]`: the function, with constants in the place of libtest's attributes.
pub(crate) fn inspect(item: TokenStream) -> Result<TokenStream> {
    let mut function: ItemFn = syn::parse2(item)?;
    let mut output = TokenStream::new();
    let mut is_ignored = false;
    for attribute in std::mem::take(&mut function.attrs) {
        // On an async function, a bare `#[test]` is some runtime's.
        let is_bare_test = attribute.path().is_ident("test") && function.sig.asyncness.is_none();
        if attribute.path().is_ident("ignore") {
            is_ignored = true;
        } else if attribute.path().is_ident("should_panic") {
            let expected = expected_panic(&attribute)?;
            output = quote! {
                const __CT_SHOULD_PANIC: ::core::option::Option<&str> =
                    ::core::option::Option::Some(#expected);
            };
        } else if !is_bare_test && !is_prelude_test(&attribute) {
            function.attrs.push(attribute);
        }
    }
    if is_ignored {
        output.extend(quote!(
            const __CT_IS_IGNORED: bool = true;
        ));
    }
    function.to_tokens(&mut output);
    Ok(output)
}

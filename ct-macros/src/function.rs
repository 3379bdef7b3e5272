//! The test function's signature and attributes, sorted by where they belong in the expansion.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Expr, FnArg, ItemFn, LitStr, Meta, Pat, Result, Signature, Type};

use crate::args::parse_expected;
use crate::source::{self, error};

/// Attributes that mean something on a function with parameters, and so stay on the body.
const ON_BODY: [&str; 14] = [
    "allow",
    "cfg",
    "clippy",
    "cold",
    "deny",
    "doc",
    "expect",
    "forbid",
    "inline",
    "instrument",
    "must_use",
    "rustfmt",
    "track_caller",
    "warn",
];

/// A parameter of the test.
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) pattern: Pat,
    pub(crate) ty: Type,
    /// Its `#[values(..)]`.
    pub(crate) values: Option<syn::MetaList>,
}

/// A test function without its body.
pub(crate) struct Function {
    pub(crate) signature: Signature,
    pub(crate) parameters: Vec<Parameter>,
    /// An attribute such as `#[tokio::test]`, which takes the place of `#[test]`.
    pub(crate) test: Option<Attribute>,
    /// Attributes such as `#[serial]`, which go on each case.
    pub(crate) wrappers: Vec<Attribute>,
    pub(crate) ignore: Option<Attribute>,
    /// The text that `#[should_panic]` expects, which may be empty.
    pub(crate) should_panic: Option<String>,
    /// The function's `#[allow]`s, which also apply to its values.
    pub(crate) allowed: Vec<Attribute>,
    /// Its first and last line, from the attribute's arguments on.
    pub(crate) lines: (usize, usize),
}

impl Function {
    pub(crate) fn parse(item: &ItemFn, args: &TokenStream) -> Result<Self> {
        let start =
            args.clone().into_iter().next().map_or(item.sig.fn_token.span, |token| token.span());
        let mut function = Function {
            signature: item.sig.clone(),
            parameters: item.sig.inputs.iter().map(parameter).collect::<Result<_>>()?,
            test: None,
            wrappers: Vec::new(),
            ignore: None,
            should_panic: None,
            lines: (start.unwrap().line(), item.block.brace_token.span.close().unwrap().line()),
            allowed: item
                .attrs
                .iter()
                .filter(|attribute| attribute.path().is_ident("allow"))
                .cloned()
                .collect(),
        };
        for attribute in item.attrs.iter().filter(|attribute| !stays_on_body(attribute)) {
            let path = source::key(attribute.path());
            let is_builtin = path == "test" || path.contains("::prelude::");
            match last_segment(attribute).as_str() {
                // A bare `#[test]` on an async function is some runtime's, imported by that name.
                "test" if is_builtin && item.sig.asyncness.is_none() => {}
                "test" if function.test.is_some() => {
                    return error(attribute, "a test can have only one test attribute");
                }
                "test" => function.test = Some(attribute.clone()),
                "ignore" => function.ignore = Some(attribute.clone()),
                "should_panic" => function.should_panic = Some(expected_panic(attribute)?),
                _ => function.wrappers.push(attribute.clone()),
            }
        }
        match (&item.sig.asyncness, &function.test) {
            (Some(keyword), None) => error(
                keyword,
                "an async test needs a runtime: put `#[tokio::test]` or the like below `#[combinatorial]`",
            ),
            _ => Ok(function),
        }
    }

    pub(crate) fn is_async(&self) -> bool {
        self.signature.asyncness.is_some()
    }
}

/// `item` as an ordinary function, for the cases to call.
pub(crate) fn body(mut item: ItemFn) -> TokenStream {
    item.attrs.retain(stays_on_body);
    for input in &mut item.sig.inputs {
        if let FnArg::Typed(input) = input {
            input.attrs.retain(|attribute| !attribute.path().is_ident("values"));
        }
    }
    // These lints are about signatures that people call, and this one is a list of factors.
    item.attrs.insert(0, syn::parse_quote!(#[allow(
        dead_code, clippy::too_many_arguments, clippy::fn_params_excessive_bools, clippy::needless_pass_by_value,
        clippy::unnecessary_wraps, clippy::unused_async, clippy::extra_unused_type_parameters, clippy::boxed_local,
        clippy::type_complexity, clippy::ptr_arg
    )]));
    item.into_token_stream()
}

pub(crate) fn last_segment(attribute: &Attribute) -> String {
    attribute.path().segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn stays_on_body(attribute: &Attribute) -> bool {
    let is_inner = matches!(attribute.style, syn::AttrStyle::Inner(_));
    is_inner
        || attribute
            .path()
            .segments
            .iter()
            .any(|segment| ON_BODY.iter().any(|name| segment.ident == name))
}

fn parameter(input: &FnArg) -> Result<Parameter> {
    let FnArg::Typed(input) = input else { return error(input, "a test cannot take `self`") };
    let name = match &*input.pat {
        Pat::Ident(binding) => binding.ident.unraw().to_string(),
        pattern => source::text(pattern),
    };
    let mut lists = input.attrs.iter().filter(|attribute| attribute.path().is_ident("values"));
    let values =
        lists.next().map(|attribute| attribute.meta.require_list().cloned()).transpose()?;
    if let Some(second) = lists.next() {
        return error(second, format!("`{name}` already has values"));
    }
    Ok(Parameter { name, pattern: (*input.pat).clone(), ty: (*input.ty).clone(), values })
}

fn expected_panic(attribute: &Attribute) -> Result<String> {
    let text: LitStr = match &attribute.meta {
        Meta::Path(_) => return Ok(String::new()),
        Meta::List(list) => list.parse_args_with(parse_expected)?,
        Meta::NameValue(pair) => syn::parse2(Expr::to_token_stream(&pair.value))?,
    };
    Ok(text.value())
}

//! The test function's signature and attributes, sorted by where they belong in the expansion.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{AttrStyle, Attribute, FnArg, ItemFn, LitStr, Meta, Pat, Result, Signature, Type};

use super::args::parse_expected;
use crate::{error, source};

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
    /// The line on which the attribute's arguments start, or the function if there are none.
    pub(crate) first_line: usize,
    pub(crate) last_line: usize,
}

impl Function {
    pub(crate) fn parse(item: &ItemFn, args: &TokenStream) -> Result<Self> {
        let start = match args.clone().into_iter().next() {
            Some(token) => token.span(),
            None => item.sig.fn_token.span,
        };
        let end = item.block.brace_token.span.close();
        let mut function = Function {
            signature: item.sig.clone(),
            parameters: item.sig.inputs.iter().map(Parameter::parse).collect::<Result<_>>()?,
            test: None,
            wrappers: Vec::new(),
            ignore: None,
            should_panic: None,
            allowed: Vec::new(),
            first_line: start.unwrap().line(),
            last_line: end.unwrap().line(),
        };
        for attribute in &item.attrs {
            if attribute.path().is_ident("allow") {
                function.allowed.push(attribute.clone());
            }
            if !stays_on_body(attribute) {
                function.add_case_attribute(attribute)?;
            }
        }
        if let Some(keyword) = &item.sig.asyncness
            && function.test.is_none()
        {
            let message = "an async test needs a runtime: \
                           put `#[tokio::test]` or the like below `#[combinatorial]`";
            return Err(error::at(keyword, message));
        }
        Ok(function)
    }

    fn add_case_attribute(&mut self, attribute: &Attribute) -> Result<()> {
        match source::last_name(attribute.path()).to_string().as_str() {
            // A bare `#[test]` on an async function is some runtime's, imported by that name.
            "test" if is_builtin_test(attribute.path()) && !self.is_async() => {}
            "test" if self.test.is_some() => {
                return Err(error::at(attribute, "a test can have only one test attribute"));
            }
            "test" => self.test = Some(attribute.clone()),
            "ignore" => self.ignore = Some(attribute.clone()),
            "should_panic" => self.should_panic = Some(expected_panic(attribute)?),
            _ => self.wrappers.push(attribute.clone()),
        }
        Ok(())
    }

    pub(crate) fn is_async(&self) -> bool {
        self.signature.asyncness.is_some()
    }
}

impl Parameter {
    fn parse(input: &FnArg) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(error::at(input, "a test cannot take `self`"));
        };
        let name = match &*input.pat {
            Pat::Ident(binding) => binding.ident.unraw().to_string(),
            pattern => source::text(pattern),
        };
        let mut values = None;
        for attribute in input.attrs.iter().filter(|attribute| lists_values(attribute)) {
            if values.is_some() {
                return Err(error::at(attribute, format!("`{name}` already has values")));
            }
            values = Some(attribute.meta.require_list()?.clone());
        }
        Ok(Parameter { name, pattern: (*input.pat).clone(), ty: (*input.ty).clone(), values })
    }
}

/// Whether an attribute of the function belongs on its body, and not on each case.
pub(crate) fn stays_on_body(attribute: &Attribute) -> bool {
    let is_inner = matches!(attribute.style, AttrStyle::Inner(_));
    is_inner || ON_BODY.iter().any(|name| has_segment(attribute.path(), name))
}

/// Whether an attribute of a parameter is `#[values(..)]`.
pub(crate) fn lists_values(attribute: &Attribute) -> bool {
    attribute.path().is_ident("values")
}

fn is_builtin_test(path: &syn::Path) -> bool {
    let is_from_prelude = path.segments.iter().skip(1).any(|segment| segment.ident == "prelude");
    path.is_ident("test") || is_from_prelude
}

fn has_segment(path: &syn::Path, name: &str) -> bool {
    path.segments.iter().any(|segment| segment.ident == name)
}

fn expected_panic(attribute: &Attribute) -> Result<String> {
    let text: LitStr = match &attribute.meta {
        Meta::Path(_) => return Ok(String::new()),
        Meta::List(list) => list.parse_args_with(parse_expected)?,
        Meta::NameValue(pair) => syn::parse2(pair.value.to_token_stream())?,
    };
    Ok(text.value())
}

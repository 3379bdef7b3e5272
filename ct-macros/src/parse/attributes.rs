//! The test function's other attributes, sorted by where they belong in the expansion.

use quote::ToTokens;
use syn::{AttrStyle, Attribute, LitStr, Meta, Result};

use super::args::parse_expected;
use crate::source;

/// The attributes that set a lint's level.
const LINT_LEVELS: [&str; 5] = ["allow", "deny", "expect", "forbid", "warn"];

/// The other attributes that mean something on a function with parameters, and so stay on the body.
const ON_BODY: [&str; 9] =
    ["cfg", "clippy", "cold", "doc", "inline", "instrument", "must_use", "rustfmt", "track_caller"];

/// Attributes that keep the tests of one process apart, and have no verdict of their own.
const LOCKS: [&str; 3] = ["parallel", "sequential", "serial"];

#[derive(Default)]
pub(crate) struct Attributes {
    /// Those that may do anything to a test, such as `#[tokio::test]` or `#[gtest]`.
    pub(crate) wrappers: Vec<Attribute>,
    /// Those that have to be held in the harness's own process, even while a case runs in a child.
    pub(crate) locks: Vec<Attribute>,
    pub(crate) ignore: Option<Attribute>,
    pub(crate) should_panic: Option<ShouldPanic>,
    /// The levels of lints, which also apply to the values. Each is an outer attribute.
    pub(crate) lints: Vec<Attribute>,
}

pub(crate) struct ShouldPanic {
    pub(crate) written: Attribute,
    /// The text that it expects, which may be empty.
    pub(crate) expected: String,
}

impl Attributes {
    pub(crate) fn parse(all: &[Attribute]) -> Result<Self> {
        let mut sorted = Attributes::default();
        for attribute in all {
            let name = source::last_name(attribute.path()).to_string();
            if is_lint_level(attribute) {
                sorted
                    .lints
                    .push(Attribute { style: AttrStyle::Outer, ..without_expect(attribute) });
            } else if stays_on_body(attribute) || is_prelude_test(attribute) {
                continue;
            } else if name == "ignore" {
                sorted.ignore = Some(attribute.clone());
            } else if name == "should_panic" {
                let expected = expected_panic(attribute)?;
                sorted.should_panic = Some(ShouldPanic { written: attribute.clone(), expected });
            } else if LOCKS.contains(&name.as_str()) {
                sorted.locks.push(attribute.clone());
            } else {
                sorted.wrappers.push(attribute.clone());
            }
        }
        Ok(sorted)
    }
}

/// Whether an attribute of the function belongs on its body.
pub(crate) fn stays_on_body(attribute: &Attribute) -> bool {
    let is_inner = matches!(attribute.style, AttrStyle::Inner(_));
    is_inner || is_lint_level(attribute) || ON_BODY.iter().any(|name| has_segment(attribute, name))
}

/// `attribute`, with `allow` for `expect`. The body and the values end up in different items, and
/// only one of them may meet the expectation.
pub(crate) fn without_expect(attribute: &Attribute) -> Attribute {
    let mut attribute = attribute.clone();
    if let Meta::List(list) = &mut attribute.meta
        && list.path.is_ident("expect")
    {
        list.path = syn::parse_quote!(allow);
    }
    attribute
}

/// Whether it is the built-in `#[test]` by its full path. The bare name may be an import.
pub(crate) fn is_prelude_test(attribute: &Attribute) -> bool {
    source::last_name(attribute.path()) == "test" && has_segment(attribute, "prelude")
}

/// The text that a `#[should_panic]` expects, which may be empty.
pub(crate) fn expected_panic(attribute: &Attribute) -> Result<String> {
    let text: LitStr = match &attribute.meta {
        Meta::Path(_) => return Ok(String::new()),
        Meta::List(list) => list.parse_args_with(parse_expected)?,
        Meta::NameValue(pair) => syn::parse2(pair.value.to_token_stream())?,
    };
    Ok(text.value())
}

fn is_lint_level(attribute: &Attribute) -> bool {
    LINT_LEVELS.iter().any(|level| attribute.path().is_ident(level))
}

fn has_segment(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.iter().any(|segment| segment.ident == name)
}

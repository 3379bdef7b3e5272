//! The module of a test, with one `#[test]` for each case.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::test::{Test, static_name};
use crate::parse::args::Explore;
use crate::parse::attributes::Attributes;
use crate::plan::Plan;
use crate::source::moved_inward;

/// The name of each case, such as `case_003_known_size_3`.
pub(super) fn names(plan: &Plan) -> Vec<String> {
    let mut names = Vec::new();
    for (position, case) in plan.cases.iter().enumerate() {
        let mut name = format!("case_{:03}", position + 1);
        if case.known.is_some() {
            name += "_known";
        }
        let slug = ct_text::slug(&plan.model, &case.row, ct_text::CASE_SLUG_LENGTH);
        if !slug.is_empty() {
            name += &format!("_{slug}");
        }
        names.push(name);
    }
    names
}

/// A test for each of `names`, and one that explores.
pub(super) fn tests(test: &Test, names: &[String]) -> TokenStream {
    let Attributes { locks, ignore, .. } = &test.function.attributes;
    let imports = (!locks.is_empty()).then(|| {
        quote!(
            use super::*;
        )
    });
    let locks = moved_inward(&quote!(#(#locks)*));
    let suite = static_name(test.name());
    let mut tests = TokenStream::new();
    for (position, name) in names.iter().enumerate() {
        let name = format_ident!("{name}");
        let position = Literal::usize_unsuffixed(position);
        tests.extend(quote! {
            #[::core::prelude::v1::test]
            #ignore
            #locks
            fn #name() { super::#suite.case(#position); }
        });
    }
    if test.settings.explore != Explore::Off {
        tests.extend(quote! {
            #[::core::prelude::v1::test]
            #ignore
            fn explore() { super::#suite.explore(); }
        });
    }
    quote!(#imports #tests)
}

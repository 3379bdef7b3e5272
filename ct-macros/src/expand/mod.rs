//! The last step: the tokens that the macros write.
//!
//! A test becomes its function, and a module of the same name. That has one static which describes
//! the test, and one short test function for each case.

pub(crate) mod body;
mod call;
mod cases;
pub(crate) mod derive;
pub(crate) mod query;
mod suite;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, Result};

use crate::parse::args::Args;
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::source::moved_inward;

/// The module of the test `name`. Values are written inside it, so it sees what the test does.
pub(crate) fn module(name: &Ident, contents: &TokenStream) -> TokenStream {
    quote! {
        #[allow(unused_imports, non_snake_case, clippy::wildcard_imports, clippy::module_inception)]
        mod #name {
            use super::*;
            #contents
        }
    }
}

/// The contents of a test's module.
pub(crate) fn tests(plan: &Plan, args: &Args, function: &Function) -> Result<TokenStream> {
    cases::check_wrappers(&args.settings, function)?;
    let names = cases::names(plan);
    let suite = suite::item(plan, &args.settings, function, &names)?;
    let tests = cases::tests(&names, function);
    let mut checks = Vec::new();
    for factor in plan.factors.iter() {
        if let Some(stand_in) = &factor.stand_in {
            checks.push(moved_inward(&derive::completeness_check(stand_in)));
        }
    }
    Ok(quote! {
        #(#checks)*
        // Naming these makes cargo rebuild the test when they change.
        const _: [::core::option::Option<&str>; 2] =
            [::core::option_env!("CT_T"), ::core::option_env!("CT_SEED")];
        #suite
        #tests
    })
}

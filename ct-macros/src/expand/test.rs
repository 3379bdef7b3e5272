//! All that the last step knows of one test.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Ident, ItemFn};

use crate::parse::args::Settings;
use crate::parse::function::Function;
use crate::plan::Plan;

pub(crate) struct Test<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) settings: &'a Settings,
    pub(crate) function: &'a Function,
    /// The function as it was written. It has its statements unless they are written already.
    pub(crate) item: &'a ItemFn,
    /// The path of what expansions use of `ct-runtime`.
    pub(crate) private: &'a TokenStream,
}

impl Test<'_> {
    pub(super) fn name(&self) -> &Ident {
        &self.function.signature.ident
    }
}

/// The name of the static of a test. With the macro's own span, no lint has anything to say of it.
pub(super) fn static_name(function: &Ident) -> Ident {
    format_ident!("__CT_SUITE_{}", function.unraw(), span = Span::call_site())
}

/// The two parts of an expansion, beside the function itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// The inside of the module.
    Cases,
    /// The items in the static's block.
    Suite,
}

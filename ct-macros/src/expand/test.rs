//! All that the last step knows of one test.

use proc_macro2::{Group, Span, TokenStream};
use quote::{format_ident, quote};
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

/// The two parts of an expansion, beside the function or the type itself.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// The inside of a module, which has the cases, or the type's macro.
    Module,
    /// The items in a block, which are the static, or the type's `impl`.
    Block,
}

impl Part {
    /// What stands for it in the state of a query.
    pub(crate) fn mark(self) -> TokenStream {
        if self == Part::Module { quote!((module)) } else { quote!(()) }
    }

    pub(crate) fn of_mark(mark: &Group) -> Part {
        if mark.stream().is_empty() { Part::Block } else { Part::Module }
    }
}

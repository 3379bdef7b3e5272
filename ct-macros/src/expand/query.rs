//! The expansions that put a [`Query`] to the compiler.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::Path;

use super::derive;
use super::test::Part;
use crate::compiler::arguments;
use crate::resolve::query::Query;
use crate::source::moved_inward;

/// The test or the derive that asks.
pub(crate) struct Asker<'a> {
    pub(crate) private: &'a TokenStream,
    /// The macro that goes on with the answer.
    pub(crate) resume: &'static str,
    pub(crate) part: Part,
    /// Sets the query apart from the test's others.
    pub(crate) number: usize,
}

impl Asker<'_> {
    /// Tokens that expand to `resume! { (state) (answer) }`.
    pub(crate) fn ask(&self, query: &Query, state: &TokenStream) -> TokenStream {
        let private = self.here(self.private);
        let resume = format_ident!("{}", self.resume);
        let resume = quote!(#private::#resume);
        match query {
            Query::Cfg(predicate) => quote! {
                #[cfg(#predicate)] #resume! { (#state) (yes) }
                #[cfg(not(#predicate))] #resume! { (#state) () }
            },
            // rust-analyzer cannot expand the probe. Where the macro is missing, rustc says why.
            Query::Definition(ty) if arguments::is_in_editor() && ty.segments.len() == 1 => {
                quote!(#ty! { #resume, (#state) })
            }
            Query::Definition(ty) => {
                let module = format_ident!("__ct_values_{}", self.number);
                let probe =
                    if arguments::is_in_editor() { self.editor_probe(ty) } else { self.probe(ty) };
                quote! {
                    mod #module { #probe }
                    #module::__ct_answer! { #resume, (#state) }
                }
            }
            Query::StandIn(name) => {
                let variants_macro = derive::stand_in_name(name);
                quote!(#variants_macro! { #resume, (#state) })
            }
        }
    }

    /// The inside of a module whose `__ct_answer!` tells the definition of `ty`, or that it has none.
    ///
    /// The import hides the prelude's `include!` only if there is a macro at `ty`. The compiler can tell
    /// that only from a module with nothing left to expand, hence the inner one.
    fn probe(&self, ty: &Path) -> TokenStream {
        let path = self.in_probe(ty);
        let scope = self.users_module();
        let fallback = concat!(env!("CARGO_MANIFEST_DIR"), "/src/expand/no_values.rs");
        quote! {
            mod __ct_scope {
                pub(super) use #scope::*;
                pub(super) use #path as __CtValues;
            }
            use __ct_scope::__CtValues as include;
            include!(#fallback);
        }
    }

    /// The same for rust-analyzer. An import hides what a glob gives, which rustc would call ambiguous.
    fn editor_probe(&self, ty: &Path) -> TokenStream {
        let path = self.in_probe(ty);
        let scope = self.users_module();
        quote! {
            mod __ct_fallback {
                macro_rules! __ct_answer { ($resume:path, $state:tt) => { $resume! { $state () } }; }
                pub(crate) use __ct_answer;
            }
            mod __ct_scope {
                use #scope::*;
                pub(crate) use super::__ct_fallback::*;
                pub(crate) use #path as __ct_answer;
            }
            pub(super) use __ct_scope::__ct_answer;
        }
    }

    /// `path` as it has to be written where the query stands.
    fn here(&self, path: &dyn ToTokens) -> TokenStream {
        match self.part {
            Part::Module => moved_inward(path),
            Part::Block => path.to_token_stream(),
        }
    }

    /// `path` as the probe's module `__ct_scope` has to write it.
    fn in_probe(&self, path: &dyn ToTokens) -> TokenStream {
        moved_inward(&moved_inward(&self.here(path)))
    }

    /// The path from `__ct_scope` to the module that the test is written in.
    fn users_module(&self) -> TokenStream {
        match self.part {
            Part::Module => quote!(super::super::super),
            Part::Block => quote!(super::super),
        }
    }
}

//! Asking the compiler what tokens cannot tell: an enum's variants, and whether a `cfg` holds.
//!
//! A question is an expansion that calls `__resume!` with the test's tokens, the answers so far and
//! one more. When nothing is left to ask, the tests are written.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, ItemFn, Path, Result};

use crate::args::Args;
use crate::function::{self, Function};
use crate::source::{self, moved_inward};
use crate::{derive, expand, factors, harness, invocation, plan};

/// What is known about the variants of a type.
pub(crate) struct Variants {
    pub(crate) present: Vec<Ident>,
    /// Those that `#[cfg]` took out.
    pub(crate) removed: Vec<Ident>,
}

/// Why the factors could not be made.
pub(crate) enum Stop {
    /// The compiler has to be asked.
    Cfg(TokenStream),
    Variants(Path),
    /// The variants that `values!` gave for this name.
    StandIn(Ident),
    Error(syn::Error),
}

impl From<syn::Error> for Stop {
    fn from(error: syn::Error) -> Self {
        Stop::Error(error)
    }
}

/// The answers so far, which are given out in the order in which the questions first come up.
pub(crate) struct Answers {
    given: Vec<Group>,
    asked: Vec<String>,
}

impl Answers {
    fn get(&mut self, question: String) -> Option<TokenStream> {
        let at = self.asked.iter().position(|asked| *asked == question).unwrap_or_else(|| {
            self.asked.push(question);
            self.asked.len() - 1
        });
        self.given.get(at).map(Group::stream)
    }

    /// Whether all of `predicates` hold.
    pub(crate) fn cfg(&mut self, predicates: &[TokenStream]) -> std::result::Result<bool, Stop> {
        let all = quote!(all(#(#predicates),*));
        match (!predicates.is_empty()).then(|| self.get(source::key(&all))) {
            None => Ok(true),
            Some(Some(answer)) => Ok(!answer.is_empty()),
            Some(None) => Err(Stop::Cfg(all)),
        }
    }

    /// The variants of `ty`, or `None` if it has no `Values`.
    pub(crate) fn variants(&mut self, ty: &Path) -> std::result::Result<Option<Variants>, Stop> {
        let mut answer = self.get(source::key(ty)).ok_or_else(|| Stop::Variants(ty.clone()))?;
        if let Some(last) =
            ty.segments.last().filter(|_| answer.is_empty() && ty.segments.len() > 1)
        {
            answer = self
                .get(format!("values!({})", last.ident))
                .ok_or_else(|| Stop::StandIn(last.ident.clone()))?;
        }
        let mut lists = answer.into_iter().map(|list| match list {
            TokenTree::Group(list) => {
                list.stream().into_iter().filter_map(|name| syn::parse2(name.into()).ok()).collect()
            }
            _ => Vec::new(),
        });
        Ok(lists.next().zip(lists.next()).map(|(present, removed)| Variants { present, removed }))
    }
}

/// The function itself, and a module of its name in which the inquiry goes on. Even after a mistake
/// the function is there, so that the mistake gives one message.
pub(crate) fn start(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut item: ItemFn = match syn::parse2(item.clone()) {
        Ok(item) => item,
        Err(error) if source::mentions(&item, &|ident| ident == "fn") => {
            return error.into_compile_error();
        }
        Err(_) => {
            return syn::Error::new(Span::call_site(), "`#[combinatorial]` goes on a function")
                .into_compile_error();
        }
    };
    let body = function::body(item.clone());
    item.block.stmts.clear();
    let (name, lost_tests) = (&item.sig.ident, harness::refuse_lost_tests());
    let tests = step(args, &item, Vec::new()).unwrap_or_else(syn::Error::into_compile_error);
    quote! {
        #body
        #lost_tests
        #[allow(unused_imports, non_snake_case, clippy::wildcard_imports, clippy::module_inception)]
        mod #name {
            use super::*;
            #tests
        }
    }
}

/// Goes on from `((args) (function) (answer)…) (answer)`.
pub(crate) fn resume(state: TokenStream) -> Result<TokenStream> {
    let groups = |input: ParseStream| {
        std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
    };
    let outer: Vec<Group> = groups.parse2(state)?;
    let mut groups: Vec<Group> = groups.parse2(outer[0].stream())?;
    let answers = [&groups.split_off(2), &outer[1..]].concat();
    step(groups[0].stream(), &syn::parse2(groups[1].stream())?, answers)
}

fn step(arg_tokens: TokenStream, item: &ItemFn, given: Vec<Group>) -> Result<TokenStream> {
    let (args, function) = (Args::parse(arg_tokens.clone())?, Function::parse(item, &arg_tokens)?);
    let runtime = invocation::runtime();
    let (resume, number) = (quote!(#runtime::__private::resume), given.len());
    let state = quote!((#arg_tokens) (#item) #(#given)*);
    match factors::gather(&args, &function, &mut Answers { given, asked: Vec::new() }) {
        Ok(factors) => {
            expand::tests(&plan::Plan::new(&args, factors, &function)?, &args, &function)
        }
        Err(Stop::Error(error)) => Err(error),
        Err(Stop::Cfg(predicate)) => Ok(quote! {
            #[cfg(#predicate)] #resume! { (#state) (yes) }
            #[cfg(not(#predicate))] #resume! { (#state) () }
        }),
        Err(Stop::Variants(ty)) => {
            let (probe, module) = (probe(&ty), format_ident!("__ct_values_{number}"));
            Ok(quote! { mod #module { #probe } #module::__ct_answer! { #resume, (#state) } })
        }
        Err(Stop::StandIn(name)) => {
            let teller = derive::stand_in_name(&name);
            Ok(quote!(#teller! { #resume, (#state) }))
        }
    }
}

/// The inside of a module whose `__ct_answer!` tells the variants of `ty`, or that it has none.
///
/// The import hides the prelude's `include!` only if there is a macro at `ty`. The compiler can tell
/// that only from a module with nothing left to expand, hence the inner one.
fn probe(ty: &Path) -> TokenStream {
    let path = moved_inward(moved_inward(moved_inward(ty)));
    let fallback = concat!(env!("CARGO_MANIFEST_DIR"), "/src/no_values.rs");
    quote! {
        mod __ct_scope {
            pub(super) use super::super::super::*;
            pub(super) use #path as __CtValues;
        }
        use __ct_scope::__CtValues as include;
        include!(#fallback);
    }
}

//! What only the compiler can tell: an enum's variants, and whether a `cfg` holds.
//!
//! A macro cannot wait for an answer. So resolving stops at the first query that has none, and
//! starts over once it has. It then makes the same queries in the same order, which is how each
//! finds its answer.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::{Ident, Path};

use crate::parse::enums::Variants;
use crate::source::{self, Spelling};

/// A question for the compiler.
pub(crate) enum Query {
    /// Does this predicate hold? The answer is `(yes)` or `()`.
    Cfg(TokenStream),
    /// What are the variants of this type? The answer is `([present…] [removed…] [rank…])`, or `()` if it
    /// has no `Values`.
    Variants(Path),
    /// Which variants did `values!` give for the enum of this name? It is answered likewise.
    StandIn(Ident),
}

/// Why resolving did not reach its end.
pub(crate) enum Stop {
    Query(Query),
    Error(syn::Error),
}

/// The answers so far.
pub(crate) struct Answers<'a> {
    given: &'a [Group],
    /// The distinct queries so far. Each has the answer at its own position.
    asked: Vec<Spelling>,
}

impl Query {
    /// What is equal for queries that have the same answer.
    fn identity(&self) -> Spelling {
        match self {
            Query::Cfg(predicate) => Spelling::of(predicate),
            Query::Variants(ty) => Spelling::of(ty),
            Query::StandIn(name) => Spelling::of(&quote!(values!(#name))),
        }
    }
}

impl From<syn::Error> for Stop {
    fn from(error: syn::Error) -> Self {
        Stop::Error(error)
    }
}

impl<'a> Answers<'a> {
    pub(crate) fn new(given: &'a [Group]) -> Self {
        Answers { given, asked: Vec::new() }
    }

    fn ask(&mut self, query: Query) -> Result<TokenStream, Stop> {
        let identity = query.identity();
        if let Some(position) = self.asked.iter().position(|asked| *asked == identity) {
            return Ok(self.given[position].stream());
        }
        let Some(answer) = self.given.get(self.asked.len()) else {
            return Err(Stop::Query(query));
        };
        self.asked.push(identity);
        Ok(answer.stream())
    }

    /// Whether all of `predicates` hold.
    pub(super) fn cfg_holds(&mut self, predicates: &[TokenStream]) -> Result<bool, Stop> {
        if predicates.is_empty() {
            return Ok(true);
        }
        let answer = self.ask(Query::Cfg(quote!(all(#(#predicates),*))))?;
        Ok(!answer.is_empty())
    }

    /// The variants of `ty`, or `None` if it has no `Values`.
    pub(super) fn variants(&mut self, ty: &Path) -> Result<Option<Variants>, Stop> {
        let mut answer = self.ask(Query::Variants(ty.clone()))?;
        // `values!` defines its macro where it stands, and a longer path leads elsewhere.
        if answer.is_empty() && ty.segments.len() > 1 {
            answer = self.ask(Query::StandIn(source::last_name(ty).clone()))?;
        }
        let lists: Vec<TokenTree> = answer.into_iter().collect();
        let [TokenTree::Group(present), TokenTree::Group(removed), TokenTree::Group(ranks)] =
            &lists[..]
        else {
            return Ok(None);
        };
        let ranks = ranks.stream().into_iter().filter_map(|rank| rank.to_string().parse().ok());
        Ok(Some(Variants {
            present: names(present),
            removed: names(removed),
            ranks: ranks.collect(),
        }))
    }
}

fn names(list: &Group) -> Vec<Ident> {
    list.stream().into_iter().filter_map(|name| syn::parse2(name.into()).ok()).collect()
}

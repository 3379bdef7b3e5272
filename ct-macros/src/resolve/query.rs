//! What only the compiler can tell: how a type is defined, and whether a `cfg` holds.
//!
//! A macro cannot wait for an answer. So resolving stops at the first query that has none, and
//! starts over once it has. It then makes the same queries in the same order, which is how each
//! finds its answer.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::{Ident, Path};

use crate::parse::definition::Definition;
use crate::source::{self, Spelling};

/// A question for the compiler.
pub(crate) enum Query {
    /// Does this predicate hold? The answer is `(yes)` or `()`.
    Cfg(TokenStream),
    /// How is this type defined? The answer is its outline, followed by the answers that its derive
    /// got. It is `()` if the type has no `Values`, and `(mistaken)` if the derive was an error.
    Definition(Path),
    /// Which variants did `values!` give for the enum of this name? It is answered likewise.
    StandIn(Ident),
}

/// Why resolving did not reach its end.
pub(crate) enum Stop {
    Query(Query),
    Error(syn::Error),
    /// The derive of some type was an error, and has said so.
    Mistaken,
}

/// A type's definition, with what it takes to resolve its fields as its derive did.
pub(crate) struct Described {
    pub(crate) definition: Definition,
    pub(crate) answers: Vec<Group>,
}

impl Described {
    pub(crate) fn parse(groups: &[Group]) -> syn::Result<Self> {
        let definition = Definition::parse(groups[0].stream(), groups[1].stream())?;
        Ok(Described { definition, answers: groups[2..].to_vec() })
    }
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
            Query::Definition(ty) => Spelling::of(ty),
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

    /// The definition of `ty`, or `None` if it has no `Values`.
    pub(super) fn definition(&mut self, ty: &Path) -> Result<Option<Described>, Stop> {
        let mut answer = self.ask(Query::Definition(ty.clone()))?;
        // `values!` defines its macro where it stands, and a longer path leads elsewhere.
        if answer.is_empty() && ty.segments.len() > 1 {
            answer = self.ask(Query::StandIn(source::last_name(ty).clone()))?;
        }
        if answer.is_empty() {
            return Ok(None);
        }
        let groups = source::groups(answer).map_err(|_| Stop::Mistaken)?;
        Ok(Some(Described::parse(&groups)?))
    }
}

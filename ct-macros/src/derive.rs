//! Runs the steps of `#[derive(Values)]`.
//!
//! It asks for the definitions of its fields' types as the attribute does, and keeps the answers in
//! its own. So a test can resolve the whole type again, although it could name none of those.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::Result;

use crate::compiler::imports;
use crate::expand::query::Asker;
use crate::expand::{Part, derive};
use crate::parse::definition;
use crate::resolve::query::{Answers, Described, Query, Stop};
use crate::{resolve, source};

/// What the steps start from.
struct State {
    /// The path of what expansions use of `ct-runtime`.
    private: TokenStream,
    /// The type's outline, and then the answers so far.
    groups: Vec<Group>,
    described: Described,
}

/// The tokens of the two parts.
struct Parts {
    /// What the type's macro answers.
    answer: TokenStream,
    /// The `impl`, or the error.
    block: TokenStream,
}

pub(crate) fn start(item: TokenStream) -> Result<TokenStream> {
    let private = imports::private_for_derive();
    let groups = source::groups(definition::outline(source::with_groupings_kept(item.clone()))?)?;
    let state = State::new(private.clone().unwrap_or_default(), groups)?;
    let definition = &state.described.definition;
    if private.is_none() && definition.has_parts() {
        // An editor that cannot tell the path expands no test either.
        return Ok(TokenStream::new());
    }
    let parts = match definition::check_attributes(&item) {
        Ok(()) => state.run(),
        Err(why) => Ok(Parts::mistaken(why.into_compile_error())),
    };
    Ok(match parts {
        Ok(Parts { answer, block }) => {
            let mut output = derive::direct_macro(definition, &answer);
            output.extend((!block.is_empty()).then(|| derive::anonymous(&block)));
            output
        }
        Err(query) => derive::frame(
            definition,
            &state.ask(&query, Part::Module),
            &state.ask(&query, Part::Block),
        ),
    })
}

/// Goes on from `((part) (private) (item) [removed] (earlier answer)…) (answer)`.
pub(crate) fn resume(input: TokenStream) -> Result<TokenStream> {
    let input = source::groups(input)?;
    let state = source::groups(input[0].stream())?;
    let part = Part::of_mark(&state[0]);
    let state = State::new(state[1].stream(), [&state[2..], &input[1..]].concat())?;
    Ok(match (state.run(), part) {
        (Ok(parts), Part::Module) => {
            derive::inner_macro(&state.described.definition, &parts.answer)
        }
        (Ok(parts), Part::Block) => parts.block,
        (Err(query), _) => state.ask(&query, part),
    })
}

impl Parts {
    /// Tests that use the type then keep quiet, so that the mistake gives one message.
    fn mistaken(error: TokenStream) -> Self {
        Parts { answer: quote!(mistaken), block: error }
    }
}

impl State {
    fn new(private: TokenStream, groups: Vec<Group>) -> Result<Self> {
        Ok(State { private, described: Described::parse(&groups)?, groups })
    }

    fn ask(&self, query: &Query, part: Part) -> TokenStream {
        let State { private, groups, described } = self;
        let mark = part.mark();
        let asker =
            Asker { private, resume: "resume_derive", part, number: described.answers.len() };
        asker.ask(query, &quote!(#mark (#private) #(#groups)*))
    }

    /// The parts, or the query that has to be answered first.
    fn run(&self) -> std::result::Result<Parts, Query> {
        let State { private, groups, described } = self;
        let definition = &described.definition;
        match resolve::definition(definition, &mut Answers::new(&described.answers)) {
            Ok((factors, recipe)) => {
                let implement = || derive::implementation(definition, &factors, &recipe, private);
                let block = definition.has_parts().then(implement).unwrap_or_default();
                Ok(Parts { answer: quote!(#(#groups)*), block })
            }
            Err(Stop::Query(query)) => Err(query),
            Err(Stop::Error(why)) => Ok(Parts::mistaken(why.into_compile_error())),
            Err(Stop::Mistaken) => Ok(Parts::mistaken(TokenStream::new())),
        }
    }
}

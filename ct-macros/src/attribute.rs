//! Runs the steps of `#[combinatorial]`.
//!
//! When `resolve` needs something that tokens cannot tell, the expansion is a query: it has the
//! compiler call `__resume!` with the test's tokens, the answers so far and one more. The steps then
//! start over. When nothing is left to ask, they reach the end and the tests are written.
//!
//! The compiler cannot say that a module lacks a name while a macro there waits to expand. So no
//! query stands in the user's module. The two parts of the expansion each ask for themselves, one
//! in the module of the cases, and one in the block of the static.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::{ItemFn, Result};

use crate::compiler::{imports, lost_tests};
use crate::expand::body::{self, Placement};
use crate::expand::{Part, Test, query};
use crate::parse::args::Args;
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::resolve::query::{Answers, Query, Stop};
use crate::{error, expand, resolve, source};

/// What the steps start from.
struct State {
    /// The path of what expansions use of `ct-runtime`.
    private: TokenStream,
    args: TokenStream,
    /// It has its statements only if they are to be written later.
    item: ItemFn,
    answers: Vec<Group>,
}

/// The function itself, and its tests. Even after a mistake the function is there, so that the
/// mistake gives one message.
pub(crate) fn start(args: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if lost_tests::is_probing() {
        return Ok(TokenStream::new());
    }
    let mut item: ItemFn = match syn::parse2(item.clone()) {
        Ok(item) => item,
        Err(why) if source::mentions(&item, &|word| word == "fn") => return Err(why),
        Err(_) => return Err(error::at_call_site("`#[combinatorial]` goes on a function")),
    };
    body::drop_builtin_test(&mut item);
    let Some(private) = imports::private() else { return Ok(expand::outline(&item)) };
    let mut output = lost_tests::refuse();
    if Placement::of(&item) == Placement::Shared {
        output.extend(body::function(&item));
        // Every query carries the function along.
        item.block.stmts.clear();
    }
    let args = source::with_groupings_kept(args);
    let state = State { private, args, item, answers: Vec::new() };
    output.extend(match state.run(&[Part::Module, Part::Block]) {
        Ok(parts) => expand::frame(&state.item, &state.private, &parts[0], &parts[1]),
        Err(Stop::Query(query)) => {
            let cases = state.ask(&query, Part::Module);
            let suite = state.ask(&query, Part::Block);
            expand::frame(&state.item, &state.private, &quote!(use super::*; #cases), &suite)
        }
        Err(Stop::Error(why)) => why.into_compile_error(),
        Err(Stop::Mistaken) => unreachable!("it takes an answer to learn of that"),
    });
    Ok(output)
}

/// Goes on from `((part) (private) (args) (function) (earlier answer)…) (answer)`.
pub(crate) fn resume(input: TokenStream) -> Result<TokenStream> {
    let input = source::groups(input)?;
    let state = source::groups(input[0].stream())?;
    let part = Part::of_mark(&state[0]);
    let state = State {
        private: state[1].stream(),
        args: state[2].stream(),
        item: syn::parse2(state[3].stream())?,
        answers: [&state[4..], &input[1..]].concat(),
    };
    Ok(match state.run(&[part]) {
        Ok(mut parts) => parts.remove(0),
        Err(Stop::Query(query)) => state.ask(&query, part),
        Err(Stop::Error(why)) => expand::mistake(&why.into_compile_error(), part, &state.private),
        Err(Stop::Mistaken) => expand::mistake(&TokenStream::new(), part, &state.private),
    })
}

impl State {
    fn ask(&self, query: &Query, part: Part) -> TokenStream {
        let State { private, args, item, answers } = self;
        let mark = part.mark();
        let state = quote!(#mark (#private) (#args) (#item) #(#answers)*);
        query::Asker { private, resume: "resume", part, number: answers.len() }.ask(query, &state)
    }

    /// The tokens of each of `parts`.
    fn run(&self, parts: &[Part]) -> std::result::Result<Vec<TokenStream>, Stop> {
        let mut args = Args::parse(self.args.clone())?;
        let mut function = Function::parse(&self.item, &self.args)?;
        let answers = &mut Answers::new(&self.answers);
        resolve::remove_parameters(&mut args, &mut function, answers)?;
        let inputs = resolve::inputs(&args, &function, answers)?;
        let plan = Plan::new(&args, inputs, &function)?;
        let test = Test {
            plan: &plan,
            settings: &args.settings,
            function: &function,
            item: &self.item,
            private: &self.private,
        };
        let mut written = Vec::new();
        for &part in parts {
            written.push(expand::part(&test, part)?);
        }
        Ok(written)
    }
}

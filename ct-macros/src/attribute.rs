//! Runs the steps of `#[combinatorial]`.
//!
//! When `resolve` needs something that tokens cannot tell, the expansion is a query: it has the
//! compiler call `__resume!` with the test's tokens, the answers so far and one more. The steps then
//! start over. When nothing is left to ask, they reach the end and the tests are written.

use proc_macro2::{Group, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{ItemFn, Result};

use crate::compiler::harness;
use crate::parse::args::Args;
use crate::parse::function::Function;
use crate::plan::Plan;
use crate::resolve::query::{Answers, Stop};
use crate::{error, expand, resolve, source};

/// The function itself, and a module of its name for the tests. Even after a mistake the function
/// is there, so that the mistake gives one message.
pub(crate) fn start(args: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let mut item: ItemFn = match syn::parse2(item.clone()) {
        Ok(item) => item,
        Err(why) if source::mentions(&item, &|word| word == "fn") => return Err(why),
        Err(_) => return Err(error::at_call_site("`#[combinatorial]` goes on a function")),
    };
    let body = expand::body::function(item.clone());
    let lost_tests = harness::refuse_lost_tests();

    // Every query carries the function along, and no step reads its statements.
    item.block.stmts.clear();
    let tests = run_steps(args, &item, Vec::new()).unwrap_or_else(syn::Error::into_compile_error);
    let module = expand::module(&item.sig.ident, &tests);
    Ok(quote!(#body #lost_tests #module))
}

/// Goes on from `((args) (function) (earlier answer)…) (answer)`.
pub(crate) fn resume(input: TokenStream) -> Result<TokenStream> {
    let input = groups.parse2(input)?;
    let state = groups.parse2(input[0].stream())?;
    let args = state[0].stream();
    let item = syn::parse2(state[1].stream())?;
    let answers = [&state[2..], &input[1..]].concat();
    run_steps(args, &item, answers)
}

fn groups(input: ParseStream) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    while !input.is_empty() {
        groups.push(input.parse()?);
    }
    Ok(groups)
}

/// The tests, or the next query if `answers` are too few.
fn run_steps(arg_tokens: TokenStream, item: &ItemFn, answers: Vec<Group>) -> Result<TokenStream> {
    let args = Args::parse(arg_tokens.clone())?;
    let function = Function::parse(item, &arg_tokens)?;
    let factors = match resolve::factors(&args, &function, &mut Answers::new(&answers)) {
        Ok(factors) => factors,
        Err(Stop::Error(why)) => return Err(why),
        Err(Stop::Query(query)) => {
            let state = quote!((#arg_tokens) (#item) #(#answers)*);
            return Ok(expand::query::ask(&query, &state, answers.len()));
        }
    };
    let plan = Plan::new(&args, factors, &function)?;
    expand::tests(&plan, &args, &function)
}

//! Taking out the parameters that `#[cfg]` removes, with all that the options say of them.

use proc_macro2::TokenStream;
use syn::Ident;
use syn::ext::IdentExt;

use super::query::{Answers, Stop};
use crate::parse::args::Args;
use crate::parse::function::Function;
use crate::source;

pub(crate) fn remove_parameters(
    args: &mut Args,
    function: &mut Function,
    answers: &mut Answers,
) -> Result<(), Stop> {
    let mut removed = Vec::new();
    for parameter in std::mem::take(&mut function.parameters) {
        if answers.cfg_holds(&parameter.cfg)? {
            function.parameters.push(parameter);
        } else {
            removed.push(bare(&parameter.name).to_owned());
        }
    }
    // Parameters under opposite `#[cfg]`s may share a name.
    removed.retain(|name| function.parameters.iter().all(|kept| bare(&kept.name) != name));
    let is_removed =
        |word: &Ident| removed.iter().any(|name| name == bare(&word.unraw().to_string()));
    let is_kept = |tokens: &TokenStream| !source::mentions(tokens, &is_removed);

    args.lists.retain(|list| is_kept(&list.name));
    args.invalid.retain(|list| is_kept(&list.name));
    args.weights.retain(|weight| is_kept(&weight.choice.name));
    args.rules.retain(|rule| is_kept(&rule.expression));
    args.only_if.retain(|only_if| is_kept(&only_if.condition));
    for only_if in &mut args.only_if {
        only_if.factors.retain(is_kept);
    }
    for group in &mut args.groups {
        group.factors.retain(is_kept);
    }
    for include in &mut args.included {
        include.choices.retain(|choice| is_kept(&choice.name));
    }
    Ok(())
}

/// `_mode` may be written `mode`.
fn bare(name: &str) -> &str {
    name.trim_start_matches('_')
}

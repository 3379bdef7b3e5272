//! The values that are no list: `draw(..)`, `sequence[..]` and `permutation[..]`.

use std::ops::RangeInclusive;

use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::{Expr, RangeLimits, Result, Type};

use super::constant::{Constant, bare};
use super::list::{self, ItemKind};
use super::template::Template;
use super::value::Value;
use crate::{error, source};

/// Room for any three steps in order and for some between them, and few enough to read.
const DEFAULT_LENGTHS: RangeInclusive<usize> = 0..=8;

/// The most steps in one sequence. Dropping those that do not matter takes a run for each, or more.
const MAX_LENGTH: i128 = 1_000;

/// What a parameter takes in the place of a list.
pub(crate) enum Source {
    /// A strategy.
    Draw(TokenStream),
    Sequence(Steps, RangeInclusive<usize>),
    Permutation(Steps),
}

/// The kinds of step.
pub(crate) enum Steps {
    Listed(Vec<Value>),
    /// The values of this type.
    Of(Box<Type>),
}

impl Source {
    /// `None` if `tokens` are none of these.
    pub(crate) fn parse(tokens: &TokenStream) -> Result<Option<Source>> {
        let (name, group) = match &tokens.clone().collect_vec()[..] {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
                return Self::parse(&group.stream());
            }
            [TokenTree::Ident(name), TokenTree::Group(group)] => (name.to_string(), group.clone()),
            _ => return Ok(None),
        };
        Ok(match (name.as_str(), group.delimiter()) {
            ("draw", Delimiter::Parenthesis) => Some(draw(&group, tokens)?),
            ("sequence", Delimiter::Parenthesis | Delimiter::Bracket) => {
                Some(sequence(&group, tokens)?)
            }
            ("permutation", Delimiter::Parenthesis | Delimiter::Bracket) => {
                Some(Source::Permutation(steps(group.stream(), group.delimiter(), tokens)?))
            }
            _ => None,
        })
    }
}

fn draw(arguments: &Group, whole: &TokenStream) -> Result<Source> {
    if !cfg!(feature = "proptest") {
        let message = "`draw(..)` needs the feature `proptest` of `ct-runtime`";
        return Err(error::at(whole, message));
    }
    if let Some(template) = Template::find(&arguments.stream())? {
        let message =
            "a strategy cannot have holes; make this a parameter, which the strategy can use";
        return Err(error::at(&template.holes[0].place, message));
    }
    let mut strategy = arguments.stream().collect_vec();
    strategy.pop_if(|last| source::is_punct(last, ','));
    let strategy = source::stream(&strategy);
    match syn::parse2::<Expr>(strategy.clone()) {
        Ok(_) => Ok(Source::Draw(strategy)),
        Err(_) => Err(error::at(
            whole,
            "write this as `draw(strategy)`, with one of proptest's strategies",
        )),
    }
}

fn sequence(arguments: &Group, whole: &TokenStream) -> Result<Source> {
    let mut items = source::split_commas(arguments.stream());
    let mut lengths = DEFAULT_LENGTHS;
    if let [name, equals, range @ ..] = &items.last().cloned().unwrap_or_default().collect_vec()[..]
        && source::is_word(name, "len")
        && source::is_punct(equals, '=')
    {
        let range = source::stream(range);
        let message = format!("expected lengths such as `0..=20` or `5`, of at most {MAX_LENGTH}");
        lengths = parse_lengths(&range).ok_or_else(|| error::at(&range, message))?;
        items.pop();
    }
    let kinds = quote::quote!(#(#items),*);
    Ok(Source::Sequence(steps(kinds, arguments.delimiter(), whole)?, lengths))
}

fn parse_lengths(tokens: &TokenStream) -> Option<RangeInclusive<usize>> {
    let length = |expression: &Expr| match Constant::of(expression)? {
        Constant::Integer(length @ 0..=MAX_LENGTH) => Some(length as usize),
        _ => None,
    };
    let expression = syn::parse2(tokens.clone()).ok()?;
    let Expr::Range(range) = bare(&expression) else {
        return length(&expression).map(|length| length..=length);
    };
    let least = range.start.as_deref().map_or(Some(0), length)?;
    let most = match range.limits {
        RangeLimits::Closed(_) => length(range.end.as_deref()?)?,
        RangeLimits::HalfOpen(_) => length(range.end.as_deref()?)?.checked_sub(1)?,
    };
    (least <= most).then_some(least..=most)
}

/// A list between brackets. Between parentheses, a type or a list in brackets of its own.
fn steps(tokens: TokenStream, delimiter: Delimiter, whole: &TokenStream) -> Result<Steps> {
    match &tokens.clone().collect_vec()[..] {
        _ if delimiter == Delimiter::Bracket => {
            list::parse_items(tokens, ItemKind::Expression, whole).map(Steps::Listed)
        }
        [TokenTree::Group(list)] if list.delimiter() == Delimiter::Bracket => {
            steps(list.stream(), Delimiter::Bracket, whole)
        }
        _ => syn::parse2(tokens).map(Steps::Of).map_err(|_| {
            error::at(whole, "expected a type that has `Values` in `(..)`, or the steps in `[..]`")
        }),
    }
}

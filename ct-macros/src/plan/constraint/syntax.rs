//! Reading a constraint, which is a Rust expression but for `=>`.

use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::quote_spanned;
use syn::parse::ParseStream;
use syn::{Expr, Pat, Result, Token};

use crate::source;

/// The arguments of `matches!`.
pub(super) struct Matches {
    pub(super) subject: Expr,
    pub(super) pattern: Pat,
}

pub(super) fn parse_constraint(tokens: &TokenStream) -> Result<Expr> {
    syn::parse2(without_arrows(tokens.clone()))
}

/// `tokens` as a Rust expression: each `a => b` is written `!(a) || (b)`.
fn without_arrows(tokens: TokenStream) -> TokenStream {
    let mut tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
    for token in &mut tokens {
        if let TokenTree::Group(group) = token
            && group.delimiter() == Delimiter::Parenthesis
        {
            *group = source::with_contents(group, without_arrows(group.stream()));
        }
    }
    let Some(arrow) = tokens.windows(2).position(is_arrow) else {
        return source::stream(&tokens);
    };
    let premise = source::stream(&tokens[..arrow]);
    let consequence = without_arrows(source::stream(&tokens[arrow + 2..]));
    quote_spanned!(tokens[arrow].span()=> !(#premise) || (#consequence))
}

fn is_arrow(pair: &[TokenTree]) -> bool {
    let TokenTree::Punct(first) = &pair[0] else { return false };
    first.as_char() == '=' && first.spacing() == Spacing::Joint && source::is_punct(&pair[1], '>')
}

pub(super) fn parse_matches(input: ParseStream) -> Result<Matches> {
    let subject = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok(Matches { subject, pattern })
}

/// `Some(1)` and `Some(2)` for `Some(1 | 2)`: the choices of a variant that says what its one field is.
pub(super) fn variant_choices(pattern: &Pat) -> Option<Vec<Pat>> {
    let Pat::TupleStruct(variant) = pattern else { return None };
    if variant.elems.len() != 1 {
        return None;
    }
    let with_field = |field: &Pat| {
        let mut choice = variant.clone();
        choice.elems[0] = field.clone();
        Pat::TupleStruct(choice)
    };
    match &variant.elems[0] {
        Pat::Wild(_) | Pat::Rest(_) => None,
        Pat::Or(fields) => Some(fields.cases.iter().map(with_field).collect_vec()),
        _ => Some(vec![pattern.clone()]),
    }
}

//! Reading Rust as tokens. Unlike a syntax tree, they also show what is inside macros.

use proc_macro2::{Delimiter, Group, TokenTree};

/// The words that begin what only a semicolon ends.
const STATEMENTS: [&str; 4] = ["let", "static", "type", "use"];

/// The words that begin what a comma does not end, since it may have generics.
const ITEMS: [&str; 11] = [
    "async", "const", "default", "enum", "extern", "fn", "impl", "struct", "trait", "union",
    "unsafe",
];

pub(super) fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

pub(super) fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub(super) fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word == wanted)
}

/// The text of a string literal.
pub(super) fn string_of(token: &TokenTree) -> Option<String> {
    let literal: syn::LitStr = syn::parse2(token.clone().into()).ok()?;
    Some(literal.value())
}

/// The parts between commas, less the empty one after a last comma.
pub(super) fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(|token| is_punct(token, ',')).filter(|part| !part.is_empty())
}

/// Whether `token` is code in braces, or what a macro's variable stands for.
fn is_block(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else { return false };
    matches!(group.delimiter(), Delimiter::Brace | Delimiter::None)
}

/// How many of `tokens` are the item, statement, field or arm that they begin with.
pub(super) fn element_length(tokens: &[TokenTree]) -> usize {
    let is_visibility = |token: &&TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Parenthesis,
        other => is_word(other, "pub"),
    };
    let first = tokens.iter().find(|token| !is_visibility(token));
    let starts_with =
        |words: &[&str]| first.is_some_and(|first| words.iter().any(|word| is_word(first, word)));
    let ends_at_block = !starts_with(&STATEMENTS);
    let ends_at_comma = ends_at_block && !starts_with(&ITEMS);

    for (position, token) in tokens.iter().enumerate() {
        let goes_on = tokens.get(position + 1).is_some_and(|next| {
            is_word(next, "else") || ['.', '?', '=', '|'].iter().any(|&mark| is_punct(next, mark))
        });
        let is_end = is_punct(token, ';')
            || (ends_at_comma && is_punct(token, ','))
            || (ends_at_block && is_block(token) && !goes_on);
        if is_end {
            return position + 1;
        }
    }
    tokens.len()
}

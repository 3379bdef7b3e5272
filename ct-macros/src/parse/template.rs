//! An expression with `each![..]` in it, and where each of those holes stands.
//!
//! `Config { tls: Some(each![bool]) }` becomes `Config { tls: Some(__ct_hole_0) }`, and its one hole
//! has the path `tls`, `0`. This goes by tokens, so that it sees into macros such as `vec!`.

use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::{Ident, MetaList, Result, Type};

use super::place::{Context, Cursor, Items, Segment, method_name, starts_closure};
use crate::error;
use crate::source::{self, is_punct, is_word};

const PLACEHOLDER: &str = "__ct_hole_";

/// An expression with a placeholder for each hole.
#[derive(Clone, Default)]
pub(crate) struct Template {
    pub(crate) tokens: TokenStream,
    pub(crate) holes: Vec<Hole>,
}

#[derive(Clone)]
pub(crate) struct Hole {
    pub(crate) path: Vec<Segment>,
    /// The name that `each![name = ..]` gives it, which is then all of its path.
    pub(crate) own_name: Option<String>,
    /// What messages about it point at.
    pub(crate) place: TokenStream,
    pub(crate) filling: Filling,
    pub(crate) is_in_closure: bool,
}

/// Where a hole's values come from.
#[derive(Clone)]
pub(crate) enum Filling {
    /// The inside of `each![..]`.
    Written(TokenStream),
    /// The type of a field or an element, or else its `#[values(..)]`.
    Typed { ty: Box<Type>, values: Option<MetaList> },
}

impl Template {
    /// `None` if `tokens` have no hole.
    pub(crate) fn find(tokens: &TokenStream) -> Result<Option<Template>> {
        if !has_hole(tokens) {
            return Ok(None);
        }
        let mut template = Template::default();
        template.tokens =
            template.take_holes(tokens.clone(), &Context::default(), Items::Unnamed)?;
        Ok(Some(template))
    }

    /// Adds a hole for a value of `ty`, and returns its placeholder.
    pub(crate) fn add_typed(
        &mut self,
        path: Vec<Segment>,
        place: &dyn ToTokens,
        ty: &Type,
        values: Option<MetaList>,
    ) -> Ident {
        let filling = Filling::Typed { ty: Box::new(ty.clone()), values };
        let place = place.to_token_stream();
        self.add(Hole { path, own_name: None, place, filling, is_in_closure: false })
    }

    fn add(&mut self, hole: Hole) -> Ident {
        let span =
            hole.place.clone().into_iter().next().map_or(Span::call_site(), |token| token.span());
        self.holes.push(hole);
        format_ident!("{PLACEHOLDER}{}", self.holes.len() - 1, span = span)
    }

    /// The tokens, with each placeholder replaced by what `fill` makes of its number.
    pub(crate) fn filled(&self, fill: &dyn Fn(usize, Span) -> TokenStream) -> TokenStream {
        source::replace_idents(self.tokens.clone(), &|name, _| {
            Some(fill(hole_number(&name.to_string())?, name.span()))
        })
    }

    /// `tokens` with placeholders. They are the inside of some brackets, or the whole expression.
    fn take_holes(
        &mut self,
        tokens: TokenStream,
        outer: &Context,
        items: Items,
    ) -> Result<TokenStream> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect_vec();
        let mut output: Vec<TokenTree> = Vec::new();
        let mut cursor = Cursor::new(outer, items);
        let mut at = 0;
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            cursor.note(before, rest);
            if starts_closure(before, rest) && has_hole(&source::stream(rest)) {
                // It would otherwise borrow the row.
                output.push(Ident::new("move", rest[0].span()).into());
            }
            if let Some(length) = hole_length(rest) {
                output.push(self.take_hole(&rest[..length], &cursor.context)?.into());
                at += length;
                continue;
            }
            output.push(match &rest[0] {
                TokenTree::Group(group) => {
                    self.take_holes_in(group, before, &cursor.context)?.into()
                }
                token => token.clone(),
            });
            at += 1;
        }
        Ok(source::stream(&output))
    }

    fn take_holes_in(
        &mut self,
        group: &Group,
        before: &[TokenTree],
        outer: &Context,
    ) -> Result<Group> {
        let mut context = outer.clone();
        context.is_const |= before.last().is_some_and(|last| is_word(last, "const"));
        let is_macro = before.last().is_some_and(|last| is_punct(last, '!'));
        let items = match group.delimiter() {
            Delimiter::Brace => Items::Fields,
            Delimiter::Bracket if !is_macro => Items::Elements,
            Delimiter::Bracket | Delimiter::Parenthesis => Items::Arguments,
            Delimiter::None => Items::Unnamed,
        };
        if group.delimiter() == Delimiter::Parenthesis {
            context.path.extend(method_name(before).map(Segment::Field));
        }
        Ok(source::with_contents(group, self.take_holes(group.stream(), &context, items)?))
    }

    fn take_hole(&mut self, written: &[TokenTree], context: &Context) -> Result<Ident> {
        let place = source::stream(written);
        if context.is_const {
            return Err(in_const_position(&place));
        }
        let Some(TokenTree::Group(group)) = written.last() else {
            unreachable!("it ends in brackets")
        };
        let mut contents: Vec<TokenTree> = group.stream().into_iter().collect_vec();
        let mut own_name = None;
        if let [TokenTree::Ident(name), equals, next, ..] = &contents[..]
            && is_punct(equals, '=')
            && !is_punct(next, '=')
        {
            own_name = Some(name.unraw().to_string());
            if self.holes.iter().any(|other| other.own_name == own_name) {
                return Err(error::at(name, format!("another hole is called `{name}` too")));
            }
            contents.drain(..2);
        }
        let path = match &own_name {
            Some(name) => vec![Segment::Field(name.clone())],
            None => context.path.clone(),
        };
        let filling = Filling::Written(source::stream(&contents));
        Ok(self.add(Hole { path, own_name, place, filling, is_in_closure: context.is_in_closure }))
    }

    /// The text, with `_` for each hole.
    pub(crate) fn text(&self) -> String {
        source::text(&self.filled(&|_, span| quote_spanned!(span=> _)))
    }
}

/// The error for a hole whose value the compiler would have to know.
pub(crate) fn in_const_position(hole: &dyn ToTokens) -> syn::Error {
    let message = "a hole is filled at run time, so it cannot stand in a constant or a type; \
                   give the test a generic parameter, as in `N = [1, 8]`";
    error::at(hole, message)
}

/// The number of the hole that has this placeholder.
pub(crate) fn hole_number(name: &str) -> Option<usize> {
    name.strip_prefix(PLACEHOLDER)?.parse().ok()
}

/// Whether `each![..]` is in `tokens`, at any depth.
pub(crate) fn has_hole(tokens: &TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect_vec();
    (0..tokens.len()).any(|at| match &tokens[at] {
        TokenTree::Group(group) => has_hole(&group.stream()),
        _ => hole_length(&tokens[at..]).is_some(),
    })
}

/// How many tokens the hole at the start of `tokens` has, if there is one.
pub(crate) fn hole_length(tokens: &[TokenTree]) -> Option<usize> {
    match tokens {
        [name, bang, TokenTree::Group(_), ..] if is_word(name, "each") && is_punct(bang, '!') => {
            Some(3)
        }
        [name, first, second, rest @ ..]
            if is_word(name, "ct_runtime") && is_punct(first, ':') && is_punct(second, ':') =>
        {
            Some(3 + hole_length(rest)?)
        }
        _ => None,
    }
}

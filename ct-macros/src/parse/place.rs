//! Where a token stands in an expression: in which field or argument, in a closure, in a constant.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;

use crate::source::{ends_in_path_separator, is_punct, is_word, starts_with_key};

/// One step from a value to a part of it.
#[derive(Clone, PartialEq)]
pub(crate) enum Segment {
    /// A field or a method.
    Field(String),
    /// An argument or an element.
    Position(usize),
    /// The value of a list that has the part.
    Variant(String),
}

/// What is known of a place in an expression.
#[derive(Clone, Default)]
pub(super) struct Context {
    pub(super) path: Vec<Segment>,
    pub(super) is_const: bool,
    pub(super) is_in_closure: bool,
}

/// What stands between the commas in some brackets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Items {
    Unnamed,
    Fields,
    Arguments,
    /// Those of an array, whose length may follow a semicolon.
    Elements,
}

/// Follows the tokens in one pair of brackets.
pub(super) struct Cursor<'a> {
    outer: &'a Context,
    items: Items,
    position: usize,
    /// How many `<` of a turbofish are open.
    angles: usize,
    is_in_length: bool,
    pub(super) context: Context,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(outer: &'a Context, items: Items) -> Self {
        let mut cursor = Cursor {
            outer,
            items,
            position: 0,
            angles: 0,
            is_in_length: false,
            context: outer.clone(),
        };
        if matches!(items, Items::Arguments | Items::Elements) {
            cursor.enter(Segment::Position(0));
        }
        cursor
    }

    fn enter(&mut self, segment: Segment) {
        self.context = self.outer.clone();
        self.context.path.push(segment);
    }

    /// Moves on to the first token of `rest`.
    pub(super) fn note(&mut self, before: &[TokenTree], rest: &[TokenTree]) {
        let token = &rest[0];
        let follows = |mark| before.last().is_some_and(|last| is_punct(last, mark));
        if is_punct(token, '<') && (self.angles > 0 || ends_in_path_separator(before)) {
            self.angles += 1;
        } else if is_punct(token, '>') && !follows('-') {
            self.angles = self.angles.saturating_sub(1);
        } else if is_punct(token, ';') {
            self.is_in_length = self.items == Items::Elements;
        } else if is_punct(token, ',') && self.angles == 0 && !is_in_closure_head(before) {
            self.position += 1;
            if matches!(self.items, Items::Arguments | Items::Elements) {
                self.enter(Segment::Position(self.position));
            }
        } else if self.items == Items::Fields
            && (before.is_empty() || follows(','))
            && starts_with_key(rest)
            && !is_in_closure_head(before)
        {
            self.enter(Segment::Field(token.to_string().replace("r#", "")));
        }
        self.context.is_const = self.outer.is_const || self.is_in_length || self.angles > 0;
        self.context.is_in_closure |= starts_closure(before, rest) || is_word(token, "move");
    }
}

/// Whether a closure without `move` begins with `rest`. No operand stands before its bar.
pub(super) fn starts_closure(before: &[TokenTree], rest: &[TokenTree]) -> bool {
    let lacks_operand = |last: &TokenTree| [',', ':', '&'].iter().any(|&mark| is_punct(last, mark));
    is_punct(&rest[0], '|') && before.last().is_none_or(lacks_operand)
}

/// Whether `before` ends between the bars of a closure.
fn is_in_closure_head(before: &[TokenTree]) -> bool {
    let Some(bar) = before.iter().rposition(|token| is_punct(token, '|')) else { return false };
    let (earlier, rest) = before.split_at(bar);
    starts_closure(earlier, rest) || earlier.last().is_some_and(|last| is_word(last, "move"))
}

/// The method whose arguments follow `before`, if they are a method's.
pub(super) fn method_name(mut before: &[TokenTree]) -> Option<String> {
    if before.last().is_some_and(|last| is_punct(last, '>')) {
        let turbofish = (0..before.len())
            .rfind(|&at| is_punct(&before[at], '<') && ends_in_path_separator(&before[..at]))?;
        before = &before[..turbofish - "::".len()];
    }
    match before {
        [earlier @ .., dot, TokenTree::Ident(name)] if is_punct(dot, '.') => {
            // In `..base()`, it is a function.
            let is_method = !earlier.last().is_some_and(|last| is_punct(last, '.'));
            is_method.then(|| name.unraw().to_string())
        }
        _ => None,
    }
}

//! The ways to write a factor's values: lists, ranges, flags, enums and holes.

use ct_core::MAX_VALUES;
use ct_core::lean::CollectVec;
use proc_macro2::{Delimiter, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::token::Bracket;
use syn::{Attribute, Expr, ExprLit, ExprRange, Ident, Lit, RangeLimits, Result, Token, Type};

use super::constant::{Constant, bare};
use super::definition::StandIn;
use super::structure::Structure;
use super::template::{self, Template};
use super::value::Value;
use crate::error;
use crate::source::{self, Spelling};

/// The right side of `name = …`.
pub(crate) enum List {
    Values(Vec<Value>),
    /// `flags[..]`, which makes one on/off factor for each item.
    Flags(Vec<Value>),
    /// `values!(..)`.
    Enum(StandIn),
    /// One value, with holes.
    Template(Template),
}

/// What the items of a list are. Tokens such as `a<b, c>` can be either.
#[derive(Clone, Copy)]
pub(crate) enum ItemKind {
    Expression,
    Type,
}

impl List {
    /// What is written for a parameter of type `ty`.
    pub(crate) fn for_parameter(tokens: &TokenStream, ty: &Type) -> Result<Self> {
        match Template::find(tokens)? {
            Some(template) if !is_list(tokens, ty) => {
                syn::parse2::<Expr>(tokens.clone())?;
                Ok(List::Template(template))
            }
            _ => Self::parse(tokens, ItemKind::Expression),
        }
    }

    /// The inside of a hole, or of `#[values(..)]` on a field of type `ty`.
    pub(crate) fn for_part(
        tokens: &TokenStream,
        ty: Option<&Type>,
        whole: &dyn ToTokens,
    ) -> Result<Self> {
        let is_range = |name: &Ident| name.to_string().starts_with("Range");
        match syn::parse2::<Expr>(tokens.clone()).as_ref().map(bare) {
            Ok(Expr::Range(range)) if !source::mentions(&ty, &is_range) => {
                range_values(range).map(List::Values)
            }
            Ok(Expr::Macro(call)) if source::last_name(&call.mac.path) == "values" => {
                call.mac.parse_body().map(List::Enum)
            }
            _ => parse_items(tokens.clone(), ItemKind::Expression, whole).map(List::Values),
        }
    }

    pub(crate) fn parse(tokens: &TokenStream, kind: ItemKind) -> Result<Self> {
        let parser = |input: ParseStream| Self::parse_from(input, kind, tokens);
        parser.parse2(tokens.clone())
    }

    fn parse_from(input: ParseStream, kind: ItemKind, whole: &TokenStream) -> Result<Self> {
        let values = |items: TokenStream| parse_items(items, kind, whole);
        if starts_flags(input) {
            input.parse::<Ident>()?;
            return values(bracketed(input)?).map(List::Flags);
        }
        // Labels and types make a list no expression.
        if input.peek(Bracket) {
            return values(bracketed(input)?).map(List::Values);
        }
        let expected = "expected a list such as `[1, 2]`, a range such as `0..=3`, `flags[..]`, \
                        a value with `each![..]` in it, `draw(..)`, `sequence[..]` or `permutation[..]`";
        let expression: Expr = input.parse().map_err(|_| error::at(whole, expected))?;
        match bare(&expression) {
            Expr::Range(range) => range_values(range).map(List::Values),
            Expr::Reference(list) => Self::parse(&list.expr.to_token_stream(), kind),
            Expr::Array(list) => values(list.elems.to_token_stream()).map(List::Values),
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                values(call.mac.tokens.clone()).map(List::Values)
            }
            Expr::Macro(call) if source::last_name(&call.mac.path) == "values" => {
                call.mac.parse_body().map(List::Enum)
            }
            _ => Err(error::at(whole, expected)),
        }
    }
}

/// Whether `tokens`, which have holes, are a list of values and not one value of type `ty`.
fn is_list(tokens: &TokenStream, ty: &Type) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect_vec();
    let is_borrow =
        |token: &TokenTree| source::is_punct(token, '&') || source::is_word(token, "mut");
    let start = tokens.iter().take_while(|token| is_borrow(token)).count();
    match &tokens[start..] {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            is_list(&group.stream(), ty)
        }
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
            let starts_with_hole =
                |item: TokenStream| template::hole_length(&item.collect_vec()).is_some();
            !is_array(ty) || !source::split_commas(group.stream()).into_iter().any(starts_with_hole)
        }
        [name, TokenTree::Group(_)] => source::is_word(name, "flags"),
        _ => false,
    }
}

fn is_array(ty: &Type) -> bool {
    match ty {
        Type::Array(_) | Type::Slice(_) => true,
        Type::Reference(borrowed) => is_array(&borrowed.elem),
        Type::Group(inner) => is_array(&inner.elem),
        _ => false,
    }
}

fn starts_flags(input: ParseStream) -> bool {
    input.peek2(Bracket) && input.fork().parse::<Ident>().is_ok_and(|name| name == "flags")
}

fn bracketed(input: ParseStream) -> Result<TokenStream> {
    let contents;
    syn::bracketed!(contents in input);
    contents.parse()
}

/// The comma-separated values in `items`. If there are none, `whole` is to blame.
pub(crate) fn parse_items(
    items: TokenStream,
    kind: ItemKind,
    whole: &dyn ToTokens,
) -> Result<Vec<Value>> {
    let parser = |input: ParseStream| {
        let mut values = Vec::new();
        while !input.is_empty() {
            values.push(parse_item(input, kind)?);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(values)
    };
    let values = parser.parse2(items)?;
    if values.is_empty() {
        return Err(error::at(whole, "this list is empty, so there would be nothing to test"));
    }
    Ok(values)
}

/// Parses `#[cfg(..)] label: value`, of which only the value is needed.
fn parse_item(input: ParseStream, kind: ItemKind) -> Result<Value> {
    let cfg = parse_cfg(input)?;
    let label = parse_label(input)?;
    let tokens;
    let structure;
    match kind {
        ItemKind::Type => {
            tokens = input.parse::<Type>()?.into_token_stream();
            structure = Structure::Type(Spelling::of(&tokens));
        }
        ItemKind::Expression => {
            let expression: Expr = input.parse()?;
            tokens = expression.to_token_stream();
            structure = Structure::of(&expression);
        }
    }
    let label = label.unwrap_or_else(|| source::text(&tokens));
    let template = Template::find(&tokens)?;
    Ok(Value { cfg, template, ..Value::new(label, tokens, structure) })
}

fn parse_cfg(input: ParseStream) -> Result<Vec<TokenStream>> {
    let mut predicates = Vec::new();
    for attribute in input.call(Attribute::parse_outer)? {
        match attribute.meta.require_list() {
            Ok(list) if list.path.is_ident("cfg") => predicates.push(list.tokens.clone()),
            _ => return Err(error::at(&attribute, "only `#[cfg(..)]` can stand on a value")),
        }
    }
    Ok(predicates)
}

fn parse_label(input: ParseStream) -> Result<Option<String>> {
    let has_label = input.peek(Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]);
    if !has_label {
        return Ok(None);
    }
    let label: Ident = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok(Some(label.to_string()))
}

/// One end of a range of values.
struct Bound {
    /// The integer, or the code point of the `char`.
    number: i128,
    is_char: bool,
    /// The `u8` of `1u8`, or nothing.
    suffix: String,
}

impl Bound {
    fn parse(bound: Option<&Expr>, range: &ExprRange) -> Result<Self> {
        let Some(bound) = bound else {
            return Err(error::at(range, "a range of values needs both bounds"));
        };
        let suffix = match bare(bound) {
            Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.suffix().to_owned(),
            _ => String::new(),
        };
        match Constant::of(bound) {
            Some(Constant::Integer(number)) => Ok(Bound { number, is_char: false, suffix }),
            Some(Constant::Char(letter)) => {
                Ok(Bound { number: u32::from(letter).into(), is_char: true, suffix })
            }
            _ => {
                let message = "a range needs integer or `char` literals as bounds; \
                               list other values in `[..]`";
                Err(error::at(bound, message))
            }
        }
    }
}

fn range_values(range: &ExprRange) -> Result<Vec<Value>> {
    let start = Bound::parse(range.start.as_deref(), range)?;
    let end = Bound::parse(range.end.as_deref(), range)?;
    let past_end = match range.limits {
        RangeLimits::Closed(_) => end.number.saturating_add(1),
        RangeLimits::HalfOpen(_) => end.number,
    };
    let count = past_end.saturating_sub(start.number);
    if count <= 0 {
        return Err(error::at(range, "this range is empty, so there would be nothing to test"));
    }
    if count > MAX_VALUES as i128 {
        let message = format!("this range has {count} values, and the limit is {MAX_VALUES}");
        return Err(error::at(range, message));
    }
    // Either bound may have the suffix, and no suffix is less than any.
    let suffix = start.suffix.max(end.suffix);
    let span = range.span();
    let value = |number| {
        if start.is_char { char_value(number, span) } else { integer_value(number, &suffix, span) }
    };
    Ok((start.number..past_end).filter_map(value).collect_vec())
}

/// The `char` with this code point. A range of them skips the surrogates, which are none.
fn char_value(code_point: i128, span: Span) -> Option<Value> {
    let letter = char::from_u32(code_point.try_into().ok()?)?;
    let mut literal = Literal::character(letter);
    literal.set_span(span);
    let structure = Structure::Literal(Constant::Char(letter));
    Some(Value::new(format!("{letter:?}"), quote!(#literal), structure))
}

fn integer_value(number: i128, suffix: &str, span: Span) -> Option<Value> {
    let mut magnitude: Literal = format!("{}{suffix}", number.abs()).parse().ok()?;
    magnitude.set_span(span);
    let tokens = if number < 0 { quote_spanned!(span=> -#magnitude) } else { quote!(#magnitude) };
    Some(Value::new(number.to_string(), tokens, Structure::Literal(Constant::Integer(number))))
}

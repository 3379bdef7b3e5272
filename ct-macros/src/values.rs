//! The ways to write a factor's values: lists, ranges, flags and enums.

use ct_core::MAX_VALUES;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, Lit, RangeLimits, Result, Token, Type};

use crate::constant::{Constant, bare};
use crate::derive::StandIn;
use crate::source::{self, error};

/// One value of a factor.
#[derive(Clone)]
pub(crate) struct Value {
    /// What reports call it.
    pub(crate) label: String,
    /// The expression or type, which messages also point at.
    pub(crate) tokens: TokenStream,
    /// The [`source::key`]s by which a constraint may name it.
    pub(crate) keys: Vec<String>,
    pub(crate) constant: Option<Constant>,
    /// The predicates of its `#[cfg]`s.
    pub(crate) cfg: Vec<TokenStream>,
    /// False once `#[cfg]` is known to remove it.
    pub(crate) is_present: bool,
    pub(crate) is_invalid: bool,
}

impl Value {
    pub(crate) fn new(label: String, tokens: TokenStream, constant: Option<Constant>) -> Self {
        let keys = vec![source::key(&tokens)];
        Value {
            label,
            tokens,
            keys,
            constant,
            cfg: Vec::new(),
            is_present: true,
            is_invalid: false,
        }
    }

    /// `false` and `true`, under these labels, blamed on `place`.
    pub(crate) fn booleans(labels: [&str; 2], place: &dyn ToTokens) -> Vec<Value> {
        let span = syn::spanned::Spanned::span(&place.to_token_stream());
        let value = |truth: bool| {
            let (label, tokens) =
                (labels[usize::from(truth)], syn::LitBool::new(truth, span).into_token_stream());
            let mut value = Value::new(label.into(), tokens, Some(Constant::Bool(truth)));
            value.keys.push(label.into());
            value
        };
        vec![value(false), value(true)]
    }

    /// The variant `name` of the enum `ty`, which is at `position` among its variants.
    pub(crate) fn variant(ty: &syn::Path, name: &Ident, position: usize) -> Self {
        let last = ty.segments.last().map(|segment| &segment.ident);
        let mut name = name.clone();
        name.set_span(last.map_or(name.span(), Ident::span));
        let label = format!("{}::{name}", last.to_token_stream());
        let constant = Constant::Variant(source::key(ty), position);
        let mut value = Value::new(label.clone(), quote!(#ty::#name), Some(constant));
        value.keys.extend([label, name.to_string()]);
        value
    }
}

/// The right side of `name = …`.
pub(crate) enum Listed {
    Values(Vec<Value>),
    /// One on/off factor for each.
    Flags(Vec<Value>),
    /// An enum, with a check that no variant is left out.
    Enum(Vec<Value>, TokenStream),
}

impl Listed {
    pub(crate) fn parse(tokens: TokenStream, are_types: bool) -> Result<Self> {
        let expected = "expected a list such as `[1, 2]`, a range such as `0..=3`, or `flags[..]`";
        let parser = |input: ParseStream| {
            let is_flags = input.peek2(syn::token::Bracket)
                && input.fork().parse::<Ident>().is_ok_and(|name| name == "flags");
            if is_flags {
                input.parse::<Ident>()?;
            }
            if input.peek(syn::token::Bracket) {
                let items;
                syn::bracketed!(items in input);
                let values = parse_list(items.parse()?, are_types, &tokens)?;
                return Ok(if is_flags { Listed::Flags(values) } else { Listed::Values(values) });
            }
            match bare(&input.parse::<Expr>().or_else(|_| error(&tokens, expected))?) {
                Expr::Range(range) => range_values(range).map(Listed::Values),
                Expr::Reference(list) => Self::parse(list.expr.to_token_stream(), are_types),
                Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                    parse_list(call.mac.tokens.clone(), are_types, &tokens).map(Listed::Values)
                }
                Expr::Array(list) => {
                    parse_list(list.elems.to_token_stream(), are_types, &tokens).map(Listed::Values)
                }
                Expr::Macro(call)
                    if call.mac.path.segments.last().is_some_and(|last| last.ident == "values") =>
                {
                    let stand_in: StandIn = call.mac.parse_body()?;
                    let variants = stand_in.variants.iter().enumerate();
                    Ok(Listed::Enum(
                        variants.map(|(at, name)| Value::variant(&stand_in.ty, name, at)).collect(),
                        stand_in.check(),
                    ))
                }
                _ => error(&tokens, expected),
            }
        };
        parser.parse2(tokens.clone())
    }
}

/// The comma-separated values in `items`. If there are none, `whole` is to blame.
pub(crate) fn parse_list(
    items: TokenStream,
    are_types: bool,
    whole: &dyn ToTokens,
) -> Result<Vec<Value>> {
    let parse = if are_types {
        |input: ParseStream| item(input, true)
    } else {
        |input: ParseStream| item(input, false)
    };
    let values =
        (|input: ParseStream| Punctuated::<Value, Token![,]>::parse_terminated_with(input, parse))
            .parse2(items)?;
    if values.is_empty() {
        return error(whole, "this list is empty, so there would be nothing to test");
    }
    Ok(values.into_iter().collect())
}

/// Parses `#[cfg(..)] label: value`, of which only the value is needed.
fn item(input: ParseStream, is_type: bool) -> Result<Value> {
    let cfg = |attribute: Attribute| match attribute.meta.require_list() {
        Ok(list) if list.path.is_ident("cfg") => Ok(list.tokens.clone()),
        _ => error(&attribute, "only `#[cfg(..)]` can stand on a value"),
    };
    let cfg = input.call(Attribute::parse_outer)?.into_iter().map(cfg).collect::<Result<_>>()?;
    let mut label = None;
    if input.peek(Ident) && input.peek2(Token![:]) && !input.peek2(Token![::]) {
        label = Some(input.parse::<Ident>()?.to_string());
        input.parse::<Token![:]>()?;
    }
    let (tokens, constant) = if is_type {
        (input.parse::<Type>()?.into_token_stream(), None)
    } else {
        let expression: Expr = input.parse()?;
        (expression.to_token_stream(), Constant::of(&expression))
    };
    let mut value = Value {
        cfg,
        ..Value::new(label.clone().unwrap_or_else(|| source::text(&tokens)), tokens, constant)
    };
    value.keys.extend(label);
    Ok(value)
}

fn range_values(range: &syn::ExprRange) -> Result<Vec<Value>> {
    let bound = |bound: &Option<Box<Expr>>| match bound
        .as_deref()
        .map(|bound| (bound, Constant::of(bound)))
    {
        Some((_, Some(Constant::Integer(number)))) => Ok((number, false)),
        Some((_, Some(Constant::Char(letter)))) => Ok((u32::from(letter).into(), true)),
        Some((bound, _)) => error(
            bound,
            "a range needs integer or `char` literals as bounds; list other values in `[..]`",
        ),
        None => error(range, "a range of values needs both bounds"),
    };
    let ((start, is_char), (end, _)) = (bound(&range.start)?, bound(&range.end)?);
    let end = end.saturating_add(matches!(range.limits, RangeLimits::Closed(_)).into());
    match end.saturating_sub(start) {
        ..=0 => return error(range, "this range is empty, so there would be nothing to test"),
        count if count > MAX_VALUES as i128 => {
            return error(
                range,
                format!("this range has {count} values, and the limit is {MAX_VALUES}"),
            );
        }
        _ => {}
    }
    let suffix = |bound: &Option<Box<Expr>>| match bound.as_deref().map(bare) {
        Some(Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. })) => number.suffix().to_owned(),
        _ => String::new(),
    };
    let (suffix, span) =
        (suffix(&range.start).max(suffix(&range.end)), syn::spanned::Spanned::span(range));
    let value = |number: i128| {
        let (label, constant, mut literal) = if is_char {
            let letter = char::from_u32(number.try_into().ok()?)?;
            (format!("{letter:?}"), Constant::Char(letter), Literal::character(letter))
        } else {
            (
                number.to_string(),
                Constant::Integer(number),
                format!("{}{suffix}", number.abs()).parse().ok()?,
            )
        };
        literal.set_span(span);
        let sign = (number < 0).then(|| quote::quote_spanned!(span=> -));
        Some(Value::new(label, quote!(#sign #literal), Some(constant)))
    };
    Ok((start..end).filter_map(value).collect())
}

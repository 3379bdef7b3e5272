//! Values that are known at expansion, and that constraints can therefore compute with.

use std::ops::RangeInclusive;

use syn::{Expr, Lit, UnOp};

use super::float::{Float, Width};
use crate::source::Spelling;

/// How wide `usize` is in `usize::MAX`. It is fixed, so that every platform gets the same rows.
const POINTER_BITS: u32 = 64;

/// A literal, or a variant of an enum whose variants are all known.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) enum Constant {
    Bool(bool),
    Integer(i128),
    Float(Float),
    Char(char),
    Text(String),
    Variant(Ordinal),
}

/// The place of a value in the order of its type.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) struct Ordinal {
    pub(crate) ty: Spelling,
    pub(crate) rank: usize,
}

impl Constant {
    /// The value of a literal, which may be negated, or of the like of `u8::MAX`.
    pub(crate) fn of(expression: &Expr) -> Option<Self> {
        match bare(expression) {
            Expr::Lit(literal) => Self::of_literal(&literal.lit),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Self::of(&unary.expr)?.negated()
            }
            Expr::Path(path) if path.qself.is_none() => {
                integer_limit(&path.path).map(Self::Integer)
            }
            _ => None,
        }
    }

    fn of_literal(literal: &Lit) -> Option<Self> {
        match literal {
            Lit::Bool(truth) => Some(Self::Bool(truth.value)),
            Lit::Int(number) if number.suffix().starts_with('f') => {
                Self::of_float(number.base10_digits(), number.suffix())
            }
            Lit::Int(number) => number.base10_parse().ok().map(Self::Integer),
            Lit::Byte(byte) => Some(Self::Integer(byte.value().into())),
            Lit::Float(number) => Self::of_float(number.base10_digits(), number.suffix()),
            Lit::Char(letter) => Some(Self::Char(letter.value())),
            Lit::Str(text) => Some(Self::Text(text.value())),
            _ => None,
        }
    }

    fn of_float(digits: &str, suffix: &str) -> Option<Self> {
        let width = if suffix.is_empty() { Width::Inferred } else { Width::named(suffix)? };
        Float::parse(digits, width).map(Self::Float)
    }

    /// `-self`, if this is a number.
    pub(crate) fn negated(&self) -> Option<Self> {
        match self {
            Self::Integer(number) => number.checked_neg().map(Self::Integer),
            Self::Float(number) => Some(Self::Float(number.negated())),
            _ => None,
        }
    }

    /// Whether the two are of one kind, and so can be compared.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Variant(left), Self::Variant(right)) => left.ty == right.ty,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// What messages call a value like this one.
    pub(crate) fn kind(&self) -> String {
        match self {
            Self::Bool(_) => "a `bool`".into(),
            Self::Integer(_) => "an integer".into(),
            Self::Float(_) => "a float".into(),
            Self::Char(_) => "a `char`".into(),
            Self::Text(_) => "a string".into(),
            Self::Variant(ordinal) => format!("a value of `{}`", ordinal.ty),
        }
    }
}

/// `expression` without the parentheses and invisible groups around it.
pub(crate) fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expression,
    }
}

/// The value of a path such as `i32::MIN`.
fn integer_limit(path: &syn::Path) -> Option<i128> {
    if path.leading_colon.is_some() || path.segments.len() != 2 {
        return None;
    }
    let range = integer_range(&path.segments[0].ident.to_string(), POINTER_BITS)?;
    match path.segments[1].ident.to_string().as_str() {
        "MIN" => Some(*range.start()),
        "MAX" => Some(*range.end()),
        _ => None,
    }
}

/// The values of the integer type of this name, if it has at most 64 bits.
pub(crate) fn integer_range(ty: &str, pointer_bits: u32) -> Option<RangeInclusive<i128>> {
    let bits = match ty {
        "u8" | "i8" => 8,
        "u16" | "i16" => 16,
        "u32" | "i32" => 32,
        "u64" | "i64" => 64,
        "usize" | "isize" => pointer_bits,
        _ => return None,
    };
    let count = 1i128 << bits;
    let least = if ty.starts_with('u') { 0 } else { -count / 2 };
    Some(least..=least + count - 1)
}

//! The pattern of a `matches!`, as a structure with holes.

use ct_core::lean::CollectVec;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprRange, Pat, RangeLimits, Token};

use super::structure::{FieldKey, Operand, Path, Structure};
use crate::source::Spelling;

/// A pattern, in the terms of [`Structure`].
pub(crate) enum Pattern {
    /// `_`.
    Any,
    /// `..`, among fields.
    Rest,
    Or(Vec<Pattern>),
    Range(Box<Range>),
    Tuple(Vec<Pattern>),
    /// `Some(_)`.
    TupleVariant(Path, Vec<Pattern>),
    /// `Codec::Zip { level: 1, .. }`.
    StructVariant(Path, Vec<FieldPattern>),
    /// A literal or a path.
    Value(Structure),
}

/// `start..end` or `start..=end`.
pub(crate) struct Range {
    pub(crate) start: Option<Structure>,
    pub(crate) end: Option<Structure>,
    pub(crate) includes_end: bool,
}

/// `name: pattern`.
pub(crate) struct FieldPattern {
    pub(crate) key: FieldKey,
    pub(crate) pattern: Pattern,
}

impl Pattern {
    pub(crate) fn of(pattern: &Pat) -> Self {
        match pattern {
            Pat::Wild(_) => Self::Any,
            Pat::Rest(_) => Self::Rest,
            Pat::Paren(inner) => Self::of(&inner.pat),
            Pat::Or(choices) => Self::Or(choices.cases.iter().map(Self::of).collect_vec()),
            Pat::Range(range) => Self::Range(Box::new(Range::of(range))),
            Pat::Tuple(tuple) => Self::Tuple(Self::of_each(&tuple.elems)),
            Pat::TupleStruct(variant) => {
                Self::TupleVariant(Path::of(&variant.path), Self::of_each(&variant.elems))
            }
            Pat::Struct(variant) => {
                let mut fields = Vec::new();
                for field in &variant.fields {
                    let key = FieldKey::Named(Spelling::of(&field.member));
                    fields.push(FieldPattern { key, pattern: Self::of(&field.pat) });
                }
                Self::StructVariant(Path::of(&variant.path), fields)
            }
            _ => Self::Value(Operand::parse(pattern).structure),
        }
    }

    fn of_each(patterns: &Punctuated<Pat, Token![,]>) -> Vec<Self> {
        patterns.iter().map(Self::of).collect_vec()
    }
}

impl Range {
    fn of(range: &ExprRange) -> Self {
        let bound = |bound: &Option<Box<Expr>>| bound.as_deref().map(Structure::of);
        let includes_end = matches!(range.limits, RangeLimits::Closed(_));
        Range { start: bound(&range.start), end: bound(&range.end), includes_end }
    }
}

/// Whether `pattern` has no holes or choices, and so writes out one value.
pub(crate) fn is_one_value(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) | Pat::Or(_) | Pat::Range(_) => false,
        Pat::Paren(inner) => is_one_value(&inner.pat),
        Pat::Tuple(tuple) => tuple.elems.iter().all(is_one_value),
        Pat::TupleStruct(variant) => variant.elems.iter().all(is_one_value),
        Pat::Struct(variant) => {
            variant.rest.is_none() && variant.fields.iter().all(|field| is_one_value(&field.pat))
        }
        _ => true,
    }
}

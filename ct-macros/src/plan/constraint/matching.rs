//! Whether a value matches a pattern, as far as tokens can tell.
//!
//! Of `[None, Some(2), Some(LIMIT), default()]`, the pattern `Some(1..=3)` surely matches the second
//! and surely not the first. For the last two it is unknown. `Some(_)` surely matches the third too.

use std::cmp::Ordering;

use ct_core::FactorId;
use ct_core::lean::CollectVec;
use quote::ToTokens;

use crate::error;
use crate::parse::pattern::{FieldPattern, Pattern, Range};
use crate::parse::structure::{Path, Structure, Variant};

/// A truth value that may be open. In this order, "and" is `min` and "or" is `max`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    No,
    Unknown,
    /// It depends on the value of this factor, which fills a hole.
    Part(FactorId),
    Yes,
}

impl Match {
    fn surely(truth: bool) -> Self {
        if truth { Match::Yes } else { Match::No }
    }
}

/// The error for a value of this label whose match is unknown.
pub(super) fn undecided(label: &str, pattern: &dyn ToTokens) -> syn::Error {
    error::at(pattern, format!("whether `{label}` matches this cannot be decided at expansion"))
}

pub(super) fn test(pattern: &Pattern, value: &Structure) -> Match {
    match (pattern, value) {
        (Pattern::Any | Pattern::Rest, _) => Match::Yes,
        (_, Structure::Part(factor)) => Match::Part(*factor),
        (Pattern::Or(choices), _) => {
            choices.iter().map(|choice| test(choice, value)).fold(Match::No, Match::max)
        }
        (Pattern::Range(range), _) => in_range(range, value),
        (Pattern::Value(expected), _) => equals(expected, value),
        (Pattern::Tuple(patterns), Structure::Tuple(parts)) => {
            by_position(patterns, &parts.iter().collect_vec())
        }
        (Pattern::TupleVariant(path, patterns), Structure::Variant(variant)) => {
            let fields: Vec<&Structure> =
                variant.fields.iter().map(|field| &field.value).collect_vec();
            is_variant(path, variant).min(by_position(patterns, &fields))
        }
        (Pattern::StructVariant(path, patterns), Structure::Variant(variant)) => {
            is_variant(path, variant).min(by_name(patterns, variant))
        }
        _ => Match::Unknown,
    }
}

/// Whether `value` is the literal or the path `expected`.
fn equals(expected: &Structure, value: &Structure) -> Match {
    match (expected, value) {
        _ if value.is_written_as(expected) => Match::Yes,
        (Structure::Variant(expected), Structure::Variant(variant)) => {
            is_variant(&expected.path, variant)
        }
        _ => compares(value, expected, Ordering::is_eq),
    }
}

pub(super) fn is_variant(path: &Path, variant: &Variant) -> Match {
    if path.name() != variant.path.name() {
        Match::No
    } else if variant.is_called(path) || path.ends_like(&variant.path) {
        Match::Yes
    } else {
        // `A::Fast` is `B::Fast` if one of the types is an alias.
        Match::Unknown
    }
}

fn in_range(range: &Range, value: &Structure) -> Match {
    let mut result = Match::Yes;
    if let Some(start) = &range.start {
        result = result.min(compares(value, start, Ordering::is_ge));
    }
    if let Some(end) = &range.end {
        let is_within = if range.includes_end { Ordering::is_le } else { Ordering::is_lt };
        result = result.min(compares(value, end, is_within));
    }
    result
}

/// Whether the order of `left` and `right` is one that `accepts` does. Only literals have an order.
fn compares(left: &Structure, right: &Structure, accepts: fn(Ordering) -> bool) -> Match {
    match (left, right) {
        (Structure::Literal(left), Structure::Literal(right)) if left.is_like(right) => {
            Match::surely(left.partial_cmp(right).is_some_and(accepts))
        }
        _ => Match::Unknown,
    }
}

/// Whether each of `values` matches the pattern in its place.
fn by_position(patterns: &[Pattern], values: &[&Structure]) -> Match {
    if patterns.iter().all(|pattern| matches!(pattern, Pattern::Any | Pattern::Rest)) {
        return Match::Yes;
    }
    if let Some(rest) = patterns.iter().position(|pattern| matches!(pattern, Pattern::Rest)) {
        let before = &patterns[..rest];
        let after = &patterns[rest + 1..];
        if values.len() < before.len() + after.len() {
            return Match::Unknown;
        }
        let start = by_position(before, &values[..before.len()]);
        let end = by_position(after, &values[values.len() - after.len()..]);
        return start.min(end);
    }
    if patterns.len() != values.len() {
        return Match::Unknown;
    }
    let mut result = Match::Yes;
    for (pattern, value) in patterns.iter().zip(values) {
        result = result.min(test(pattern, value));
    }
    result
}

/// Whether each field that `patterns` name matches its pattern.
fn by_name(patterns: &[FieldPattern], variant: &Variant) -> Match {
    let mut result = Match::Yes;
    for FieldPattern { key, pattern } in patterns {
        result = result.min(match variant.fields.iter().find(|field| field.key == *key) {
            Some(field) => test(pattern, &field.value),
            // It comes from `..base`.
            None => Match::Unknown,
        });
    }
    result
}

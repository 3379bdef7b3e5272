//! What constraints compare, and the ways of comparing it.

use std::cmp::Ordering;

use super::scanner::Scanner;
use crate::formats::model::parsed::ParsedFactor;
use crate::formats::model::source::{Located, Parsed};
use crate::formats::model::syntax::Syntax;
use crate::formats::number::number;

/// A parameter's value, or a literal in a constraint.
#[derive(PartialEq, PartialOrd)]
pub(super) enum Operand {
    Number(f64),
    /// In the form in which names are compared.
    Text(String),
}

impl Operand {
    /// The values of `factor`: numbers if all of them are, and otherwise text.
    pub(super) fn all_of(factor: &ParsedFactor, syntax: &Syntax) -> Vec<Operand> {
        let labels = factor.values.iter().map(|value| value.label());
        let numbers: Option<Vec<f64>> = labels.clone().map(number).collect();
        match numbers {
            Some(numbers) => numbers.into_iter().map(Operand::Number).collect(),
            None => labels.map(|label| Operand::Text(syntax.key(label))).collect(),
        }
    }

    /// Refuses to compare this, which stands at `place`, with `values` of the other kind.
    pub(super) fn check_alike<'t>(&self, place: &'t str, values: &[Operand]) -> Parsed<'t, ()> {
        let message = match (values.first(), self) {
            (Some(Operand::Number(_)), Operand::Text(_)) => {
                "the parameter's values are all numbers, and this is text"
            }
            (Some(Operand::Text(_)), Operand::Number(_)) => {
                "the parameter's values are text, and this is a number"
            }
            _ => return Ok(()),
        };
        Err(Located::new(place, message))
    }
}

/// An operand that is written in a constraint.
pub(super) struct Literal<'t> {
    pub(super) place: &'t str,
    pub(super) operand: Operand,
}

impl<'t> Literal<'t> {
    /// Reads a number, or text in quotes.
    pub(super) fn read(scanner: &mut Scanner<'t>, syntax: &Syntax) -> Parsed<'t, Self> {
        let place = scanner.skip_blanks();
        let operand = if scanner.take("\"") {
            Operand::Text(syntax.key(&scanner.take_until('"')?))
        } else if let Some(number) = scanner.take_number() {
            Operand::Number(number)
        } else {
            let message = "expected a number, or text in straight double quotes";
            return Err(Located::new(place, message));
        };
        Ok(Literal { place, operand })
    }
}

/// A sign such as `<=`, as the orderings for which it holds.
#[derive(Clone, Copy)]
pub(super) struct Relation(fn(Ordering) -> bool);

/// A sign comes before any other that it starts with.
const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation(Ordering::is_eq)),
    ("<>", Relation(Ordering::is_ne)),
    ("<=", Relation(Ordering::is_le)),
    (">=", Relation(Ordering::is_ge)),
    (">", Relation(Ordering::is_gt)),
    ("<", Relation(Ordering::is_lt)),
];

impl Relation {
    /// Reads a sign, if one is next.
    pub(super) fn take(scanner: &mut Scanner) -> Option<Relation> {
        for (sign, relation) in RELATIONS {
            if scanner.take(sign) {
                return Some(relation);
            }
        }
        None
    }

    /// Whether the sign may stand between these two.
    pub(super) fn holds(self, left: &Operand, right: &Operand) -> bool {
        left.partial_cmp(right).is_some_and(self.0)
    }
}

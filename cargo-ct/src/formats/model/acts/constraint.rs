//! The grammar of constraints, which is that of ACTS's own parser.
//!
//! ```text
//! constraint  = [label ":"] implication
//! implication = disjunction {"=>" disjunction}
//! disjunction = conjunction {"||" conjunction}
//! conjunction = comparison {"&&" comparison}
//! comparison  = sum [relation sum]
//! atom        = word | text | ("!" | "~") atom | "(" implication ")"
//! ```

use std::cmp::Ordering;

use crate::formats::model::constraint::grammar::{self, Rule, deeper, list};
use crate::formats::model::constraint::{Expression, Form, Relation, Scanner};
use crate::formats::model::source::{Located, Parsed};

/// With a space, since `a--1` is a difference.
const COMMENT_MARK: &str = "-- ";

/// A sign comes before any other that it starts with.
const RELATIONS: [(&str, Relation); 7] = [
    ("==", Relation(Ordering::is_eq)),
    ("=", Relation(Ordering::is_eq)),
    ("!=", Relation(Ordering::is_ne)),
    ("<=", Relation(Ordering::is_le)),
    (">=", Relation(Ordering::is_ge)),
    (">", Relation(Ordering::is_gt)),
    ("<", Relation(Ordering::is_lt)),
];

/// Reads `text`, which is one whole constraint.
pub(super) fn parse(text: &str) -> Parsed<'_, Expression<'_>> {
    let mut scanner = Scanner::new(text, COMMENT_MARK);
    let has_label = scanner.take_word().is_some() && scanner.take(":");
    if !has_label {
        scanner = Scanner::new(text, COMMENT_MARK);
    }
    let expression = implication(&mut scanner, 0)?;
    if !scanner.ahead().is_empty() {
        return Err(Located::new(scanner.ahead(), "expected an operator, or the constraint's end"));
    }
    Ok(expression)
}

/// As in ACTS, `a => b => c` is `(a => b) => c`.
fn implication<'t>(scanner: &mut Scanner<'t>, mut depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    let mut expression = disjunction(scanner, depth)?;
    while scanner.take("=>") {
        depth = deeper(scanner, depth)?;
        let consequence = disjunction(scanner, depth)?.into();
        expression =
            Form::If { premise: expression.into(), consequence, alternative: None }.at(place);
    }
    Ok(expression)
}

fn disjunction<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    joined(scanner, depth, "||", conjunction, Form::Any)
}

fn conjunction<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    joined(scanner, depth, "&&", comparison, Form::All)
}

/// One `part` alone, or the `form` of several with `sign` between them.
fn joined<'t>(
    scanner: &mut Scanner<'t>,
    depth: usize,
    sign: &str,
    part: Rule<'t>,
    form: fn(Vec<Expression<'t>>) -> Form<'t>,
) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    let mut parts = list(scanner, depth, sign, part)?;
    Ok(if parts.len() == 1 { parts.remove(0) } else { form(parts).at(place) })
}

fn comparison<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    let left = grammar::sum(scanner, depth, atom)?;
    if scanner.ahead().starts_with("=>") {
        return Ok(left);
    }
    let Some(relation) = scanner.take_one_of(&RELATIONS) else { return Ok(left) };
    let right = grammar::sum(scanner, depth, atom)?;
    Ok(Form::Comparison(left.into(), relation, right.into()).at(place))
}

fn atom<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    if let Some(word) = scanner.take_word() {
        Ok(Form::Word(word).at(place))
    } else if scanner.take("\"") {
        Ok(Form::Text(scanner.take_until('"')?).at(place))
    } else if scanner.take("!") || scanner.take("~") {
        let inner = atom(scanner, deeper(scanner, depth)?)?;
        Ok(Form::Not(inner.into()).at(place))
    } else if scanner.take("(") {
        let inner = implication(scanner, deeper(scanner, depth)?)?;
        scanner.expect(")")?;
        Ok(inner)
    } else {
        let message = "expected a parameter's name, a number, or text in straight double quotes";
        Err(Located::new(place, message))
    }
}

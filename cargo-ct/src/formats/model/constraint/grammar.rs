//! The rules that the formats' grammars share.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/" | "%") signed}
//! signed  = numeral | "-" signed | atom
//! ```

use super::expression::{Expression, Form, Operator};
use super::scanner::Scanner;
use crate::formats::model::source::{Located, Parsed};

/// How deeply parentheses and negations may nest: more than anyone writes, and safe for the stack.
const MAX_DEPTH: usize = 200;

/// The most operators in a row. Each makes the condition deeper.
const MAX_OPERATORS: usize = 1_000;

const ADDITIVE: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const MULTIPLICATIVE: [(&str, Operator); 3] =
    [("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)];

/// Reads one rule of a grammar. The number says how deeply it is nested.
pub(crate) type Rule<'t> = fn(&mut Scanner<'t>, usize) -> Parsed<'t, Expression<'t>>;

/// The depth of what is nested in a rule at `depth`.
pub(crate) fn deeper<'t>(scanner: &Scanner<'t>, depth: usize) -> Parsed<'t, usize> {
    if depth == MAX_DEPTH {
        let message = format!("this is nested more than {MAX_DEPTH} deep");
        return Err(Located::new(scanner.ahead(), message));
    }
    Ok(depth + 1)
}

/// Reads one `item` or more, with `separator` between them.
pub(crate) fn list<'t>(
    scanner: &mut Scanner<'t>,
    depth: usize,
    separator: &str,
    item: Rule<'t>,
) -> Parsed<'t, Vec<Expression<'t>>> {
    let mut items = vec![item(scanner, depth)?];
    while scanner.take(separator) {
        items.push(item(scanner, depth)?);
    }
    Ok(items)
}

/// Reads arithmetic on what `atom` reads, or that alone.
pub(crate) fn sum<'t>(
    scanner: &mut Scanner<'t>,
    depth: usize,
    atom: Rule<'t>,
) -> Parsed<'t, Expression<'t>> {
    chain(scanner, &ADDITIVE, &|scanner| {
        chain(scanner, &MULTIPLICATIVE, &|scanner| signed(scanner, depth, atom))
    })
}

fn chain<'t>(
    scanner: &mut Scanner<'t>,
    operators: &[(&str, Operator)],
    operand: &dyn Fn(&mut Scanner<'t>) -> Parsed<'t, Expression<'t>>,
) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    let first = operand(scanner)?;
    let mut rest = Vec::new();
    while let Some(operator) = scanner.take_one_of(operators) {
        if rest.len() == MAX_OPERATORS {
            let message = format!("this has more than {MAX_OPERATORS} operators in a row");
            return Err(Located::new(place, message));
        }
        rest.push((operator, operand(scanner)?));
    }
    Ok(if rest.is_empty() { first } else { Form::Arithmetic(first.into(), rest).at(place) })
}

fn signed<'t>(
    scanner: &mut Scanner<'t>,
    depth: usize,
    atom: Rule<'t>,
) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    if let Some(numeral) = scanner.take_numeral() {
        return Ok(Form::Numeral(numeral).at(place));
    }
    if !scanner.take("-") {
        return atom(scanner, depth);
    }
    let inner = signed(scanner, deeper(scanner, depth)?, atom)?;
    Ok(Form::Negative(inner.into()).at(place))
}

//! The grammar of constraints.
//!
//! ```text
//! constraint  = IF disjunction THEN disjunction [ELSE disjunction] ";" | disjunction ";"
//! disjunction = conjunction {OR conjunction}
//! conjunction = clause {AND clause}
//! clause      = NOT clause | (IsNegative | IsPositive) "(" [name] ")" | term
//! term        = sum [relation sum | [NOT] IN "{" sum {"," sum} "}" | [NOT] LIKE sum]
//! atom        = "[" name "]" | text | "(" disjunction ")"
//! ```

use std::cmp::Ordering;

use crate::formats::model::constraint::grammar::{self, deeper, list};
use crate::formats::model::constraint::{Expression, Form, Relation, Scanner, Translator};
use crate::formats::model::parameters::Parameters;
use crate::formats::model::parsed::ParsedConstraint;
use crate::formats::model::source::{Located, Parsed, Warnings};

/// A sign comes before any other that it starts with.
const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation(Ordering::is_eq)),
    ("<>", Relation(Ordering::is_ne)),
    ("<=", Relation(Ordering::is_le)),
    (">=", Relation(Ordering::is_ge)),
    (">", Relation(Ordering::is_gt)),
    ("<", Relation(Ordering::is_lt)),
];

/// Whether the constraints start at this line, which is not blank.
///
/// They do if only keywords, parentheses and numbers stand before the first name. So `Iface: eth[0]` and
/// `Notes: [a]` are parameters, and so is `If: [0]`.
pub(super) fn starts_at(line: &str) -> bool {
    let line = line.to_uppercase();
    let (head, tail) = line.split_at(line.find([':', '[']).unwrap_or(line.len()));
    if tail.starts_with(':') {
        return false;
    }
    let function = head.find("ISNEGATIVE").or_else(|| head.find("ISPOSITIVE"));
    let before_term = &head[..function.unwrap_or(head.len())];
    let without_keywords = before_term.replace("IF", "").replace("NOT", "");
    let is_opening = |letter: char| letter == '(' || letter.is_whitespace();
    let is_arithmetic = |letter: char| letter.is_ascii_digit() || ".+-*/%<>=)".contains(letter);
    let has_name = !tail.is_empty();
    without_keywords.chars().all(|letter| is_opening(letter) || (has_name && is_arithmetic(letter)))
}

/// Each constraint in `text`.
pub(super) fn read_all<'t>(
    text: &'t str,
    parameters: &Parameters,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, Vec<ParsedConstraint<'t>>> {
    let mut scanner = Scanner::new(text, super::COMMENT_MARK);
    let mut translator = Translator::new(parameters);
    let mut constraints = Vec::new();
    while !scanner.ahead().is_empty() {
        let expression = constraint(&mut scanner)?;
        scanner.expect(";")?;
        constraints.extend(translator.translate(&expression, warnings)?);
    }
    Ok(constraints)
}

fn constraint<'t>(scanner: &mut Scanner<'t>) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    if !scanner.take("IF") {
        return disjunction(scanner, 0);
    }
    let premise = disjunction(scanner, 0)?.into();
    scanner.expect("THEN")?;
    let consequence = disjunction(scanner, 0)?.into();
    let alternative =
        if scanner.take("ELSE") { Some(disjunction(scanner, 0)?.into()) } else { None };
    Ok(Form::If { premise, consequence, alternative }.at(place))
}

fn disjunction<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    Ok(Form::Any(list(scanner, depth, "OR", conjunction)?).at(place))
}

fn conjunction<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    Ok(Form::All(list(scanner, depth, "AND", clause)?).at(place))
}

fn clause<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    if scanner.take("NOT") {
        let inner = clause(scanner, deeper(scanner, depth)?)?;
        Ok(Form::Not(inner.into()).at(place))
    } else if scanner.take("IsNegative") {
        Ok(is_negative(scanner)?.at(place))
    } else if scanner.take("IsPositive") {
        Ok(Form::Not(is_negative(scanner)?.at(place).into()).at(place))
    } else {
        term(scanner, depth)
    }
}

/// Reads `(Name)`, or `()` for any parameter. PICT calls an invalid value negative.
fn is_negative<'t>(scanner: &mut Scanner<'t>) -> Parsed<'t, Form<'t>> {
    scanner.expect("(")?;
    let name = scanner.take_until(')')?;
    Ok(Form::IsInvalid(Some(name).filter(|name| !name.trim().is_empty())))
}

fn term<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    let left = sum(scanner, depth)?;
    if let Some(relation) = scanner.take_one_of(&RELATIONS) {
        let right = sum(scanner, depth)?;
        return Ok(Form::Comparison(left.into(), relation, right.into()).at(place));
    }
    let is_negated = scanner.take("NOT");
    if scanner.take("IN") {
        scanner.expect("{")?;
        let set = list(scanner, depth, ",", sum)?;
        scanner.expect("}")?;
        return Ok(Form::In { left: left.into(), set, is_negated }.at(place));
    }
    if scanner.take("LIKE") {
        let pattern = sum(scanner, depth)?.into();
        return Ok(Form::Like { left: left.into(), pattern, is_negated }.at(place));
    }
    // Parentheses may hold a condition, or a sum that is yet to be compared.
    if !is_negated && (place.starts_with('(') || scanner.ahead().starts_with(')')) {
        return Ok(left);
    }
    let message = "expected `=`, `<>`, `<`, `<=`, `>`, `>=`, `IN`, `LIKE`, `NOT IN` or `NOT LIKE`";
    Err(Located::new(scanner.ahead(), message))
}

fn sum<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    grammar::sum(scanner, depth, atom)
}

fn atom<'t>(scanner: &mut Scanner<'t>, depth: usize) -> Parsed<'t, Expression<'t>> {
    let place = scanner.ahead();
    if scanner.take("[") {
        Ok(Form::Parameter(scanner.take_until(']')?).at(place))
    } else if scanner.take("\"") {
        Ok(Form::Text(scanner.take_until('"')?).at(place))
    } else if scanner.take("(") {
        let inner = disjunction(scanner, deeper(scanner, depth)?)?;
        scanner.expect(")")?;
        Ok(inner)
    } else {
        let message = "expected a parameter's name in brackets, a number, or text in straight \
                       double quotes; all parameters come before the constraints";
        Err(Located::new(place, message))
    }
}

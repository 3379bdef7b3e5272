//! PICT's constraints, by recursive descent.
//!
//! ```text
//! constraint = IF any THEN any [ELSE any] ";" | any ";"
//! any = all {OR all}      all = part {AND part}      part = NOT part | "(" any ")" | term
//! term = name relation (value | name) | name [NOT] IN "{" value {"," value} "}"
//!      | name [NOT] LIKE value | (IsNegative | IsPositive) "(" [text] ")"
//! ```

use std::cmp::Ordering;

use ct_core::{Condition, FactorId, ValueId};

use super::parameter::Parameters;
use super::source::Located;
use crate::formats::number::number;

/// How deeply parentheses and `NOT` may nest.
const MAX_DEPTH: usize = 200;

/// The most values that all terms together may look at.
const MAX_WORK: usize = 50_000_000;

type Parsed<'t, T> = Result<T, Located<'t>>;

type Relation = fn(Ordering) -> bool;

const RELATIONS: [(&str, Relation); 6] = [
    ("=", Ordering::is_eq),
    ("<>", Ordering::is_ne),
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
];

#[derive(PartialEq, PartialOrd)]
enum Operand {
    Number(f64),
    /// In the form in which names are compared.
    Text(String),
}

/// Whether the constraints start at this line, which is not blank.
pub(super) fn starts_one(line: &str) -> bool {
    let line = line.to_uppercase();
    // `Iface: eth[0]` and `Notes: [a]` are parameters.
    let head = line.split([':', '[']).next().unwrap_or_default();
    let rest = ["ISNEGATIVE", "ISPOSITIVE"]
        .iter()
        .filter_map(|function| head.split_once(function))
        .map(|(before, _)| before)
        .next();
    let is_only_keywords = rest
        .unwrap_or(head)
        .replace("IF", "")
        .replace("NOT", "")
        .chars()
        .all(|letter| letter == '(' || letter.is_whitespace());
    is_only_keywords && !line[head.len()..].starts_with(':')
}

/// Each constraint in `text`, with where it starts. One that names an unknown parameter is skipped.
pub(super) fn parse<'t>(
    text: &'t str,
    parameters: &Parameters,
    warnings: &mut Vec<Located<'t>>,
) -> Parsed<'t, Vec<(&'t str, Condition)>> {
    let mut parser =
        Parser { rest: text, parameters, warnings, depth: 0, work: 0, has_unknown_name: false };
    let mut constraints = Vec::new();
    while !parser.here().is_empty() {
        let (start, condition) = (parser.rest, parser.constraint()?);
        if !std::mem::take(&mut parser.has_unknown_name) {
            constraints.push((start, condition));
        }
    }
    Ok(constraints)
}

struct Parser<'t, 'p> {
    rest: &'t str,
    parameters: &'p Parameters<'p, 'p>,
    warnings: &'p mut Vec<Located<'t>>,
    depth: usize,
    work: usize,
    has_unknown_name: bool,
}

impl<'t> Parser<'t, '_> {
    /// The text from the next token on.
    fn here(&mut self) -> &'t str {
        loop {
            self.rest = self
                .rest
                .trim_start_matches(|letter: char| letter.is_whitespace() || letter.is_control());
            if !self.rest.starts_with('#') {
                return self.rest;
            }
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self
            .here()
            .split_at_checked(token.len())
            .filter(|(next, _)| next.eq_ignore_ascii_case(token));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<'t, ()> {
        // The place where it was left out says more than whatever follows on a later line.
        let (end_of_last, next) = (self.rest, self.here());
        let place =
            if next.is_empty() || end_of_last[..end_of_last.len() - next.len()].contains('\n') {
                end_of_last
            } else {
                next
            };
        if self.take(token) {
            Ok(())
        } else {
            Err(Located::new(place, format!("expected `{token}`")))
        }
    }

    fn constraint(&mut self) -> Parsed<'t, Condition> {
        let condition = if self.take("IF") {
            let premise = self.any()?;
            self.expect("THEN")?;
            let then = premise.clone().implies(self.any()?);
            if self.take("ELSE") { then & (premise | self.any()?) } else { then }
        } else {
            self.any()?
        };
        self.expect(";").map(|()| condition)
    }

    fn any(&mut self) -> Parsed<'t, Condition> {
        self.separated("OR", |parser| parser.separated("AND", Self::part).map(Condition::all))
            .map(Condition::any)
    }

    fn separated<T>(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Parsed<'t, T>,
    ) -> Parsed<'t, Vec<T>> {
        let mut items = vec![item(self)?];
        loop {
            let before = self.rest;
            if !self.take(separator) {
                self.rest = before;
                return Ok(items);
            }
            items.push(item(self)?);
        }
    }

    fn part(&mut self) -> Parsed<'t, Condition> {
        self.depth += 1;
        let part = if self.depth > MAX_DEPTH {
            Err(Located::new(self.here(), format!("this is nested more than {MAX_DEPTH} deep")))
        } else if self.take("NOT") {
            self.part().map(|inner| !inner)
        } else if self.take("(") {
            self.any().and_then(|inner| self.expect(")").map(|()| inner))
        } else if self.take("IsNegative") {
            self.is_negative()
        } else if self.take("IsPositive") {
            self.is_negative().map(|negative| !negative)
        } else {
            self.term()
        };
        self.depth -= 1;
        part
    }

    /// Reads `(Name)`, or `()` for any parameter.
    fn is_negative(&mut self) -> Parsed<'t, Condition> {
        self.expect("(")?;
        let (place, name) = (self.here(), self.until(')')?);
        let factors: Vec<FactorId> = if name.is_empty() {
            (0..self.parameters.all.len()).collect()
        } else {
            self.known(place, &name).into_iter().collect()
        };
        let mut tests = Vec::new();
        for id in factors {
            let values = &self.parameters.all[id].values;
            self.charge(place, values.len())?;
            tests.push(Condition::one_of(
                id,
                (0..).zip(values).filter(|(_, value)| value.is_invalid).map(|(value, _)| value),
            ));
        }
        Ok(Condition::any(tests))
    }

    fn term(&mut self) -> Parsed<'t, Condition> {
        let (place, subject) = (self.here(), self.name()?);
        let own = subject.map(|id| self.operands(id)).unwrap_or_default();
        self.charge(place, own.len())?;
        let is_negated = self.take("NOT");
        let passing: Vec<bool> = if self.take("IN") {
            self.expect("{")?;
            let listed = self.separated(",", Self::value)?;
            self.expect("}")?;
            self.charge(place, own.len() * listed.len())?;
            listed.iter().try_for_each(|(place, value)| check_alike(place, &own, value))?;
            own.iter().map(|own| listed.iter().any(|(_, value)| value == own)).collect()
        } else if self.take("LIKE") {
            let (place, pattern) = self.value()?;
            let (Operand::Text(pattern), None | Some(Operand::Text(_))) = (&pattern, own.first())
            else {
                return Err(Located::new(place, "`LIKE` compares text, and no numbers"));
            };
            own.iter()
                .map(|own| matches!(own, Operand::Text(text) if is_like(text, pattern)))
                .collect()
        } else {
            let relation = RELATIONS.into_iter().find(|(token, _)| !is_negated && self.take(token));
            let Some((_, relation)) = relation else {
                return Err(Located::new(
                    self.here(),
                    "expected `=`, `<>`, `<`, `<=`, `>`, `>=`, `IN`, `LIKE`, `NOT IN` or `NOT LIKE`",
                ));
            };
            if self.here().starts_with('[') {
                return self.comparison(subject, &own, relation);
            }
            let (place, value) = self.value()?;
            check_alike(place, &own, &value)?;
            own.iter().map(|own| own.partial_cmp(&value).is_some_and(relation)).collect()
        };
        if own.len() > 1 && passing.iter().all(|&passes| passes == passing[0]) {
            self.warnings.push(Located::new(
                place,
                format!(
                    "this is true of {} value",
                    if passing[0] != is_negated { "every" } else { "no" }
                ),
            ));
        }
        let values =
            (0..).zip(passing).filter(|&(_, passes)| passes != is_negated).map(|(value, _)| value);
        Ok(Condition::one_of(subject.unwrap_or(0), values))
    }

    /// Reads the second name of `[A] < [B]`.
    fn comparison(
        &mut self,
        subject: Option<FactorId>,
        own: &[Operand],
        relation: Relation,
    ) -> Parsed<'t, Condition> {
        let place = self.here();
        let (Some(subject), Some(object)) = (subject, self.name()?) else {
            return Ok(Condition::constant(true));
        };
        if subject == object {
            return Err(Located::new(place, "a parameter cannot be compared with itself"));
        }
        let others = self.operands(object);
        check_alike(place, own, &others[0])?;
        self.charge(place, 10 * own.len() * others.len())?;
        let case = |(value, own): (ValueId, &Operand)| {
            let fitting = (0..)
                .zip(&others)
                .filter(|(_, other)| own.partial_cmp(other).is_some_and(relation));
            Condition::is(subject, value)
                & Condition::one_of(object, fitting.map(|(other, _)| other))
        };
        Ok(Condition::any((0..).zip(own).map(case)))
    }

    fn charge(&mut self, place: &'t str, work: usize) -> Parsed<'t, ()> {
        self.work += work;
        if self.work > MAX_WORK {
            Err(Located::new(place, format!("the constraints compare more than {MAX_WORK} values")))
        } else {
            Ok(())
        }
    }

    fn operands(&self, id: FactorId) -> Vec<Operand> {
        let parameter = &self.parameters.all[id];
        match &parameter.numbers {
            Some(numbers) => numbers.iter().copied().map(Operand::Number).collect(),
            None => parameter
                .values
                .iter()
                .map(|value| Operand::Text(self.parameters.syntax.key(&value.names[0])))
                .collect(),
        }
    }

    /// Reads `[Name]`. It is `None` if there is no such parameter.
    fn name(&mut self) -> Parsed<'t, Option<FactorId>> {
        let place = self.here();
        if !self.take("[") {
            return Err(Located::new(
                place,
                "expected a parameter's name in brackets, such as `[Size]`; all parameters come before the constraints",
            ));
        }
        self.until(']').map(|name| self.known(place, &name))
    }

    fn known(&mut self, place: &'t str, name: &str) -> Option<FactorId> {
        let id = self.parameters.find(name.trim());
        if id.is_none()
            && !std::mem::replace(&mut self.has_unknown_name, true)
            && self.warnings.len() < 100
        {
            self.warnings.push(Located::new(
                place,
                format!("this constraint is skipped, because {}", self.parameters.unknown(name)),
            ));
        }
        id
    }

    fn value(&mut self) -> Parsed<'t, (&'t str, Operand)> {
        let place = self.here();
        if self.take("\"") {
            return Ok((place, Operand::Text(self.parameters.syntax.key(&self.until('"')?))));
        }
        let digits = place
            .bytes()
            .take(400)
            .take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte))
            .count();
        let Some((length, number)) =
            (1..=digits).rev().find_map(|length| Some((length, number(&place[..length])?)))
        else {
            return Err(Located::new(
                place,
                "expected a number, or text in straight double quotes",
            ));
        };
        self.rest = &place[length..];
        Ok((place, Operand::Number(number)))
    }

    /// Reads through the next `end`, and returns what stood before it, with its escapes resolved.
    fn until(&mut self, end: char) -> Parsed<'t, String> {
        let (mut text, mut letters) = (String::new(), self.rest.char_indices());
        while let Some((at, letter)) =
            letters.next().filter(|&(_, letter)| letter != '\n' || end == ')')
        {
            match letter {
                _ if letter == end => {
                    self.rest = &self.rest[at + 1..];
                    return Ok(text);
                }
                '\\' => match letters.next() {
                    Some((_, escaped @ ('\\' | '"' | ']'))) => text.push(escaped),
                    _ => {
                        return Err(Located::new(
                            &self.rest[at..],
                            "a backslash must be followed by `\\`, `\"` or `]`",
                        ));
                    }
                },
                _ => text.push(letter),
            }
        }
        Err(Located::new(self.rest, format!("there is no closing `{end}`")))
    }
}

fn check_alike<'t>(place: &'t str, own: &[Operand], other: &Operand) -> Parsed<'t, ()> {
    match (own.first(), other) {
        (Some(Operand::Number(_)), Operand::Text(_)) => {
            Err(Located::new(place, "the parameter's values are all numbers, and this is text"))
        }
        (Some(Operand::Text(_)), Operand::Number(_)) => {
            Err(Located::new(place, "the parameter's values are text, and this is a number"))
        }
        _ => Ok(()),
    }
}

/// Whether `text` matches `pattern`, in which `*` is any letters and `?` is one.
fn is_like(text: &str, pattern: &str) -> bool {
    wildmatch::WildMatch::new(pattern).matches(text)
}

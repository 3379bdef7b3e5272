//! The reader for DIMACS, in which feature models are exported for SAT solvers.
//!
//! ```text
//! c 1 tls            names, if there are any
//! c 2 http2
//! p cnf 3 2          the numbers of variables and of clauses
//! -2 3 0             each clause, up to a zero: `http2` is off, or the helper 3 is on
//! -3 1 0
//! ```

use std::collections::BTreeMap;

use ct_core::{Condition, FactorId, ValueId};

use super::parameters::{Parameters, Values};
use super::parsed::{ParsedConstraint, ParsedModel, ParsedValue, Type};
use super::source::{Located, Parsed, Source, Warnings};
use super::syntax::Syntax;
use crate::formats::text_file::has_extension;

/// The most variables, with the helpers. The generator keeps a few bits for each two of their values.
const MAX_VARIABLES: usize = 20_000;

/// The values of every variable.
const LABELS: [&str; 2] = ["off", "on"];

/// The line `p cnf 3 2`.
struct Problem<'t> {
    place: &'t str,
    variables: usize,
    clauses: usize,
}

/// Whether `source` is in this format, by its extension.
pub(super) fn is_in(source: &Source) -> bool {
    ["cnf", "dimacs"].iter().any(|extension| has_extension(source.path, extension))
}

/// Reads a whole file.
pub(super) fn read<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    strength: usize,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, ParsedModel<'t>> {
    // Some collections end each file with a line `%`, and then a stray zero.
    let lines = source.text.lines().map(str::trim).take_while(|&line| line != "%");
    let (comments, lines): (Vec<&str>, Vec<&str>) =
        lines.filter(|line| !line.is_empty()).partition(|line| line.starts_with('c'));
    let problem = Problem::of(lines.first().copied().unwrap_or(source.end()))?;
    let mut names = names(&comments, &problem)?;
    if names.is_empty() {
        names.extend(
            (1..=problem.variables).map(|number| (number, (problem.place, number.to_string()))),
        );
    }

    let mut parameters = Parameters::new(Syntax { case_sensitive: true, ..*syntax });
    for (place, name) in names.values() {
        let mut values = Values::default();
        for label in LABELS {
            let value = ParsedValue { names: vec![label.into()], weight: 1, is_invalid: false };
            values.add(place, value, warnings)?;
        }
        parameters.add(place, name, Type::Variable, values)?;
    }
    let helpers = (1..=problem.variables).filter(|number| !names.contains_key(number));
    let mut factors = vec![0; problem.variables + 1];
    for (factor, number) in names.keys().copied().chain(helpers).enumerate() {
        factors[number] = factor;
    }

    let constraints = clauses(&lines[1..], &factors)?;
    if constraints.len() != problem.clauses {
        let message = format!(
            "this says {} clauses, and the file has {}",
            problem.clauses,
            constraints.len()
        );
        return Err(Located::new(problem.place, message));
    }
    Ok(ParsedModel {
        helpers: problem.variables - names.len(),
        constraints,
        ..ParsedModel::new(parameters.factors, strength)
    })
}

impl<'t> Problem<'t> {
    fn of(line: &'t str) -> Parsed<'t, Self> {
        let words = Vec::from_iter(line.split_whitespace());
        let ["p", "cnf", variables, clauses] = words[..] else {
            return Err(Located::new(
                line,
                "expected `p cnf VARIABLES CLAUSES`, before all clauses",
            ));
        };
        let count = |word: &'t str| word.parse().or(Err(Located::new(word, "expected a count")));
        let problem =
            Problem { place: line, variables: count(variables)?, clauses: count(clauses)? };
        if !(1..=MAX_VARIABLES).contains(&problem.variables) {
            return Err(Located::new(
                variables,
                format!("there must be from 1 to {MAX_VARIABLES} variables"),
            ));
        }
        Ok(problem)
    }
}

/// The place and the text of the name of each variable that has one, by its number.
fn names<'t>(
    comments: &[&'t str],
    problem: &Problem,
) -> Parsed<'t, BTreeMap<usize, (&'t str, String)>> {
    let mut names = BTreeMap::new();
    for &line in comments {
        let Some((number, name)) = line[1..].trim_start().split_once(char::is_whitespace) else {
            continue;
        };
        // `c 7$ name` is how some tools describe a helper of their own.
        let Ok(number) = number.parse::<usize>() else { continue };
        if !(1..=problem.variables).contains(&number) {
            let message =
                format!("this names the variable {number}, and there are {}", problem.variables);
            return Err(Located::new(line, message));
        }
        if let Some((_, earlier)) = names.insert(number, (line, name.trim().to_owned())) {
            return Err(Located::new(
                line,
                format!("the variable {number} is named `{earlier}` already"),
            ));
        }
    }
    Ok(names)
}

/// The clauses in `lines`. `factors` has the position in the model of each variable, by its number.
fn clauses<'t>(lines: &[&'t str], factors: &[FactorId]) -> Parsed<'t, Vec<ParsedConstraint<'t>>> {
    let mut clauses = Vec::new();
    let mut literals = Vec::new();
    let mut start = None;
    for word in lines.iter().flat_map(|line| line.split_whitespace()) {
        let place = *start.get_or_insert(word);
        let number: isize =
            word.parse().or(Err(Located::new(word, "expected a variable's number, or 0")))?;
        if number == 0 {
            let condition = Condition::any(literals.drain(..));
            clauses.push(ParsedConstraint { place, condition, divisions: Vec::new() });
            start = None;
        } else if let Some(&factor) = factors.get(number.unsigned_abs()) {
            literals.push(Condition::is(factor, ValueId::from(number > 0)));
        } else {
            return Err(Located::new(
                word,
                format!("there are only {} variables", factors.len() - 1),
            ));
        }
    }
    match start {
        Some(place) => Err(Located::new(place, "this clause has no 0 at its end")),
        None => Ok(clauses),
    }
}

//! A line such as `{ A, B, C } @ 3`, which gives some parameters a strength of their own.

use ct_core::{FactorId, Group, MAX_STRENGTH};

use super::parameter::Parameters;
use crate::formats::model::source::{Located, Parsed, Warnings};

const EXPECTED: &str = "a sub-model is written `{ A, B, C } @ 2`";

/// Whether `line` is meant as a sub-model, and not as a parameter whose name starts with a brace.
pub(super) fn starts_at(line: &str) -> bool {
    line.starts_with('{') && (line.contains('}') || !line.contains(':'))
}

/// Reads a sub-model. One that names an unknown parameter is skipped, as PICT does.
pub(super) fn read<'t>(
    line: &'t str,
    parameters: &Parameters,
    default_strength: usize,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, Option<Group>> {
    let (list, suffix) = match line[1..].split_once('}') {
        Some((list, suffix)) if !list.trim().is_empty() => (list, suffix.trim()),
        _ => return Err(Located::new(line, EXPECTED)),
    };
    let strength = if suffix.is_empty() {
        default_strength
    } else {
        read_order(suffix).ok_or_else(|| Located::new(suffix, EXPECTED))?
    };

    // Commas work here whatever separates the values.
    let factors = match members(list, ',', parameters) {
        Ok(factors) => factors,
        Err(unknown_name) => match members(list, parameters.syntax.separator, parameters) {
            Ok(factors) => factors,
            Err(_) => {
                let reason = parameters.describe_unknown(unknown_name);
                warnings.add(unknown_name, format!("this sub-model is skipped, because {reason}"));
                return Ok(None);
            }
        },
    };
    // An order that takes in all the members asks for their product, which has no such limit.
    if strength > MAX_STRENGTH && strength < factors.len() {
        return Err(Located::new(suffix, format!("the order must be at most {MAX_STRENGTH}")));
    }
    Ok(Some(Group { strength, factors }))
}

/// Reads `@ 3`.
fn read_order(suffix: &str) -> Option<usize> {
    let order = suffix.strip_prefix('@')?.trim().parse().ok()?;
    (order > 0).then_some(order)
}

/// The parameters in `list`, in order and each once, or else the first name that is unknown.
fn members<'t>(
    list: &'t str,
    separator: char,
    parameters: &Parameters,
) -> Result<Vec<FactorId>, &'t str> {
    let mut factors = Vec::new();
    for name in list.split(separator).map(str::trim) {
        factors.push(parameters.find(name).ok_or(name)?);
    }
    factors.sort_unstable();
    factors.dedup();
    Ok(factors)
}

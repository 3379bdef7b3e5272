//! A line such as `{ A, B, C } @ 3`, which gives some parameters a strength of their own.

use ct_core::Group;

use crate::formats::model::parameters::Parameters;
use crate::formats::model::source::{Located, Parsed, Warnings};

const EXPECTED: &str = "a sub-model is written `{ A, B, C } @ 2`";

/// Whether `line` is meant as a sub-model, and not as a parameter whose name starts with a brace.
pub(super) fn starts_at(line: &str) -> bool {
    line.starts_with('{') && (line.contains('}') || !line.contains(':'))
}

/// Reads a sub-model. One that names a parameter which is commented out is skipped.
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
    let separator = if list.contains(',') { ',' } else { parameters.syntax.separator };
    let names = list.trim().split(separator).map(|name| (name.trim_start(), name));
    parameters.group(line, names, strength, "sub-model", warnings)
}

/// Reads `@ 3`.
fn read_order(suffix: &str) -> Option<usize> {
    let order = suffix.strip_prefix('@')?.trim().parse().ok()?;
    (order > 0).then_some(order)
}

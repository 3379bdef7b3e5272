//! A line such as `Size: 1, 10 (5), many|lots, ~-1, <Other>`.

use crate::formats::model::parameters::{Parameters, Values};
use crate::formats::model::parsed::{ParsedValue, Type};
use crate::formats::model::source::{Located, Parsed, Warnings};
use crate::formats::model::syntax::Syntax;
use crate::formats::number::number;

/// The line of a parameter, in its parts.
pub(super) struct Declaration<'t> {
    pub(super) name: &'t str,
    /// The strength that it asks for with `Name @ 3`, or 0.
    order: usize,
    values: &'t str,
}

impl<'t> Declaration<'t> {
    pub(super) fn of(line: &'t str, syntax: &Syntax) -> Option<Self> {
        // PICT also takes `Size, 1, 10, 100`.
        let (head, values) = line.split_once(':').or_else(|| line.split_once(syntax.separator))?;
        let (name, order) = split_order(head).unwrap_or((head, 0));
        Some(Declaration { name, order, values })
    }
}

/// Adds the parameter of `line`, and returns the strength that it asks for, or 0.
pub(super) fn read<'t>(
    line: &'t str,
    parameters: &mut Parameters<'t>,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, usize> {
    let Some(declaration) = Declaration::of(line, &parameters.syntax) else {
        let message = "expected a parameter with its values, such as `Size: 1, 10, 100`";
        return Err(Located::new(line, message));
    };
    if line.ends_with(';') && declaration.name.contains(['=', '<', '>']) {
        let message =
            "this looks like a constraint, whose names need brackets, as in `[Size] > 1;`";
        return Err(Located::new(line, message));
    }
    let items: Vec<&str> =
        declaration.values.split(parameters.syntax.separator).map(str::trim).collect();
    let mut values = Values::default();
    for item in &items {
        for value in read_item(item, parameters) {
            values.add(item, value, warnings)?;
        }
    }
    // Anywhere else it is plainly meant, as for a flag that may be absent.
    if let Some(last) = items.last().filter(|last| last.is_empty()) {
        warnings.add(last, "this value is the empty text; if that is meant, list it first");
    }
    parameters.add(line, declaration.name, Type::Inferred, values)?;
    Ok(declaration.order)
}

/// One value, or for `<Other>` all those of an earlier parameter.
fn read_item(item: &str, parameters: &Parameters) -> Vec<ParsedValue> {
    let enclosed = item.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    match enclosed.and_then(|name| parameters.find(name)) {
        Some(other) => parameters.factors[other].values.clone(),
        None => vec![read_value(item, &parameters.syntax)],
    }
}

/// Reads `~name|alias (weight)`, of which only the name is needed.
fn read_value(item: &str, syntax: &Syntax) -> ParsedValue {
    let (marked, weight) = split_weight(item).unwrap_or((item, 1));
    let unmarked = marked.strip_prefix(syntax.invalid_prefix);
    let aliases = unmarked.unwrap_or(marked).split(syntax.alias_separator);
    let names = aliases.map(|name| name.trim().to_owned()).collect();
    ParsedValue { names, weight, is_invalid: unmarked.is_some() }
}

/// Splits `Name @ 3`. Before anything but a number, `@` is a part of the name.
fn split_order(head: &str) -> Option<(&str, usize)> {
    let (name, order) = head.split_once('@')?;
    let order = number(order.trim())?;
    Some((name, order as usize))
}

/// Splits `value (5)`. Around anything but a number from 1 up, parentheses are a part of the value.
fn split_weight(item: &str) -> Option<(&str, u32)> {
    let (value, weight) = item.strip_suffix(')')?.rsplit_once('(')?;
    let weight = number(weight.trim())?;
    (weight >= 1.0).then_some((value, weight as u32))
}

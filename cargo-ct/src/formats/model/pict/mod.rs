//! The reader for the format of Microsoft's PICT, which calls a factor a parameter.
//!
//! ```text
//! OS: Windows|Win (3), Linux, ~none        parameters, one to a line
//! Size: 1, 10, 100
//! { OS, Size } @ 2                         sub-models, one to a line
//! IF [OS] = "Linux" THEN [Size] > 1;       constraints, from the first one to the end of the file
//! ```

mod constraint;
mod parameter;
mod sub_model;

use super::parameters::Parameters;
use super::parsed::ParsedModel;
use super::source::{Located, Parsed, Source, Warnings};
use super::syntax::Syntax;
use parameter::Declaration;

const COMMENT_MARK: &str = "#";

/// Reads a whole file. A parameter's own order may raise `strength`.
pub(super) fn read<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    strength: usize,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, ParsedModel<'t>> {
    let mut parameters = Parameters::new(*syntax);
    let mut highest_order = 0;
    let mut sub_model_lines = Vec::new();
    let mut constraint_text = source.end();
    for line in source.text.lines().map(str::trim) {
        if line.starts_with(COMMENT_MARK) {
            if let Some(declaration) =
                Declaration::of(line.trim_start_matches(COMMENT_MARK), syntax)
            {
                parameters.comment_out(declaration.name);
            }
            continue;
        }
        if line.is_empty() {
            continue;
        }
        if constraint::starts_at(line) {
            constraint_text = source.starting_at(line);
            break;
        }
        if sub_model::starts_at(line) {
            // It may name parameters that come after it.
            sub_model_lines.push(line);
        } else {
            highest_order = highest_order.max(parameter::read(line, &mut parameters, warnings)?);
        }
    }

    let mut groups = Vec::new();
    for line in sub_model_lines {
        if let Some(group) = sub_model::read(line, &parameters, strength, warnings)? {
            groups.push(group);
        }
    }
    if parameters.factors.is_empty() {
        let message = "expected a parameter, such as `Size: 1, 10, 100`";
        return Err(Located::new(constraint_text, message));
    }
    let constraints = constraint::read_all(constraint_text, &parameters, warnings)?;
    let strength = strength.max(highest_order);
    Ok(ParsedModel { constraints, groups, ..ParsedModel::new(parameters.factors, strength) })
}

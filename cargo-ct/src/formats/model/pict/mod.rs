//! Model files in the format of Microsoft's PICT.

mod constraint;
mod parameter;
mod source;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, anyhow};
use ct_core::{Error, Factor, Group, MAX_FACTORS, MAX_STRENGTH, Model, Row, Schema, ValueId};

use crate::formats::model::Syntax;
use crate::message::hint;
use crate::message::warn;
use parameter::Parameter;
use source::{Located, Source};

const DEFAULT_STRENGTH: u16 = 2;

/// A model, with all the names that its file gives the values.
pub(crate) struct ModelFile {
    pub(crate) model: Model,
    pub(crate) name: String,
    parameters: Vec<Parameter>,
    syntax: Syntax,
}

impl ModelFile {
    /// Reads the file, and prints its warnings.
    pub(crate) fn load(path: &Path, syntax: &Syntax, strength: Option<u16>) -> Result<Self> {
        let text = crate::formats::text_file::read(path)?;
        let source = Source { name: &path.to_string_lossy(), text: &text };
        let mut warnings = Vec::new();
        let parsed =
            parse(&source, syntax, strength.unwrap_or(DEFAULT_STRENGTH).into(), &mut warnings);
        warnings.iter().take(20).for_each(|warning| warn(source.show(warning)));
        parsed.map_err(|error| anyhow!(source.show(&error)))
    }

    /// `name` in the form in which names are compared.
    pub(crate) fn key(&self, name: &str) -> String {
        self.syntax.key(name)
    }

    /// Every name of each value of `factor`, the main one first.
    pub(crate) fn names(&self, factor: usize) -> impl Iterator<Item = (ValueId, &[String])> {
        (0..).zip(self.parameters[factor].values.iter().map(|value| &value.names[..]))
    }

    /// `name`, as an invalid value is written.
    pub(crate) fn mark_invalid(&self, name: &str) -> String {
        format!("{}{name}", self.syntax.invalid_prefix)
    }

    /// The names of the values in `rows`. A value with aliases takes them in turn.
    pub(crate) fn spell(&self, rows: &[Row]) -> Vec<Vec<&str>> {
        let mut uses: Vec<Vec<usize>> =
            self.model.levels().into_iter().map(|count| vec![0; count]).collect();
        let mut name = |(factor, &value): (usize, &ValueId)| {
            let (names, uses) = (
                &self.parameters[factor].values[usize::from(value)].names,
                &mut uses[factor][usize::from(value)],
            );
            *uses += 1;
            names[(*uses - 1) % names.len()].as_str()
        };
        rows.iter().map(|row| row.iter().enumerate().map(&mut name).collect()).collect()
    }
}

fn parse<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    strength: usize,
    warnings: &mut Vec<Located<'t>>,
) -> Result<ModelFile, Located<'t>> {
    let mut lines = source
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .peekable();
    let (mut parameters, mut sub_models) = (parameter::Parameters::new(syntax), Vec::new());
    while let Some(line) = lines.next_if(|line| !constraint::starts_one(line)) {
        if line.starts_with('{') && (line.contains('}') || !line.contains(':')) {
            sub_models.push(line);
        } else if parameters.all.len() == MAX_FACTORS {
            return Err(Located::new(
                line,
                format!("a model may have at most {MAX_FACTORS} parameters"),
            ));
        } else {
            parameters.add(line, warnings)?;
        }
    }
    let groups = sub_models
        .into_iter()
        .filter_map(|line| sub_model(line, &parameters, strength, warnings).transpose());
    let groups = groups.collect::<Result<_, _>>()?;
    let start = lines.next().unwrap_or(&source.text[source.text.len()..]);
    if parameters.all.is_empty() {
        return Err(Located::new(start, "expected a parameter, such as `Size: 1, 10, 100`"));
    }
    let (places, constraints): (Vec<&str>, _) =
        constraint::parse(&source.text[source.offset(start)..], &parameters, warnings)?
            .into_iter()
            .unzip();
    let factor = |parameter: &Parameter| Factor {
        name: parameter.name.clone(),
        values: parameter
            .values
            .iter()
            .map(|value| ct_core::Value {
                label: value.names[0].clone(),
                weight: value.weight,
                invalid: value.is_invalid,
            })
            .collect(),
        only_if: None,
    };
    let strength =
        parameters.all.iter().filter_map(|parameter| parameter.order).fold(strength, usize::max);
    let model = Model {
        factors: parameters.all.iter().map(factor).collect(),
        constraints,
        strength,
        groups,
        included: Vec::new(),
    };
    let mut space = model.space().map_err(|error| match &error {
        Error::Unsatisfiable { constraints } if !constraints.is_empty() => {
            let lines: Vec<String> =
                constraints.iter().map(|&at| source.position(places[at]).0.to_string()).collect();
            Located::new(
                places[constraints[constraints.len() - 1]],
                format!("{error}; those to blame start on line {}", lines.join(", ")),
            )
        }
        _ => Located::new(&source.text[..0], error.to_string()),
    })?;
    for (id, parameter) in parameters.all.iter().enumerate() {
        for (_, value) in (0..)
            .zip(&parameter.values)
            .filter(|&(value, _)| !space.is_possible(&Schema::new([(id, value)])))
        {
            warnings.push(Located::new(
                parameters.lines[id],
                format!("the constraints allow no row with the value `{}`", value.names[0]),
            ));
        }
    }
    let name =
        Path::new(source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(ModelFile { model, name, parameters: parameters.all, syntax: *syntax })
}

/// Reads `{ A, B, C } @ 3`. One that names an unknown parameter is skipped, as PICT does.
fn sub_model<'t>(
    line: &'t str,
    parameters: &parameter::Parameters,
    strength: usize,
    warnings: &mut Vec<Located<'t>>,
) -> Result<Option<Group>, Located<'t>> {
    let (inside, after) = line[1..].split_once('}').unwrap_or_default();
    let order = after
        .trim()
        .strip_prefix('@')
        .and_then(|order| order.trim().parse().ok())
        .filter(|&order| order > 0);
    if inside.trim().is_empty() || (order.is_none() && !after.trim().is_empty()) {
        return Err(Located::new(
            if inside.trim().is_empty() { line } else { after.trim() },
            "a sub-model is written `{ A, B, C } @ 2`",
        ));
    }
    let members = |separator: char| {
        inside
            .split(separator)
            .map(str::trim)
            .map(|name| parameters.find(name).ok_or(name))
            .collect::<Result<Vec<_>, _>>()
    };
    match members(',').or_else(|name| members(parameters.syntax.separator).or(Err(name))) {
        Ok(mut factors) => {
            factors.sort_unstable();
            factors.dedup();
            let strength = order.unwrap_or(strength);
            if strength > MAX_STRENGTH && strength < factors.len() {
                return Err(Located::new(
                    after.trim(),
                    format!("the order must be at most {MAX_STRENGTH}"),
                ));
            }
            Ok(Some(Group { strength, factors }))
        }
        Err(name) => {
            warnings.push(Located::new(
                name,
                format!("this sub-model is skipped, because {}", parameters.unknown(name)),
            ));
            Ok(None)
        }
    }
}

impl parameter::Parameters<'_, '_> {
    /// That there is no parameter of this name.
    fn unknown(&self, name: &str) -> String {
        format!(
            "there is no parameter `{name}`{}",
            hint(name, self.all.iter().take(1_000).map(|parameter| &*parameter.name))
        )
    }
}

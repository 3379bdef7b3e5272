//! Model files, whatever their format.
//!
//! A reader, such as [`pict`], turns text into a [`ParsedModel`] and knows nothing else. All the
//! rest is shared: the positions in messages, the checks, and the aliases of values.

mod check;
mod parsed;
mod pict;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Result, anyhow};
use ct_core::{Choice, Model, Row};

use super::text_file;
use crate::message::warn;
use parsed::{ParsedModel, ParsedValue};
use source::{Parsed, Source, Warnings};
pub(crate) use syntax::Syntax;

/// The strength if none is asked for: all pairs.
const DEFAULT_STRENGTH: u16 = 2;

/// A model, with all the names that its file gives the values.
pub(crate) struct ModelFile {
    /// Its labels are the values' main names.
    pub(crate) model: Model,
    /// The file's name, less its extension.
    pub(crate) name: String,
    /// The values of each factor.
    values: Vec<Vec<ParsedValue>>,
    syntax: Syntax,
}

impl ModelFile {
    /// Reads the file, and prints its warnings.
    pub(crate) fn load(path: &Path, syntax: &Syntax, strength: Option<u16>) -> Result<Self> {
        let text = text_file::read(path)?;
        let source = Source { path, text: &text };
        let strength = usize::from(strength.unwrap_or(DEFAULT_STRENGTH));
        let mut warnings = Warnings::default();
        let file = Self::parse(&source, syntax, strength, &mut warnings);
        for warning in warnings.all() {
            warn(source.show(warning));
        }
        file.map_err(|error| anyhow!(source.show(&error)))
    }

    fn parse<'t>(
        source: &Source<'t>,
        syntax: &Syntax,
        strength: usize,
        warnings: &mut Warnings<'t>,
    ) -> Parsed<'t, Self> {
        let parsed: ParsedModel = pict::read(source, syntax, strength, warnings)?;
        let model = check::checked_model(&parsed, source, warnings)?;
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let values = parsed.factors.into_iter().map(|factor| factor.values).collect();
        Ok(ModelFile { model, name, values, syntax: *syntax })
    }

    /// `name` in the form in which names are compared.
    pub(crate) fn key(&self, name: &str) -> String {
        self.syntax.key(name)
    }

    /// Every name of a value, the main one first.
    pub(crate) fn names(&self, choice: Choice) -> &[String] {
        &self.values[choice.factor][usize::from(choice.value)].names
    }

    /// `name`, as an invalid value is written.
    pub(crate) fn mark_invalid(&self, name: &str) -> String {
        format!("{}{name}", self.syntax.invalid_prefix)
    }

    /// The names of the values in `rows`. A value with aliases takes them in turn.
    pub(crate) fn spell(&self, rows: &[Row]) -> Vec<Vec<&str>> {
        let mut uses: Vec<Vec<usize>> =
            self.values.iter().map(|values| vec![0; values.len()]).collect();
        let mut spelled_rows = Vec::new();
        for row in rows {
            let mut spelled = Vec::new();
            for (factor, &value) in row.iter().enumerate() {
                let names = self.names(Choice { factor, value });
                let turn = &mut uses[factor][usize::from(value)];
                spelled.push(names[*turn % names.len()].as_str());
                *turn += 1;
            }
            spelled_rows.push(spelled);
        }
        spelled_rows
    }
}

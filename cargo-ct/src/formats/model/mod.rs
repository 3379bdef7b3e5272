//! Model files, whatever their format.
//!
//! A reader, [`pict`], [`dimacs`] or one of [`acts`], turns text into a [`ParsedModel`]. All the rest is shared:
//! the rules for parameters, what constraints mean, the positions in messages, the checks, and the
//! aliases of values.

mod acts;
mod aliases;
mod check;
mod constraint;
mod dimacs;
mod parameters;
mod parsed;
mod pict;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use ct_core::{Coverage, FactorId, Model, Row};

use super::text_file;
use crate::message::warn;
use aliases::Aliases;
use parsed::ParsedModel;
use source::{Parsed, Source, Warnings};
pub(crate) use syntax::Syntax;

/// The strength if none is asked for: all pairs.
const DEFAULT_STRENGTH: usize = 2;

/// A model, with all the names that its file gives the values.
pub(crate) struct ModelFile {
    /// What is to be covered. Its labels are the values' main names.
    pub(crate) model: Model,
    /// The same with each alias as a value of its own. Rows that are run, read or printed are its.
    pub(crate) spelled: Model,
    pub(crate) aliases: Aliases,
    /// The file's name, less its extension.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    /// The rows that the file has, as the text of a table.
    pub(crate) test_set: Option<String>,
    pub(crate) syntax: Syntax,
    /// The line on which each constraint starts.
    pub(crate) constraint_lines: Vec<usize>,
}

impl ModelFile {
    /// Reads the file, and prints its warnings.
    pub(crate) fn load(path: &Path, syntax: &Syntax, strength: Option<u16>) -> Result<Self> {
        let text = text_file::read(path)?;
        let source = Source { path, text: &text };
        let mut warnings = Warnings::default();
        let file = Self::parse(&source, syntax, strength.map(usize::from), &mut warnings);
        for warning in warnings.kept() {
            warn(source.show(warning));
        }
        if warnings.left_out > 0 {
            warn(format!("{} has {} more warnings", path.display(), warnings.left_out));
        }
        file.map_err(|error| anyhow!(source.show(&error)))
    }

    fn parse<'t>(
        source: &Source<'t>,
        syntax: &Syntax,
        strength: Option<usize>,
        warnings: &mut Warnings<'t>,
    ) -> Parsed<'t, Self> {
        let parsed = read(source, syntax, strength, warnings)?;
        let model = check::checked_model(&parsed, source, warnings)?;
        let (aliases, spelled) = Aliases::new(&parsed.factors, &model);
        Ok(ModelFile {
            model,
            spelled,
            aliases,
            name: source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            path: source.path.to_owned(),
            constraint_lines: source.lines_of(parsed.constraints.iter().map(|each| each.place)),
            test_set: parsed.test_set,
            syntax: *syntax,
        })
    }

    /// The factor that the user calls `name`.
    pub(crate) fn factor(&self, name: &str) -> Option<FactorId> {
        let key = self.syntax.key(name);
        let exact = self.factor_names().position(|known| known == name);
        exact.or_else(|| self.factor_names().position(|known| self.syntax.key(known) == key))
    }

    /// The names of the factors, in order.
    pub(crate) fn factor_names(&self) -> impl Iterator<Item = &str> {
        self.model.factors.iter().map(|factor| factor.name.as_str())
    }

    /// What `rows` of the spelled model cover, with at most so many `examples` of what they miss.
    pub(crate) fn coverage<'r>(
        &self,
        rows: impl IntoIterator<Item = &'r Row>,
        examples: usize,
    ) -> Result<Coverage> {
        Ok(Coverage::measure(&self.model, &self.aliases.fold_all(rows), examples)?)
    }
}

/// Hands `source` to the reader of its format.
fn read<'t>(
    source: &Source<'t>,
    syntax: &Syntax,
    asked: Option<usize>,
    warnings: &mut Warnings<'t>,
) -> Parsed<'t, ParsedModel<'t>> {
    let strength = asked.unwrap_or(DEFAULT_STRENGTH);
    if dimacs::is_in(source) {
        dimacs::read(source, syntax, strength, warnings)
    } else if acts::xml::is_in(source) {
        acts::xml::read(source, syntax, asked, DEFAULT_STRENGTH, warnings)
    } else if acts::text::is_in(source.text) {
        acts::text::read(source, syntax, strength, warnings)
    } else {
        pict::read(source, syntax, strength, warnings)
    }
}

//! Finding a table's header, its delimiter and the column of each factor.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};
use ct_core::FactorId;

use super::columns::{is_heading, is_of_results};
use super::line::{self, Line};
use super::lookup::Lookup;
use crate::formats::text_file::has_extension;

/// The header is looked for among this many lines, which leaves room for any title above it.
const MAX_TITLE_LINES: usize = 50;

/// The line that names a table's columns.
pub(super) struct Header {
    pub(super) line: Line,
    pub(super) delimiter: u8,
    /// For each factor, its column if it has one.
    pub(super) factor_columns: Vec<Option<usize>>,
}

/// How much a line looks like the header. The first field counts most.
#[derive(Default, PartialEq, PartialOrd)]
struct Likeness {
    factors_named: usize,
    has_results: bool,
}

impl Header {
    /// The header is the line, and the delimiter the one, that names the most factors.
    pub(super) fn find(text: &str, path: &Path, lookup: &Lookup) -> Result<Self> {
        let mut best = None;
        let mut best_likeness = Likeness::default();
        for delimiter in delimiters(path) {
            for line in line::split(text, delimiter).take(MAX_TITLE_LINES) {
                let likeness = likeness(&line, lookup);
                if likeness.factors_named > 0 && likeness > best_likeness {
                    best = Some((line, delimiter));
                    best_likeness = likeness;
                }
            }
        }
        let Some((line, delimiter)) = best else {
            bail!("{} has no header that names the model's factors", path.display());
        };
        Header::of(line, delimiter, path, lookup)
    }

    /// The header that `line` is.
    pub(super) fn of(line: Line, delimiter: u8, path: &Path, lookup: &Lookup) -> Result<Self> {
        let factor_columns = factor_columns(&line, path, lookup)?;
        Ok(Header { line, delimiter, factor_columns })
    }

    /// Whether every column is some factor's.
    pub(super) fn has_only_factors(&self) -> bool {
        self.factor_columns.iter().flatten().count() == self.line.cells.len()
    }

    /// The factor whose values are in `column`.
    pub(super) fn factor_in(&self, column: usize) -> Option<FactorId> {
        self.factor_columns.iter().position(|&own| own == Some(column))
    }

    /// The first column of this name that is no factor's.
    pub(super) fn column(&self, name: &str) -> Option<usize> {
        self.columns(name).next()
    }

    /// All such columns.
    pub(super) fn columns(&self, name: &str) -> impl Iterator<Item = usize> {
        (0..self.line.cells.len()).filter(move |&column| {
            is_heading(self.line.cell(column), name) && self.factor_in(column).is_none()
        })
    }
}

/// The delimiters to try. In a tie the first wins, which is the one that the extension promises.
fn delimiters(path: &Path) -> [u8; 4] {
    if has_extension(path, "tsv") { *b"\t,;|" } else { *b",;\t|" }
}

fn likeness(line: &Line, lookup: &Lookup) -> Likeness {
    let factors: HashSet<FactorId> =
        line.cells.iter().filter_map(|cell| lookup.factor(cell)).collect();
    let has_results = line.cells.iter().any(is_of_results);
    Likeness { factors_named: factors.len(), has_results }
}

fn factor_columns(header: &Line, path: &Path, lookup: &Lookup) -> Result<Vec<Option<usize>>> {
    let mut columns = vec![None; lookup.model.factors.len()];
    for (column, heading) in header.cells.iter().enumerate() {
        let Some(factor) = lookup.factor(heading) else { continue };
        // A factor may share its name with a column of results, which then comes second.
        if columns[factor].is_none() {
            columns[factor] = Some(column);
        } else if !is_of_results(heading) {
            let name = &lookup.model.factors[factor].name;
            bail!("{}:{}: there are two columns for `{name}`", path.display(), header.number);
        }
    }
    Ok(columns)
}

//! Rows as text, for programs and for spreadsheets.

use anyhow::Result;
use clap::ValueEnum;
use ct_core::Row;
use serde_json::Value;

use super::lookup::{Lookup, Marking};
use super::names::Escape;
use super::{formula, line};
use crate::formats::github;

/// A form in which rows are printed. The comments on the variants are the help of `--format`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Tab-separated, as PICT prints it
    Tsv,
    /// Comma-separated
    Csv,
    /// An array of objects
    Json,
    /// A matrix for GitHub Actions
    Github,
}

/// `rows` under the names of the factors.
pub(crate) fn render(format: Format, lookup: &Lookup, rows: &[Row]) -> Result<String> {
    let escape: Escape = match format {
        // PICT quotes nothing, so a cell cannot have a tab in it.
        Format::Tsv => |name| name.replace('\t', " "),
        Format::Csv => formula::escape_unless_flag,
        Format::Json | Format::Github => str::to_owned,
    };
    let mut lines = vec![lookup.headings(escape)?];
    for row in rows {
        if format == Format::Github {
            // A job hands its values straight to the system under test, which knows no marks.
            lines.push(lookup.model.labels(row).map(|(_, label)| label.to_owned()).collect());
        } else {
            lines.push(lookup.cells(row, Marking::Always, escape)?);
        }
    }
    Ok(match format {
        Format::Tsv => lines.iter().map(|line| line.join("\t") + "\n").collect(),
        Format::Csv => line::join(&lines, b',')?,
        Format::Json => format!("{}\n", Value::Array(objects(&lines))),
        Format::Github => format!("{}\n", github::matrix(objects(&lines))?),
    })
}

/// An object for each line but the first, which has the keys.
fn objects(lines: &[Vec<String>]) -> Vec<Value> {
    let object = |row: &Vec<String>| Value::from_iter(lines[0].iter().zip(row.iter().cloned()));
    lines[1..].iter().map(object).collect()
}

//! Writing rows for programs and for spreadsheets.

use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use crate::formats::github;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Format {
    /// Tab-separated, as PICT prints it
    Tsv,
    Csv,
    /// An array of objects
    Json,
    /// A matrix for GitHub Actions
    Github,
}

/// `cell`, marked as text if a spreadsheet would take it for a formula. Reading drops the mark.
pub(super) fn as_text(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@'])
        && cell.len() > 1
        && crate::formats::number::number(cell).is_none();
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

/// Prints `rows` under `names`.
pub(crate) fn print(format: Format, names: &[&str], rows: &[Vec<String>]) -> Result<()> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let header = [names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>()];
    let objects = || {
        rows.iter()
            .map(|row| Value::from_iter(names.iter().copied().zip(row.iter().cloned())))
            .collect()
    };
    match format {
        Format::Tsv => {
            if let Some(cell) = header.iter().chain(rows).flatten().find(|cell| cell.contains('\t'))
            {
                crate::message::warn(format!(
                    "{cell:?} has a tab in it, which is printed as a space"
                ));
            }
            let line = |row: &Vec<String>| {
                row.iter().map(|cell| cell.replace('\t', " ")).collect::<Vec<_>>().join("\t")
            };
            header.iter().chain(rows).try_for_each(|row| writeln!(out, "{}", line(row)))?;
        }
        Format::Csv => {
            // Programs read this too, so a flag such as `-O2`, which can call nothing, is left as it is.
            let is_harmless =
                |cell: &str| cell.starts_with(['-', '+']) && !cell.contains(['(', '|', '!']);
            let mut writer = csv::Writer::from_writer(Vec::new());
            for row in header.iter().chain(rows) {
                writer.write_record(
                    row.iter().map(
                        |cell| {
                            if is_harmless(cell) { cell.clone() } else { as_text(cell) }
                        },
                    ),
                )?;
            }
            out.write_all(&writer.into_inner()?)?;
        }
        Format::Json => writeln!(out, "{}", Value::Array(objects()))?,
        Format::Github => writeln!(out, "{}", github::matrix(objects()))?,
    }
    Ok(out.flush()?)
}

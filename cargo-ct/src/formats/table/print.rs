//! Printing rows for programs and for spreadsheets.

use std::io::{BufWriter, Write};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use super::formula;
use crate::formats::github;
use crate::message::warn;

/// A form in which rows are printed. The comments on the variants are the help of `--format`.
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

/// Prints `rows` under the `names` of their columns.
pub(crate) fn print(format: Format, names: &[String], rows: &[Vec<String>]) -> Result<()> {
    let mut lines = vec![names];
    lines.extend(rows.iter().map(Vec::as_slice));
    let mut out = BufWriter::new(std::io::stdout().lock());
    match format {
        Format::Tsv => out.write_all(tsv(&lines).as_bytes())?,
        Format::Csv => out.write_all(&csv(&lines)?)?,
        Format::Json => writeln!(out, "{}", Value::Array(objects(names, rows)))?,
        Format::Github => writeln!(out, "{}", github::matrix(objects(names, rows)))?,
    }
    Ok(out.flush()?)
}

/// PICT quotes nothing, so a cell cannot have a tab in it.
fn tsv(lines: &[&[String]]) -> String {
    if let Some(cell) = lines.iter().copied().flatten().find(|cell| cell.contains('\t')) {
        warn(format!("{cell:?} has a tab in it, which is printed as a space"));
    }
    let mut text = String::new();
    for line in lines {
        let cells: Vec<String> = line.iter().map(|cell| cell.replace('\t', " ")).collect();
        text += &cells.join("\t");
        text.push('\n');
    }
    text
}

fn csv(lines: &[&[String]]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for line in lines {
        writer.write_record(line.iter().map(|cell| formula::escape_unless_flag(cell)))?;
    }
    Ok(writer.into_inner()?)
}

fn objects(names: &[String], rows: &[Vec<String>]) -> Vec<Value> {
    let object = |row: &Vec<String>| Value::from_iter(names.iter().zip(row.iter().cloned()));
    rows.iter().map(object).collect()
}

//! Reading the forms that `generate` prints and that are no CSV: JSON, and tabs with no quoting.

use std::path::Path;

use csv::StringRecord;
use serde_json::Value;

use super::columns::{RUN, is_heading};
use super::line::Line;
use super::lookup::Lookup;
use crate::formats::text_file::has_extension;

/// The header and the rows of `text`, if it is an array of objects or a matrix for GitHub Actions.
pub(super) fn json_lines(text: &str) -> Option<Vec<Line>> {
    let json: Value = serde_json::from_str(text).ok()?;
    let rows = json.get("include").unwrap_or(&json).as_array()?;
    let mut headings = serde_json::Map::new();
    for row in rows {
        headings.extend(row.as_object()?.keys().map(|key| (key.clone(), Value::Null)));
    }
    if headings.is_empty() {
        return None;
    }
    let mut lines = vec![Line { number: 0, cells: headings.keys().collect() }];
    for (number, row) in (1..).zip(rows) {
        let cells = headings.keys().map(|key| match &row[key] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        lines.push(Line { number, cells: cells.collect() });
    }
    Some(lines)
}

/// The lines of `text`, if it is a table as PICT prints it, where `"a"` is not `a` in quotes.
pub(super) fn bare_lines(text: &str, path: &Path, lookup: &Lookup) -> Option<Vec<Line>> {
    let headings: StringRecord = text.lines().next()?.split('\t').collect();
    let factors: Vec<_> = headings.iter().map(|heading| lookup.factor(heading)).collect();
    let quotes_matter = lookup.names().any(|name| name.starts_with('"'));
    // Other columns, such as messages, are more likely from a program that does quote.
    let may_be_bare = !factors.contains(&None) || (quotes_matter && factors[0].is_some());
    let is_quoted = |(heading, factor): (&str, &Option<usize>)| match *factor {
        Some(id) => heading.starts_with('"') && heading != lookup.model.factors[id].name,
        None => is_heading(heading, RUN),
    };
    let repeats_factor = |at: usize| factors[at].is_some() && factors[..at].contains(&factors[at]);
    if !may_be_bare
        || has_extension(path, "csv")
        || headings.iter().zip(&factors).any(is_quoted)
        || (0..factors.len()).any(repeats_factor)
    {
        return None;
    }
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let cells: StringRecord = line.split('\t').collect();
        let fits = |(cell, factor): (&str, &Option<usize>)| {
            !cell.starts_with('"') || factor.is_none_or(|factor| lookup.has_value(factor, cell))
        };
        if cells != headings && !cells.iter().zip(&factors).all(fits) {
            return None;
        }
        lines.push(Line { number, cells });
    }
    Some(lines)
}

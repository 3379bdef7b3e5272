//! Reading a table of rows as a program or a spreadsheet has saved it.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use ct_core::{Choice, Row, Schema, Space};

use super::header::Header;
use super::line::{self, Line};
use super::lookup::Lookup;
use crate::formats::text_file;

const BREAKS_CONSTRAINTS: &str = "the values break the model's constraints";

/// A table whose header names some of a model's factors.
pub(crate) struct Table<'m> {
    pub(super) lookup: &'m Lookup<'m>,
    path: String,
    pub(super) header: Header,
    /// The lines below the header that are not blank.
    pub(super) lines: Vec<Line>,
}

impl<'m> Table<'m> {
    /// Reads the file, and finds its header.
    pub(crate) fn read(path: &Path, lookup: &'m Lookup) -> Result<Self> {
        Self::parse(&text_file::read(path)?, path, lookup)
    }

    /// The same, for text that has been read from `path`.
    pub(super) fn parse(text: &str, path: &Path, lookup: &'m Lookup) -> Result<Self> {
        let header = Header::find(text, path, lookup)?;
        let mut lines = Vec::new();
        for line in line::split(text, header.delimiter) {
            // Tables that were joined into one file repeat the header.
            let is_header = line.cells == header.line.cells;
            if line.number > header.line.number && !is_header && !line.is_blank() {
                lines.push(line);
            }
        }
        let table = Table { lookup, path: path.display().to_string(), header, lines };
        table.check_quotes()?;
        Ok(table)
    }

    /// Refuses a cell with rows in it, which would otherwise be lost without a word.
    fn check_quotes(&self) -> Result<()> {
        for line in &self.lines {
            let mut continuations = line.cells.iter().flat_map(|cell| cell.lines().skip(1));
            if continuations.any(|text| self.looks_like_row(text)) {
                let place = format!("{}:{}", self.path, line.number);
                bail!("{place}: a quote is not closed, and swallows the rows below it");
            }
        }
        Ok(())
    }

    /// Whether `text` has enough cells for a row, and some factor's value in that factor's column.
    fn looks_like_row(&self, text: &str) -> bool {
        let cells: Vec<&str> = text.split(char::from(self.header.delimiter)).collect();
        if cells.len() < self.lookup.model.factors.len().max(2) {
            return false;
        }
        cells.iter().enumerate().any(|(column, cell)| {
            self.header.factor_in(column).is_some_and(|factor| self.lookup.has_value(factor, cell))
        })
    }

    /// Every line as a valid row.
    pub(crate) fn rows(&self) -> Result<Vec<Row>> {
        let mut columns = Vec::new();
        for (factor, column) in self.lookup.model.factors.iter().zip(&self.header.factor_columns) {
            let missing = || format!("{} has no column `{}`", self.path, factor.name);
            columns.push(column.with_context(missing)?);
        }
        let mut space = self.lookup.model.space()?;
        self.read_lines(|line| self.row(line, &columns, &mut space))
    }

    fn row(&self, line: &Line, columns: &[usize], space: &mut Space) -> Result<Row> {
        let mut row = Row::new();
        for (factor, &column) in columns.iter().enumerate() {
            row.push(self.lookup.value(factor, line.cell(column))?);
        }
        if !space.allows(&row) {
            bail!(BREAKS_CONSTRAINTS);
        }
        Ok(row)
    }

    /// Every line as a part of some valid row.
    pub(crate) fn partial_rows(&self) -> Result<Vec<Schema>> {
        let mut space = self.lookup.model.space()?;
        self.read_lines(|line| self.partial_row(line, &mut space))
    }

    fn partial_row(&self, line: &Line, space: &mut Space) -> Result<Schema> {
        let mut choices = Vec::new();
        for (factor, column) in self.header.factor_columns.iter().enumerate() {
            let Some(cell) = column.and_then(|column| line.cells.get(column)) else { continue };
            // An empty cell leaves its factor open, unless the empty text is a value.
            if !cell.trim().is_empty() || self.lookup.has_value(factor, cell) {
                choices.push(Choice { factor, value: self.lookup.value(factor, cell)? });
            }
        }
        let schema = Schema::from_iter(choices);
        if !space.is_possible(&schema) {
            bail!(BREAKS_CONSTRAINTS);
        }
        Ok(schema)
    }

    /// What `read` makes of each line, or its first error with the number of the line.
    fn read_lines<T>(&self, mut read: impl FnMut(&Line) -> Result<T>) -> Result<Vec<T>> {
        self.lines.iter().map(|line| read(line).map_err(|error| self.blame(line, error))).collect()
    }

    /// `error`, said of `line`.
    pub(super) fn blame(&self, line: &Line, error: impl Display) -> anyhow::Error {
        let number = line.number;
        anyhow!("{}:{number}: in row {number}, {error}", self.path)
    }

    /// The headings that may be misspelled: those that name no factor, if some factor has no column.
    pub(crate) fn unused_headings(&self) -> Vec<&str> {
        let mut headings = Vec::new();
        if self.header.factor_columns.contains(&None) {
            for (column, heading) in self.header.line.cells.iter().enumerate() {
                if self.header.factor_in(column).is_none() && !heading.trim().is_empty() {
                    headings.push(heading);
                }
            }
        }
        headings
    }

    /// The header and the lines at these positions, with all their columns.
    pub(crate) fn excerpt(&self, positions: &[usize]) -> Result<String> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.header.delimiter)
            .flexible(true)
            .from_writer(Vec::new());
        writer.write_record(&self.header.line.cells)?;
        for &position in positions {
            writer.write_record(&self.lines[position].cells)?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

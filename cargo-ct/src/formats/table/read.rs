//! Reading a table of rows as a program or a spreadsheet has saved it.

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use ct_core::{Choice, Row, Schema, Space};

use super::header::Header;
use super::line::{self, Line};
use super::lookup::Lookup;
use super::printed;
use crate::formats::text_file;

/// The words with which a line of totals starts.
const TOTALS: [&str; 6] = ["total", "totals", "subtotal", "grand", "sum", "summary"];

/// ACTS writes this where any value will do.
const ANY_VALUE: &str = "*";

/// A table whose header names some of a model's factors.
pub(crate) struct Table<'m> {
    pub(super) lookup: &'m Lookup<'m>,
    pub(super) path: String,
    pub(super) header: Header,
    /// Whether a quote in it is a character like any other.
    is_bare: bool,
    /// The lines below the header that are meant as rows.
    pub(super) lines: Vec<Line>,
}

impl<'m> Table<'m> {
    /// Reads the file, and finds its header.
    pub(crate) fn read(path: &Path, lookup: &'m Lookup) -> Result<Self> {
        Self::parse(&text_file::read(path)?, path, lookup)
    }

    /// The same, for text that has been read from `path`.
    pub(crate) fn parse(text: &str, path: &Path, lookup: &'m Lookup) -> Result<Self> {
        let bare = printed::bare_lines(text, path, lookup);
        let is_bare = bare.is_some();
        let (header, lines) = match bare.or_else(|| printed::json_lines(text)) {
            Some(mut lines) => (Header::of(lines.remove(0), b'\t', path, lookup)?, lines),
            None => {
                let header = Header::find(text, path, lookup)?;
                let lines = line::split(text, header.delimiter);
                let below = lines.filter(|line| line.number > header.line.number).collect();
                (header, below)
            }
        };
        let path = path.display().to_string();
        let mut table = Table { lookup, path, header, is_bare, lines: Vec::new() };
        // Of a model whose every factor may be empty, one blank line is a row like any other.
        let mut takes_blank_row = table.may_have_blank_row();
        for line in lines {
            if line.is_blank() {
                if takes_blank_row && line.cells.len() == table.header.line.cells.len() {
                    takes_blank_row = false;
                    table.lines.push(line);
                }
            } else if !table.is_repeated_header(&line) && !table.is_total(&line) {
                table.lines.push(line);
            }
        }
        table.check_quotes()?;
        Ok(table)
    }

    fn may_have_blank_row(&self) -> bool {
        let factors = 0..self.lookup.model.factors.len();
        let row: Result<Row> = factors.map(|factor| self.lookup.value(factor, "")).collect();
        let is_valid = |row: Row| self.lookup.model.space().is_ok_and(|mut all| all.allows(&row));
        self.header.has_only_factors() && row.is_ok_and(is_valid)
    }

    /// For each factor that has a column, whether `line` has one of its values there.
    fn values_found(&self, line: &Line) -> impl Iterator<Item = bool> {
        let columns = self.header.factor_columns.iter().enumerate();
        columns.filter_map(|(factor, &at)| Some(self.lookup.has_value(factor, line.cell(at?))))
    }

    /// Tables that were joined into one file repeat the header. But a value may be named as its factor.
    fn is_repeated_header(&self, line: &Line) -> bool {
        line.cells == self.header.line.cells
            && !(self.header.has_only_factors() && self.values_found(line).all(|found| found))
    }

    /// Whether `line` sums up the others, as a sheet's last one often does.
    fn is_total(&self, line: &Line) -> bool {
        let first = line.cells.iter().enumerate().find(|(_, cell)| !cell.trim().is_empty());
        let Some((column, cell)) = first else { return false };
        let word = cell.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty());
        if !word.is_some_and(|word| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total))) {
            return false;
        }
        match self.header.factor_in(column) {
            Some(factor) => !self.lookup.has_value(factor, cell),
            // It may be the title of a test case.
            None => !self.values_found(line).any(|found| found),
        }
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
        let rows = self.unchecked_rows()?;
        let mut space = self.lookup.model.space()?;
        for (line, row) in self.lines.iter().zip(&rows) {
            if !space.allows(row) {
                return Err(self.blame(line, self.lookup.describe_breach(row)));
            }
        }
        Ok(rows)
    }

    /// Every line as a row, valid or not.
    pub(super) fn unchecked_rows(&self) -> Result<Vec<Row>> {
        let mut columns = Vec::new();
        for (factor, column) in self.lookup.model.factors.iter().zip(&self.header.factor_columns) {
            let missing = || format!("{} has no column `{}`", self.path, factor.name);
            columns.push(column.with_context(missing)?);
        }
        self.read_lines(|line| {
            let cells = columns.iter().map(|&column| line.cell(column));
            cells.enumerate().map(|(factor, cell)| self.lookup.value(factor, cell)).collect()
        })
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
            // An empty cell or a star leaves its factor open, unless that is a value.
            if !["", ANY_VALUE].contains(&cell.trim()) || self.lookup.has_value(factor, cell) {
                choices.push(Choice { factor, value: self.lookup.value(factor, cell)? });
            }
        }
        let schema = Schema::from_iter(choices);
        if !space.is_possible(&schema) {
            bail!("the values break the model's constraints");
        }
        Ok(schema)
    }

    /// What `read` makes of each line, or its first error with the number of the line.
    pub(super) fn read_lines<T>(&self, mut read: impl FnMut(&Line) -> Result<T>) -> Result<Vec<T>> {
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
        let lines = positions.iter().map(|&position| &self.lines[position]);
        let lines = [&self.header.line].into_iter().chain(lines);
        if self.is_bare {
            return Ok(lines.map(|line| Vec::from_iter(&line.cells).join("\t") + "\n").collect());
        }
        line::join(lines.map(|line| &line.cells), self.header.delimiter)
    }
}

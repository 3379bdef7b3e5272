//! Reading a table of rows as a program or a spreadsheet has saved it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use csv::StringRecord;
use ct_core::{Choice, Row, Schema};

use super::Lookup;

/// The header is looked for among this many records.
const MAX_TITLE_RECORDS: usize = 50;

/// A table whose header names some of a model's factors.
pub(crate) struct Table<'m> {
    lookup: &'m Lookup<'m>,
    path: String,
    /// For each factor, its column.
    columns: Vec<Option<usize>>,
    header: StringRecord,
    delimiter: u8,
    /// The records below the header that are not blank.
    pub(crate) lines: Vec<Line>,
}

pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) cells: StringRecord,
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Line> {
    let records = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes())
        .into_records();
    records.flatten().map(|cells| {
        // A record's position is that of any empty lines before it.
        let (line, byte) = cells
            .position()
            .map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        Line {
            number: line + text[byte..].bytes().take_while(|&byte| byte == b'\n').count(),
            cells,
        }
    })
}

impl<'m> Table<'m> {
    pub(crate) fn read(path: &Path, lookup: &'m Lookup) -> Result<Self> {
        Self::parse(&crate::formats::text_file::read(path)?, path, lookup)
    }

    /// The header is the record, and the delimiter the one, that names the most factors.
    pub(super) fn parse(text: &str, path: &Path, lookup: &'m Lookup) -> Result<Self> {
        let score = |line: &Line| {
            let named: std::collections::HashSet<_> =
                line.cells.iter().filter_map(|cell| lookup.factor(cell)).collect();
            (named.len(), line.cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case("outcome")))
        };
        let is_tsv =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
        let delimiters = if is_tsv { b"\t,;|" } else { b",;\t|" };
        let starts = delimiters.iter().flat_map(|&each| {
            lines(text, each).take(MAX_TITLE_RECORDS).map(move |line| (each, line))
        });
        let best = starts
            .min_by_key(|(_, line)| std::cmp::Reverse(score(line)))
            .filter(|(_, line)| score(line).0 > 0);
        let path = path.display().to_string();
        let Some((delimiter, header)) = best else {
            bail!("{path} has no header that names the model's factors")
        };

        let mut columns = vec![None; lookup.model.factors.len()];
        for (column, cell) in header.cells.iter().enumerate() {
            let Some(factor) = lookup.factor(cell) else { continue };
            // A factor may share its name with a column of results, which then comes second.
            if columns[factor].is_some()
                && !["outcome", "message"].contains(&&*cell.trim().to_lowercase())
            {
                bail!(
                    "{path}:{}: there are two columns for `{}`",
                    header.number,
                    lookup.model.factors[factor].name
                );
            }
            columns[factor].get_or_insert(column);
        }
        let is_row = |line: &Line| {
            line.number > header.number
                && line.cells != header.cells
                && line.cells.iter().any(|cell| !cell.trim().is_empty())
        };
        let lines: Vec<Line> = lines(text, delimiter).filter(is_row).collect();
        let holds_a_row = |cell: &str| {
            cell.lines().skip(1).any(|line| {
                line.matches(char::from(delimiter)).count() + 1 >= columns.len().max(2) && {
                    line.split(char::from(delimiter)).enumerate().any(|(at, part)| {
                        columns
                            .iter()
                            .position(|&column| column == Some(at))
                            .is_some_and(|factor| lookup.find_value(factor, part).is_some())
                    })
                }
            })
        };
        if let Some(line) = lines.iter().find(|line| line.cells.iter().any(holds_a_row)) {
            bail!("{path}:{}: a quote is not closed, and swallows the rows below it", line.number);
        }
        Ok(Table { lookup, path, columns, header: header.cells, delimiter, lines })
    }

    /// The headings that name no factor, if some factor has no column.
    pub(crate) fn unused_headings(&self) -> Vec<&str> {
        let is_unused = |&(at, heading): &(usize, &str)| {
            !self.columns.contains(&Some(at)) && !heading.trim().is_empty()
        };
        self.header
            .iter()
            .enumerate()
            .filter(is_unused)
            .filter(|_| self.columns.contains(&None))
            .map(|(_, heading)| heading)
            .collect()
    }

    /// The column of this name that is no factor's.
    pub(crate) fn column(&self, name: &str) -> Option<usize> {
        (0..self.header.len()).find(|&at| {
            self.header[at].trim().eq_ignore_ascii_case(name) && !self.columns.contains(&Some(at))
        })
    }

    /// The header and the lines at these positions, with all their columns.
    pub(crate) fn excerpt(&self, positions: &[usize]) -> Result<String> {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .flexible(true)
            .from_writer(Vec::new());
        for cells in
            [&self.header].into_iter().chain(positions.iter().map(|&at| &self.lines[at].cells))
        {
            writer.write_record(cells)?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }

    /// `error`, said of `line`.
    pub(crate) fn blame(&self, line: &Line, error: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}:{1}: in row {1}, {error}", self.path, line.number)
    }

    /// The values that `line` has. An empty cell has none, unless the empty text is a value.
    pub(crate) fn schema(&self, line: &Line) -> Result<Schema> {
        let cells = self
            .columns
            .iter()
            .enumerate()
            .filter_map(|(factor, column)| Some((factor, line.cells.get((*column)?)?)));
        let cells = cells.filter(|&(factor, cell)| {
            !cell.trim().is_empty() || self.lookup.find_value(factor, cell).is_some()
        });
        let choices = cells
            .map(|(factor, cell)| Ok(Choice { factor, value: self.lookup.value(factor, cell)? }));
        choices.collect::<Result<_>>().map_err(|error| self.blame(line, error))
    }

    /// Every line as a part of some valid row.
    pub(crate) fn partial_rows(&self) -> Result<Vec<Schema>> {
        let mut space = self.lookup.model.space()?;
        let mut schemas = Vec::new();
        for line in &self.lines {
            let schema = self.schema(line)?;
            if !space.is_possible(&schema) {
                return Err(self.blame(line, "the values break the model's constraints"));
            }
            schemas.push(schema);
        }
        Ok(schemas)
    }

    /// Every line as a valid row.
    pub(crate) fn rows(&self) -> Result<Vec<Row>> {
        let factors = self.columns.iter().zip(&self.lookup.model.factors);
        let column = |(column, factor): (&Option<usize>, &ct_core::Factor)| {
            column.with_context(|| format!("{} has no column `{}`", self.path, factor.name))
        };
        let (columns, mut space) =
            (factors.map(column).collect::<Result<Vec<usize>>>()?, self.lookup.model.space()?);
        let mut row = |line: &Line| {
            let values = columns.iter().enumerate().map(|(factor, &column)| {
                self.lookup.value(factor, line.cells.get(column).unwrap_or_default())
            });
            let row = values.collect::<Result<Row>>()?;
            if space.allows(&row) {
                Ok(row)
            } else {
                bail!("the values break the model's constraints")
            }
        };
        self.lines.iter().map(|line| row(line).map_err(|error| self.blame(line, error))).collect()
    }
}

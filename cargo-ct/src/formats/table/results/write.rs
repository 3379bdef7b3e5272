//! The lines of a results table, as bytes.

use std::path::Path;

use anyhow::{Result, bail};
use ct_core::Row;
use ct_driver::Record;

use super::campaign::Campaign;
use crate::formats::table::lookup::{Lookup, Marking};
use crate::formats::table::{columns, formula, line};
use crate::formats::text_file::{self, has_extension};

/// The most characters of a message that a cell holds, which keeps the table easy to read.
const MAX_MESSAGE: usize = 2_000;

/// Writes a table of reruns whose outcomes are yet to be filled in.
pub(crate) fn write_unrun(path: &Path, lookup: Lookup, rows: &[Row]) -> Result<()> {
    let encoder = Encoder::new(path, lookup, columns::OF_UNRUN)?;
    let mut bytes = encoder.header()?;
    for row in rows {
        bytes.extend(encoder.row(row, &[(columns::RUN, "rerun")])?);
    }
    text_file::write(path, &bytes)
}

/// Makes the lines of one table. Each ends in a line break, and has no other.
pub(super) struct Encoder<'m> {
    pub(super) lookup: Lookup<'m>,
    delimiter: u8,
    /// Those of the columns after the factors.
    pub(super) headings: &'static [&'static str],
}

impl<'m> Encoder<'m> {
    /// The extension of `path` decides the delimiter.
    pub(super) fn new(
        path: &Path,
        lookup: Lookup<'m>,
        headings: &'static [&'static str],
    ) -> Result<Self> {
        let delimiter = if has_extension(path, "csv") {
            b','
        } else if has_extension(path, "tsv") {
            b'\t'
        } else {
            bail!("{} must end in `.csv` or `.tsv`", path.display());
        };
        Ok(Encoder { lookup, delimiter, headings })
    }

    pub(super) fn header(&self) -> Result<Vec<u8>> {
        self.header_with(self.headings)
    }

    /// The names of the factors, and then `headings`.
    pub(super) fn header_with(&self, headings: &[&str]) -> Result<Vec<u8>> {
        let mut cells = self.lookup.headings(formula::escape)?;
        cells.extend(headings.iter().map(|heading| heading.to_string()));
        self.line(&cells)
    }

    /// One run.
    pub(super) fn record(&self, record: &Record, campaign: &Campaign) -> Result<Vec<u8>> {
        let failure = record.outcome.failure();
        let message = failure.map(|failure| one_line(&failure.message));
        let signature = failure.map(|failure| one_line(&failure.signature));
        let seconds = record.elapsed.map(|elapsed| format!("{:.3}", elapsed.as_secs_f64()));
        let cells = [
            (columns::OUTCOME, record.outcome.name()),
            (columns::MESSAGE, &message.unwrap_or_default()),
            (columns::RUN, record.run.name()),
            (columns::KIND, failure.map_or("", |failure| failure.kind.name())),
            (columns::SIGNATURE, &signature.unwrap_or_default()),
            (columns::SECONDS, &seconds.unwrap_or_default()),
            (columns::CAMPAIGN, &campaign.id()),
        ];
        self.row(&record.row, &cells)
    }

    /// The values of `row`, and then whatever `texts` have under each heading.
    fn row(&self, row: &Row, texts: &[(&str, &str)]) -> Result<Vec<u8>> {
        let mut cells = self.lookup.cells(row, Marking::WhereNeeded, formula::escape)?;
        for heading in self.headings {
            let text = texts.iter().find(|(own, _)| own == heading).map_or("", |(_, text)| text);
            cells.push(formula::escape(text));
        }
        self.line(&cells)
    }

    fn line(&self, cells: &[String]) -> Result<Vec<u8>> {
        Ok(line::join([cells], self.delimiter)?.into_bytes())
    }
}

/// The start of `text` on one line.
fn one_line(text: &str) -> String {
    let joined = text.replace('\n', columns::LINE_BREAK).replace(char::is_control, " ");
    joined.chars().take(MAX_MESSAGE).collect()
}

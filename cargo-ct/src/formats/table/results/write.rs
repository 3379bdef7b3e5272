//! The lines of a results table, as bytes.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ct_core::{Model, Outcome, Row};

use super::campaign::Campaign;
use super::columns;
use crate::formats::table::formula;
use ct_driver::Record;

/// The most characters of a message that a cell holds, which keeps the table easy to read.
const MAX_MESSAGE: usize = 2_000;

/// Writes a table of reruns whose outcomes are yet to be filled in.
pub(crate) fn write_unrun(path: &Path, model: &Model, rows: &[Row]) -> Result<()> {
    let encoder = Encoder::new(path, model)?;
    let mut bytes = encoder.header(&columns::OF_UNRUN)?;
    for row in rows {
        bytes.extend(encoder.row(row, &["", "", "rerun"])?);
    }
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Makes the lines of one table. Each ends in a line break, and has no other.
pub(super) struct Encoder<'m> {
    model: &'m Model,
    delimiter: u8,
}

impl<'m> Encoder<'m> {
    /// The extension of `path` decides the delimiter.
    pub(super) fn new(path: &Path, model: &'m Model) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let delimiter = match extension.to_str() {
            Some("csv") => b',',
            Some("tsv") => b'\t',
            _ => bail!("{} must end in `.csv` or `.tsv`", path.display()),
        };
        Ok(Encoder { model, delimiter })
    }

    /// The names of the factors, and then `headings`.
    pub(super) fn header(&self, headings: &[&str]) -> Result<Vec<u8>> {
        let names = self.model.factors.iter().map(|factor| factor.name.as_str());
        self.line(names.chain(headings.iter().copied()))
    }

    /// One run, in the order of [`columns::OF_RESULTS`].
    pub(super) fn record(&self, record: &Record, campaign: &Campaign) -> Result<Vec<u8>> {
        let run = record.run.name();
        let campaign = &campaign.id();
        match &record.outcome {
            Outcome::Pass => self.row(&record.row, &["pass", "", run, "", "", campaign]),
            Outcome::Unresolved => self.row(&record.row, &["skip", "", run, "", "", campaign]),
            Outcome::Fail(failure) => {
                let message = one_line(&failure.message);
                let kind = failure.kind.name();
                let signature = one_line(&failure.signature);
                self.row(&record.row, &["fail", &message, run, kind, &signature, campaign])
            }
        }
    }

    /// The labels of `row`, and then `cells`.
    fn row(&self, row: &Row, cells: &[&str]) -> Result<Vec<u8>> {
        let labels = self.model.labels(row).map(|(_, label)| label);
        self.line(labels.chain(cells.iter().copied()))
    }

    fn line<'c>(&self, cells: impl Iterator<Item = &'c str>) -> Result<Vec<u8>> {
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::new());
        writer.write_record(cells.map(formula::escape))?;
        Ok(writer.into_inner()?)
    }
}

/// The start of `text` on one line, so that a run is one line of the file.
fn one_line(text: &str) -> String {
    let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
    joined.chars().filter(|letter| !letter.is_control()).take(MAX_MESSAGE).collect()
}

//! The results table: a column for each factor, `outcome`, `message`, and a few of our own.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use ct_core::{Kind, Model, Outcome, Row, Run};

use super::write::as_text;
use super::{Campaign, Line, Lookup, Table};
use crate::executor::Record;
use crate::signature;

/// The columns after the factors. The last says which model, command and seed a row is from.
const COLUMNS: [&str; 6] =
    ["outcome", "message", "ct_run", "ct_kind", "ct_signature", "ct_campaign"];

/// The most characters of a message that a cell holds.
const MAX_MESSAGE: usize = 2_000;

impl Table<'_> {
    fn cell<'l>(&self, line: &'l Line, column: Option<usize>) -> &'l str {
        let cell = column.and_then(|column| line.cells.get(column)).unwrap_or_default().trim();
        cell.strip_prefix('\'').filter(|rest| as_text(rest) == cell).unwrap_or(cell)
    }

    /// For each line, whether it is a case or a rerun.
    pub(crate) fn runs(&self) -> Vec<Run> {
        let column = self.column("ct_run");
        self.lines
            .iter()
            .map(|line| {
                if self.cell(line, column).eq_ignore_ascii_case("rerun") {
                    Run::Rerun
                } else {
                    Run::Case
                }
            })
            .collect()
    }

    /// The lines that have an outcome.
    fn records(&self, model: &Model) -> Result<Vec<Record>> {
        let [outcome, message, _, kind, signature, _] = COLUMNS.map(|name| self.column(name));
        let mut records = Vec::new();
        for ((line, row), run) in self.lines.iter().zip(self.rows()?).zip(self.runs()) {
            let outcome = match self.cell(line, outcome).to_lowercase().as_str() {
                "" => continue,
                "pass" | "passed" | "ok" => Outcome::Pass,
                "skip" | "skipped" => Outcome::Unresolved,
                "fail" | "failed" => {
                    let (message, stated) = (self.cell(line, message), self.cell(line, signature));
                    let signature = if stated.is_empty() {
                        signature::of_text(message, model.labels(&row).map(|(_, label)| label))
                    } else {
                        stated.into()
                    };
                    Outcome::fail(
                        crate::kind::named(self.cell(line, kind)).unwrap_or(Kind::Error),
                        signature,
                        message,
                    )
                }
                other => {
                    return Err(self.blame(
                        line,
                        format!("the outcome is `{other}`, and must be `pass`, `fail` or `skip`"),
                    ));
                }
            };
            records.push(Record { row, outcome, run });
        }
        Ok(records)
    }
}

/// The runs in a results table. A row with no outcome has not been run.
pub(crate) fn read_results(path: &Path, lookup: &Lookup) -> Result<Vec<Record>> {
    let table = Table::read(path, lookup)?;
    table
        .column("outcome")
        .with_context(|| format!("{} has no column `outcome`", path.display()))?;
    let records = table.records(lookup.model)?;
    if records.len() < table.lines.len() {
        crate::message::warn(format!(
            "{} rows of {} have no outcome, and count as not run",
            table.lines.len() - records.len(),
            path.display()
        ));
    }
    Ok(records)
}

/// `cells` as one line of the table at `path`.
fn line<'c>(path: &Path, cells: impl Iterator<Item = &'c str>) -> Result<Vec<u8>> {
    let delimiter = match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "csv" => b',',
        Some(extension) if extension == "tsv" => b'\t',
        _ => bail!("{} must end in `.csv` or `.tsv`", path.display()),
    };
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    writer.write_record(cells.map(as_text))?;
    Ok(writer.into_inner()?)
}

fn header(path: &Path, model: &Model, columns: &[&str]) -> Result<Vec<u8>> {
    line(
        path,
        model.factors.iter().map(|factor| factor.name.as_str()).chain(columns.iter().copied()),
    )
}

/// Writes a table of reruns whose outcomes are yet to be filled in.
pub(crate) fn write_unrun(path: &Path, model: &Model, rows: &[Row]) -> Result<()> {
    let mut text = header(path, model, &COLUMNS[..3])?;
    for row in rows {
        text.extend(line(
            path,
            model.labels(row).map(|(_, label)| label).chain(["", "", "rerun"]),
        )?);
    }
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

/// Where the results go.
pub(crate) struct ResultsOptions<'a> {
    /// Without one, no table is written.
    pub(crate) path: Option<&'a Path>,
    pub(crate) if_exists: IfExists,
}

/// What to do with a file that is there already.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfExists {
    Refuse,
    Overwrite,
    Resume,
}

/// A results table that grows by a line as each run ends.
pub(crate) struct ResultsFile<'a> {
    file: File,
    path: &'a Path,
    model: &'a Model,
    campaign: String,
}

impl<'a> ResultsFile<'a> {
    /// Opens the file that `options` name, if any, and returns the runs that are to be resumed from it.
    pub(crate) fn open(
        options: ResultsOptions<'a>,
        model: &'a Model,
        campaign: Campaign,
    ) -> Result<(Option<Self>, Vec<Record>)> {
        let Some(path) = options.path else { return Ok((None, Vec::new())) };
        let campaign = campaign.id().to_owned();
        let header = header(path, model, &COLUMNS)?;
        if path.exists() && options.if_exists == IfExists::Refuse {
            bail!("{} exists; give `--resume` to go on with it, or `--overwrite`", path.display());
        }
        let written = if options.if_exists == IfExists::Resume && path.exists() {
            std::fs::read(path)?
        } else {
            Vec::new()
        };
        // A line is whole once its last cell is there. Only the last line can have been cut short.
        let is_whole = written.ends_with(campaign.as_bytes());
        let whole = if is_whole {
            written.len()
        } else {
            written.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)
        };
        let mut records = Vec::new();
        if !header.starts_with(&written) {
            let (lookup, refusal) = (Lookup::new(model), || {
                format!("{} is from another model, command, seed or shard", path.display())
            });
            let table = Table::parse(&String::from_utf8_lossy(&written[..whole]), path, &lookup)
                .with_context(refusal)?;
            let column = table.column("ct_campaign");
            if !written.starts_with(&header)
                || table.lines.iter().any(|line| table.cell(line, column) != campaign)
            {
                bail!(refusal());
            }
            records = table.records(model)?;
        }
        let mut file = File::options()
            .append(true)
            .create(true)
            .open(path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        File::options().write(true).open(path)?.set_len(whole as u64)?;
        file.write_all(if whole == 0 {
            &header
        } else if is_whole {
            b"\n"
        } else {
            b""
        })?;
        Ok((Some(ResultsFile { file, path, model, campaign }), records))
    }

    pub(crate) fn append(&mut self, Record { row, outcome, run }: &Record) -> Result<()> {
        let one_line = |text: &str| {
            text.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .chars()
                .filter(|c| !c.is_control())
                .take(MAX_MESSAGE)
                .collect::<String>()
        };
        let (word, kind, message, signature) = match outcome {
            Outcome::Pass => ("pass", "", String::new(), String::new()),
            Outcome::Unresolved => ("skip", "", String::new(), String::new()),
            Outcome::Fail(failure) => (
                "fail",
                failure.kind.name(),
                one_line(&failure.message),
                one_line(&failure.signature),
            ),
        };
        let ours = [
            word,
            &message,
            if *run == Run::Rerun { "rerun" } else { "case" },
            kind,
            &signature,
            &self.campaign,
        ];
        let line = line(self.path, self.model.labels(row).map(|(_, label)| label).chain(ours))?;
        self.file.write_all(&line).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

//! Reading the runs in a results table, whoever wrote it.

use std::path::Path;

use anyhow::{Result, bail};
use ct_core::{Kind, Outcome, Row, Run};

use super::campaign;
use super::columns::{CAMPAIGN, KIND, MESSAGE, OUTCOME, RUN, SIGNATURE};
use crate::formats::table::formula;
use crate::formats::table::line::Line;
use crate::formats::table::lookup::Lookup;
use crate::formats::table::read::Table;
use crate::message::warn;
use crate::{kind, signature};
use ct_driver::Record;

/// The runs in a results table. A row with no outcome has not been run.
pub(crate) fn read_results(path: &Path, lookup: &Lookup) -> Result<Vec<Record>> {
    let mut table = Table::read(path, lookup)?;
    let path = path.display();
    let latest = table.campaigns().last().map(|cell| cell.to_string()).unwrap_or_default();
    let (plan, inputs) = campaign::parts(&latest);
    let outdated = table.keep_campaigns(&|cell| match campaign::parts(cell) {
        (own_plan, own_inputs @ Some(_)) if own_plan == plan => own_inputs == inputs,
        _ => true,
    });
    if outdated > 0 {
        warn(format!("{outdated} rows of {path} are from an earlier source, and are left out"));
    }
    if table.header.column(OUTCOME).is_none() {
        bail!("{path} has no column `{OUTCOME}`");
    }
    let records = table.records()?;
    let unrun = table.lines.len() - records.len();
    if unrun > 0 {
        warn(format!("{unrun} rows of {path} have no outcome, and count as not run"));
    }
    Ok(records)
}

impl Table<'_> {
    /// For each line, why it is run.
    pub(crate) fn runs(&self) -> Vec<Run> {
        let columns = Columns::of(self);
        self.lines.iter().map(|line| columns.run(line)).collect()
    }

    /// The lines that have an outcome.
    pub(super) fn records(&self) -> Result<Vec<Record>> {
        let columns = Columns::of(self);
        let mut records = Vec::new();
        for (line, row) in self.lines.iter().zip(self.rows()?) {
            let outcome = match cell(line, columns.outcome).to_lowercase().as_str() {
                "" => continue,
                "pass" | "passed" | "ok" => Outcome::Pass,
                "skip" | "skipped" => Outcome::Unresolved,
                "fail" | "failed" => self.failure(line, &row, &columns),
                other => {
                    let error =
                        format!("the outcome is `{other}`, and must be `pass`, `fail` or `skip`");
                    return Err(self.blame(line, error));
                }
            };
            records.push(Record { row, outcome, run: columns.run(line), elapsed: None });
        }
        Ok(records)
    }

    /// The campaign of each line.
    pub(super) fn campaigns(&self) -> Vec<&str> {
        let column = self.header.column(CAMPAIGN);
        self.lines.iter().map(|line| cell(line, column)).collect()
    }

    /// Drops the lines whose campaign is not one to keep, and returns how many they were.
    pub(super) fn keep_campaigns(&mut self, is_kept: &dyn Fn(&str) -> bool) -> usize {
        let column = self.header.column(CAMPAIGN);
        let before = self.lines.len();
        self.lines.retain(|line| is_kept(cell(line, column)));
        before - self.lines.len()
    }

    /// The outcome of a line that failed. A table from elsewhere has at most a message to go by.
    fn failure(&self, line: &Line, row: &Row, columns: &Columns) -> Outcome {
        let kind = kind::named(cell(line, columns.kind)).unwrap_or(Kind::Error);
        let message = cell(line, columns.message);
        let labels = self.lookup.model.labels(row).map(|(_, label)| label);
        let signature = match cell(line, columns.signature) {
            "" => signature::of_text(message, labels),
            stated => stated.to_owned(),
        };
        Outcome::fail(kind, signature, message)
    }
}

/// Where a table has the columns that tell of a run. Any of them may be missing.
struct Columns {
    outcome: Option<usize>,
    message: Option<usize>,
    run: Option<usize>,
    kind: Option<usize>,
    signature: Option<usize>,
}

impl Columns {
    fn of(table: &Table) -> Self {
        Columns {
            outcome: table.header.column(OUTCOME),
            message: table.header.column(MESSAGE),
            run: table.header.column(RUN),
            kind: table.header.column(KIND),
            signature: table.header.column(SIGNATURE),
        }
    }

    fn run(&self, line: &Line) -> Run {
        let is_written = |run: &Run| cell(line, self.run).eq_ignore_ascii_case(run.name());
        [Run::Rerun, Run::Explored].into_iter().find(is_written).unwrap_or(Run::Case)
    }
}

/// The text in `column`, which is empty if there is no such column.
fn cell(line: &Line, column: Option<usize>) -> &str {
    match column {
        Some(column) => formula::unescape(line.cell(column).trim()),
        None => "",
    }
}

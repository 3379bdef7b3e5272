//! Reading the runs in a results table, whoever wrote it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use ct_core::{Kind, Outcome, Row, Run};
use ct_driver::Record;

use super::campaign;
use super::verdict::Verdict;
use crate::formats::table::columns::{
    CAMPAIGN, KIND, LINE_BREAK, MESSAGE, RUN, SECONDS, SIGNATURE,
};
use crate::formats::table::formula;
use crate::formats::table::line::Line;
use crate::formats::table::lookup::Lookup;
use crate::formats::table::read::Table;
use crate::kind;
use crate::message::warn;
use crate::signature::ErrorOutput;

/// The runs in some results tables, of which there must be one at least.
pub(crate) fn read_results(paths: &[PathBuf], lookup: &Lookup) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    for path in paths {
        records.extend(read_table(path, lookup)?);
    }
    if records.is_empty() {
        bail!("the results have no row with an outcome");
    }
    Ok(records)
}

/// The runs in one. A row with no outcome has not been run.
fn read_table(path: &Path, lookup: &Lookup) -> Result<Vec<Record>> {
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
    let records = table.records()?;
    let unrun = table.lines.len() - records.len();
    if unrun > 0 {
        warn(format!("in {path}, rows that have no outcome count as not run: {unrun}"));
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
        let verdicts = self.verdicts()?;
        let mut space = self.lookup.model.space()?;
        for ((line, row), verdict) in self.lines.iter().zip(self.unchecked_rows()?).zip(verdicts) {
            let is_valid = space.allows(&row);
            let outcome = match verdict {
                Verdict::NotRun => continue,
                // A tester marks a row `N/A` because it cannot be.
                Verdict::Skip if !is_valid => continue,
                _ if !is_valid => return Err(self.blame(line, self.lookup.describe_breach(&row))),
                Verdict::Pass => Outcome::Pass,
                Verdict::Skip => Outcome::Unresolved,
                Verdict::Fail => self.failure(line, &row, &columns),
            };
            records.push(Record {
                row,
                outcome,
                run: columns.run(line),
                elapsed: columns.elapsed(line),
            });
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
        let message = cell(line, columns.message).replace(LINE_BREAK, "\n");
        let labels = self.lookup.model.labels(row).map(|(_, label)| label);
        let signature = match cell(line, columns.signature) {
            "" => ErrorOutput::new(&message).signature(labels),
            stated => stated.to_owned(),
        };
        Outcome::fail(kind, signature, message)
    }
}

/// Where a table has the columns that tell of a run. Any of them may be missing.
struct Columns {
    message: Option<usize>,
    run: Option<usize>,
    kind: Option<usize>,
    signature: Option<usize>,
    seconds: Option<usize>,
}

impl Columns {
    fn of(table: &Table) -> Self {
        Columns {
            message: table.header.column(MESSAGE),
            run: table.header.column(RUN),
            kind: table.header.column(KIND),
            signature: table.header.column(SIGNATURE),
            seconds: table.header.column(SECONDS),
        }
    }

    fn elapsed(&self, line: &Line) -> Option<Duration> {
        // A spreadsheet may have saved it with a decimal comma.
        let seconds = cell(line, self.seconds).replace(',', ".").parse().ok()?;
        Duration::try_from_secs_f64(seconds).ok()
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

//! The rows to run before any narrowing, on all machines together.

use anyhow::{Context, Result, bail};
use ct_core::{Row, Run};
use ct_driver::RunLog;

use super::given_row;
use crate::cli::RunArgs;
use crate::commands::generate::{self, Methods};
use crate::costly::Costly;
use crate::formats::model::ModelFile;
use crate::formats::table::{self, Lookup, Table};

/// The rows, by where they come from.
pub(super) enum Plan {
    /// A covering array of the model.
    Array(Vec<Row>),
    /// The table of `--rows`, which says of each row whether it is a rerun.
    Table(Vec<(Row, Run)>),
    /// `--failing`, and perhaps `--passing`.
    KnownFailure { failing: Row, passing: Option<Row> },
}

impl Plan {
    pub(super) fn new(file: &ModelFile, args: &RunArgs, costly: &Costly) -> Result<Self> {
        let lookup = Lookup::of_file(file);
        if let Some(path) = &args.only_rows {
            let table = Table::read(path, &lookup)?;
            return Ok(Plan::Table(table.rows()?.into_iter().zip(table.runs()).collect()));
        }
        let Some(failing) = &args.failing else {
            let array = generate::array(
                file,
                &args.rows,
                costly,
                &args.array.generator(),
                methods(file, args),
            )?;
            return Ok(Plan::Array(array.rows));
        };
        let passing = match &args.passing {
            Some(text) => Some(given_row::parse(text, &lookup, None).context("--passing")?),
            None => None,
        };
        let failing = given_row::parse(failing, &lookup, passing.as_ref()).context("--failing")?;
        if passing.as_ref() == Some(&failing) {
            bail!("`--failing` and `--passing` are the same row");
        }
        Ok(Plan::KnownFailure { failing, passing })
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self, Plan::Array(_))
    }

    pub(super) fn runs(&self) -> Vec<(Row, Run)> {
        match self {
            Plan::Array(rows) => as_cases(rows.clone()),
            Plan::Table(runs) => runs.clone(),
            Plan::KnownFailure { failing, passing } => {
                as_cases(passing.iter().chain([failing]).cloned().collect())
            }
        }
    }

    /// A note for each row that did not do what the user said that it would.
    pub(super) fn surprises(&self, log: &RunLog) -> Vec<String> {
        let Plan::KnownFailure { failing, .. } = self else { return Vec::new() };
        let mut notes = Vec::new();
        for case in log.cases() {
            let should_fail = case.row == *failing;
            if should_fail && !case.has_failed() {
                notes.push("the `--failing` row did not fail".into());
            } else if !should_fail && case.has_failed() {
                notes.push("the `--passing` row did not pass".into());
            }
        }
        notes
    }
}

fn methods(file: &ModelFile, args: &RunArgs) -> Methods {
    let resumed = args.results.results.as_ref().filter(|_| args.results.resume);
    let is_old =
        resumed.is_some_and(|path| table::is_of_first_release(path, Lookup::of_file(file)));
    if is_old { Methods::OfFirstRelease } else { Methods::All }
}

pub(super) fn as_cases(rows: Vec<Row>) -> Vec<(Row, Run)> {
    rows.into_iter().map(|row| (row, Run::Case)).collect()
}

//! A combinatorial function in an instrumented binary, as a system whose rows are its runs.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Error, Result, bail};
use ct_core::{Given, Run, ValueId};
use ct_driver::test_binary::{self, Description};
use ct_driver::{Attempt, Job, System, TimeLimits, process};
use tempfile::TempDir;

use super::build::{self, Binary, Scope};
use crate::cargo;
use crate::cli::TestArgs;
use crate::output::console::Label;

/// A description is of no use with a part cut out, so this is far more than any binary prints.
const DESCRIPTIONS_KEPT: usize = 1 << 30;

/// A combinatorial function in an instrumented binary.
pub(crate) struct Function {
    pub(crate) description: Description,
    pub(crate) workspace: PathBuf,
    pub(super) binary: Binary,
    pub(super) scope: Scope,
    /// Holds the profile of its latest run.
    scratch: TempDir,
}

/// Builds the selected tests, and returns the combinatorial functions that the filter selects.
pub(crate) fn functions(args: &TestArgs, scope: Scope) -> Result<Vec<Function>> {
    let metadata = cargo::metadata(args.packages.manifest_path.as_deref())?;
    let mut functions = Vec::new();
    for binary in build::test_binaries(&metadata, args, scope)? {
        for description in describe(&binary)? {
            if is_selected(&description, args) {
                functions.push(Function {
                    description,
                    workspace: metadata.workspace_root.clone().into(),
                    binary: binary.clone(),
                    scope,
                    scratch: tempfile::tempdir()?,
                });
            }
        }
    }
    if functions.is_empty() {
        bail!("no `#[combinatorial]` test was selected");
    }
    Ok(functions)
}

/// Asks `binary` for its combinatorial functions.
fn describe(binary: &Binary) -> Result<Vec<Description>> {
    let scratch = tempfile::tempdir()?;
    let mut command = binary.command(&scratch.path().join("listing.profraw"));
    command.args(Description::ARGUMENTS).stdin(Stdio::null());
    let limit = TimeLimits::for_test(None).limit(Run::Case);
    let finished = process::run_apart(command, limit, DESCRIPTIONS_KEPT)
        .context("cannot run a test binary")?;
    Ok(Description::decode_all(&finished.stdout.text()))
}

fn is_selected(description: &Description, args: &TestArgs) -> bool {
    if description.is_ignored && !args.include_ignored {
        return false;
    }
    let Some(filter) = &args.filter else { return true };
    let names_a_case = filter.starts_with(&format!("{}::", description.name));
    description.name.contains(filter) || names_a_case
}

impl Function {
    /// Its time limits before anything has run.
    pub(crate) fn limits(&self) -> TimeLimits {
        TimeLimits::for_test(self.description.timeout)
    }

    /// Where each run writes its profile.
    pub(super) fn profile_path(&self) -> PathBuf {
        self.scratch.path().join("latest.profraw")
    }
}

impl System for Function {
    type Error = Error;

    fn run(&self, job: &Job) -> Result<Attempt> {
        let Description { cases, name, .. } = &self.description;
        // A row that is no case runs in the place of the first.
        let (test, _) = cases.iter().find(|(_, row)| *row == job.row).unwrap_or(&cases[0]);
        // Here even a case must leave no snapshot or report behind, as a rerun does not.
        let job = Job { run: Run::Rerun, ..job.clone() };
        let command = self.binary.command(&self.profile_path());
        test_binary::run_row(command, test, &job, &[])
            .with_context(|| format!("cannot run `{name}`"))
    }

    fn replay(&self, row: &[ValueId], input: &[Given]) -> String {
        self.description.replay(row, input)
    }
}

impl Label for Function {
    fn label(&self, row: &[ValueId]) -> String {
        let Description { name, model, .. } = &self.description;
        let values = ct_text::describe_row(model, row);
        format!("{name} with {values}")
    }
}

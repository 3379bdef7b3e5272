//! The combinatorial functions in instrumented binaries.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use cargo_metadata::Metadata;
use ct_core::Run;
use ct_driver::process::{self, Finished};
use ct_driver::test_binary::{self, Description, Handover};
use ct_driver::{Style, TimeLimits};

use super::build::{self, Scope};
use super::launch::Launch;
use crate::cli::TestArgs;

/// A description or a report is of no use with a part cut out, so this is far more than any binary prints.
const OUTPUT_KEPT: usize = 1 << 30;

/// A combinatorial function in an instrumented binary.
pub(crate) struct Function {
    pub(crate) description: Description,
    pub(crate) workspace: PathBuf,
    pub(super) launch: Launch,
    pub(super) scope: Scope,
}

/// Builds the selected tests, and returns the combinatorial functions that the filter selects.
pub(crate) fn functions(
    metadata: &Metadata,
    args: &TestArgs,
    scope: Scope,
) -> Result<Vec<Function>> {
    let mut functions = Vec::new();
    for launch in build::test_binaries(metadata, args, scope)? {
        for description in describe(&launch)? {
            if is_selected(&description, args) {
                let workspace = metadata.workspace_root.clone().into();
                functions.push(Function { description, workspace, launch: launch.clone(), scope });
            }
        }
    }
    if functions.is_empty() {
        bail!("no `#[combinatorial]` test was selected");
    }
    Ok(functions)
}

/// Asks a binary for its combinatorial functions.
fn describe(launch: &Launch) -> Result<Vec<Description>> {
    // A test with a `main` of its own would run, whatever its arguments.
    let bytes = std::fs::read(&launch.binary)?;
    if memchr::memmem::find(&bytes, Description::MARK.as_bytes()).is_none() {
        return Ok(Vec::new());
    }
    let limit = TimeLimits::for_test(None).limit(Run::Case);
    let finished = run_untraced(launch, &Description::ARGUMENTS, None, limit)?;
    Description::decode_all(&finished.stdout.text())
        .context("the tests use another release of ct than this cargo-ct is from")
}

fn is_selected(description: &Description, args: &TestArgs) -> bool {
    if description.is_ignored && !args.include_ignored {
        return false;
    }
    let Some(filter) = &args.filter else { return true };
    let names_a_case = filter.starts_with(&format!("{}::", description.name));
    description.name.contains(filter) || names_a_case
}

/// Runs a binary, and drops its profiles.
fn run_untraced(
    launch: &Launch,
    arguments: &[&str],
    level: Option<&str>,
    limit: Option<Duration>,
) -> Result<Finished> {
    let scratch = tempfile::tempdir()?;
    let mut command = launch.command();
    command.args(arguments).stdin(Stdio::null());
    command.env("LLVM_PROFILE_FILE", scratch.path().join("unread.profraw"));
    command.envs(level.map(|level| ("CT_NARROW", level)));
    test_binary::leave_nothing_behind(&mut command);
    process::run_apart(command, limit, OUTPUT_KEPT).context("cannot run a test binary")
}

impl Function {
    /// Whether this line is in the function's own source.
    pub(crate) fn has_line(&self, file: &Path, line: usize) -> bool {
        self.description.lines.contains(&line)
            && *file == self.workspace.join(&self.description.file)
    }

    /// Has it run its cases, narrow and explore, as under `cargo test`. A `level` of narrowing takes the place of its own.
    pub(crate) fn report(&self, level: Option<&str>) -> Result<Handover> {
        let name = &self.description.name;
        let filter = format!("{name}::");
        let color = if Style::for_stdout().color { "--color=always" } else { "--color=never" };
        let mut arguments = vec![&*filter, Handover::ARGUMENT, color];
        if self.description.is_ignored {
            arguments.push("--include-ignored");
        }
        let finished = run_untraced(&self.launch, &arguments, level, None)?;
        Handover::find(&finished.stdout.text(), name).with_context(|| {
            let output = finished.stdout.text() + &finished.stderr.text();
            format!(
                "`{name}` gave no report, and its process {}:\n{}",
                finished.ending(),
                output.trim()
            )
        })
    }
}

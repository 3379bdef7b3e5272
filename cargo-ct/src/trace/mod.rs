//! Running the rows of `#[combinatorial]` tests with code coverage.

mod build;
mod profile;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ct_core::{Kind, Outcome, Run, ValueId};
use ct_runtime::__shared::{Capture, Description, rerun_limit, run_child, run_row};

use crate::cli::TestArgs;
use crate::executor::{Attempt, System};
use build::Binary;
pub(crate) use build::wrap_rustc;
pub(crate) use profile::{Counts, Region};

/// How long a case may take, unless its test has a `timeout`.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// A combinatorial function in an instrumented binary.
pub(crate) struct Function {
    pub(crate) description: Description,
    pub(crate) workspace: PathBuf,
    binary: Binary,
    with_dependencies: bool,
    slowest_case: Mutex<Duration>,
    /// Where its profiles go.
    scratch: tempfile::TempDir,
}

/// Builds the selected tests, and returns the combinatorial functions that the filter selects.
pub(crate) fn functions(args: &TestArgs, with_dependencies: bool) -> Result<Vec<Function>> {
    let (workspace, binaries) = build::tests(args, with_dependencies)?;
    let mut functions = Vec::new();
    for binary in binaries {
        let scratch = tempfile::tempdir()?;
        let mut command = binary.command(&scratch.path().join("listing"));
        command.args(Description::ARGUMENTS).stdin(std::process::Stdio::null());
        let listing = run_child(command, Some(DEFAULT_TIMEOUT), Capture::Apart(1 << 30))
            .context("cannot run a test binary")?;
        for description in Description::parse_all(&listing.stdout.text()) {
            let is_named = args.filter.as_ref().map(|filter| {
                description.name.contains(filter)
                    || filter.starts_with(&format!("{}::", description.name))
            });
            if is_named.unwrap_or(true) && (args.include_ignored || !description.is_ignored) {
                let (workspace, binary, scratch) =
                    (workspace.clone(), binary.clone(), tempfile::tempdir()?);
                functions.push(Function {
                    description,
                    workspace,
                    binary,
                    with_dependencies,
                    slowest_case: Mutex::default(),
                    scratch,
                });
            }
        }
    }
    if functions.is_empty() {
        bail!("no `#[combinatorial]` test was selected");
    }
    Ok(functions)
}

/// A run with its coverage.
pub(crate) struct Trace {
    pub(crate) outcome: Outcome,
    pub(crate) elapsed: Duration,
    /// `None` if the process died before it could write them.
    pub(crate) counts: Option<Counts>,
}

impl Function {
    fn execute(
        &self,
        row: &[ValueId],
        run: Run,
        profile: &Path,
    ) -> Result<(Outcome, String, Duration)> {
        let Description { cases, timeout, name, .. } = &self.description;
        let test = &cases.iter().find(|(_, own)| own == row).unwrap_or(&cases[0]).0;
        let mut slowest = self.slowest_case.lock().expect("nothing panics with the lock");
        let limit = timeout.unwrap_or(if run == Run::Rerun {
            rerun_limit(*slowest)
        } else {
            DEFAULT_TIMEOUT
        });
        let start = std::time::Instant::now();
        let (outcome, log) = run_row(self.binary.command(profile), test, row, limit, true)
            .with_context(|| format!("cannot run `{name}`"))?;
        *slowest = if run == Run::Rerun { *slowest } else { start.elapsed().max(*slowest) };
        let is_cut_short = run == Run::Rerun
            && timeout.is_none()
            && outcome.failure().is_some_and(|failure| failure.kind == Kind::Timeout);
        Ok((if is_cut_short { Outcome::Unresolved } else { outcome }, log, start.elapsed()))
    }

    /// Runs `row`, and reads what it executed outside the function's own source.
    pub(crate) fn trace(&self, row: &[ValueId], run: Run) -> Result<Trace> {
        let path = self.scratch.path().join("traced.profraw");
        let _ = std::fs::remove_file(&path);
        let (outcome, _, elapsed) = self.execute(row, run, &path)?;
        let (file, lines) =
            (self.workspace.join(&self.description.source.0), &self.description.source.1);
        let is_ranked = |region: &Region| {
            (self.with_dependencies || region.file.starts_with(&self.workspace))
                && !(*region.file == file && lines.contains(&region.start.0))
        };
        let is_written = std::fs::metadata(&path).is_ok_and(|data| data.len() > 0);
        let mut counts = is_written
            .then(|| profile::read(&path, &self.binary.path, &self.workspace))
            .transpose()?;
        counts.iter_mut().for_each(|counts| counts.retain(|region, _| is_ranked(region)));
        Ok(Trace { outcome, elapsed, counts })
    }
}

impl System for Function {
    fn run(&self, row: &[ValueId], run: Run) -> Result<Attempt> {
        self.execute(row, run, &self.scratch.path().join("untraced.profraw"))
            .map(|(outcome, log, _)| Attempt { outcome, log })
    }

    fn label(&self, row: &[ValueId]) -> String {
        format!(
            "{} with {}",
            self.description.name,
            ct_text::describe(&self.description.model, &ct_core::Schema::of_row(row, 0..row.len()))
        )
    }

    fn replay(&self, row: &[ValueId]) -> String {
        self.description.replay(row)
    }
}

impl Binary {
    /// Starts the binary as cargo would, with its profile going to `profile`.
    fn command(&self, profile: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command
            .current_dir(&self.package_folder)
            .env("CARGO_MANIFEST_DIR", &self.package_folder)
            .env("LLVM_PROFILE_FILE", profile);
        command
    }
}

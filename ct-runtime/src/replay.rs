//! `CT_ROW`, and the command that runs one row again.
//!
//! The row is named by its labels, so it survives edits to the lists. It runs in the place of the
//! function's first case, whose number is the one test name that never changes.

use std::path::Path;

use ct_core::{Choice, Model, Outcome, Row, Schema, ValueId};

use crate::role::REPLAY;
use crate::shell::{command_line, with_variables};
use crate::start::START;
use crate::suite::Suite;

/// How cargo built the test.
pub struct Origin {
    /// The package's name.
    pub package: &'static str,
    /// The folder of its manifest.
    pub package_dir: &'static str,
    /// The folder of its workspace.
    pub workspace_dir: &'static str,
    /// Cargo's subcommand, and the arguments that select the package, target, features and profile.
    pub cargo: &'static [&'static str],
}

/// The value of `CT_ROW` that names `row`.
pub(crate) fn row_text(function: &str, model: &Model, row: &[ValueId]) -> String {
    let cells: Vec<String> =
        model.labels(row).map(|(name, label)| format!("{name}={label}")).collect();
    format!("{function}: {}", cells.join(", "))
}

/// A shell command that runs `row`, from the folder in which the user ran the tests.
pub(crate) fn command(suite: &Suite, model: &Model, row: &[ValueId]) -> String {
    with_row(suite.name(), model, row, &cargo_command(suite))
}

/// `command` with `CT_ROW` set to `row`.
pub(crate) fn with_row(function: &str, model: &Model, row: &[ValueId], command: &str) -> String {
    with_variables(&[("CT_ROW", &row_text(function, model, row))], command)
}

/// The command that runs whatever row of `suite` is in `CT_ROW`.
pub(crate) fn cargo_command(suite: &Suite) -> String {
    let Origin { package_dir, workspace_dir, cargo, .. } = suite.origin;
    // Cargo starts a test in its package's folder, but leaves the shell's `PWD` as it was.
    let is_found = START.variable("PWD").is_some_and(|folder| {
        Path::new(&folder).starts_with(package_dir) || folder == workspace_dir
    });
    let manifest = Path::new(package_dir).join("Cargo.toml").to_string_lossy().into_owned();
    let first_case = format!("{}::case_001", suite.name());
    let mut words = [&["cargo"], cargo].concat();
    words.extend(if is_found { vec![] } else { vec!["--manifest-path", &manifest] });
    words.extend(["--", &first_case, REPLAY]);
    words.extend(suite.settings.ignored.then_some("--include-ignored"));
    command_line(words)
}

/// The row that `CT_ROW` names, or why there is none, if it names this function.
pub(crate) fn requested(suite: &Suite) -> Option<Result<Row, String>> {
    let text = START.variable("CT_ROW")?;
    let cells = text
        .trim()
        .strip_prefix(suite.name())?
        .strip_prefix(':')
        .filter(|cells| !cells.starts_with(':'))?;
    Some(
        parse(&suite.model(), cells.trim())
            .map_err(|why| format!("CT_ROW cannot be replayed: {why}")),
    )
}

/// Labels may hold commas, so the text is matched against the model and not split.
fn parse(model: &Model, mut cells: &str) -> Result<Row, String> {
    let mut choices = Vec::new();
    while !cells.is_empty() {
        let after = |text: &'_ str, prefix: &str| {
            text.strip_prefix(prefix).map(|rest| rest.trim_start().len())
        };
        let named = model.factors.iter().enumerate().find_map(|(id, factor)| {
            let rest = &cells[cells.len() - after(cells, &factor.name)?..];
            Some((id, &rest[rest.len() - after(rest, "=")?..]))
        });
        let Some((factor, rest)) = named else {
            return Err(format!(
                "the function has no factor `{}`",
                cells.split('=').next().unwrap_or(cells).trim()
            ));
        };
        let values = (0..).zip(&model.factors[factor].values).filter_map(|(value, known)| {
            let tail = rest.strip_prefix(&known.label)?.trim_start();
            Some((value, tail.strip_prefix(',').or(tail.is_empty().then_some(""))?.trim_start()))
        });
        let Some((value, tail)) = values.min_by_key(|(_, tail)| tail.len()) else {
            let ends =
                model.factors.iter().filter_map(|next| rest.find(&format!(", {}=", next.name)));
            return Err(format!(
                "`{}` is not a value of `{}`",
                &rest[..ends.min().unwrap_or(rest.len())],
                model.factors[factor].name
            ));
        };
        choices.push(Choice { factor, value });
        cells = tail;
    }
    let row = model.space().ok().and_then(|mut space| space.complete(&Schema::from_iter(choices)));
    row.ok_or_else(|| "the constraints do not allow this row".into())
}

/// Whether a replay with this outcome fails, and why.
pub(crate) fn judge(outcome: &Outcome) -> Result<(), String> {
    match outcome {
        Outcome::Pass => Ok(()),
        Outcome::Fail(failure) => Err(format!("the row in CT_ROW failed: {}", failure.message)),
        Outcome::Unresolved => Err("the row in CT_ROW was skipped, so nothing was tested".into()),
    }
}

pub(crate) fn nothing_matched() -> String {
    match START.variable("CT_ROW") {
        Some(text) => format!(
            "nothing was replayed: there is no combinatorial test `{}` here",
            text.split(": ").next().unwrap_or(&text)
        ),
        None => "nothing was replayed: CT_ROW is not set".into(),
    }
}

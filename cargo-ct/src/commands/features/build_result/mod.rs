//! What a finished cargo command says about the features that it was given.

mod diagnostic;
mod messages;
mod test_output;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use cargo_metadata::Package;
use cargo_metadata::diagnostic::Diagnostic;
use ct_core::{Failure, Outcome};
use ct_driver::process::Finished;

use super::invocation::Invocation;
use super::lanes::Weight;
use crate::kind;
pub(super) use diagnostic::{Place, Refusal};
use messages::Messages;

/// Signs that a command failed for a reason that no other features would mend.
const NOT_ABOUT_FEATURES: [&str; 6] = [
    "No space left on device",
    "Disk quota exceeded",
    "Read-only file system",
    "target may not be installed",
    "error: Unrecognized option",
    "error: unexpected argument",
];

/// Cargo's own errors that do depend on the features, though no compiler message tells of them.
const ABOUT_FEATURES: [&str; 4] = [
    "failed to run custom build command",
    "could not compile",
    "could not document",
    "is not supported by the following package",
];

/// The errors with which cargo and nextest say that a row has nothing to run.
const SKIPPED: [&str; 2] = ["requires the features:", "error: no tests to run"];

/// An excerpt has about a screen of lines from the first error on, and fewer if there is no error.
const LINES_FROM_ERROR: usize = 30;
const LINES_FROM_END: usize = 10;

/// The reading of one build.
pub(super) struct BuildResult {
    pub(super) outcome: Outcome,
    /// The package's features in each of its targets that was compiled.
    pub(super) built_features: Vec<BTreeSet<String>>,
    /// Every guard and nightly-only attribute of the package that the build ran into.
    pub(super) refusals: Vec<Refusal>,
    pub(super) site: Option<Site>,
    pub(super) weight: Weight,
    /// How it fails if warnings are denied.
    pub(super) warning: Option<Failure>,
    /// What the command would have printed for a person.
    pub(super) log: String,
}

/// Where the compiler's first error is.
#[derive(Clone)]
pub(super) enum Site {
    /// `missing` is an item that the compiler says would have helped, but was configured out.
    Own { place: Place, missing: Option<Place> },
    /// The name of its crate.
    Dependency(String),
}

/// Reads the builds of one package.
pub(super) struct Reader<'a> {
    pub(super) package: &'a Package,
    pub(super) invocation: &'a Invocation,
    pub(super) workspace: &'a Path,
}

impl Reader<'_> {
    /// An error means that the failure is not about features.
    pub(super) fn read(&self, finished: &Finished) -> Result<BuildResult> {
        let messages = Messages::parse(&finished.stdout.text(), self.package, self.workspace)?;
        let stderr = finished.stderr.text();
        let log = format!("{}{stderr}", messages.rendered());
        // Cargo skips a target whose required features are off, and calls that success.
        let is_unbuilt =
            self.invocation.json_flag().is_some() && messages.built_features.is_empty();
        let is_untested = self.invocation.filters_tests() && test_output::has_run_none(&log);
        let outcome = if !finished.is_success() {
            outcome_of_failure(&messages, &stderr, &log, self.invocation)?
        } else if is_unbuilt || is_untested {
            Outcome::Unresolved
        } else {
            Outcome::Pass
        };
        let site = self.site(&messages);
        let warning = messages.warning.map(|warning| diagnostic::failure(kind::BUILD, &warning));
        let Messages { built_features, refusals, weight, .. } = messages;
        Ok(BuildResult { outcome, built_features, refusals, site, weight, warning, log })
    }

    fn site(&self, messages: &Messages) -> Option<Site> {
        if let Some(name) = &messages.failing_dependency {
            return Some(Site::Dependency(name.clone()));
        }
        let place_of =
            |each: &Diagnostic| Some(Place::of(diagnostic::primary_span(each)?, self.workspace));
        let error = messages.errors.first()?;
        let note = error.children.iter().find(|note| note.message.contains("configured out"));
        Some(Site::Own { place: place_of(error)?, missing: note.and_then(place_of) })
    }
}

/// Tries the explanations of a failed command in turn, the most telling first.
fn outcome_of_failure(
    messages: &Messages,
    stderr: &str,
    log: &str,
    invocation: &Invocation,
) -> Result<Outcome> {
    let failed_tests = test_output::failure(log);
    // A test may print anything, so the signs count only if none failed.
    if failed_tests.is_none() && blames_environment(&messages.errors, stderr) {
        return Err(unrelated_failure(log));
    }
    if let Some(refusal) = messages.refusals.first() {
        return Ok(Outcome::Fail(refusal.failure.clone()));
    }
    if let Some(failure) = diagnostic::main_failure(&messages.errors).or(failed_tests) {
        return Ok(Outcome::Fail(failure));
    }
    if SKIPPED.iter().any(|sign| stderr.contains(sign)) {
        return Ok(Outcome::Unresolved);
    }

    let is_about_features = messages.has_compiled
        || ABOUT_FEATURES.iter().any(|sign| stderr.contains(sign))
        || (invocation.json_flag().is_none() && stderr.contains("Finished"));
    if !is_about_features {
        return Err(unrelated_failure(stderr));
    }
    let kind = if messages.has_compiled { kind::TEST } else { kind::BUILD };
    let message = excerpt(stderr);
    let signature = message.lines().next().unwrap_or_default();
    Ok(Outcome::fail(kind, signature, &message))
}

fn blames_environment(errors: &[Diagnostic], stderr: &str) -> bool {
    // The source that an error quotes may say anything, and so may a `compile_error!`.
    let is_quoted = |line: &&str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
    };
    let mut lines: Vec<&str> = stderr.lines().filter(|line| !is_quoted(line)).collect();
    for error in errors {
        lines.extend(error.spans.is_empty().then_some(error.message.as_str()));
        lines.extend(error.children.iter().map(|note| note.message.as_str()));
    }
    let log = lines.join("\n");
    // On a target without `std`, it is the features that decide whether `std` is needed.
    let needs_std = log.contains("may not support the standard library");
    !needs_std && NOT_ABOUT_FEATURES.iter().any(|sign| log.contains(sign))
}

fn unrelated_failure(log: &str) -> Error {
    anyhow!("cargo failed, and not because of the features:\n{}", excerpt(log))
}

/// `log` from its first error on, or else its end.
fn excerpt(log: &str) -> String {
    let lines: Vec<&str> = log.trim_end().lines().collect();
    let first_error = lines.iter().position(|line| line.starts_with("error"));
    let start = first_error.unwrap_or(lines.len().saturating_sub(LINES_FROM_END));
    let end = lines.len().min(start + LINES_FROM_ERROR);
    lines[start..end].join("\n")
}

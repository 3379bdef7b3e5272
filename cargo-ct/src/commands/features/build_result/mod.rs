//! What a finished cargo command says about the features that it was given.

mod diagnostic;
mod messages;
mod test_output;

use std::collections::BTreeSet;

use anyhow::{Error, Result, anyhow};
use cargo_metadata::Package;
use ct_core::Outcome;
use ct_driver::process::Finished;

use super::invocation::Invocation;
use crate::kind;
pub(super) use diagnostic::Refusal;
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

/// An excerpt has about a screen of lines from the first error on, and fewer if there is no error.
const LINES_FROM_ERROR: usize = 30;
const LINES_FROM_END: usize = 10;

/// The reading of one build.
pub(super) struct BuildResult {
    pub(super) outcome: Outcome,
    /// The package's features in what was compiled.
    pub(super) built_features: BTreeSet<String>,
    /// Every guard and nightly-only attribute of the package that the build ran into.
    pub(super) refusals: Vec<Refusal>,
    /// What the command would have printed for a person.
    pub(super) log: String,
}

impl BuildResult {
    /// An error means that the failure is not about features.
    pub(super) fn read(
        finished: &Finished,
        package: &Package,
        invocation: &Invocation,
    ) -> Result<Self> {
        let messages = Messages::parse(&finished.stdout.text(), package)?;
        let stderr = finished.stderr.text();
        let log = format!("{}{stderr}", messages.rendered());
        let outcome = if !finished.is_success() {
            outcome_of_failure(&messages, &stderr, &log, invocation)?
        } else if invocation.has_json() && messages.built_features.is_none() {
            // Cargo skips a target whose required features are off, and calls that success.
            Outcome::Unresolved
        } else {
            Outcome::Pass
        };
        let built_features = messages.built_features.unwrap_or_default();
        Ok(BuildResult { outcome, built_features, refusals: messages.refusals, log })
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
    if failed_tests.is_none() && blames_environment(log) {
        return Err(unrelated_failure(log));
    }
    if let Some(refusal) = messages.refusals.first() {
        return Ok(Outcome::Fail(refusal.failure.clone()));
    }
    if let Some(failure) = diagnostic::main_failure(&messages.errors).or(failed_tests) {
        return Ok(Outcome::Fail(failure));
    }
    if stderr.contains("requires the features:") {
        return Ok(Outcome::Unresolved);
    }

    let is_about_features = messages.has_compiled
        || ABOUT_FEATURES.iter().any(|sign| stderr.contains(sign))
        || (!invocation.has_json() && stderr.contains("Finished"));
    if !is_about_features {
        return Err(unrelated_failure(stderr));
    }
    let kind = if messages.has_compiled { kind::TEST } else { kind::BUILD };
    let message = excerpt(stderr);
    let signature = message.lines().next().unwrap_or_default();
    Ok(Outcome::fail(kind, signature, &message))
}

fn blames_environment(log: &str) -> bool {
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

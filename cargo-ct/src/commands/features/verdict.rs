//! What a finished cargo command says about the features that it was given.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::{Message, Package};
use ct_core::{Failure, Kind, Outcome};
use ct_runtime::__shared::Finished;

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

/// The reading of one build.
pub(super) struct Verdict {
    pub(super) outcome: Outcome,
    /// The package's features in what was compiled, if any of it was.
    pub(super) built: Option<BTreeSet<String>>,
    /// Every guard and nightly-only attribute of the package that the build ran into.
    pub(super) refusals: Vec<Refusal>,
    /// What the command would have printed for a person.
    pub(super) log: String,
}

/// A place at which a package refuses some features on purpose.
#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) failure: Failure,
    /// As the compiler names it, from the workspace's folder.
    pub(super) file: String,
    /// The line from 1, and the column from 0.
    pub(super) position: (usize, usize),
}

/// An error means that the failure is not about features.
pub(super) fn read(finished: &Finished, package: &Package, speaks_json: bool) -> Result<Verdict> {
    let (mut errors, mut built, mut printed, mut has_compiled) =
        (Vec::new(), None::<BTreeSet<String>>, String::new(), false);
    for message in Message::parse_stream(finished.stdout.text().as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact)
                if artifact.package_id == package.id && !artifact.target.is_custom_build() =>
            {
                // A package that is also a build dependency is compiled twice. The extra features matter only if all have them.
                let features = BTreeSet::from_iter(artifact.features);
                built = Some(built.map_or(features.clone(), |earlier| &earlier & &features));
            }
            Message::CompilerMessage(said)
                if matches!(said.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) =>
            {
                errors.push((said.package_id == package.id, said.message));
            }
            Message::BuildFinished(build) => has_compiled = build.success,
            Message::TextLine(line) => printed.extend([&line, "\n"]),
            _ => {}
        }
    }
    let stderr = finished.stderr.text();
    let rendered: String =
        errors.iter().filter_map(|(_, error)| error.rendered.as_deref()).collect();
    let log = format!("{rendered}{printed}{stderr}");
    let refusals: Vec<Refusal> = errors
        .iter()
        .filter(|(is_own, _)| *is_own)
        .filter_map(|(_, error)| refusal(error))
        .collect();
    let tests = failed_tests(&log);
    let outcome = if finished.status.is_some_and(|status| status.success()) {
        // Cargo skips a target whose required features are off, and calls that success.
        if speaks_json && built.is_none() { Outcome::Unresolved } else { Outcome::Pass }
    } else if tests.is_empty()
        && NOT_ABOUT_FEATURES.iter().any(|sign| log.contains(sign))
        && !log.contains("may not support the standard library")
    {
        bail!("cargo failed, and not because of the features:\n{}", excerpt(&log));
    } else if let Some(refusal) = refusals.first() {
        Outcome::Fail(refusal.failure.clone())
    } else if let Some((_, error)) =
        errors.iter().find(|(_, error)| is_nightly(error)).or(errors.first())
    {
        Outcome::Fail(failure(
            if is_nightly(error) { crate::kind::NIGHTLY } else { crate::kind::BUILD },
            error,
        ))
    } else if !tests.is_empty() {
        let panic: Vec<&str> = log
            .lines()
            .skip_while(|line| !line.contains("panicked at"))
            .take_while(|line| !line.trim().is_empty())
            .take(4)
            .collect();
        Outcome::fail(
            crate::kind::TEST,
            tests.join(", "),
            format!("failed: {}\n{}", tests.join(", "), panic.join("\n")),
        )
    } else if stderr.contains("requires the features:") {
        Outcome::Unresolved
    } else if has_compiled
        || ABOUT_FEATURES.iter().any(|sign| stderr.contains(sign))
        || (!speaks_json && stderr.contains("Finished"))
    {
        let (kind, message) =
            (if has_compiled { crate::kind::TEST } else { crate::kind::BUILD }, excerpt(&stderr));
        Outcome::fail(kind, message.lines().next().unwrap_or_default(), &message)
    } else {
        bail!("cargo failed, and not because of the features:\n{}", excerpt(&stderr));
    };
    Ok(Verdict { outcome, built, refusals, log })
}

/// `log` from its first error on, or else its end.
fn excerpt(log: &str) -> String {
    let lines: Vec<&str> = log.trim_end().lines().collect();
    let start = lines
        .iter()
        .position(|line| line.starts_with("error"))
        .unwrap_or(lines.len().saturating_sub(10));
    lines[start..lines.len().min(start + 30)].join("\n")
}

/// The names of the tests that libtest or nextest reported as failed, sorted.
fn failed_tests(log: &str) -> Vec<&str> {
    Vec::from_iter(log.lines().filter_map(failed_test).collect::<BTreeSet<_>>())
}

fn failed_test(line: &str) -> Option<&str> {
    let by_libtest = line
        .strip_prefix("test ")
        .and_then(|rest| rest.strip_suffix(" ... FAILED"))
        .or(line.strip_suffix(" --- FAILED"));
    let by_nextest = || line.trim_start().strip_prefix("FAIL [")?.split_whitespace().next_back();
    by_libtest.or_else(by_nextest)
}

fn is_nightly(error: &Diagnostic) -> bool {
    error.code.as_ref().is_some_and(|code| code.code == "E0554")
}

fn primary(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    error.spans.iter().find(|span| span.is_primary)
}

fn failure(kind: Kind, error: &Diagnostic) -> Failure {
    let code = error.code.as_ref().map_or("", |code| &code.code);
    let place = primary(error)
        .map_or(error.message.clone(), |span| format!("{}:{}", span.file_name, span.line_start));
    Failure {
        kind,
        signature: format!("{code} {place}"),
        message: error.rendered.clone().unwrap_or(error.message.clone()),
    }
}

fn refusal(error: &Diagnostic) -> Option<Refusal> {
    let span = primary(error)?;
    let written: String =
        span.text.first()?.text.chars().skip(span.column_start.saturating_sub(1)).collect();
    let is_guard = error.code.is_none()
        && written
            .split_once('!')
            .is_some_and(|(name, _)| name.trim_end().rsplit("::").next() == Some("compile_error"));
    let kind = if is_guard {
        crate::kind::GUARD
    } else {
        is_nightly(error).then_some(crate::kind::NIGHTLY)?
    };
    Some(Refusal {
        failure: failure(kind, error),
        file: span.file_name.clone(),
        position: (span.line_start, span.column_start - 1),
    })
}

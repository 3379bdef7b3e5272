//! The compiler's errors as failures.

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use ct_core::{Failure, Kind};
use proc_macro2::LineColumn;

use crate::kind;

/// The code of the error for a `#![feature]` on a stable compiler.
const NEEDS_NIGHTLY: &str = "E0554";

/// A place at which a package refuses some features on purpose.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) failure: Failure,
    /// As the compiler names it, from the workspace's folder.
    pub(crate) file: String,
    pub(crate) position: LineColumn,
}

impl Refusal {
    /// `None` unless `error` comes from a `compile_error!` or from a nightly-only attribute.
    pub(super) fn of(error: &Diagnostic) -> Option<Self> {
        let span = primary_span(error)?;
        // The compiler counts columns from 1, and the parser from 0.
        let column = span.column_start.saturating_sub(1);
        let source: String = span.text.first()?.text.chars().skip(column).collect();
        let kind = match code(error) {
            None if macro_name(&source) == Some("compile_error") => kind::GUARD,
            Some(NEEDS_NIGHTLY) => kind::NIGHTLY,
            _ => return None,
        };
        Some(Refusal {
            failure: failure(kind, error),
            file: span.file_name.clone(),
            position: LineColumn { line: span.line_start, column },
        })
    }
}

/// The failure that stands for all of `errors`. The need for nightly comes first, since other
/// errors may follow from it.
pub(super) fn main_failure(errors: &[Diagnostic]) -> Option<Failure> {
    match errors.iter().find(|error| code(error) == Some(NEEDS_NIGHTLY)) {
        Some(error) => Some(failure(kind::NIGHTLY, error)),
        None => Some(failure(kind::BUILD, errors.first()?)),
    }
}

/// Two errors are the same failure if they have the same code and place.
fn failure(kind: Kind, error: &Diagnostic) -> Failure {
    let place = match primary_span(error) {
        Some(span) => format!("{}:{}", span.file_name, span.line_start),
        None => error.message.clone(),
    };
    let signature = format!("{} {place}", code(error).unwrap_or_default());
    let message = error.rendered.as_ref().unwrap_or(&error.message).clone();
    Failure { kind, signature, message }
}

fn code(error: &Diagnostic) -> Option<&str> {
    error.code.as_ref().map(|code| code.code.as_str())
}

fn primary_span(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    error.spans.iter().find(|span| span.is_primary)
}

/// The `name` of source that starts with `name!` or `path::name!`.
fn macro_name(source: &str) -> Option<&str> {
    let (path, _) = source.split_once('!')?;
    path.trim_end().rsplit("::").next()
}

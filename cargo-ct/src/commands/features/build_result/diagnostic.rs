//! The compiler's errors as failures.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use cargo_metadata::Target;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use ct_core::{Failure, Kind};
use proc_macro2::LineColumn;

use crate::kind;

/// The code of the error for a `#![feature]` on a stable compiler.
const NEEDS_NIGHTLY: &str = "E0554";

/// A place in a source file.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) file: PathBuf,
    pub(crate) position: LineColumn,
}

impl Place {
    /// The compiler names files from the folder of the `workspace`.
    pub(super) fn of(span: &DiagnosticSpan, workspace: &Path) -> Place {
        // The compiler counts columns from 1, and the lexer from 0.
        let column = span.column_start.saturating_sub(1);
        let position = LineColumn { line: span.line_start, column };
        Place { file: workspace.join(&span.file_name), position }
    }
}

/// A place at which a package refuses some features on purpose.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) failure: Failure,
    pub(crate) place: Place,
    /// The library that refuses, if it is a dependency's.
    pub(crate) dependency: Option<Target>,
}

impl Refusal {
    /// `None` unless `error` comes from a `compile_error!` or from a nightly-only attribute.
    pub(super) fn of(error: &Diagnostic, workspace: &Path) -> Option<Self> {
        let span = primary_span(error)?;
        let place = Place::of(span, workspace);
        let source: String = span.text.first()?.text.chars().skip(place.position.column).collect();
        let kind = match code(error) {
            None if macro_name(&source) == Some("compile_error") && !is_misuse(span, &place) => {
                kind::GUARD
            }
            Some(NEEDS_NIGHTLY) => kind::NIGHTLY,
            _ => return None,
        };
        Some(Refusal { failure: failure(kind, error), place, dependency: None })
    }
}

/// Whether the `compile_error!` at `span` is how a macro objects to its input. It is then in the
/// macro's body, and has no `#[cfg]` of its own there.
fn is_misuse(span: &DiagnosticSpan, place: &Place) -> bool {
    let expansion = span.expansion.as_ref();
    if expansion.is_none_or(|expansion| expansion.macro_decl_name.contains("compile_error")) {
        return false;
    }
    let source = std::fs::read(&place.file).unwrap_or_default();
    let before = source.get(..span.byte_start as usize).unwrap_or_default();
    !before.trim_ascii_end().ends_with(b"]")
}

/// The compiler names files from the folder of the `workspace` only if it builds that workspace.
pub(super) fn with_short_paths(mut diagnostic: Diagnostic, workspace: &Path) -> Diagnostic {
    let prefix = format!("{}{MAIN_SEPARATOR}", workspace.display());
    for text in diagnostic.rendered.iter_mut() {
        *text = text.replace(&format!("--> {prefix}"), "--> ");
    }
    for span in &mut diagnostic.spans {
        span.file_name = span.file_name.strip_prefix(&prefix).unwrap_or(&span.file_name).into();
    }
    diagnostic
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
pub(super) fn failure(kind: Kind, error: &Diagnostic) -> Failure {
    let place = match primary_span(error) {
        Some(span) => format!("{}:{}", span.file_name, span.line_start),
        None => error.message.clone(),
    };
    let signature = format!("{} {place}", code(error).unwrap_or_default());
    let message = error.rendered.as_ref().unwrap_or(&error.message).clone();
    Failure::new(kind, signature, message)
}

fn code(error: &Diagnostic) -> Option<&str> {
    error.code.as_ref().map(|code| code.code.as_str())
}

pub(super) fn primary_span(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    error.spans.iter().find(|span| span.is_primary)
}

/// The `name` of source that starts with `name!` or `path::name!`.
fn macro_name(source: &str) -> Option<&str> {
    let (path, _) = source.split_once('!')?;
    path.trim_end().rsplit("::").next()
}

//! The one report, behind every driver, with its text and JSON views.

mod json;
mod text;

use std::io::Write;

use ct_core::{Coverage, Diagnosis, Model, ValueId};
pub use text::Style;

/// A diagnosis, with what it takes to show it.
pub struct Report<'m> {
    /// The test function, package or model file.
    pub name: String,
    /// Has the names and labels.
    pub model: &'m Model,
    /// What narrowing found.
    pub diagnosis: Diagnosis,
    /// For each cause, a command that fails with it.
    pub replays: Vec<String>,
    /// For each cause, the lines of source that may be at fault, if they have been looked for.
    pub suspects: Vec<String>,
    /// For each unexplained row, a command that runs it.
    pub unexplained_replays: Vec<String>,
    /// What the resolved rows cover, if that may be less than was asked for.
    pub coverage: Option<Coverage>,
    /// Whatever else the driver has to say.
    pub notes: Vec<String>,
    /// False if narrowing was turned off.
    pub is_narrowed: bool,
    /// False if the driver can run nothing, and so has no replays and no budget that ran out.
    pub has_reruns: bool,
}

impl<'m> Report<'m> {
    /// A report of full coverage and no notes. `replay` gives the command that runs a row.
    pub fn new(
        name: &str,
        model: &'m Model,
        diagnosis: Diagnosis,
        replay: impl Fn(&[ValueId]) -> String,
    ) -> Self {
        Report {
            name: name.into(),
            model,
            replays: diagnosis.causes.iter().map(|cause| replay(&cause.example)).collect(),
            unexplained_replays: diagnosis
                .unexplained
                .iter()
                .map(|open| replay(&open.row))
                .collect(),
            diagnosis,
            coverage: None,
            suspects: Vec::new(),
            notes: Vec::new(),
            is_narrowed: true,
            has_reruns: true,
        }
    }
}

/// Prints a line on standard error, past libtest's capture.
pub(crate) fn warn(line: &str) {
    let _ = writeln!(std::io::stderr(), "ct: {line}");
}

//! The one report, with its text and JSON forms.

mod entry;
mod findings;
mod headline;
mod json;
mod json_value;
mod layout;
mod reach;
mod replay;
mod style;
mod terms;
mod text;

use crate::run_log::Extent;
use ct_core::lean::CollectVec;
use ct_core::{Cause, Coverage, Diagnosis, Given, Model, Status, ValueId};
pub use findings::{Counts, Findings};
pub use json_value::Json;
pub use layout::count;
pub use reach::Reach;
pub(crate) use replay::Replay;
pub use style::{Style, Wording};
pub use text::Entry;

const ONLY_CASES_PASS: &str = "every row beyond the cases failed, as when a test has a snapshot or a \
    file for each case only, so the reruns were left out of account";

/// [`Findings`], with what it takes to show them.
pub struct Report<'m> {
    /// The test function, package or model file.
    pub name: String,
    /// Has the names and labels.
    pub model: &'m Model,
    /// What the resolved rows cover, if that may be less than was asked for.
    pub coverage: Option<Coverage>,
    /// How many runs there were that are neither cases nor reruns.
    pub explored: usize,
    /// How far exploring got.
    pub reach: Reach,
    /// Whatever else the caller has to say.
    pub notes: Vec<String>,
    pub(crate) extent: Extent,
    findings: Findings,
    /// `None` for results from elsewhere, where nothing can be run again.
    replays: Option<Replays>,
}

/// Those of the failing rows that a report names.
struct Replays {
    of_causes: Vec<Replay>,
    of_unexplained: Vec<Replay>,
}

impl<'m> Report<'m> {
    /// A report with no replays. For rows that were run here, see [`Driver::report`](crate::Driver::report).
    pub fn new(name: &str, model: &'m Model, findings: Findings) -> Self {
        let mut notes = findings.other_failures.clone();
        if findings.diagnosis().only_cases_pass {
            notes.push(ONLY_CASES_PASS.into());
        }
        Report {
            name: name.into(),
            model,
            coverage: None,
            explored: 0,
            reach: Reach::default(),
            notes,
            extent: Extent::Whole,
            findings,
            replays: None,
        }
    }

    pub(crate) fn add_replays(&mut self, replay: &dyn Fn(&[ValueId], &[Given]) -> Replay) {
        let unexplained = &self.diagnosis().unexplained;
        self.replays = Some(Replays {
            of_causes: self
                .causes()
                .iter()
                .map(|cause| replay(&cause.example, &cause.failure.input))
                .collect_vec(),
            of_unexplained: unexplained
                .iter()
                .map(|open| replay(&open.row, &open.failure.input))
                .collect_vec(),
        });
    }

    /// The run in a word.
    pub fn status(&self) -> Status {
        self.findings.status()
    }

    /// How many runs there were.
    pub fn counts(&self) -> Counts {
        self.findings.counts()
    }

    /// Every cause, whether narrowing found it or it was declared.
    pub fn causes(&self) -> &[Cause] {
        self.findings.causes()
    }

    /// The causes, in a group for each way to fail.
    pub fn failures(&self) -> impl Iterator<Item = &[Cause]> {
        self.causes().chunk_by(findings::are_one_failure)
    }

    /// What the engine made of the rows that it was told.
    pub fn diagnosis(&self) -> &Diagnosis {
        self.findings.diagnosis()
    }

    fn replay_of_cause(&self, position: usize) -> Option<&Replay> {
        self.replays.as_ref()?.of_causes.get(position)
    }

    fn replay_of_unexplained(&self, position: usize) -> Option<&Replay> {
        Some(&self.replays.as_ref()?.of_unexplained[position])
    }
}

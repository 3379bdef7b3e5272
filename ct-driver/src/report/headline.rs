//! The first line of a report.

use ct_core::{Pattern, Status};

use super::Report;
use super::layout::count;

impl Report<'_> {
    /// What failed, in how many ways, at what cost.
    pub fn headline(&self) -> String {
        let mut text = self.verdict();
        if !self.causes().is_empty() {
            text += &format!(", in {}", count(self.failures().count(), "way"));
        }
        let mut costs = Vec::new();
        if self.counts().reruns > 0 {
            costs.push(count(self.counts().reruns, "rerun"));
        }
        match self.reach.text() {
            Some(more_rows) if self.status() == Status::Passed => {
                text += &format!(", and {more_rows}")
            }
            _ if self.explored > 0 => costs.push(format!("{} explored", self.explored)),
            _ => {}
        }
        if !costs.is_empty() {
            text += &format!(" ({})", costs.join(", "));
        }
        text += match self.status() {
            Status::Flaky if !self.fails_only_alone() => "; flaky",
            Status::Incomplete if self.has_failure() && self.findings.is_narrowed => "; incomplete",
            Status::Incomplete if self.has_failure() => "; not narrowed",
            _ => "",
        };
        format!("{}: {text}", self.name)
    }

    fn verdict(&self) -> String {
        let counts = self.counts();
        let cases = count(counts.cases, "case");
        let has_input = self.causes().iter().any(|cause| !cause.failure.input.is_empty());
        let further = if has_input { "input" } else { "row" };
        if counts.failed > 0 {
            format!("{} of {cases} failed", counts.failed)
        } else if self.fails_only_alone() {
            let rows = self.diagnosis().unsteady.len();
            format!("{rows} of {cases} {} alone", if rows == 1 { "fails" } else { "fail" })
        } else if self.has_failure() && counts.cases == 0 {
            format!("a further {further} failed")
        } else if self.has_failure() {
            format!("none of {cases} failed, but a further {further} did")
        } else if self.status() == Status::Incomplete {
            let verb = if counts.skipped == 1 { "was" } else { "were" };
            format!("nothing was tested: {} of {cases} {verb} skipped", counts.skipped)
        } else {
            format!("{} of {cases} passed", counts.cases - counts.skipped)
        }
    }

    fn has_failure(&self) -> bool {
        self.counts().failed > 0
            || !self.causes().is_empty()
            || !self.diagnosis().unexplained.is_empty()
    }

    /// Whether the cases passed together, and nothing is unsteady but that some of them fail alone.
    fn fails_only_alone(&self) -> bool {
        let unsteady = &self.diagnosis().unsteady;
        self.counts().failed == 0
            && !unsteady.is_empty()
            && unsteady.iter().all(|row| row.pattern == Pattern::FailsAlone)
    }
}

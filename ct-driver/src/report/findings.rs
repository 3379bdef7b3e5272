//! All that a run has found, and the one place that settles its status.

use ct_core::lean::CollectVec;
use ct_core::{Cause, Certainty, Diagnosis, Level, Outcome, Run, Status};

use crate::run_log::RunLog;

/// The engine's diagnosis, which nothing changes, and beside it what the engine was not told.
#[derive(Clone, Debug)]
pub struct Findings {
    diagnosis: Diagnosis,
    pub(super) is_narrowed: bool,
    /// The runs of rows that the model ruled out only after they had run.
    set_aside: RunLog,
    /// The engine's causes, with those of one failure together, and then those that are known
    /// without narrowing.
    causes: Vec<Cause>,
    /// Why each failed case failed that is no row of the model.
    pub(super) other_failures: Vec<String>,
}

/// How many runs there were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    /// The cases that ran.
    pub cases: usize,
    /// Those of them that failed.
    pub failed: usize,
    /// Those of them that were unresolved.
    pub skipped: usize,
    /// The runs that narrowing asked for.
    pub reruns: usize,
}

impl Findings {
    /// The findings of an engine that was told every run, and narrowed as far as `level`.
    pub fn new(diagnosis: Diagnosis, level: Level) -> Self {
        Self::of_run(diagnosis, level, RunLog::default())
    }

    pub(crate) fn of_run(diagnosis: Diagnosis, level: Level, set_aside: RunLog) -> Self {
        let is_narrowed = level != Level::Off;
        let mut causes: Vec<Cause> = Vec::new();
        for cause in &diagnosis.causes {
            let last_alike = causes.iter().rposition(|other| are_one_failure(other, cause));
            causes.insert(last_alike.map_or(causes.len(), |at| at + 1), cause.clone());
        }
        Findings { diagnosis, is_narrowed, set_aside, causes, other_failures: Vec::new() }
    }

    /// Adds a cause that is known without narrowing, and whose rows the model rules out. It is left
    /// out if a cause that is already there says as much. `log` has the cases that it is counted in.
    #[cfg(feature = "commands")]
    pub fn declare(&mut self, mut cause: Cause, log: &RunLog) {
        let says_as_much = |known: &Cause| known.when.iter().all(|term| cause.when.contains(term));
        if !self.causes.iter().any(says_as_much) {
            let failed = log.cases().filter(|case| case.has_failed());
            cause.cases = failed.filter(|case| cause.is_in(&case.row)).count();
            self.causes.push(cause);
        }
    }

    /// Adds a failed case that is no row of the model, such as a known bug that no longer fails.
    pub fn add_failure(&mut self, why: String) {
        self.other_failures.push(why);
    }

    /// What the engine made of the rows that it was told.
    pub fn diagnosis(&self) -> &Diagnosis {
        &self.diagnosis
    }

    /// Every cause.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// The engine's counts, with the runs that it was not told of.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts {
            cases: self.diagnosis.cases + self.other_failures.len(),
            failed: self.diagnosis.failed + self.other_failures.len(),
            skipped: self.diagnosis.skipped,
            reruns: self.diagnosis.reruns,
        };
        for record in self.set_aside.records() {
            if record.is_case() {
                counts.cases += 1;
                counts.failed += usize::from(record.has_failed());
                counts.skipped += usize::from(record.outcome == Outcome::Unresolved);
            } else if record.run == Run::Rerun {
                counts.reruns += 1;
            }
        }
        counts
    }

    /// Whether every failure has a cause, so that one in a row without any would be news.
    pub fn is_settled(&self) -> bool {
        matches!(self.status(), Status::Passed | Status::Explained)
            && !self.diagnosis.only_cases_pass
    }

    /// The run in a word. It is the engine's, unless a row failed that the engine did not see.
    pub fn status(&self) -> Status {
        let engine = &self.diagnosis;
        let has_own_failure = !engine.causes.is_empty() || !engine.unexplained.is_empty();
        let mut set_aside = self.set_aside.records().collect_vec();
        set_aside.retain(|record| record.has_failed());
        let has_failed = self.counts().failed > 0 || !set_aside.is_empty();
        if !has_failed || has_own_failure || engine.status == Status::Flaky {
            return engine.status;
        }
        let has_cause = |row| self.causes.iter().any(|cause| cause.is_in(row));
        let all_have_causes = set_aside.iter().all(|record| has_cause(&record.row));
        let is_open = engine.failed > 0 || engine.stopped || !self.other_failures.is_empty();
        if all_have_causes && !is_open { Status::Explained } else { Status::Incomplete }
    }
}

/// Whether the two causes fail alike, and are known in the same way.
pub(super) fn are_one_failure(first: &Cause, second: &Cause) -> bool {
    let is_declared = |cause: &Cause| cause.certainty == Certainty::Declared;
    let is_shared = |failure| second.failures().any(|other| other.is_like(failure));
    is_declared(first) == is_declared(second) && first.failures().any(is_shared)
}

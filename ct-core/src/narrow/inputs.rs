//! One diagnosis for a test whose rows are run with inputs.
//!
//! Such a row has no one outcome. So each failure is narrowed by itself, with its input held, and its
//! causes are claimed for that input alone.

use super::trial::Run;
use crate::{Cause, Diagnosis, Model, Outcome, Row, SortOnce, Status, Unexplained};

impl Diagnosis {
    /// Of all these `runs`, whatever their inputs. Each of `held` is that of the runs with one input.
    pub fn across_inputs(
        model: &Model,
        runs: &[(&Row, &Outcome, Run)],
        held: &[&Diagnosis],
    ) -> Diagnosis {
        let count = |is_counted: &dyn Fn(&Outcome, Run) -> bool| {
            runs.iter().filter(|(_, outcome, run)| is_counted(outcome, *run)).count()
        };
        let mut all = Diagnosis {
            status: Status::Explained,
            cases: count(&|_, run| run.is_case()),
            failed: count(&|outcome, run| run.is_case() && outcome.failure().is_some()),
            skipped: count(&|outcome, run| run.is_case() && *outcome == Outcome::Unresolved),
            reruns: count(&|_, run| run == Run::Rerun),
            causes: Vec::new(),
            unexplained: Vec::new(),
            pending: Vec::new(),
            unsteady: Vec::new(),
            stopped: held.iter().any(|diagnosis| diagnosis.stopped),
            only_cases_pass: false,
        };
        for diagnosis in held {
            for cause in &diagnosis.causes {
                all.add_cause(Cause { cases: 0, ..cause.clone() });
            }
            all.unsteady.extend_from_slice(&diagnosis.unsteady);
        }
        // Only now, so that a factor's last values still had a cause to join.
        for cause in &mut all.causes {
            cause.when.retain(|term| term.failing.len() < model.factors[term.factor].values.len());
        }
        for &(row, outcome, run) in runs {
            all.account_for(row, outcome, run);
        }

        if held.iter().any(|diagnosis| diagnosis.status == Status::Flaky) {
            all.status = Status::Flaky;
        } else if !all.unexplained.is_empty()
            || held.iter().any(|diagnosis| diagnosis.status != Status::Explained)
        {
            all.status = Status::Incomplete;
        }
        all
    }

    /// A strategy such as `0..cap` takes other steps to one value for each `cap`. A bug that many of
    /// those have is so found once for each, and is told once.
    fn add_cause(&mut self, mut cause: Cause) {
        if self.causes.iter().any(|other| other.when == cause.when && can_join(other, &cause)) {
            return;
        }
        while let Some(position) = self.causes.iter().position(|other| can_join(other, &cause)) {
            cause = join(self.causes.remove(position), &cause);
        }
        self.causes.push(cause);
    }

    fn account_for(&mut self, row: &Row, outcome: &Outcome, run: Run) {
        let Outcome::Fail(failure) = outcome else { return };
        let mut is_told = self.unsteady.iter().any(|unsteady| unsteady.row == *row)
            || self
                .unexplained
                .iter()
                .any(|open| open.row == *row && open.failure.is_like(failure));
        for cause in &mut self.causes {
            if cause.explains(row, failure) {
                cause.cases += usize::from(run.is_case());
                is_told = true;
            }
        }
        if !is_told {
            self.unexplained.push(Unexplained {
                row: row.clone(),
                failure: failure.clone(),
                suspects: Vec::new(),
            });
        }
    }
}

/// Whether the two differ only in the values of one factor.
fn can_join(first: &Cause, second: &Cause) -> bool {
    let terms = || first.when.iter().zip(&second.when);
    first.failure.is_like(&second.failure)
        && first.failure.has_input_of(&second.failure)
        && first.when.len() == second.when.len()
        && terms().all(|(own, other)| own.factor == other.factor)
        && terms().filter(|(own, other)| own.failing != other.failing).count() <= 1
}

/// It claims only what was shown of both.
fn join(mut cause: Cause, other: &Cause) -> Cause {
    for (term, other) in cause.when.iter_mut().zip(&other.when) {
        term.failing.extend(&other.failing);
        term.failing.order();
        term.failing.dedup();
        term.passing.retain(|value| other.passing.contains(value));
    }
    cause.alternatives.clear();
    cause.certainty = cause.certainty.min(other.certainty);
    cause.qualified |= other.qualified;
    cause.other_failures.extend_from_slice(&other.other_failures);
    cause
}

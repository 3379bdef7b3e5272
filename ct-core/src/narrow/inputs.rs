//! One diagnosis for a test whose rows are run with inputs.
//!
//! Such a row has no one outcome. So each failure is narrowed by itself, with its input held, and its
//! causes are claimed for that input alone.

use super::trial::Run;
use crate::{Cause, Diagnosis, Outcome, Row, Status, Unexplained};

impl Diagnosis {
    /// Of all these `runs`, whatever their inputs. Each of `held` is that of the runs with one input.
    pub fn across_inputs(runs: &[(&Row, &Outcome, Run)], held: &[&Diagnosis]) -> Diagnosis {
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
                let is_same = |other: &Cause| {
                    other.when == cause.when && other.failure.has_input_of(&cause.failure)
                };
                if !all.causes.iter().any(is_same) {
                    all.causes.push(Cause { cases: 0, ..cause.clone() });
                }
            }
            all.unsteady.extend_from_slice(&diagnosis.unsteady);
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

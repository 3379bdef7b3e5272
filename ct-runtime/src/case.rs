//! Running one case and judging it, under any harness.

use std::time::Instant;

use ct_core::{Kind, Outcome, Run, ValueId};
use ct_driver::test_binary::Description;
use ct_driver::{Job, Record};

use crate::launch::{LAUNCH, warn};
use crate::suite::{Case, Suite};
use crate::{body, child, folder, replay, session};

/// One run of a case's row.
pub(crate) struct CaseRun {
    pub(crate) record: Record,
    /// What it printed, if that was in a child.
    pub(crate) output: String,
}

/// Runs `row` on this thread.
pub(crate) async fn run_here(suite: &'static Suite, row: &[ValueId]) -> CaseRun {
    let _turn = folder::take_turn(suite);
    let start = Instant::now();
    let outcome = body::execute(suite, row).await;
    let run = if LAUNCH.is_for_one_test() { Run::Case } else { Run::SharedCase };
    let record = Record { row: row.to_vec(), outcome, run, elapsed: Some(start.elapsed()) };
    CaseRun { record, output: String::new() }
}

/// Runs `row` in a process of its own.
pub(crate) fn run_isolated(suite: &'static Suite, row: &[ValueId]) -> CaseRun {
    let _turn = folder::take_turn(suite);
    let job =
        Job { row: row.to_vec(), run: Run::Case, limit: suite.time_limits().limit(Run::Case) };
    let start = Instant::now();
    let (attempt, run) = child::run(suite, &job);
    let elapsed = Some(start.elapsed());
    CaseRun {
        record: Record { row: job.row, outcome: attempt.outcome, run, elapsed },
        output: attempt.output,
    }
}

impl CaseRun {
    /// Adds this run of `case` to its function's results, and says whether the case failed and why.
    pub(crate) fn judge(&self, suite: &'static Suite, case: &Case) -> Result<(), String> {
        if let Some(caveat) = suite.caveat
            && case.name == suite.cases[0].name
        {
            warn(&format!("{}: {caveat}", suite.name()));
        }
        let Some(expected) = case.known else {
            session::update(suite, |results| results.log.push(self.record.clone()));
            return match &self.record.outcome {
                Outcome::Fail(failure) => Err(failure.message.clone()),
                _ => Ok(()),
            };
        };
        if self.record.outcome == Outcome::Unresolved {
            warn(&format!(
                "{} was skipped, so its known bug was not checked",
                suite.test_name(case)
            ));
        }
        let verdict = self.check_known_bug(expected);
        if let Err(why) = &verdict {
            let complaint = format!("{}: {why}", case.name);
            session::update(suite, |results| results.complaints.push(complaint));
        }
        verdict
    }

    fn check_known_bug(&self, expected: &str) -> Result<(), String> {
        match &self.record.outcome {
            Outcome::Unresolved => Ok(()),
            Outcome::Pass => {
                Err("a known bug no longer fails; if it is fixed, remove its `known(..)`".into())
            }
            Outcome::Fail(failure) => {
                let message = &failure.message;
                if message.contains(expected) || self.output.contains(expected) {
                    return Ok(());
                }
                Err(format!("a known bug failed without the expected text {expected:?}: {message}"))
            }
        }
    }

    /// Whether the panic hook has already printed all there is to say of why `case` failed.
    pub(crate) fn speaks_for_itself(&self, case: &Case) -> bool {
        let Outcome::Fail(failure) = &self.record.outcome else { return false };
        let is_plain_panic = failure.kind == Kind::Panic
            && failure.message.starts_with(&format!("panicked{}: ", failure.signature));
        is_plain_panic && case.known.is_none()
    }
}

/// The values of a failing case, which its name may have no room for.
pub(crate) fn row_line(suite: &Suite, case: &Case) -> String {
    format!("row: {}", ct_text::describe_row(&suite.model(), case.row))
}

/// Tells `cargo ct` what it needs in order to run the rows of `suite`.
pub(crate) fn describe(suite: &Suite) {
    let (file, first_line, last_line) = suite.source;
    let cases = suite.array().iter().map(|case| (suite.test_name(case), case.row.to_vec()));
    let description = Description {
        name: suite.name().into(),
        model: suite.model(),
        cases: cases.collect(),
        is_ignored: suite.settings.ignored,
        is_flaky: suite.settings.flaky,
        timeout: suite.timeout(),
        file: file.into(),
        lines: first_line..=last_line,
        replay_command: replay::cargo_command(suite),
    };
    let _ = std::io::Write::write_all(&mut std::io::stdout(), description.encode().as_bytes());
}

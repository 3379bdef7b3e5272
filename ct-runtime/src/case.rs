//! Running one case and judging it, under any harness.

use std::time::Instant;

use ct_core::lean::CollectVec;
use ct_core::{Kind, Outcome, Run, ValueId};
use ct_driver::test_binary::Description;
use ct_driver::{Attempt, Job, Record};

use crate::body::Refusal;
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::output::{say, warn};
use crate::suite::{Case, Suite};
use crate::{body, child, folder, nextest, session};

/// One run of a case's row.
pub(crate) struct CaseRun {
    pub(crate) record: Record,
    /// What it printed, if that was in a child.
    pub(crate) output: String,
}

/// Runs `row` as a case, with one `input` if it has codes. An error means that it could not be isolated, and has not run.
pub(crate) fn run(
    suite: &'static Suite,
    row: &[ValueId],
    input: &[String],
    harness: Harness,
) -> Result<CaseRun, String> {
    let _claim = nextest::claim(suite, row);
    let _turn = folder::take_turn(suite);
    let is_isolated = harness.isolates(suite);
    let start = Instant::now();
    let attempt = if is_isolated {
        let limit = suite.time_limits().limit(Run::Case);
        let attempt = child::run(suite, &Job { row: row.to_vec(), run: Run::Case, limit }, input);
        attempt.map_err(|why| format!("this case cannot run in a process of its own: {why}"))?
    } else {
        Attempt { outcome: body::execute(suite, row, input), output: String::new() }
    };
    let is_alone = is_isolated || LAUNCH.is_for_one_test();
    let record = Record {
        row: row.to_vec(),
        outcome: attempt.outcome,
        run: if is_alone { Run::Case } else { Run::SharedCase },
        elapsed: Some(start.elapsed()),
    };
    Ok(CaseRun { record, output: attempt.output })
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
            let failure = format!("{}: {why}", case.name);
            session::update(suite, |results| results.known_bug_failures.push(failure));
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
                if Refusal::of(failure).is_some() {
                    return Err(message.clone());
                }
                if message.contains(expected) || self.output.contains(expected) {
                    return Ok(());
                }
                Err(format!("a known bug failed without the expected text {expected:?}: {message}"))
            }
        }
    }

    /// The values and the input of a failing case, which its name has no room for.
    pub(crate) fn row_lines(&self, suite: &Suite) -> String {
        let mut text = format!("row: {}", ct_text::describe_row(&suite.model(), &self.record.row));
        for given in self.record.outcome.failure().iter().flat_map(|failure| &failure.input) {
            text += &format!("\nwith: {} = {}", given.name, given.text);
        }
        text
    }

    /// Whether the panic hook has already printed all there is to say of why `case` failed.
    pub(crate) fn speaks_for_itself(&self, case: &Case) -> bool {
        let Outcome::Fail(failure) = &self.record.outcome else { return false };
        let is_plain_panic = failure.kind == Kind::Panic
            && failure.message.starts_with(&format!("panicked{}: ", failure.signature));
        is_plain_panic && case.known.is_none()
    }
}

/// Tells `cargo ct` what it needs in order to run the rows of `suite`.
pub(crate) fn describe(suite: &Suite) {
    let cases = suite.array().iter().map(|case| (suite.test_name(case), case.row.to_vec()));
    let description = Description {
        name: suite.name().into(),
        model: suite.model(),
        cases: cases.collect_vec(),
        is_ignored: suite.is_ignored(),
        timeout: suite.timeout(),
        file: suite.file.into(),
        lines: suite.lines.clone(),
    };
    say(&description.encode());
}

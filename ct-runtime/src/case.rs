//! What one case does when a harness starts it.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use ct_core::{Kind, Outcome, Run, ValueId};

use crate::isolate::{self, Purpose};
use crate::ledger::{Ledger, Record};
use crate::role::{ROLE, Role};
use crate::suite::{Case, Suite};
use crate::{body, conclude, journal, replay, report, session};

/// How long a case in a process of its own may take, unless the test has a `timeout`.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// Whether narrowing can wait until the process exits.
const HAS_EXIT_HOOK: bool = cfg!(all(unix, not(miri)));

/// One run of a row, with what a harness needs to show it.
pub(crate) struct Attempt {
    pub(crate) outcome: Outcome,
    /// What it printed, if that was captured here.
    pub(crate) output: String,
    pub(crate) run: Run,
    pub(crate) elapsed: Duration,
}

impl Suite {
    /// Runs the case at this position of a function that is not async.
    pub fn case(&'static self, at: usize) {
        let polled = pin!(self.case_async(at)).poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!(polled, Poll::Ready(()), "only an async body waits");
    }

    /// Runs the case at this position, and panics if it fails.
    pub async fn case_async(&'static self, at: usize) {
        if let Some((row, reply)) = isolate::assignment() {
            return reply.send(body::execute(self, &row).await);
        } else if matches!(*ROLE, Role::Describe) {
            return crate::description::print(self);
        } else if let Err(why) = &*conclude::LEVEL {
            fail(why);
        }
        if matches!(*ROLE, Role::Tests) {
            let case = &self.cases[at];
            let attempt = self.attempt(case.row).await;
            let verdict = self.judge(case, &attempt);
            show(&attempt);
            if verdict.is_err() {
                println!("{}", self.row_line(case.row));
            }
            let is_green = HAS_EXIT_HOOK || session::finish_early(self);
            match verdict {
                Err(why) if is_shown(&attempt) && case.known.is_none() => {
                    std::panic::resume_unwind(Box::new(why))
                }
                Err(why) => fail(&why),
                Ok(()) if !is_green => fail("no case of this function was tested"),
                Ok(()) => {}
            }
        }
        // Only the first case heeds `CT_ROW`, and outside a replay only after its own row.
        match (at == 0).then(|| replay::requested(self)).flatten() {
            None => {}
            Some(Err(why)) if matches!(*ROLE, Role::Tests) => report::warn(&why),
            Some(requested) => {
                session::HAS_REPLAYED.store(true, Ordering::Relaxed);
                let row = requested.unwrap_or_else(|why| fail(&why));
                println!("replaying {}", replay::row_text(self.name(), &self.model(), &row));
                let attempt = self.attempt(&row).await;
                show(&attempt);
                replay::judge(&attempt.outcome).unwrap_or_else(|why| fail(&why));
            }
        }
    }

    async fn attempt(&'static self, row: &[ValueId]) -> Attempt {
        if self.settings.isolate {
            return self.attempt_alone(row);
        }
        let _turn = journal::take_turn(self);
        let start = Instant::now();
        let outcome = body::execute(self, row).await;
        let has_own_process =
            crate::role::ARGUMENTS.iter().filter(|argument| !argument.starts_with('-')).count()
                == 2
                && crate::role::ARGUMENTS.iter().any(|argument| argument == "--exact");
        let run = if has_own_process { Run::Case } else { Run::SharedCase };
        Attempt { outcome, output: String::new(), run, elapsed: start.elapsed() }
    }

    /// The values of a failing case, which its name may have no room for.
    pub(crate) fn row_line(&self, row: &[ValueId]) -> String {
        format!(
            "row: {}",
            ct_text::describe(&self.model(), &ct_core::Schema::of_row(row, 0..row.len()))
        )
    }

    /// Runs a case in a process of its own.
    pub(crate) fn attempt_alone(&'static self, row: &[ValueId]) -> Attempt {
        isolate::run(self, row, self.timeout().unwrap_or(DEFAULT_TIMEOUT), Purpose::Case)
    }

    /// Records a case's run, and says whether the case failed and why.
    pub(crate) fn judge(&'static self, case: &Case, attempt: &Attempt) -> Result<(), String> {
        if let Some(caveat) = self.caveat.filter(|_| case.name == self.cases[0].name) {
            report::warn(&format!("{}: {caveat}", self.name()));
        }
        let Attempt { outcome, output, run, elapsed } = attempt;
        let Some(expected) = case.known else {
            let record = Record {
                row: case.row.to_vec(),
                outcome: outcome.clone(),
                run: *run,
                elapsed: *elapsed,
            };
            session::record(self, Ledger { records: vec![record], ..Ledger::default() });
            return outcome.failure().map_or(Ok(()), |failure| Err(failure.message.clone()));
        };
        let complaint = match outcome {
            Outcome::Unresolved => {
                report::warn(&format!(
                    "{} was skipped, so its known bug was not checked",
                    self.test_name(case)
                ));
                return Ok(());
            }
            Outcome::Fail(failure)
                if failure.message.contains(expected) || output.contains(expected) =>
            {
                return Ok(());
            }
            Outcome::Fail(failure) => format!(
                "a known bug failed without the expected text {expected:?}: {}",
                failure.message
            ),
            Outcome::Pass => {
                "a known bug no longer fails; if it is fixed, remove its `known(..)`".into()
            }
        };
        session::record(
            self,
            Ledger { complaints: vec![format!("{}: {complaint}", case.name)], ..Ledger::default() },
        );
        Err(complaint)
    }
}

/// Whether the panic hook has already printed the failure, here or in a child.
pub(crate) fn is_shown(attempt: &Attempt) -> bool {
    let is_plain_panic = |failure: &ct_core::Failure| {
        failure.kind == Kind::Panic
            && failure.message.starts_with(&format!("panicked{}: ", failure.signature))
    };
    attempt.outcome.failure().is_some_and(is_plain_panic)
}

/// Passes a child's output on to libtest's capture.
fn show(attempt: &Attempt) {
    print!("{}", attempt.output);
}

/// Fails the test with `why`, and without a second panic message that points into this crate.
fn fail(why: &str) -> ! {
    eprintln!("{why}");
    std::panic::resume_unwind(Box::new(why.to_owned()))
}

//! The runner: libtest-mimic over the inventory, with a process for each case.

mod arguments;
mod order;

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ct_core::{Outcome, ValueId};
use libtest_mimic::{Completion, Failed, Trial};

use crate::conclude::{Harness, LEVEL};
use crate::report::warn;
use crate::role::{ARGUMENTS, ROLE, Role};
use crate::suite::{Case, Entry, Registration, Suite};
use crate::{case, replay, session};
use arguments::Request;

/// The exit status of a test binary whose tests failed.
const FAILURE: u8 = 101;

/// How a [`run`] went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "unless `main` returns its `exit_code()`, failures do not fail the run"]
pub struct Conclusion {
    /// How many cases passed.
    pub passed: u64,
    /// How many cases failed.
    pub failed: u64,
    /// How many were ignored, or left unresolved by `assume!`.
    pub ignored: u64,
    has_other_failure: bool,
}

impl Conclusion {
    /// Whether a case or a further row failed, or nothing could be tested.
    pub fn has_failed(&self) -> bool {
        self.failed > 0 || self.has_other_failure
    }

    /// What libtest would exit with: 101 after a failure, or else 0.
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.has_failed() { FAILURE } else { 0 })
    }

    /// Ends the process with the [`exit_code`](Conclusion::exit_code).
    pub fn exit(&self) -> ! {
        std::process::exit(if self.has_failed() { FAILURE.into() } else { 0 })
    }
}

/// Runs every combinatorial test of this binary, narrows the failures and prints the reports.
///
/// It takes libtest's arguments. Each case runs in a child, which is this binary started again, so
/// whatever `main` does before this call it does for each case. In a child, and in a replay, this
/// never returns.
pub fn run() -> Conclusion {
    let mut suites: Vec<&'static Suite> =
        inventory::iter::<Registration>().map(|entry| entry.0).collect();
    suites.sort_by_key(|suite| suite.name());
    match *ROLE {
        Role::Child(ref row) => serve(&suites, row),
        Role::Replay => {
            session::HAS_REPLAYED.store(true, Ordering::Relaxed);
            let verdict = replay_row(&suites).unwrap_or_else(|| Err(replay::nothing_matched()));
            refuse(verdict.err()).exit()
        }
        Role::Describe => {
            suites.iter().for_each(|suite| crate::description::print(suite));
            Conclusion::default().exit()
        }
        Role::Tests => run_tests(&suites),
    }
}

fn refuse(why: Option<String>) -> Conclusion {
    Conclusion {
        has_other_failure: why.inspect(|why| warn(why)).is_some(),
        ..Conclusion::default()
    }
}

fn run_tests(suites: &[&'static Suite]) -> Conclusion {
    let mut request = Request::from_process();
    if let Err(why) = &*LEVEL {
        return refuse(Some(why.clone()));
    } else if suites.is_empty() {
        return refuse(Some(
            "this binary has no `#[combinatorial]` test, so nothing was tested".into(),
        ));
    }
    // nextest lists the tests in one process and runs each in another, so they must not change.
    let cases = order::cases(suites, !request.arguments.list && !request.arguments.exact);
    let trials: Vec<Trial> =
        cases.into_iter().map(|(suite, case)| trial(suite, case, &request)).collect();
    request.apply_filters(&trials);
    let counts = libtest_mimic::run(&request.arguments, trials);
    for (name, output) in
        std::mem::take(&mut *SUCCESSES.lock().unwrap_or_else(PoisonError::into_inner))
    {
        println!("---- {name} stdout ----\n{output}");
    }
    let mut is_green = session::finish_all(Harness::Runner);
    if !request.arguments.list && crate::start::START.variable("NEXTEST_RUN_ID").is_none() {
        is_green &= !refuse(replay_row(suites).and_then(Result::err)).has_failed();
    }
    Conclusion {
        passed: counts.num_passed,
        failed: counts.num_failed,
        ignored: counts.num_ignored,
        has_other_failure: !is_green,
    }
}

/// The output of the cases that passed, for `--show-output`.
static SUCCESSES: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

fn trial(suite: &'static Suite, case: &'static Case, request: &Request) -> Trial {
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    let (nocapture, show_output, fails_fast) =
        (request.arguments.nocapture, request.arguments.show_output, request.fails_fast);
    let run = move || -> Result<Completion, Failed> {
        if fails_fast && HAS_FAILED.load(Ordering::Relaxed) {
            return Ok(Completion::ignored_with("an earlier case failed"));
        }
        supported(suite)?;
        let attempt = suite.attempt_alone(case.row);
        let verdict = suite.judge(case, &attempt);
        HAS_FAILED.fetch_or(verdict.is_err(), Ordering::Relaxed);
        let output = if nocapture { "" } else { &attempt.output };
        if nocapture {
            print!("{}", attempt.output);
        } else if show_output && verdict.is_ok() && !output.is_empty() {
            SUCCESSES
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((suite.test_name(case), output.into()));
        }
        match verdict {
            Err(_) if case::is_shown(&attempt) && case.known.is_none() && !output.is_empty() => {
                Err(format!("{}\n{}", output.trim_matches('\n'), suite.row_line(case.row)).into())
            }
            Err(why) => Err(format!("{output}{why}\n{}", suite.row_line(case.row)).into()),
            Ok(()) if attempt.outcome == Outcome::Unresolved => {
                Ok(Completion::ignored_with("an assumption does not hold"))
            }
            Ok(()) => Ok(Completion::Completed),
        }
    };
    Trial::ignorable_test(suite.test_name(case), run).with_ignored_flag(suite.settings.ignored)
}

fn supported(suite: &Suite) -> Result<fn(), String> {
    match suite.entry {
        Entry::Supported(entry) => Ok(entry),
        Entry::Unsupported(attribute) => Err(format!(
            "the runner cannot honour `{attribute}`; move `{}` to a file without `harness = false`",
            suite.name()
        )),
    }
}

/// Runs the row in `CT_ROW`, if that names one of `suites`.
fn replay_row(suites: &[&'static Suite]) -> Option<Result<(), String>> {
    let (suite, row) = suites.iter().find_map(|&suite| Some((suite, replay::requested(suite)?)))?;
    Some(supported(suite).and(row).and_then(|row| {
        println!("replaying {}", replay::row_text(suite.name(), &suite.model(), &row));
        let attempt = suite.attempt_alone(&row);
        print!("{}", attempt.output);
        replay::judge(&attempt.outcome)
            .inspect(|()| println!("test result: ok. 1 passed; 0 failed"))
    }))
}

/// Runs the row that the parent asked for, on a thread named and sized as libtest's would be.
fn serve(suites: &[&'static Suite], row: &[ValueId]) -> ! {
    let named = suites
        .iter()
        .map(|suite| (suite.test_name_for(row), suite))
        .find(|(name, _)| ARGUMENTS.contains(name));
    if let Some((name, suite)) = named
        && let Ok(entry) = supported(suite)
    {
        let _ = crate::task::spawn(&name, Box::new(entry)).map(std::thread::JoinHandle::join);
    }
    std::process::exit(FAILURE.into())
}

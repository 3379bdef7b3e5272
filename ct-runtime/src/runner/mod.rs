//! The runner: a harness like libtest over the inventory, with a process for each case.
//!
//! It is written here because the library for that, libtest-mimic, brings clap, which was a third of
//! every user's clean build.

mod arguments;
mod exploring;
mod order;
mod printer;
mod schedule;
mod trial;

use std::process::ExitCode;

use ct_core::lean::{CollectVec, SortOnce};
use ct_driver::task;
use ct_driver::test_binary::Role;

use crate::conclusion::Summary;
use crate::explore::Budget;
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::output::{FAILURE_STATUS, say, warn};
use crate::suite::{self, Suite};
use crate::{case, child, replay, session};
use arguments::Arguments;
use exploring::Exploring;
use schedule::Schedule;

/// How a [`run`] went.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "unless `main` returns its `exit_code()`, failures do not fail the run"]
pub struct Conclusion {
    /// How many tests passed: the cases, and each function's `explore`.
    pub passed: u64,
    /// How many failed.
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
        ExitCode::from(if self.has_failed() { FAILURE_STATUS } else { 0 })
    }

    /// Ends the process with the [`exit_code`](Conclusion::exit_code).
    pub fn exit(&self) -> ! {
        std::process::exit(if self.has_failed() { FAILURE_STATUS.into() } else { 0 })
    }
}

/// Runs every combinatorial test of this binary, narrows the failures and prints the reports.
///
/// It takes libtest's arguments. Each case runs in a child, which is this binary started again, so
/// whatever `main` does before this call it does for each case. In a child, and in a replay, this
/// never returns.
pub fn run() -> Conclusion {
    let mut suites: Vec<&'static Suite> = suite::all().collect_vec();
    suites.order_by_key(|suite| suite.name());
    match &LAUNCH.role {
        Role::Tests => conclude(run_tests(&suites)),
        Role::Child => serve(&suites),
        Role::Replay { .. } => {
            for suite in suites {
                replay::take_over(suite, Harness::Runner);
            }
            conclude(replay::unmatched().map_or(Ok(Conclusion::default()), Err)).exit()
        }
        Role::Describe => {
            for suite in suites {
                case::describe(suite);
            }
            Conclusion::default().exit()
        }
    }
}

/// Says what kept the tests from running, if anything did.
fn conclude(result: Result<Conclusion, String>) -> Conclusion {
    result.unwrap_or_else(|why| {
        warn(&why);
        Conclusion { has_other_failure: true, ..Conclusion::default() }
    })
}

fn run_tests(suites: &[&'static Suite]) -> Result<Conclusion, String> {
    let arguments = Arguments::from_process()?;
    if arguments.wants_help {
        say(arguments::USAGE);
        return Ok(Conclusion::default());
    }
    LAUNCH.check_variables()?;
    if suites.is_empty() {
        return Err("this binary has no `#[combinatorial]` test, so nothing was tested".into());
    }
    let wants_list = arguments.wants_list;
    let schedule = Schedule::new(suites, arguments)?;
    if wants_list {
        schedule.list();
        return Ok(Conclusion::default());
    }

    let (counts, exploring) = schedule.run();
    let mut has_other_failure = conclude_functions(exploring);
    if LAUNCH.nextest_run().is_none() {
        for suite in suites {
            has_other_failure |= replay::run_beside_cases(suite, Harness::Runner);
        }
    }
    Ok(Conclusion {
        passed: counts.passed as u64,
        failed: counts.failed as u64,
        ignored: counts.ignored as u64,
        has_other_failure,
    })
}

/// Narrows, reports and remembers each function that has run. Returns whether that fails the run.
fn conclude_functions(mut exploring: Exploring) -> bool {
    let mut fails_the_run = false;
    let mut summary = Summary::default();
    for (suite, mut results) in session::take_all() {
        let ending = exploring.take_ending(suite).unwrap_or_else(|| {
            session::conclude(suite, &mut results, Harness::Runner, &mut Budget::for_binary())
        });
        fails_the_run |= ending.fails_the_run;
        if LAUNCH.nextest_run().is_none()
            && let Some(file) = order::history_file(suite)
        {
            file.learn(&suite.model(), &results.log, &ending.causes);
        }
        summary.add(ending);
    }
    summary.finish();
    fails_the_run
}

/// Runs the rows that the parent asked for, on a thread named and sized as libtest's would be.
fn serve(suites: &[&'static Suite]) -> ! {
    for test in &LAUNCH.arguments {
        let Some((function, _)) = test.rsplit_once("::") else { continue };
        if let Some(&suite) = suites.iter().find(|suite| suite.name() == function) {
            let thread = task::spawn(test, Box::new(move || child::serve(suite)));
            // Joining waits for the thread's destructors too.
            if thread.is_ok_and(|thread| thread.join().is_ok()) {
                std::process::exit(0);
            }
        }
    }
    std::process::exit(FAILURE_STATUS.into())
}

//! What runs after libtest's last line: narrowing, exploring, and the checks that no case could make.

use std::io::Write;
use std::sync::{LazyLock, OnceLock};

use ct_driver::task::Task;
use ct_driver::test_binary::Role;

use crate::body::running;
use crate::conclusion::Summary;
use crate::explore::Budget;
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::output::{FAILURE_STATUS, warn};
use crate::results::Results;
use crate::suite::Suite;
use crate::{replay, session};

// This runs before `main`, so that even a run in which no case starts gets its exit hook.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_START: extern "C" fn() = at_start;

/// The process that installed the hook. A forked child inherits the hook, but not the duty.
static OWNER: OnceLock<u32> = OnceLock::new();

extern "C" fn at_start() {
    LazyLock::force(&LAUNCH);
    OWNER.get_or_init(std::process::id);
    // SAFETY: `at_exit` is there for as long as the process is.
    unsafe { libc::atexit(at_exit) };
}

extern "C" fn at_exit() {
    let is_watched = matches!(LAUNCH.role, Role::Tests | Role::Replay { .. });
    if OWNER.get() != Some(&std::process::id()) || !is_watched {
        return;
    }
    if let Some(why) = interruption() {
        warn(&why);
        fail();
    }
    let functions = session::take_all();
    if functions.is_empty() {
        return;
    }
    if LAUNCH.has_machine_format() {
        divert_standard_output();
    }
    // This thread's thread-locals are already destroyed, so the work needs another.
    let work = || std::panic::catch_unwind(|| conclude_all(functions));
    let concluded = Task::start("ct", work).map(|task| task.wait(None));
    if !matches!(concluded, Ok(Some(Ok(true)))) {
        fail();
    }
}

/// Why the run did not get as far as it should have, if so.
fn interruption() -> Option<String> {
    if let Some(name) = running::any_function() {
        return Some(format!(
            "the process exited while `{name}` was running; if a case does that, add `isolate` to find out which"
        ));
    }
    replay::unmatched()
}

/// Returns whether the exit status may stay as libtest has it.
fn conclude_all(functions: Vec<(&'static Suite, Results)>) -> bool {
    let mut is_green = true;
    let mut budget = Budget::for_binary();
    for (suite, results) in &functions {
        if results.is_to_be_explored {
            budget.reserve(suite, results);
        }
    }
    let mut summary = Summary::default();
    for (suite, mut results) in functions {
        let ending = session::conclude(suite, &mut results, Harness::Libtest, &mut budget);
        is_green &= !ending.fails_the_run;
        summary.add(ending);
        // Under nextest this hook runs for each case, and the row is to run once.
        if results.log.cases().any(|case| case.row == suite.cases[0].row) {
            is_green &= !replay::run_beside_cases(suite, Harness::Libtest);
        }
    }
    summary.finish();
    is_green
}

/// libtest's document is complete, and no longer captures what a test's body prints.
fn divert_standard_output() {
    let _ = std::io::stdout().flush();
    // SAFETY: it only changes where a descriptor leads.
    unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) };
}

fn fail() -> ! {
    let _ = std::io::stdout().flush();
    // SAFETY: it ends the process. `exit` may not be called again from its own hook.
    unsafe { libc::_exit(FAILURE_STATUS.into()) }
}

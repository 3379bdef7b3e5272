//! One case as a trial for libtest-mimic.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ct_core::Outcome;
use libtest_mimic::{Completion, Failed, Trial};

use super::arguments::Request;
use crate::case;
use crate::harness::Harness;
use crate::launch::say;
use crate::suite::{Case, Suite};

/// The output of the cases that passed, for `--show-output`.
static PASSING_OUTPUT: Mutex<String> = Mutex::new(String::new());

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// The part of a [`Request`] that each trial needs.
#[derive(Clone, Copy)]
struct Flags {
    nocapture: bool,
    show_output: bool,
    fails_fast: bool,
}

/// The trial keeps `pending` until it is over.
pub(super) fn new(
    suite: &'static Suite,
    case: &'static Case,
    request: &Request,
    pending: impl Send + 'static,
) -> Trial {
    let flags = Flags {
        nocapture: request.arguments.nocapture,
        show_output: request.arguments.show_output,
        fails_fast: request.fails_fast,
    };
    let trial = Trial::ignorable_test(suite.test_name(case), move || {
        let _pending = pending;
        run(suite, case, flags)
    });
    trial.with_ignored_flag(suite.is_ignored())
}

pub(super) fn take_passing_output() -> String {
    std::mem::take(&mut *PASSING_OUTPUT.lock().unwrap_or_else(PoisonError::into_inner))
}

pub(super) fn note_failure() {
    HAS_FAILED.store(true, Ordering::Relaxed);
}

/// What becomes of a trial that `--fail-fast` keeps from running.
pub(super) fn cut_short(fails_fast: bool) -> Option<Completion> {
    let is_cut = fails_fast && HAS_FAILED.load(Ordering::Relaxed);
    is_cut.then(|| Completion::ignored_with("an earlier test failed"))
}

fn run(suite: &'static Suite, case: &Case, flags: Flags) -> Result<Completion, Failed> {
    if let Some(skipped) = cut_short(flags.fails_fast) {
        return Ok(skipped);
    }
    let run = case::run(suite, case.row, &[], Harness::Runner)?;
    let mut captured = run.output.as_str();
    if flags.nocapture {
        say(captured);
        captured = "";
    }
    if let Err(why) = run.judge(suite, case) {
        note_failure();
        let story = if run.speaks_for_itself(case) && !captured.is_empty() {
            captured.trim_matches('\n').to_owned()
        } else {
            format!("{captured}{why}")
        };
        return Err(format!("{story}\n{}", run.row_lines(suite)).into());
    }
    if flags.show_output && !captured.is_empty() {
        let section = format!("---- {} stdout ----\n{captured}\n", suite.test_name(case));
        *PASSING_OUTPUT.lock().unwrap_or_else(PoisonError::into_inner) += &section;
    }
    Ok(match run.record.outcome {
        Outcome::Unresolved => Completion::ignored_with("an assumption does not hold"),
        _ => Completion::Completed,
    })
}

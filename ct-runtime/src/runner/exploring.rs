//! The trials named `explore`. They come after all cases, and run one at a time.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use libtest_mimic::{Completion, Failed, Trial};

use super::trial;
use crate::conclusion::Ending;
use crate::explore::{self, Budget};
use crate::harness::Harness;
use crate::suite::Suite;
use crate::{nextest, session};

/// What the trials of one run share.
#[derive(Default)]
pub(super) struct Exploring {
    state: Mutex<State>,
    case_has_ended: Condvar,
}

#[derive(Default)]
struct State {
    cases_left: usize,
    /// It is drawn up when the cases have ended.
    budget: Option<Budget>,
    /// They are printed after the harness's own last line.
    endings: Vec<(&'static str, Ending)>,
}

/// Holds exploring back until it is dropped, as it is with a case's trial, whether that ran or not.
pub(super) struct Pending(Arc<Exploring>);

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.state().cases_left -= 1;
        self.0.case_has_ended.notify_all();
    }
}

impl Exploring {
    pub(super) fn expect_case(self: &Arc<Self>) -> Pending {
        self.state().cases_left += 1;
        Pending(Arc::clone(self))
    }

    pub(super) fn trial(self: &Arc<Self>, suite: &'static Suite, fails_fast: bool) -> Trial {
        let exploring = Arc::clone(self);
        let name = format!("{}::explore", suite.name());
        let trial = Trial::ignorable_test(name, move || exploring.run(suite, fails_fast));
        trial.with_ignored_flag(suite.is_ignored())
    }

    /// The ending of `suite`, if its trial has concluded it.
    pub(super) fn take_ending(&self, suite: &Suite) -> Option<Ending> {
        let endings = &mut self.state().endings;
        let position = endings.iter().position(|(module, _)| *module == suite.module)?;
        let (_, ending) = endings.swap_remove(position);
        Some(ending)
    }

    fn run(&self, suite: &'static Suite, fails_fast: bool) -> Result<Completion, Failed> {
        if let Some(verdict) = nextest::explore(suite, Harness::Runner) {
            verdict?;
            return Ok(Completion::Completed);
        }
        let waited = self.case_has_ended.wait_while(self.state(), |state| state.cases_left > 0);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        if let Some(skipped) = trial::cut_short(fails_fast) {
            return Ok(skipped);
        }
        let budget = state.budget.get_or_insert_with(|| {
            let mut budget = Budget::for_binary();
            session::reserve_for_all(&mut budget);
            budget
        });
        let (ending, has_failed) = session::update(suite, |results| {
            results.is_to_be_explored = true;
            let ending = session::conclude(suite, results, Harness::Runner, budget);
            (ending, results.has_further_failure())
        });
        state.endings.push((suite.module, ending));
        if has_failed {
            trial::note_failure();
            return Err(explore::FAILURE.into());
        }
        Ok(Completion::Completed)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

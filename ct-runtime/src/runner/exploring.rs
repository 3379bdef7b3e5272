//! The tests named `explore`. They come after all cases, and run one at a time.

use super::trial::Verdict;
use crate::conclusion::Ending;
use crate::explore::{self, Budget};
use crate::harness::Harness;
use crate::suite::Suite;
use crate::{nextest, session};

/// What those tests share.
pub(super) struct Exploring {
    budget: Budget,
    /// By the functions' modules. They are printed after the harness's own last line.
    endings: Vec<(&'static str, Ending)>,
}

impl Exploring {
    /// Keeps a share of the time for each function of which a case has run.
    pub(super) fn after_the_cases() -> Self {
        let mut budget = Budget::for_binary();
        session::reserve_for_all(&mut budget);
        Exploring { budget, endings: Vec::new() }
    }

    pub(super) fn run(&mut self, suite: &'static Suite) -> Verdict {
        let result =
            nextest::explore(suite, Harness::Runner).unwrap_or_else(|| self.conclude(suite));
        match result {
            Ok(()) => Verdict::Passed(String::new()),
            Err(why) => Verdict::Failed(why.into()),
        }
    }

    fn conclude(&mut self, suite: &'static Suite) -> Result<(), &'static str> {
        session::update(suite, |results| {
            results.is_to_be_explored = true;
            let ending = session::conclude(suite, results, Harness::Runner, &mut self.budget);
            self.endings.push((suite.module, ending));
            if results.has_further_failure() { Err(explore::FAILURE_MESSAGE) } else { Ok(()) }
        })
    }

    /// The ending of `suite`, if its test has concluded it.
    pub(super) fn take_ending(&mut self, suite: &Suite) -> Option<Ending> {
        let position = self.endings.iter().position(|(module, _)| *module == suite.module)?;
        let (_, ending) = self.endings.swap_remove(position);
        Some(ending)
    }
}

//! Under libtest, each case is a `#[test]` that calls [`Suite::case`].
//!
//! Narrowing and exploring wait until libtest has ended and the process exits, where there is a hook for that.

#[cfg(all(unix, not(miri)))]
mod exit_hook;

use ct_driver::test_binary::Role;

use crate::explore::{self, Budget};
use crate::harness::Harness;
use crate::launch::LAUNCH;
use crate::output::warn;
use crate::suite::{Case, Explore, Suite};
use crate::{case, child, nextest, replay, session};

const HAS_EXIT_HOOK: bool = cfg!(all(unix, not(miri)));

impl Suite {
    /// Runs the case at this position, and panics if it fails.
    pub fn case(&'static self, position: usize) {
        match &LAUNCH.role {
            Role::Tests => test(self, position),
            Role::Child => child::serve(self),
            Role::Describe => case::describe(self),
            Role::Replay { .. } if position == 0 => replay::take_over(self, Harness::Libtest),
            Role::Replay { .. } => {}
        }
    }

    /// The test `explore`. Unless nextest gives it a process, it only asks for exploring, which
    /// would disturb the tests that are still running.
    pub fn explore(&'static self) {
        if LAUNCH.role != Role::Tests || is_left_out(self) {
            return;
        }
        if let Err(why) = LAUNCH.check_variables() {
            fail(&why);
        }
        match nextest::explore(self, Harness::Libtest) {
            Some(Ok(())) => {}
            Some(Err(why)) => fail(why),
            None if explore::setting(self) == Explore::Off || !HAS_EXIT_HOOK => {}
            None => session::update(self, |results| results.is_to_be_explored = true),
        }
    }
}

/// libtest knows of the function's own `#[ignore]`, but not of one that an attribute added.
fn is_left_out(suite: &Suite) -> bool {
    suite.is_ignored() && !LAUNCH.has_flag("--ignored") && !LAUNCH.has_flag("--include-ignored")
}

fn test(suite: &'static Suite, position: usize) {
    if let Err(why) = LAUNCH.check_variables() {
        fail(&why);
    }
    if is_left_out(suite) {
        if position == 0 {
            warn(&format!("`{}` was not run: one of its attributes ignores it", suite.name()));
        }
        return;
    }
    let case = &suite.cases[position];
    let run = case::run(suite, case.row, &[], Harness::Libtest).unwrap_or_else(|why| fail(&why));
    // This passes a child's output on to libtest's capture.
    print!("{}", run.output);
    let verdict = run.judge(suite, case);
    if verdict.is_err() {
        println!("{}", run.row_lines(suite));
    }
    let other_failure = if HAS_EXIT_HOOK { None } else { conclude_early(suite, case) };
    match (verdict, other_failure) {
        (Err(why), _) if run.speaks_for_itself(case) => std::panic::resume_unwind(Box::new(why)),
        (Err(why), _) => fail(&why),
        (Ok(()), Some(why)) => fail(why),
        (Ok(()), None) => {}
    }
}

/// Does the exit hook's work from inside `case`. Returns why that has to fail the case, if it does.
fn conclude_early(suite: &'static Suite, case: &Case) -> Option<&'static str> {
    let tested_nothing = session::update(suite, |results| {
        let is_due = results.has_failed() || results.is_complete(suite) || LAUNCH.is_for_one_test();
        if !is_due {
            return false;
        }
        let ending =
            session::conclude(suite, results, Harness::Libtest, &mut Budget::for_function());
        let fails_the_run = ending.fails_the_run;
        ending.print();
        fails_the_run
    });
    if tested_nothing {
        return Some("no case of this function was tested");
    }
    let is_first = case.name == suite.cases[0].name;
    (is_first && replay::run_beside_cases(suite, Harness::Libtest))
        .then_some("this case passed, but the row in CT_ROW did not")
}

/// Fails the test with `why`, and without a second panic message that points into this crate.
fn fail(why: &str) -> ! {
    eprintln!("{why}");
    std::panic::resume_unwind(Box::new(why.to_owned()))
}

//! One case as a test of the runner.

use ct_core::Outcome;

use super::arguments::Arguments;
use crate::case;
use crate::harness::Harness;
use crate::output::say;
use crate::suite::{Case, Suite};

/// How a test ended.
pub(super) enum Verdict {
    /// With what it printed, if that is to be shown.
    Passed(String),
    /// With what it printed, and why it failed.
    Failed(String),
    /// With the reason, if that is not `#[ignore]`.
    Ignored(Option<&'static str>),
}

pub(super) fn run(suite: &'static Suite, case: &Case, arguments: &Arguments) -> Verdict {
    let run = match case::run(suite, case.row, &[], Harness::Runner) {
        Ok(run) => run,
        Err(why) => return Verdict::Failed(why),
    };
    let mut captured = run.output.as_str();
    if arguments.passes_output_on {
        say(captured);
        captured = "";
    }
    if let Err(why) = run.judge(suite, case) {
        let story = if run.speaks_for_itself(case) && !captured.is_empty() {
            captured.trim_matches('\n').to_owned()
        } else {
            format!("{captured}{why}")
        };
        return Verdict::Failed(format!("{story}\n{}", run.row_lines(suite)));
    }
    match run.record.outcome {
        Outcome::Unresolved => Verdict::Ignored(Some("an assumption does not hold")),
        _ if arguments.shows_passing_output => Verdict::Passed(captured.into()),
        _ => Verdict::Passed(String::new()),
    }
}

//! libtest's command line, brought to the form that libtest-mimic takes.

use libtest_mimic::{Arguments, ColorSetting, Trial};

use crate::report::Style;
use crate::role::ARGUMENTS;
use crate::start::START;

/// The flags whose value is the next argument.
const TAKE_VALUES: [&str; 6] =
    ["--skip", "--test-threads", "--logfile", "--color", "--format", "-Z"];

/// What the runner was asked to do.
pub(super) struct Request {
    pub(super) arguments: Arguments,
    pub(super) fails_fast: bool,
    filters: Vec<String>,
}

impl Request {
    /// Reads the process's arguments, and exits with a message if they are wrong.
    pub(super) fn from_process() -> Self {
        let (mut flags, mut filters) =
            (ARGUMENTS.iter().take(1).cloned().collect::<Vec<_>>(), Vec::new());
        let mut fails_fast = false;
        let mut rest = ARGUMENTS.iter().skip(1).cloned();
        while let Some(argument) = rest.next() {
            match argument.as_str() {
                "--" => filters.extend(rest.by_ref()),
                "--no-capture" => flags.push("--nocapture".into()),
                "--fail-fast" => fails_fast = true,
                flag if TAKE_VALUES.contains(&flag) => {
                    flags.extend([argument].into_iter().chain(rest.next()))
                }
                flag if flag.starts_with('-') => flags.push(argument),
                _ => filters.push(argument),
            }
        }
        let mut arguments = Arguments::from_iter(flags);
        arguments.test_threads =
            arguments.test_threads.or_else(|| START.variable("RUST_TEST_THREADS")?.parse().ok());
        arguments.test_threads = arguments.test_threads.map(|threads| threads.max(1));
        arguments.nocapture |=
            START.variable("RUST_TEST_NOCAPTURE").is_some_and(|value| value != "0");
        arguments.color = Some(if Style::for_stdout().color {
            ColorSetting::Always
        } else {
            ColorSetting::Never
        });
        Request { arguments, fails_fast, filters }
    }

    /// Makes the arguments select those of `trials` that any of the filters matches.
    pub(super) fn apply_filters(&mut self, trials: &[Trial]) {
        if self.filters.len() < 2 {
            self.arguments.filter = self.filters.pop();
            return;
        }
        let with_filter =
            |filter: &String| Arguments { filter: Some(filter.clone()), ..self.arguments.clone() };
        let selections: Vec<Arguments> = self.filters.iter().map(with_filter).collect();
        let others = trials
            .iter()
            .filter(|trial| selections.iter().all(|selection| selection.is_filtered_out(trial)));
        (self.arguments.skip, self.arguments.exact) =
            (others.map(|trial| trial.name().to_owned()).collect(), true);
    }
}

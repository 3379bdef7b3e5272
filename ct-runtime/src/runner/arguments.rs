//! libtest's command line, brought to the form that libtest-mimic takes.

use ct_driver::Style;
use libtest_mimic::{Arguments, ColorSetting, Trial};

use crate::launch::{CommandLine, LAUNCH};

/// What the runner was asked to do.
pub(super) struct Request {
    pub(super) arguments: Arguments,
    pub(super) fails_fast: bool,
    filters: Vec<String>,
}

impl Request {
    /// Reads the process's arguments, and exits with a message if they are wrong.
    pub(super) fn from_process() -> Self {
        let CommandLine { flags, filters } = LAUNCH.command_line();
        let mut words = Vec::from_iter(LAUNCH.arguments.first().cloned());
        let has_format = flags.iter().any(|flag| flag.starts_with("--format"));
        for flag in flags {
            match flag.as_str() {
                "--no-capture" => words.push("--nocapture".into()),
                "--fail-fast" => {}
                // libtest takes these pairs, and libtest-mimic refuses them.
                "-q" | "--quiet" if has_format => {}
                "--bench" if LAUNCH.has_flag("--test") => {}
                _ => words.push(flag),
            }
        }
        let mut arguments = Arguments::from_iter(words);
        let threads_in_variable = || LAUNCH.variable("RUST_TEST_THREADS")?.parse().ok();
        let threads = arguments.test_threads.or_else(threads_in_variable);
        arguments.test_threads = threads.map(|threads| threads.max(1));
        arguments.nocapture |=
            LAUNCH.variable("RUST_TEST_NOCAPTURE").is_some_and(|value| value != "0");
        let has_color = Style::for_stdout().color;
        arguments.color = Some(if has_color { ColorSetting::Always } else { ColorSetting::Never });
        Request { arguments, fails_fast: LAUNCH.has_flag("--fail-fast"), filters }
    }

    /// Makes the arguments select those of `trials` that any of the filters matches.
    pub(super) fn apply_filters(&mut self, trials: &[Trial]) {
        if self.filters.len() < 2 {
            self.arguments.filter = self.filters.pop();
            return;
        }
        // libtest-mimic takes only one filter, so the trials that none matches are skipped by name.
        let mut selections = Vec::new();
        for filter in &self.filters {
            selections.push(Arguments { filter: Some(filter.clone()), ..self.arguments.clone() });
        }
        self.arguments.skip.clear();
        self.arguments.exact = true;
        for trial in trials {
            if selections.iter().all(|selection| selection.is_filtered_out(trial)) {
                self.arguments.skip.push(trial.name().to_owned());
            }
        }
    }
}

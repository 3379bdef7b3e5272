//! libtest's command line.

use crate::launch::{CommandLine, LAUNCH};

pub(super) const USAGE: &str = "\
Usage: [OPTIONS] [FILTERS...]

This is ct's runner. It takes the options of libtest:

    --list, --exact, --skip FILTER, --ignored, --include-ignored
    --test-threads N, --fail-fast, --no-capture, --show-output
    --format pretty|terse|json, -q, --color auto|always|never, --logfile PATH
";

/// How the results are printed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Format {
    #[default]
    Pretty,
    Terse,
    Json,
}

/// What becomes of the tests with `#[ignore]`.
#[derive(Clone, Copy, Default, PartialEq)]
enum Ignored {
    #[default]
    LeftOut,
    RunToo,
    RunAlone,
}

/// What the runner was asked to do.
#[derive(Default)]
pub(super) struct Arguments {
    pub(super) wants_help: bool,
    pub(super) wants_list: bool,
    pub(super) is_exact: bool,
    pub(super) fails_fast: bool,
    pub(super) passes_output_on: bool,
    pub(super) shows_passing_output: bool,
    pub(super) format: Format,
    pub(super) logfile: Option<String>,
    threads: Option<usize>,
    ignored: Ignored,
    filters: Vec<String>,
    skipped: Vec<String>,
}

impl Arguments {
    /// Reads the process's arguments and libtest's variables, or says what is wrong with them.
    pub(super) fn from_process() -> Result<Self, String> {
        let CommandLine { flags, filters } = LAUNCH.command_line();
        let mut arguments = Arguments {
            filters,
            format: if LAUNCH.is_quiet() { Format::Terse } else { Format::Pretty },
            threads: LAUNCH.variable("RUST_TEST_THREADS").and_then(|count| count.parse().ok()),
            passes_output_on: LAUNCH
                .variable("RUST_TEST_NOCAPTURE")
                .is_some_and(|value| value != "0"),
            ..Arguments::default()
        };
        for (name, value) in &flags {
            match value {
                Some(value) => arguments.set(name, value)?,
                None => arguments.switch_on(name)?,
            }
        }
        Ok(arguments)
    }

    fn switch_on(&mut self, name: &str) -> Result<(), String> {
        match name {
            "-h" | "--help" => self.wants_help = true,
            "--list" => self.wants_list = true,
            "--exact" => self.is_exact = true,
            "--fail-fast" => self.fails_fast = true,
            "--nocapture" | "--no-capture" => self.passes_output_on = true,
            "--show-output" => self.shows_passing_output = true,
            "--include-ignored" => self.ignored = Ignored::RunToo,
            "--ignored" => self.ignored = Ignored::RunAlone,
            // These are looked for where they matter.
            "-q" | "--quiet" | "--test" | "--bench" => {}
            _ => return Err(format!("`{name}` is no option, or lacks its value; see `--help`")),
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let wrong = || format!("`{name}` cannot be `{value}`; see `--help`");
        match (name, value) {
            ("--skip", _) => self.skipped.push(value.into()),
            ("--logfile", _) => self.logfile = Some(value.into()),
            ("--test-threads", _) => self.threads = Some(value.parse().map_err(|_| wrong())?),
            ("--format", "pretty") => self.format = Format::Pretty,
            ("--format", "terse") => self.format = Format::Terse,
            ("--format", "json") => self.format = Format::Json,
            ("--color", "auto" | "always" | "never") | ("-Z", "unstable-options") => {}
            _ => return Err(wrong()),
        }
        Ok(())
    }

    /// How many cases run at once.
    pub(super) fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(cores).max(1)
    }

    /// Whether the test of this `name` is listed and counted, and not filtered out.
    pub(super) fn selects(&self, name: &str, has_ignore: bool) -> bool {
        let matches =
            |filter: &String| if self.is_exact { name == filter } else { name.contains(filter) };
        let is_named = self.filters.is_empty() || self.filters.iter().any(matches);
        is_named
            && !self.skipped.iter().any(matches)
            && (has_ignore || self.ignored != Ignored::RunAlone)
    }

    /// Whether a test that is selected is left out all the same.
    pub(super) fn ignores(&self, has_ignore: bool) -> bool {
        let wants_only_benchmarks = LAUNCH.has_flag("--bench") && !LAUNCH.has_flag("--test");
        wants_only_benchmarks || (has_ignore && self.ignored == Ignored::LeftOut)
    }
}

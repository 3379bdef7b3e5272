//! How this process was started, before any test could change that. Children start the same way.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use ct_core::Level;
use ct_core::lean::CollectVec;
use ct_driver::test_binary::{Handover, Role};

use crate::suite::Explore;

pub(crate) struct Launch {
    /// The arguments, with the program first.
    pub(crate) arguments: Vec<String>,
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// The working folder.
    pub(crate) folder: PathBuf,
    pub(crate) binary: Option<Binary>,
    pub(crate) role: Role,
}

/// The file that this process was started from.
pub(crate) struct Binary {
    pub(crate) path: PathBuf,
    pub(crate) modified: SystemTime,
}

pub(crate) static LAUNCH: LazyLock<Launch> = LazyLock::new(|| {
    let arguments: Vec<String> =
        std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect_vec();
    Launch {
        role: Role::of(&arguments),
        arguments,
        variables: std::env::vars_os().collect_vec(),
        folder: std::env::current_dir().unwrap_or_default(),
        binary: binary(),
    }
});

fn binary() -> Option<Binary> {
    // Miri stops a program that looks at files.
    if cfg!(miri) {
        return None;
    }
    let path = std::env::current_exe().ok()?;
    Some(Binary { modified: modified(&path)?, path })
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// libtest's flags whose value may be the next argument.
const TAKE_VALUES: [&str; 7] =
    ["--skip", "--test-threads", "--logfile", "--color", "--format", "--shuffle-seed", "-Z"];

/// libtest's arguments, sorted into their two kinds.
#[derive(Default)]
pub(crate) struct CommandLine {
    /// The flags, each with its value if it has one.
    pub(crate) flags: Vec<(String, Option<String>)>,
    pub(crate) filters: Vec<String>,
}

impl Launch {
    /// The variable's value, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        self.variable_or_empty(name).filter(|value| !value.is_empty())
    }

    pub(crate) fn variable_or_empty(&self, name: &str) -> Option<String> {
        let (_, value) = self.variables.iter().find(|(key, _)| key == name)?;
        Some(value.to_string_lossy().into_owned())
    }

    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    pub(crate) fn command_line(&self) -> CommandLine {
        let mut line = CommandLine::default();
        let mut rest = self.arguments.iter().skip(1).cloned();
        while let Some(argument) = rest.next() {
            if argument == "--" {
                line.filters.extend(rest.by_ref());
            } else if TAKE_VALUES.contains(&argument.as_str()) {
                line.flags.push((argument, rest.next()));
            } else if let Some(value) = argument.strip_prefix("-Z") {
                line.flags.push(("-Z".into(), Some(value.into())));
            } else if let Some((flag, value)) =
                argument.split_once('=').filter(|_| argument.starts_with('-'))
            {
                line.flags.push((flag.into(), Some(value.into())));
            } else if argument.starts_with('-') {
                line.flags.push((argument, None));
            } else {
                line.filters.push(argument);
            }
        }
        line
    }

    /// The value of `--format`.
    fn format(&self) -> Option<String> {
        let (_, value) =
            self.command_line().flags.into_iter().find(|(flag, _)| flag == "--format")?;
        value
    }

    /// Whether standard output is for a program to read.
    pub(crate) fn has_machine_format(&self) -> bool {
        matches!(self.format().as_deref(), Some("json" | "junit"))
    }

    /// Whether the harness was asked to print little.
    pub(crate) fn is_quiet(&self) -> bool {
        let has_terse_format = self.format().as_deref() == Some("terse");
        has_terse_format || self.has_flag("-q") || self.has_flag("--quiet")
    }

    /// Whether it was started for one test alone, as nextest and editors do.
    pub(crate) fn is_for_one_test(&self) -> bool {
        self.has_flag("--exact") && self.command_line().filters.len() == 1
    }

    /// Whether `cargo ct` has started it, and wants each function's report.
    pub(crate) fn hands_over(&self) -> bool {
        self.has_flag(Handover::ARGUMENT)
    }

    /// The id of the nextest run that started it. What a test spawns inherits only the variable.
    pub(crate) fn nextest_run(&self) -> Option<String> {
        self.variable("NEXTEST_RUN_ID").filter(|_| self.has_flag("--exact"))
    }

    /// Why one of ct's variables cannot be understood, if so.
    pub(crate) fn check_variables(&self) -> Result<(), String> {
        self.narrowing_level()?;
        self.exploring()?;
        Ok(())
    }

    /// What `CT_EXPLORE` asks for, or why it cannot be understood.
    pub(crate) fn exploring(&self) -> Result<Option<Explore>, String> {
        let Some(text) = self.variable("CT_EXPLORE") else { return Ok(None) };
        match ct_text::parse_duration(&text) {
            Ok(time) => Ok(Some(Explore::For(time))),
            Err(_) if text == "off" => Ok(Some(Explore::Off)),
            Err(_) => {
                Err(format!("CT_EXPLORE: expected `off` or a time such as `60s`, found `{text}`"))
            }
        }
    }

    /// What `CT_NARROW` asks for, or why it cannot be understood.
    pub(crate) fn narrowing_level(&self) -> Result<Option<Level>, String> {
        let Some(name) = self.variable("CT_NARROW") else { return Ok(None) };
        name.parse().map(Some).map_err(|why| format!("CT_NARROW: {why}"))
    }
}

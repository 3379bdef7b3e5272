//! How this process was started, before any test could change that. Children start the same way.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use ct_core::Level;
use ct_driver::test_binary::Role;

pub(crate) struct Launch {
    /// The arguments, with the program first.
    pub(crate) arguments: Vec<String>,
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// The working folder.
    pub(crate) folder: PathBuf,
    pub(crate) role: Role,
}

pub(crate) static LAUNCH: LazyLock<Launch> = LazyLock::new(|| {
    let arguments: Vec<String> =
        std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    Launch {
        role: Role::of(&arguments),
        arguments,
        variables: std::env::vars_os().collect(),
        folder: std::env::current_dir().unwrap_or_default(),
    }
});

/// libtest's flags whose value may be the next argument.
const TAKE_VALUES: [&str; 7] =
    ["--skip", "--test-threads", "--logfile", "--color", "--format", "--shuffle-seed", "-Z"];

/// libtest's arguments, sorted into their two kinds.
#[derive(Default)]
pub(crate) struct CommandLine {
    /// The flags, each followed by its value if that is an argument of its own.
    pub(crate) flags: Vec<String>,
    pub(crate) filters: Vec<String>,
}

impl Launch {
    /// The variable's value, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let (_, value) = self.variables.iter().find(|(key, _)| key == name)?;
        (!value.is_empty()).then(|| value.to_string_lossy().into_owned())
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
                line.flags.push(argument);
                line.flags.extend(rest.next());
            } else if argument.starts_with('-') {
                line.flags.push(argument);
            } else {
                line.filters.push(argument);
            }
        }
        line
    }

    /// Whether it was started for one test alone, as nextest and editors do.
    pub(crate) fn is_for_one_test(&self) -> bool {
        self.has_flag("--exact") && self.command_line().filters.len() == 1
    }

    /// What `CT_NARROW` asks for, or why it cannot be understood.
    pub(crate) fn narrowing_level(&self) -> Result<Option<Level>, String> {
        let Some(name) = self.variable("CT_NARROW") else { return Ok(None) };
        name.parse().map(Some).map_err(|why| format!("CT_NARROW: {why}"))
    }
}

/// Prints a line on standard error, past libtest's capture.
pub(crate) fn warn(line: &str) {
    let _ = writeln!(std::io::stderr(), "ct: {line}");
}

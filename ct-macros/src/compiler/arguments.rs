//! The command line of the compiler that runs this macro.
//!
//! Cargo tells a macro little about the crate that is being built. Most of the rest is here. An
//! editor runs macros in a server of its own, whose arguments say nothing.

use std::path::PathBuf;
use std::sync::LazyLock;

static ARGUMENTS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let mut arguments = Vec::new();
    for argument in std::env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        // Cargo puts a command line that is too long in a file.
        match argument.strip_prefix('@').map(std::fs::read_to_string) {
            Some(Ok(file)) => arguments.extend(file.lines().map(String::from)),
            _ => arguments.push(argument.into_owned()),
        }
    }
    arguments
});

/// Every argument after the program.
pub(super) fn all() -> &'static [String] {
    &ARGUMENTS
}

/// The value after each `flag`.
pub(super) fn values(flag: &str) -> Vec<&'static str> {
    let mut values = Vec::new();
    for pair in all().windows(2) {
        if pair[0] == flag {
            values.push(pair[1].as_str());
        }
    }
    values
}

/// Whether the crate is being built with libtest, so that `#[test]` functions exist.
pub(crate) fn has_harness() -> bool {
    all().iter().any(|argument| argument == "--test")
}

/// Whether this is a test target with `harness = false`.
pub(super) fn lacks_harness() -> bool {
    values("--cfg").contains(&"test") && !has_harness()
}

/// The crate's first source file.
pub(super) fn root_file() -> Option<PathBuf> {
    all().iter().find(|argument| argument.ends_with(".rs")).map(PathBuf::from)
}

/// Whether an editor runs this macro. A compiler would have been given a file, or dependencies.
pub(crate) fn is_in_editor() -> bool {
    root_file().is_none() && !all().iter().any(|argument| argument.starts_with("--extern"))
}

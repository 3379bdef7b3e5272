//! What this process tells the user: text, warnings and its exit status.

use std::io::Write;

use crate::launch::LAUNCH;

/// The status with which libtest says that tests failed.
pub(crate) const FAILURE_STATUS: u8 = 101;

/// Prints text for people, past libtest's capture, and where it breaks no machine's format.
pub(crate) fn say(text: &str) {
    let _ = if LAUNCH.has_machine_format() {
        std::io::stderr().write_all(text.as_bytes())
    } else {
        std::io::stdout().write_all(text.as_bytes())
    };
}

/// Prints a line on standard error, past libtest's capture.
pub(crate) fn warn(line: &str) {
    let _ = writeln!(std::io::stderr(), "ct: {line}");
}

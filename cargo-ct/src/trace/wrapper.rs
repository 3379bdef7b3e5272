//! This program as the compiler's wrapper, which adds `-C instrument-coverage`.
//!
//! `RUSTFLAGS` would replace the user's own flags, and slow down the macros and the narrowing.

use std::process::{Command, ExitCode};

/// Set for cargo, so that this program knows when it is started as the wrapper.
pub(super) const WRAPPING: &str = "CT_WRAPS_RUSTC";

/// Whether a run keeps its counts in the profile itself, so that they outlast a crash or a time limit.
/// Elsewhere they are written when it exits.
pub(super) const COUNTS_IN_PLACE: bool = cfg!(target_os = "linux");

/// The crates that run a test, and are never the code under test.
const OWN_CRATES: [&str; 5] = ["ct_core", "ct_driver", "ct_macros", "ct_runtime", "ct_text"];

/// If cargo has started this program in the place of the compiler, runs that and returns its status.
pub(crate) fn wrap_rustc() -> Option<ExitCode> {
    std::env::var_os(WRAPPING)?;
    let mut arguments = std::env::args_os().skip(1);
    let mut rustc = Command::new(arguments.next()?);
    rustc.args(arguments);
    if is_traced() {
        rustc.arg("-Cinstrument-coverage");
        if COUNTS_IN_PLACE {
            rustc.arg("-Cllvm-args=-runtime-counter-relocation");
        }
    }
    match rustc.status() {
        Ok(status) if status.success() => Some(ExitCode::SUCCESS),
        _ => Some(ExitCode::FAILURE),
    }
}

/// Whether the crate that is being compiled may hold the fault.
fn is_traced() -> bool {
    let Ok(name) = std::env::var("CARGO_CRATE_NAME") else { return false };
    let is_build_script = name.starts_with("build_script_");
    let is_proc_macro = std::env::args_os().any(|argument| argument == "proc-macro");
    !OWN_CRATES.contains(&name.as_str()) && !is_build_script && !is_proc_macro
}

//! What a test function may return.

use std::fmt::Debug;
use std::process::ExitCode;

/// What a test function may return.
#[diagnostic::on_unimplemented(
    message = "a test must return `()`, a `Result` or an `ExitCode`, not `{Self}`"
)]
pub trait Verdict {
    /// `Ok` for a pass, or else what to show.
    fn into_verdict(self) -> Result<(), String>;
}

impl Verdict for () {
    fn into_verdict(self) -> Result<(), String> {
        Ok(())
    }
}

impl Verdict for ExitCode {
    fn into_verdict(self) -> Result<(), String> {
        if self == ExitCode::SUCCESS { Ok(()) } else { Err(format!("{self:?}")) }
    }
}

impl<T: Verdict, E: Debug> Verdict for Result<T, E> {
    fn into_verdict(self) -> Result<(), String> {
        self.map_err(|error| format!("{error:?}"))?.into_verdict()
    }
}

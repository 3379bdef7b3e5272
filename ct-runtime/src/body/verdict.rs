//! What a test function may return: whatever libtest takes.
//!
//! `Termination` keeps an error's text to itself. So [`Returned`] has a `verdict` of its own for a
//! `Result`, and only for other types does the compiler go on to the one of [`AnyResult`].

use std::fmt::{self, Debug, Display, Formatter};
use std::process::{ExitCode, Termination};

/// What a test may return.
#[diagnostic::on_unimplemented(
    message = "a test must return `()`, a `Result` or another `Termination`, not `{Self}`",
    note = "an async test needs an attribute that runs it, such as `#[tokio::test]`"
)]
pub trait TestResult {
    /// As `Termination::report`.
    fn status(self) -> ExitCode;
}

#[diagnostic::do_not_recommend]
impl<T: Termination> TestResult for T {
    fn status(self) -> ExitCode {
        self.report()
    }
}

/// What a test has returned.
pub struct Returned<T> {
    value: T,
    status: fn(T) -> ExitCode,
}

impl<T> Returned<T> {
    /// Only this asks for the trait, so that a wrong type is one error.
    pub fn new(value: T) -> Self
    where
        T: TestResult,
    {
        Returned { value, status: T::status }
    }
}

impl<T, E: Debug> Returned<Result<T, E>> {
    /// `Ok` for a pass, or else what to show.
    pub fn verdict(self) -> Result<(), String> {
        let Err(error) = &self.value else { return AnyResult::verdict(self) };
        let text = format!("{error:?}");
        #[cfg(feature = "proptest")]
        super::draw::skip_if_rejected::<E>(&text);
        Err(text)
    }
}

/// The verdict of what is no `Result`.
pub trait AnyResult {
    /// `Ok` for a pass, or else what to show.
    fn verdict(self) -> Result<(), String>;
}

impl<T> AnyResult for Returned<T> {
    fn verdict(self) -> Result<(), String> {
        let status = (self.status)(self.value);
        if status == ExitCode::SUCCESS { Ok(()) } else { Err(format!("{status:?}")) }
    }
}

/// A verdict as a `Result` for attributes to see, where the function's own type cannot be named.
pub fn as_result(verdict: Result<(), String>) -> Result<(), Message> {
    verdict.map_err(Message)
}

/// An error that is its text.
pub struct Message(pub String);

impl Display for Message {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Debug for Message {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

//! What running a row showed.

/// What running a row showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It worked.
    Pass,
    /// It did not.
    Fail(Failure),
    /// It was skipped or cut short, and says nothing.
    Unresolved,
}

/// How a row failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The broad class.
    pub kind: Kind,
    /// Equal for failures that look like one bug, such as the place of a panic. Narrowing compares
    /// only this and `kind`, so leave out whatever varies from row to row.
    pub signature: String,
    /// What to show a person.
    pub message: String,
}

/// The broad class of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A test panicked.
    Panic,
    /// A test returned an error, or a command an error status.
    Error,
    /// The process died.
    Crash,
    /// It ran past its time limit.
    Timeout,
    /// A package did not compile.
    Build,
    /// A package's tests failed.
    Test,
    /// A package refused its features with its own `compile_error!`.
    Guard,
    /// A package needs a nightly compiler.
    Nightly,
}

impl Kind {
    const NAMES: [(Kind, &'static str); 8] = [
        (Kind::Panic, "panic"),
        (Kind::Error, "error"),
        (Kind::Crash, "crash"),
        (Kind::Timeout, "timeout"),
        (Kind::Build, "build"),
        (Kind::Test, "test"),
        (Kind::Guard, "guard"),
        (Kind::Nightly, "nightly"),
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// The kind that has this [`name`](Kind::name).
    pub fn named(name: &str) -> Option<Kind> {
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|(kind, _)| *kind)
    }
}

impl Outcome {
    /// A failure.
    pub fn fail(kind: Kind, signature: impl Into<String>, message: impl Into<String>) -> Self {
        Outcome::Fail(Failure { kind, signature: signature.into(), message: message.into() })
    }

    /// The failure, if this is one.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Outcome::Fail(failure) => Some(failure),
            _ => None,
        }
    }
}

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
    /// What the row was run with beside its values, if anything.
    pub input: Vec<Given>,
}

/// One part of an input: a value that is generated or is a sequence, and so is no factor.
///
/// A run is a row and an input. The engine only ever narrows rows, with the input held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    /// The parameter.
    pub name: String,
    /// What reports show of the value.
    pub text: String,
    /// What it takes to make the value again. Only the caller reads it.
    pub code: String,
}

/// The broad class of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// It panicked.
    Panic,
    /// It returned an error, or an error status.
    Error,
    /// It died.
    Crash,
    /// It ran past its time limit.
    Timeout,
    /// A class that the caller tells apart, under a name of its own.
    Other(&'static str),
}

impl Kind {
    /// A word that stands for it, and that later releases keep.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Panic => "panic",
            Kind::Error => "error",
            Kind::Crash => "crash",
            Kind::Timeout => "timeout",
            Kind::Other(name) => name,
        }
    }

    /// The kind that has this [`name`](Kind::name), unless it is a [`Kind::Other`].
    pub fn named(name: &str) -> Option<Kind> {
        let kinds = [Kind::Panic, Kind::Error, Kind::Crash, Kind::Timeout];
        kinds.into_iter().find(|kind| kind.name() == name)
    }
}

impl Failure {
    /// One with no input.
    pub fn new(kind: Kind, signature: impl Into<String>, message: impl Into<String>) -> Self {
        Failure { kind, signature: signature.into(), message: message.into(), input: Vec::new() }
    }

    /// Whether the two came with inputs that read the same.
    pub fn has_input_of(&self, other: &Failure) -> bool {
        self.input.iter().map(|given| &given.text).eq(other.input.iter().map(|given| &given.text))
    }

    /// Whether the two look like one bug.
    pub fn is_like(&self, other: &Failure) -> bool {
        self.kind == other.kind && self.signature == other.signature
    }
}

impl Outcome {
    /// A failure.
    pub fn fail(kind: Kind, signature: impl Into<String>, message: impl Into<String>) -> Self {
        Outcome::Fail(Failure::new(kind, signature, message))
    }

    /// A word that stands for it: `pass`, `fail` or `skip`.
    pub fn name(&self) -> &'static str {
        match self {
            Outcome::Pass => "pass",
            Outcome::Fail(_) => "fail",
            Outcome::Unresolved => "skip",
        }
    }

    /// The failure, if this is one.
    pub fn failure(&self) -> Option<&Failure> {
        match self {
            Outcome::Fail(failure) => Some(failure),
            _ => None,
        }
    }
}

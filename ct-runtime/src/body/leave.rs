//! Leaving a row before its end.

use std::panic;

use ct_core::{Failure, Kind};

use super::running::{self, Unmet};

/// Why a row fails without its body having run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Refusal {
    /// A constraint took one of its values for another.
    Misread,
    /// A strategy gave no value.
    NoValue,
    /// Its drawn value has been shrunk further than it can be.
    ShrunkTooFar,
    /// A strategy does not give the value that is held.
    AnotherValue,
}

impl Refusal {
    /// Which refusal `failure` is, if any.
    pub(crate) fn of(failure: &Failure) -> Option<Refusal> {
        let all =
            [Refusal::Misread, Refusal::NoValue, Refusal::ShrunkTooFar, Refusal::AnotherValue];
        all.into_iter()
            .find(|own| failure.kind == Kind::Error && failure.signature == own.signature())
    }

    /// It has a space, as the signature of an error that a test returns never has.
    fn signature(self) -> &'static str {
        match self {
            Refusal::Misread => "misread constraint",
            Refusal::NoValue => "no value",
            Refusal::ShrunkTooFar => "shrunk too far",
            Refusal::AnotherValue => "another value",
        }
    }

    /// Fails the row. Not even `#[should_panic]` makes that a pass.
    pub(super) fn raise(self, why: &str) -> ! {
        if let Some(running) = running::current() {
            running.refusal.get_or_init(|| Failure::new(Kind::Error, self.signature(), why));
        }
        panic::resume_unwind(Box::new(why.to_owned()))
    }
}

/// Leaves the row unresolved unless `condition` holds.
pub fn assume(condition: bool) {
    if !condition {
        panic::resume_unwind(Box::new(Unmet));
    }
}

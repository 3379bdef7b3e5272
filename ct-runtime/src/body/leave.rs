//! Leaving a row before its end.

use std::panic;

use ct_core::{Failure, Kind};

use super::running::{self, Unmet};

/// The signature of a call whose drawn value has been shrunk further than it can be.
pub(crate) const SHRUNK: &str = "shrunk too far";

/// The signature of a call whose strategy does not give the value that is held.
pub(crate) const ANOTHER_VALUE: &str = "another value";

/// Leaves the row unresolved unless `condition` holds.
pub fn assume(condition: bool) {
    if !condition {
        panic::resume_unwind(Box::new(Unmet));
    }
}

/// Whether `failure` is the refusal with this `signature`.
pub(crate) fn is_refusal(failure: &Failure, signature: &str) -> bool {
    failure.kind == Kind::Error && failure.signature == signature
}

/// Fails the row without running its body. Not even `#[should_panic]` makes that a pass.
pub(super) fn refuse(signature: &str, why: &str) -> ! {
    if let Some(running) = running::current() {
        running.refusal.get_or_init(|| Failure::new(Kind::Error, signature, why));
    }
    panic::resume_unwind(Box::new(why.to_owned()))
}

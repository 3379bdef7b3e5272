//! Leaving a row before its end.

use std::panic;

use ct_core::{Failure, Kind};

use super::running::{self, Unmet};

/// The signature of a call whose drawn value has been shrunk further than it can be.
pub(crate) const SHRUNK: &str = "shrunk";

/// Leaves the row unresolved unless `condition` holds.
pub fn assume(condition: bool) {
    if !condition {
        panic::resume_unwind(Box::new(Unmet));
    }
}

/// Fails the row without running its body. Not even `#[should_panic]` makes that a pass.
pub(super) fn refuse(signature: &str, why: &str) -> ! {
    if let Some(running) = running::current() {
        running.refusal.get_or_init(|| Failure::new(Kind::Error, signature, why));
    }
    panic::resume_unwind(Box::new(why.to_owned()))
}

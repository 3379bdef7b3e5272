//! The limit on a search for a valid row.
//!
//! Some small constraints defeat any search of this kind, such as that eleven factors all differ
//! and have ten values between them. A search that runs out answers "no row", which may be wrong.
//! So whoever rests a result on the answers has to [`check`](Budget::check) the budget afterwards.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;

/// How many clauses one search may look at. A debug build takes about five seconds for that.
const MAX_VISITS: u64 = 60_000_000;

/// Whether a search has run out. Clones share the answer.
#[derive(Clone, Default)]
pub(crate) struct Budget(Arc<AtomicBool>);

impl Budget {
    /// Whether a search that has looked at so many clauses has to stop. Once one has, all do.
    pub(super) fn stops_at(&self, visits: u64) -> bool {
        if visits > MAX_VISITS {
            self.0.store(true, Ordering::Relaxed);
        }
        self.is_spent()
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_spent() { Err(Error::TooHard) } else { Ok(()) }
    }
}

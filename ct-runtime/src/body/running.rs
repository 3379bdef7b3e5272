//! Which rows are running in this process, and which one on this thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ct_core::{Row, ValueId};

use crate::suite::Suite;

/// A row that is running.
pub(super) struct Running {
    pub(super) suite: &'static Suite,
    pub(super) row: Row,
    /// Whether the test has asked for its `row_name()`.
    pub(super) was_named: AtomicBool,
}

static ALL: Mutex<Vec<Arc<Running>>> = Mutex::new(Vec::new());

thread_local! {
    static ON_THIS_THREAD: RefCell<Option<Arc<Running>>> = const { RefCell::new(None) };
}

fn all() -> MutexGuard<'static, Vec<Arc<Running>>> {
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The name of a function that has a row running, if any has.
#[cfg(all(unix, not(miri)))]
pub(crate) fn any_function() -> Option<&'static str> {
    all().first().map(|running| running.suite.name())
}

/// The row of this thread. On a thread that a test has spawned, that is known only if no other runs.
pub(super) fn current() -> Option<Arc<Running>> {
    if let Some(own) = ON_THIS_THREAD.with_borrow(Clone::clone) {
        return Some(own);
    }
    match &all()[..] {
        [only] => Some(Arc::clone(only)),
        _ => None,
    }
}

/// Keeps a row on the list of those running.
pub(crate) struct Entered(Arc<Running>);

impl Entered {
    pub(crate) fn new(suite: &'static Suite, row: &[ValueId]) -> Self {
        let running = Arc::new(Running { suite, row: row.to_vec(), was_named: false.into() });
        all().push(Arc::clone(&running));
        Entered(running)
    }

    /// Calls `work`, which must not unwind, as this row.
    pub(super) fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = ON_THIS_THREAD.replace(Some(Arc::clone(&self.0)));
        let result = work();
        ON_THIS_THREAD.set(outer);
        result
    }

    pub(super) fn was_named(&self) -> bool {
        self.0.was_named.load(Ordering::Relaxed)
    }

    pub(super) fn is_case(&self) -> bool {
        self.0.suite.cases.iter().any(|case| case.row == self.0.row)
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        all().retain(|running| !Arc::ptr_eq(running, &self.0));
    }
}

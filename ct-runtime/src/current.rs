//! Which rows are running in this process, and which one on this thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ct_core::{Row, ValueId};

use crate::suite::Suite;

/// A row that is running.
pub(crate) struct Current {
    pub(crate) suite: &'static Suite,
    row: Row,
    was_named: AtomicBool,
}

static RUNNING: Mutex<Vec<Arc<Current>>> = Mutex::new(Vec::new());

thread_local! {
    static ON_THIS_THREAD: RefCell<Option<Arc<Current>>> = const { RefCell::new(None) };
}

pub(crate) fn running() -> MutexGuard<'static, Vec<Arc<Current>>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a row on the list of those running.
pub(crate) struct Entered(Arc<Current>);

impl Entered {
    pub(crate) fn new(suite: &'static Suite, row: &[ValueId]) -> Self {
        let current =
            Arc::new(Current { suite, row: row.to_vec(), was_named: AtomicBool::new(false) });
        running().push(Arc::clone(&current));
        Entered(current)
    }

    /// Calls `work`, which must not unwind, as this row.
    pub(crate) fn within<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = ON_THIS_THREAD.replace(Some(Arc::clone(&self.0)));
        let result = work();
        ON_THIS_THREAD.set(outer);
        result
    }

    /// Whether the test has asked for [`row_name`].
    pub(crate) fn was_named(&self) -> bool {
        self.0.was_named.load(Ordering::Relaxed)
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        running().retain(|current| !Arc::ptr_eq(current, &self.0));
    }
}

/// Names the running row by its function and values, for snapshots and temporary files.
///
/// The name is safe in a path, differs for different rows, and stays the same for the same values
/// whatever else the lists hold. It looks like `renders-tables_width_80-5d41402a`.
///
/// # Panics
/// Outside a combinatorial test, and on a thread that one spawned while other cases are running.
#[must_use]
#[track_caller]
pub fn row_name() -> String {
    let only_one = || {
        Some(running()).filter(|running| running.len() == 1).map(|running| Arc::clone(&running[0]))
    };
    let Some(current) = ON_THIS_THREAD.with_borrow(Clone::clone).or_else(only_one) else {
        panic!("`row_name()` must be called by a combinatorial test, on the test's own thread");
    };
    current.was_named.store(true, Ordering::Relaxed);
    let (suite, model) = (current.suite, current.suite.model());
    // FNV-1a, since the name must not change with the compiler's version.
    let texts =
        model.labels(&current.row).flat_map(|(name, label)| [name, label]).chain([suite.name()]);
    let bytes = texts.flat_map(|text| text.bytes().chain([0xff]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    let function = suite.name().rsplit([':', '#']).next().unwrap_or_default();
    format!(
        "{function}-{}-{:010x}",
        ct_text::slug(&model, &current.row, 80),
        (hash ^ hash >> 40) & 0xff_ffff_ffff
    )
}

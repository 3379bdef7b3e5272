//! Which rows are running in this process, and which one on this thread.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ct_core::{Failure, Given, Row, ValueId};
use ct_driver::test_binary::Reply;

use crate::input::{self, Pick};
use crate::suite::Suite;

/// The payload with which `assume!` leaves the body.
pub(super) struct Unmet;

/// A row that is running, and what its body has told of itself.
pub(super) struct Running {
    pub(super) suite: &'static Suite,
    pub(super) row: Row,
    was_named: AtomicBool,
    was_skipped: AtomicBool,
    pub(super) picks: Vec<Pick>,
    /// The same, as a report has them.
    input: Mutex<Vec<Given>>,
    /// Why its body was not run, whatever its attributes make of that.
    pub(super) refusal: OnceLock<Failure>,
}

static ALL: Mutex<Vec<Arc<Running>>> = Mutex::new(Vec::new());

/// Whether this process is a child that explores.
pub(crate) static IS_EXPLORING: AtomicBool = AtomicBool::new(false);

/// In a child, where to tell of each input before it can end the process.
pub(crate) static PARENT: OnceLock<Reply> = OnceLock::new();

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

/// The row that runs in the place of the case at `position`. An attribute may have moved it to another thread.
pub(super) fn in_place_of(suite: &Suite, position: usize) -> Option<Arc<Running>> {
    let is_it = |running: &Arc<Running>| {
        running.suite.module == suite.module && suite.position_for(&running.row) == position
    };
    // The latest, since a row that ran out of time on a thread stays on the list.
    current().filter(is_it).or_else(|| all().iter().rfind(|running| is_it(running)).cloned())
}

impl Running {
    /// Makes this the row of this thread, until the result is dropped.
    pub(super) fn make_current(self: &Arc<Self>) -> Current {
        Current { outer: ON_THIS_THREAD.replace(Some(Arc::clone(self))) }
    }

    /// Notes that the test has asked for its `row_name()`.
    pub(super) fn note_named(&self) {
        self.was_named.store(true, Ordering::Relaxed);
    }

    pub(super) fn was_named(&self) -> bool {
        self.was_named.load(Ordering::Relaxed)
    }

    /// Whether `row_name()` ends it, as it does a further row.
    pub(super) fn ends_at_its_name(&self) -> bool {
        IS_EXPLORING.load(Ordering::Relaxed) && !self.is_case()
    }

    pub(super) fn note_skipped(&self) {
        self.was_skipped.store(true, Ordering::Relaxed);
    }

    pub(super) fn was_skipped(&self) -> bool {
        self.was_skipped.load(Ordering::Relaxed)
    }

    pub(super) fn input(&self) -> MutexGuard<'_, Vec<Given>> {
        self.input.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn announce_input(&self) {
        if let Some(parent) = PARENT.get().filter(|_| !self.picks.is_empty()) {
            let _ = parent.announce(&self.input());
        }
    }

    /// Notes what the drawn value at `position` is, and how exactly that can be had again.
    #[cfg(feature = "proptest")]
    pub(super) fn show(&self, position: usize, text: String, pick: &Pick) {
        let parameter = &self.suite.inputs[position];
        self.input()[position] =
            Given { name: parameter.name.into(), text, code: pick.code(parameter) };
        // Long texts would slow the many inputs that pass. One that is shrunk comes here again.
        if !IS_EXPLORING.load(Ordering::Relaxed) {
            self.announce_input();
        }
    }

    pub(super) fn is_case(&self) -> bool {
        self.suite.cases.iter().any(|case| case.row == self.row)
    }
}

/// Gives the thread its earlier row back when it is dropped.
pub(super) struct Current {
    outer: Option<Arc<Running>>,
}

impl Drop for Current {
    fn drop(&mut self) {
        ON_THIS_THREAD.set(self.outer.take());
    }
}

/// Keeps a row on the list of those running.
pub(crate) struct Entered(Arc<Running>);

impl Entered {
    pub(crate) fn new(suite: &'static Suite, row: &[ValueId], picks: Vec<Pick>) -> Self {
        let running = Arc::new(Running {
            suite,
            row: row.to_vec(),
            was_named: false.into(),
            was_skipped: false.into(),
            input: input::describe(suite, &picks).into(),
            picks,
            refusal: OnceLock::new(),
        });
        all().push(Arc::clone(&running));
        Entered(running)
    }

    pub(super) fn running(&self) -> &Arc<Running> {
        &self.0
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        all().retain(|running| !Arc::ptr_eq(running, &self.0));
    }
}

//! Catching a panic together with its place, which tells one bug from another.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

use ct_core::{Kind, Outcome};

thread_local! {
    /// Where this thread last panicked.
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
    static IS_SILENT: Cell<bool> = const { Cell::new(false) };
}

/// A panic that was caught.
pub(super) struct Panic {
    pub(super) payload: Box<dyn Any + Send>,
    /// `None` if it began on another thread.
    place: Option<String>,
}

pub(super) fn catch<T>(work: impl FnOnce() -> T + UnwindSafe) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    PLACE.set(None);
    panic::catch_unwind(work).map_err(|payload| Panic { payload, place: PLACE.take() })
}

/// Keeps this thread's panics from the user's hook, which would print them.
pub(crate) fn silence_this_thread() {
    IS_SILENT.set(true);
}

fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // A thread-local's destructor may panic after ours is gone.
        let _ = PLACE.try_with(|place| place.set(info.location().map(ToString::to_string)));
        if !IS_SILENT.get() {
            previous(info);
        }
    }));
}

impl Panic {
    pub(super) fn text(&self) -> &str {
        match self.payload.downcast_ref::<String>() {
            Some(text) => text,
            None => self.payload.downcast_ref::<&str>().unwrap_or(&"Box<dyn Any>"),
        }
    }

    /// `expected` is the text that `#[should_panic]` asks for.
    pub(super) fn outcome(&self, expected: Option<&str>) -> Outcome {
        let text = self.text();
        let at = self.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let message = match expected {
            Some(expected) if text.contains(expected) => return Outcome::Pass,
            Some(expected) => {
                format!("panicked{at} without the expected text {expected:?}: {text}")
            }
            None => format!("panicked{at}: {text}"),
        };
        Outcome::fail(Kind::Panic, at, message)
    }
}

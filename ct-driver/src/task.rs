//! Work on another thread that can be waited for with a time limit.
//!
//! A channel would do, but takes every user half a second to compile.

use std::io;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Work that a thread has been started on.
pub struct Task<T>(Arc<Slot<T>>);

/// Where the thread leaves its result.
struct Slot<T> {
    result: Mutex<Option<T>>,
    filled: Condvar,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`, which must not panic, on a thread of this name.
    ///
    /// # Errors
    /// When no thread can be started.
    pub fn start(name: &str, work: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        let slot = Arc::new(Slot { result: Mutex::new(None), filled: Condvar::new() });
        let task = Task(Arc::clone(&slot));
        let work_and_tell = move || {
            let result = work();
            *slot.result.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            slot.filled.notify_all();
        };
        spawn(name, Box::new(work_and_tell))?;
        Ok(task)
    }

    /// The result, unless it takes longer than `limit`.
    pub fn wait(&self, limit: Option<Duration>) -> Option<T> {
        let limit = limit.unwrap_or(Duration::MAX);
        let result = self.0.result.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.0.filled.wait_timeout_while(result, limit, |result| result.is_none());
        let (mut result, _) = waited.unwrap_or_else(PoisonError::into_inner);
        result.take()
    }
}

/// Starts a thread. The box lets all callers share one compiled copy of the standard library's code.
///
/// # Errors
/// When no thread can be started.
pub fn spawn(name: &str, work: Box<dyn FnOnce() + Send>) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.into()).spawn(work)
}

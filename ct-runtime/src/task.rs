//! Work on another thread that can be waited for with a time limit.
//!
//! A channel would do, but costs every user a tenth of this crate's build time.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

/// Work that a thread has been started on.
pub(crate) struct Task<T>(Arc<(Mutex<Option<T>>, Condvar)>);

impl<T: Send + 'static> Task<T> {
    /// `work` must not panic.
    pub(crate) fn start(
        name: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> std::io::Result<Self> {
        let shared = Arc::new((Mutex::new(None), Condvar::new()));
        let task = Task(Arc::clone(&shared));
        let report = move || {
            let result = work();
            *shared.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            shared.1.notify_all();
        };
        spawn(name, Box::new(report)).map(|_| task)
    }

    /// The result, unless it takes longer than `limit`.
    pub(crate) fn wait(&self, limit: Duration) -> Option<T> {
        let (result, finished) = &*self.0;
        let result = result.lock().unwrap_or_else(PoisonError::into_inner);
        finished.wait_timeout_while(result, limit, |result| result.is_none()).ok()?.0.take()
    }
}

/// Starts a thread.
pub(crate) fn spawn(
    name: &str,
    work: Box<dyn FnOnce() + Send>,
) -> std::io::Result<std::thread::JoinHandle<()>> {
    std::thread::Builder::new().name(name.into()).spawn(work)
}

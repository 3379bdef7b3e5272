//! What stands for the handling of signals on platforms that have none.

/// Does nothing: here a process gets no warning of its end.
pub fn defer_termination() {}

/// Never, since a process gets no warning of its end here.
pub fn is_terminating() -> bool {
    false
}

/// Does nothing: here a process gets no warning of its end.
#[cfg(feature = "commands")]
pub fn defer_interruption() {}

/// Does nothing, since nothing was deferred.
#[cfg(feature = "commands")]
pub fn end_if_interrupted() {}

//! The exit status.

/// How a command ended. The later is the worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    NothingFailed = 0,
    SomethingFailed = 1,
    WrongInput = 2,
}

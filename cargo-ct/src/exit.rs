//! The exit status.

use ct_core::Status;

/// How a command ended. The later is the worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    NothingFailed = 0,
    SomethingFailed = 1,
    WrongInput = 2,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        if status == Status::Passed { Exit::NothingFailed } else { Exit::SomethingFailed }
    }
}

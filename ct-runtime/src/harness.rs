//! The two harnesses that start cases, by what they do differently. nextest may drive either.

use ct_driver::test_binary::Role;

use crate::launch::LAUNCH;
use crate::suite::Suite;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Harness {
    Libtest,
    #[cfg(feature = "runner")]
    Runner,
}

impl Harness {
    /// Whether each case of `suite` gets a process of its own.
    pub(crate) fn isolates(self, suite: &Suite) -> bool {
        // A replay may name a wrapper that cargo does not start it with, and only a child can have.
        let is_replay = matches!(LAUNCH.role, Role::Replay { .. });
        let needs_wrapper = is_replay && LAUNCH.variable("CT_RUNNER").is_some();
        // `cargo ct` is to get its report even if a case crashes.
        self != Harness::Libtest || suite.settings.isolate || needs_wrapper || LAUNCH.hands_over()
    }

    /// Whether other rows are run to cover what skipped cases lost, even if no case failed. libtest
    /// has by then printed "ok" for good.
    pub(crate) fn covers_skips_again(self) -> bool {
        self != Harness::Libtest
    }
}

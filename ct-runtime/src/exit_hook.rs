//! What runs after libtest's last line: narrowing, and the checks that no case could make.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::conclude::Harness;
use crate::report::warn;
use crate::role::{ROLE, Role};
use crate::start::START;
use crate::task::Task;
use crate::{current, replay, session};

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
    safe fn _exit(status: std::ffi::c_int) -> !;
}

// This runs before `main`, so that even a run in which no case starts gets its exit hook.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_START: extern "C" fn() = at_start;

/// A forked child inherits the hook, but not the duty.
static OWNER: OnceLock<u32> = OnceLock::new();

extern "C" fn at_start() {
    std::sync::LazyLock::force(&START);
    OWNER.get_or_init(std::process::id);
    atexit(at_exit);
}

extern "C" fn at_exit() {
    if OWNER.get() != Some(&std::process::id()) || !has_work() {
        return;
    }
    // This thread's thread-locals are already destroyed.
    let task = Task::start("ct", || std::panic::catch_unwind(finish).unwrap_or(false));
    let is_green = task.is_ok_and(|task| task.wait(Duration::MAX) == Some(true));
    let _ = std::io::stdout().flush();
    if !is_green {
        // `exit` may not be called again from here.
        _exit(101);
    }
}

fn has_work() -> bool {
    match *ROLE {
        Role::Child(_) | Role::Describe => false,
        Role::Replay => true,
        Role::Tests => !session::ledgers().is_empty() || !current::running().is_empty(),
    }
}

/// Returns false if the exit status must say that the tests failed.
fn finish() -> bool {
    let running = current::running().first().map(|current| current.suite.name());
    if let Some(name) = running {
        warn(&format!(
            "the process exited while `{name}` was running; if a case does that, add `isolate` to find out which"
        ));
        return false;
    } else if matches!(*ROLE, Role::Replay) && !session::HAS_REPLAYED.load(Ordering::Relaxed) {
        warn(&replay::nothing_matched());
        return false;
    }
    session::finish_all(Harness::Libtest)
}

//! The two ends of a test process: what it started with, and what runs after libtest's last line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The process as it was before any test could change it. Children start from this.
pub(crate) struct Start {
    pub(crate) variables: Vec<(OsString, OsString)>,
    pub(crate) folder: PathBuf,
    pub(crate) process: u32,
}

pub(crate) static START: LazyLock<Start> = LazyLock::new(|| Start {
    variables: std::env::vars_os().collect(),
    folder: std::env::current_dir().unwrap_or_default(),
    process: std::process::id(),
});

impl Start {
    /// The variable's value, unless it is unset or empty.
    pub(crate) fn variable(&self, name: &str) -> Option<String> {
        let (_, value) =
            self.variables.iter().find(|(key, value)| key == name && !value.is_empty())?;
        Some(value.to_string_lossy().into_owned())
    }
}

/// Whether [`crate::session::at_exit`] runs when the process exits.
pub(crate) const HAS_EXIT_HOOK: bool = cfg!(all(unix, not(miri)));

#[cfg(all(unix, not(miri)))]
mod hooks {
    use std::io::Write;

    use crate::task::Task;

    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
        safe fn _exit(status: std::ffi::c_int) -> !;
    }

    // This runs before `main`, so that even a run in which no case starts gets its exit hook.
    #[used]
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
    #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
    static AT_START: extern "C" fn() = at_start;

    extern "C" fn at_start() {
        std::sync::LazyLock::force(&super::START);
        atexit(at_exit);
    }

    extern "C" fn at_exit() {
        // A forked child inherits the hook, but not the duty.
        if super::START.process != std::process::id() || !crate::session::has_exit_work() {
            return;
        }
        // This thread's thread-locals are already destroyed.
        let is_green = Task::start("ct", || {
            std::panic::catch_unwind(crate::session::at_exit).unwrap_or(false)
        });
        let is_green = is_green.is_ok_and(|task| task.wait(std::time::Duration::MAX) == Some(true));
        let _ = std::io::stdout().flush();
        if !is_green {
            // `exit` may not be called again from here.
            _exit(101);
        }
    }
}

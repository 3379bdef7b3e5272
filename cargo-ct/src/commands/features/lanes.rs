//! Checking several combinations at once.
//!
//! Most of a check is one compiler on one core. But cargo locks its target folder, so each *lane*
//! needs its own, and has to check the dependencies again. That pays only where they are light.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard};

use super::invocation::Invocation;
use super::platform::Platform;

/// Each lane takes as much room on the disk as the first.
const MAX_LANES: usize = 4;

/// Fewer builds than this are soon over anyway.
const MIN_BUILDS: usize = 12;

/// How many crates a further lane may have to check for each build that is left. A dependency
/// takes about a quarter of the time of the package itself.
const CRATES_PER_BUILD: usize = 2;

/// What it takes to fill a target folder, as far as builds have shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Weight {
    pub(super) crates: usize,
    /// Whether a build script makes a native library, which may take minutes.
    pub(super) has_native_code: bool,
}

impl Weight {
    pub(super) fn include(&mut self, other: Weight) {
        self.crates = self.crates.max(other.crates);
        self.has_native_code |= other.has_native_code;
    }

    /// How many lanes are worth it for so many `builds`.
    pub(super) fn lanes(
        self,
        builds: usize,
        invocation: &Invocation,
        platform: &Platform,
    ) -> usize {
        // Other subcommands leave files that users look for, or run code that may not overlap.
        let is_check = invocation.is(&["c", "check", "clippy"]);
        let is_placed = invocation.has_flag(&["--target-dir", "--timings"]);
        if !is_check
            || is_placed
            || platform.limits_jobs
            || self.has_native_code
            || builds < MIN_BUILDS
        {
            return 1;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        (1 + CRATES_PER_BUILD * builds / self.crates.max(1)).min(cores).min(MAX_LANES)
    }
}

/// The numbers of the lanes that are in use. Lane 0 has the usual target folder.
#[derive(Default)]
pub(super) struct Lanes(Mutex<BTreeSet<usize>>);

impl Lanes {
    /// Does `work` in the first lane that is free.
    pub(super) fn in_free_lane<T>(&self, work: impl FnOnce(usize) -> T) -> T {
        let mut busy = self.lock();
        let lane = (0..busy.len()).find(|lane| !busy.contains(lane)).unwrap_or(busy.len());
        busy.insert(lane);
        drop(busy);
        let result = work(lane);
        self.lock().remove(&lane);
        result
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.0.lock().expect("nothing panics with the lock")
    }
}

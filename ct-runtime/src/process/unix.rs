//! Process trees on Unix: each child leads a process group.
//!
//! That keeps the terminal's Ctrl-C from it, so a signal handler here passes the end on.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::{Child, Command};
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

// These few are the same on every Unix, and the crate libc would add a second to every user's build.
const SIGHUP: i32 = 1;
const SIGINT: i32 = 2;
const SIGQUIT: i32 = 3;
const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;
const SIG_DFL: usize = 0;

unsafe extern "C" {
    /// Signals a process, or the group whose number is negated.
    safe fn kill(target: i32, signal: i32) -> i32;
    safe fn raise(signal: i32) -> i32;
    fn signal(signal: i32, handler: usize) -> usize;
}

/// The groups of the children that are running, and zeros. A signal handler cannot take a lock.
static GROUPS: [AtomicI32; 1024] = [const { AtomicI32::new(0) }; 1024];

/// A child with all that it starts. Dropping it ends what is left of its group.
pub(super) struct Tree {
    group: i32,
    slot: Option<&'static AtomicI32>,
}

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().for_each(handle));
        let child = command.process_group(0).spawn()?;
        let group = child.id().cast_signed();
        let slot =
            GROUPS.iter().find(|slot| slot.compare_exchange(0, group, SeqCst, SeqCst).is_ok());
        Ok((child, Tree { group, slot }))
    }

    /// Ends the child, and also those of its descendants that have left its group.
    pub(super) fn kill(&self) {
        let mut doomed = vec![self.group];
        let parents = parents();
        let mut next = 0;
        while let Some(&parent) = doomed.get(next) {
            doomed.extend(
                parents
                    .iter()
                    .filter(|(_, its_parent)| *its_parent == parent)
                    .map(|(process, _)| process),
            );
            next += 1;
        }
        doomed.into_iter().chain([-self.group]).for_each(|process| _ = kill(process, SIGKILL));
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        kill(-self.group, SIGKILL);
        self.slot.inspect(|slot| slot.store(0, SeqCst));
    }
}

/// Each process with its parent, where `/proc` tells.
fn parents() -> Vec<(i32, i32)> {
    let read = |entry: fs::DirEntry| {
        let process = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read_to_string(entry.path().join("stat")).ok()?;
        Some((process, status.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// Has `number` end the children before it ends this process, unless the program handles it itself.
fn handle(number: i32) {
    extern "C" fn handler(number: i32) {
        for group in GROUPS.iter().map(|slot| slot.load(SeqCst)).filter(|&group| group != 0) {
            kill(-group, SIGKILL);
        }
        // SAFETY: the default action is always a valid one.
        unsafe { signal(number, SIG_DFL) };
        raise(number);
    }
    // SAFETY: the handler does nothing that a signal handler may not, and the other was valid before.
    unsafe {
        let before = signal(number, handler as extern "C" fn(i32) as usize);
        if before != SIG_DFL {
            signal(number, before);
        }
    }
}

/// Ends this child's group if its parent dies in a way that no handler sees.
pub(crate) fn die_with_parent() {
    let (parent, group) = (parent_id(), std::process::id().cast_signed());
    let _ = crate::task::spawn(
        "ct-watch",
        Box::new(move || {
            while parent_id() == parent {
                std::thread::sleep(Duration::from_millis(100));
            }
            kill(-group, SIGKILL);
        }),
    );
}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

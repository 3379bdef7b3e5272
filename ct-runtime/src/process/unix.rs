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
        HANDLERS.call_once(|| {
            [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].into_iter().for_each(handle)
        });
        let child = command.process_group(0).spawn()?;
        let group = child.id().cast_signed();
        let slot =
            GROUPS.iter().find(|slot| slot.compare_exchange(0, group, SeqCst, SeqCst).is_ok());
        Ok((child, Tree { group, slot }))
    }

    /// Ends the child, and also those of its descendants that have left its group.
    pub(super) fn kill(&self) {
        signal(-self.group, libc::SIGSTOP);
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
        doomed.into_iter().chain([-self.group]).for_each(|process| signal(process, libc::SIGKILL));
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        signal(-self.group, libc::SIGKILL);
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

/// Signals a process, or the group whose number is negated.
fn signal(target: i32, signal: i32) {
    // SAFETY: `kill` takes no pointers, and may be called from a signal handler.
    unsafe { libc::kill(target, signal) };
}

/// Has `number` end the children before it ends this process, unless the program handles it itself.
fn handle(number: i32) {
    extern "C" fn handler(number: i32) {
        GROUPS
            .iter()
            .map(|slot| slot.load(SeqCst))
            .filter(|&group| group != 0)
            .for_each(|group| signal(-group, libc::SIGKILL));
        // SAFETY: both may be called from a signal handler.
        unsafe {
            libc::signal(number, libc::SIG_DFL);
            libc::raise(number);
        }
    }
    // SAFETY: all zeros are a valid `sigaction`, which the first call only writes. The handler does
    // nothing that a signal handler may not.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        if libc::sigaction(number, std::ptr::null(), &raw mut current) == 0
            && current.sa_sigaction == libc::SIG_DFL
        {
            libc::signal(number, handler as extern "C" fn(i32) as libc::sighandler_t);
        }
    }
}

/// Ends this child's group if its parent dies in a way that no handler sees.
pub(crate) fn die_with_parent() {
    let (parent, group) = (parent_id(), std::process::id().cast_signed());
    let _ = std::thread::Builder::new().spawn(move || {
        while parent_id() == parent {
            std::thread::sleep(Duration::from_millis(100));
        }
        signal(-group, libc::SIGKILL);
    });
}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

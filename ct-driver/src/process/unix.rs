//! Process trees on Unix: each child leads a process group.
//!
//! That keeps the terminal's Ctrl-C from it, so a signal handler here passes the end on.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, parent_id};
use std::process::{Child, Command};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use libc::{c_int, pid_t};

use super::ancestry::parent_of;

/// The signals with which a person or a supervisor ends a program.
const ENDING_SIGNALS: [c_int; 4] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT];

/// How many children can be running at once: more than the 1,000 jobs that `cargo ct` allows.
const MAX_CHILDREN: usize = 1024;

/// How often a child looks whether its parent is still there.
const WATCH_PERIOD: Duration = Duration::from_millis(100);

/// The groups of the children that are running, and zeros. A signal handler cannot take a lock.
static GROUPS: [AtomicI32; MAX_CHILDREN] = [const { AtomicI32::new(0) }; MAX_CHILDREN];

/// Whether SIGTERM leaves it to the program to end.
static DEFERS_TERMINATION: AtomicBool = AtomicBool::new(false);

/// Whether the first of any ending signal leaves it to the program to end its children, and itself.
static DEFERS_INTERRUPTION: AtomicBool = AtomicBool::new(false);

/// The ending signal that has come, or zero.
static RECEIVED: AtomicI32 = AtomicI32::new(0);

/// A child with all that it starts. Dropping it ends what is left of its group.
pub(super) struct Tree {
    group: pid_t,
    slot: Option<&'static AtomicI32>,
    /// The descendants outside the group that have been asked to end. They may be orphans by now.
    strays: Vec<pid_t>,
}

impl Tree {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Tree)> {
        install_handlers();
        let child = command.process_group(0).spawn()?;
        let group = child.id().cast_signed();
        Ok((child, Tree { group, slot: register(group), strays: Vec::new() }))
    }

    /// Ends the child, and also those of its descendants that have left its group.
    pub(super) fn kill(&self) {
        for &process in with_descendants(self.group).iter().chain(&self.strays) {
            send(libc::SIGKILL, process);
        }
        kill_group(self.group);
    }

    /// Sends them all SIGTERM, once each. Returns whether they were asked.
    #[cfg(feature = "commands")]
    pub(super) fn ask_to_end(&mut self) -> bool {
        self.strays = with_descendants(self.group);
        // SAFETY: it takes only a number.
        self.strays.retain(|&process| unsafe { libc::getpgid(process) } != self.group);
        for &target in self.strays.iter().chain([&-self.group]) {
            send(libc::SIGTERM, target);
            // A process that is stopped would never see it.
            send(libc::SIGCONT, target);
        }
        true
    }

    /// Whether the child has been stopped for using the terminal from outside its foreground.
    #[cfg(feature = "commands")]
    pub(super) fn wants_terminal(&self) -> bool {
        let id = self.group.cast_unsigned() as libc::id_t;
        // SAFETY: all zeros are a valid `siginfo_t`, and stay there if the child is not stopped.
        let signal = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, id, &raw mut info, libc::WSTOPPED | libc::WNOHANG);
            info.si_status()
        };
        matches!(signal, libc::SIGTTIN | libc::SIGTTOU)
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        kill_group(self.group);
        if let Some(slot) = self.slot {
            slot.store(0, SeqCst);
        }
    }
}

/// Puts `group` in the first free slot.
fn register(group: pid_t) -> Option<&'static AtomicI32> {
    GROUPS.iter().find(|slot| slot.compare_exchange(0, group, SeqCst, SeqCst).is_ok())
}

/// A negative `target` is a group.
fn send(signal: c_int, target: pid_t) {
    // SAFETY: it takes only numbers.
    unsafe { libc::kill(target, signal) };
}

fn kill_group(group: pid_t) {
    send(libc::SIGKILL, -group);
}

/// `root`, and its descendants where `/proc` tells of them.
fn with_descendants(root: pid_t) -> Vec<pid_t> {
    let mut parents = Vec::new();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Ok(process) = entry.file_name().to_string_lossy().parse()
            && let Some(parent) = parent_of(process)
        {
            parents.push((process, parent));
        }
    }
    let mut found = vec![root];
    let mut next = 0;
    while let Some(&ancestor) = found.get(next) {
        for &(process, parent) in &parents {
            if parent == ancestor {
                found.push(process);
            }
        }
        next += 1;
    }
    found
}

/// Has each ending signal end the children first, unless the program handles it itself.
fn install_handlers() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        for signal in ENDING_SIGNALS {
            install_handler(signal);
        }
    });
}

fn install_handler(signal: c_int) {
    let handler = end_children_and_die as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: the handler does only what a signal handler may, and the other was valid before.
    unsafe {
        let before = libc::signal(signal, handler);
        if before != libc::SIG_DFL {
            libc::signal(signal, before);
        }
    }
}

extern "C" fn end_children_and_die(signal: c_int) {
    // This comes first, so that no child's death is taken for its own doing.
    let is_first = RECEIVED.swap(signal, SeqCst) == 0;
    if is_first && DEFERS_INTERRUPTION.load(SeqCst) {
        return;
    }
    for slot in &GROUPS {
        let group = slot.load(SeqCst);
        if group != 0 {
            kill_group(group);
        }
    }
    if signal == libc::SIGTERM && DEFERS_TERMINATION.load(SeqCst) {
        return;
    }
    die_of(signal);
}

fn die_of(signal: c_int) {
    // SAFETY: the default action is always a valid one.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

/// From now on, SIGTERM ends only the children. The program must then see to its own end.
pub fn defer_termination() {
    DEFERS_TERMINATION.store(true, SeqCst);
    install_handlers();
}

/// From now on, the first ending signal only makes [`run_apart`](super::run_apart) end its child
/// and fail. The program must then call [`end_if_interrupted`]. A second signal ends all at once.
#[cfg(feature = "commands")]
pub fn defer_interruption() {
    DEFERS_INTERRUPTION.store(true, SeqCst);
    install_handlers();
}

/// Dies of the signal that was deferred, if one has come, so that a calling shell stops too.
#[cfg(feature = "commands")]
pub fn end_if_interrupted() {
    if is_terminating() {
        die_of(RECEIVED.load(SeqCst));
    }
}

/// Whether this process has been told to end. What its children did since then means nothing.
pub fn is_terminating() -> bool {
    RECEIVED.load(SeqCst) != 0
}

/// Ends this child's group if its parent dies in a way that no handler sees.
pub(crate) fn die_with_parent() {
    let parent = parent_id();
    let watch = move || {
        while parent_id() == parent {
            std::thread::sleep(WATCH_PERIOD);
        }
        // That is its own group, which a wrapper may lead.
        kill_group(0);
    };
    let _ = crate::task::spawn("ct-watch", Box::new(watch));
}

pub(crate) fn stdin_as_file() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

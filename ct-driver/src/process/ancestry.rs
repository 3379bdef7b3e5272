//! Who started this process, and how. Only Linux tells, through `/proc`; elsewhere nothing is known.

use std::fs;

use ct_core::lean::CollectVec;

/// The command lines of this process's parent, of that one's parent, and so on.
pub fn ancestors() -> impl Iterator<Item = Vec<String>> {
    let parent = parent_of(std::process::id().cast_signed());
    let processes = std::iter::successors(parent, |&process| parent_of(process));
    processes.map_while(|process| read_words(&format!("/proc/{process}/cmdline")))
}

/// This process's command line as it was started. That is longer than its arguments if a program
/// such as valgrind or qemu runs it within its own process.
pub fn whole_command_line() -> Option<Vec<String>> {
    // Those programs fake `/proc/self/cmdline`, but not this.
    read_words("/proc/thread-self/cmdline")
}

pub(super) fn parent_of(process: i32) -> Option<i32> {
    // The line is "pid (name) state parent …", and the name may hold anything.
    let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    let (_, after_name) = status.rsplit_once(')')?;
    after_name.split_whitespace().nth(1)?.parse().ok()
}

fn read_words(path: &str) -> Option<Vec<String>> {
    let bytes = fs::read(path).ok()?;
    Some(String::from_utf8_lossy(&bytes).split_terminator('\0').map(String::from).collect_vec())
}

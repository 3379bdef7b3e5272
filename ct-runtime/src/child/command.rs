//! The command that starts this binary again, under whatever cargo or nextest started it with.

use std::path::PathBuf;
use std::process::Command;

use ct_core::lean::CollectVec;
use ct_driver::shell::{command_line, with_variables};

use crate::launch::{LAUNCH, modified};
use crate::lineage::{LINEAGE, program};

/// Programs that only watch, time or empower what they start. Its children lose nothing without them.
const MERE_PARENTS: [&str; 12] = [
    "doas",
    "gdb",
    "gdbserver",
    "lldb",
    "lldb-server",
    "ltrace",
    "perf",
    "rr",
    "strace",
    "sudo",
    "time",
    "timeout",
];

/// The words that a child's command line starts with, before the binary.
///
/// An error says that a wrapper would miss the children, and how to name it. Such a wrapper is not
/// simply repeated, since it may wait for itself, as `flock` does.
pub(super) fn wrapper() -> Result<Vec<String>, String> {
    if let Some(named) = LAUNCH.variable_or_empty("CT_RUNNER") {
        return Ok(named.split_whitespace().map(String::from).collect_vec());
    }
    let mut outermost_first = LINEAGE.wrappers.iter().rev();
    if let Some(words) = outermost_first.find(|words| !MERE_PARENTS.contains(&program(words))) {
        let shown = command_line(words);
        let setting = with_variables(&[("CT_RUNNER", &words.join(" "))], "");
        return Err(format!(
            "the tests were started by `{shown}`, which would not see a case's own process; set \
             {setting}to start each case with it, or set CT_RUNNER to nothing if the cases need no wrapper"
        ));
    }
    // With this option, valgrind follows the children by itself.
    let follows_children = LINEAGE.host.iter().any(|word| word == "--trace-children=yes");
    Ok(if follows_children { Vec::new() } else { LINEAGE.host.clone() })
}

/// Starts this binary after the words of `wrapper`, with the variables and in the folder that this
/// process began with.
pub(super) fn new(wrapper: &[String]) -> Result<Command, String> {
    let binary = unchanged_binary()?;
    let mut command = match wrapper {
        [] => Command::new(binary),
        [program, arguments @ ..] => {
            let mut command = Command::new(program);
            command.args(arguments).arg(binary);
            command
        }
    };
    command.current_dir(&LAUNCH.folder).env_clear().envs(LAUNCH.variables.iter().cloned());
    Ok(command)
}

fn unchanged_binary() -> Result<PathBuf, String> {
    if cfg!(miri) {
        return Err("Miri cannot start a process".into());
    }
    let binary = LAUNCH.binary.as_ref().ok_or("the test binary's path is not known")?;
    // A new build may have other code, and give a row's numbers other values.
    if modified(&binary.path) != Some(binary.modified) {
        // Linux keeps the file of a running program.
        if cfg!(target_os = "linux") && LINEAGE.host.is_empty() {
            return Ok(format!("/proc/{}/exe", std::process::id()).into());
        }
        return Err("the test binary was removed or rebuilt while it ran".into());
    }
    // Under a host, the running program may be the host itself.
    Ok(if LINEAGE.host.is_empty() {
        binary.path.clone()
    } else {
        LAUNCH.folder.join(&LINEAGE.binary)
    })
}

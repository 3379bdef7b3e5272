//! What stands between cargo and this test binary, as far as the system tells.
//!
//! No variable names cargo's `runner` or nextest's wrapper script, nor the arguments that cargo was
//! given. They show in the command lines of this process and of its ancestors.

use std::path::Path;
use std::sync::LazyLock;

use ct_driver::process;

use crate::launch::LAUNCH;

#[derive(Default)]
pub(crate) struct Lineage {
    /// The words before the binary on this process's own command line, such as valgrind's.
    pub(crate) host: Vec<String>,
    /// The binary, as that command line has it.
    pub(crate) binary: String,
    /// For each process between cargo and this one, the words before the binary. The nearest is first.
    pub(crate) wrappers: Vec<Vec<String>>,
    /// The command line of the cargo or nextest that started it, if one did.
    pub(crate) cargo: Option<Vec<String>>,
}

pub(crate) static LINEAGE: LazyLock<Lineage> = LazyLock::new(|| find().unwrap_or_default());

fn find() -> Option<Lineage> {
    if cfg!(miri) {
        return None;
    }
    let whole = process::whole_command_line()?;
    let before_arguments = whole.strip_suffix(LAUNCH.arguments.get(1..)?)?;
    let (binary, host) = before_arguments.split_last()?;
    let mut lineage = Lineage { host: host.to_vec(), binary: binary.clone(), ..Lineage::default() };

    let mut wrappers = Vec::new();
    for mut words in process::ancestors() {
        if matches!(program(&words), "cargo" | "cargo-nextest") {
            lineage.wrappers = wrappers;
            lineage.cargo = Some(words);
            break;
        }
        // A wrapper was given the binary as an argument. Any other parent started it by hand.
        match words.iter().position(|word| word.contains(binary)) {
            Some(position @ 1..) => words.truncate(position),
            _ => break,
        }
        wrappers.push(words);
    }
    Some(lineage)
}

/// The name of the program that a command line starts.
pub(crate) fn program(words: &[String]) -> &str {
    let name = words.first().and_then(|path| Path::new(path).file_name()?.to_str());
    name.unwrap_or_default()
}

//! The cargo command that replays a row.

use std::path::Path;

use ct_driver::shell::command_line;
use ct_driver::test_binary::REPLAY;

use crate::launch::LAUNCH;
use crate::suite::{Origin, Suite};

/// The command that runs whatever row of `suite` is in `CT_ROW`, from where the user ran the tests.
pub(crate) fn cargo_command(suite: &Suite) -> String {
    let Origin { package_dir, workspace_dir, cargo, .. } = suite.origin;
    let manifest = Path::new(package_dir).join("Cargo.toml").to_string_lossy().into_owned();
    let first_case = format!("{}::case_001", suite.name());

    let mut words = vec!["cargo"];
    words.extend(cargo);
    // Cargo starts a test in its package's folder, but leaves the shell's `PWD` as it was.
    let shell_folder = LAUNCH.variable("PWD").unwrap_or_default();
    if !Path::new(&shell_folder).starts_with(package_dir) && shell_folder != workspace_dir {
        words.extend(["--manifest-path", &manifest]);
    }
    words.extend(["--", &first_case, REPLAY]);
    if suite.settings.ignored {
        words.push("--include-ignored");
    }
    command_line(words)
}

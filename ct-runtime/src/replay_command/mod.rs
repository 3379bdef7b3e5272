//! The shell command that runs one row again, built and started as this run was.
//!
//! Features are unified over all that a command selects, so only the user's own arguments to cargo
//! are sure to give the same build. Where those cannot be had, the compiler's arguments stand in.

mod cargo_line;
mod environment;

use std::path::{Path, PathBuf};

use ct_core::lean::CollectVec;
use ct_driver::shell::{command_line, with_variables};
use ct_driver::test_binary::REPLAY;

use crate::launch::LAUNCH;
use crate::lineage::LINEAGE;
use crate::suite::Suite;

/// The command that runs whatever row of `suite` is in `CT_ROW`.
pub(crate) fn for_row_in_variable(suite: &Suite) -> String {
    let build = Build::of(suite);
    // The first case's number is the one test name that no edit changes. The row takes its place,
    // and the flags keep libtest from printing that name.
    let first_case = format!("{}::case_001", suite.name());
    let role = match build.has_other_packages {
        true => format!("{REPLAY}={}", suite.origin.package),
        false => REPLAY.to_owned(),
    };
    build.command(suite, &[&first_case, &role, "-q", "--nocapture"])
}

/// The command that runs every case of `suite`.
pub(crate) fn for_all_cases(suite: &Suite) -> String {
    Build::of(suite).command(suite, &[&format!("{}::", suite.name())])
}

/// Cargo's arguments that select the packages, features and profile.
struct Build {
    arguments: Vec<String>,
    /// Whether it may start the tests of other packages too.
    has_other_packages: bool,
}

impl Build {
    fn of(suite: &Suite) -> Build {
        let package_folder = package_folder(suite);
        // Cargo starts a test in its package's folder, but leaves the shell's `PWD` as it was.
        let shell_folder = PathBuf::from(LAUNCH.variable("PWD").unwrap_or_default());
        let is_in_package = shell_folder == package_folder;

        if let Some(arguments) = LINEAGE.cargo.as_deref().and_then(cargo_line::build_arguments) {
            let has_other_packages = !is_in_package || cargo_line::selects_packages(&arguments);
            return Build { arguments, has_other_packages };
        }
        let mut arguments = Vec::new();
        if !is_in_package {
            let manifest = package_folder.join("Cargo.toml");
            let shortest = manifest.strip_prefix(&shell_folder).unwrap_or(&manifest);
            arguments.extend(["--manifest-path".into(), shortest.to_string_lossy().into_owned()]);
        }
        arguments.extend(suite.origin.build.iter().map(|&argument| argument.to_owned()));
        Build { arguments, has_other_packages: false }
    }

    fn command(&self, suite: &Suite, test_arguments: &[&str]) -> String {
        let mut words = vec!["cargo"];
        words.extend(environment::toolchain());
        if cfg!(miri) {
            words.push("miri");
        }
        words.push(suite.origin.subcommand);
        words.extend(self.arguments.iter().map(String::as_str));
        words.extend(suite.origin.target);
        words.push("--");
        words.extend(test_arguments);
        if suite.is_ignored() {
            words.push("--include-ignored");
        }
        let variables = environment::variables();
        let variables: Vec<(&str, &str)> =
            variables.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect_vec();
        with_variables(&variables, &command_line(words))
    }
}

/// Where the package is now. Cargo does not rebuild a checkout that has moved.
fn package_folder(suite: &Suite) -> PathBuf {
    let is_told =
        LAUNCH.variable("CARGO_PKG_NAME").is_some_and(|name| name == suite.origin.package);
    match LAUNCH.variable("CARGO_MANIFEST_DIR") {
        Some(folder) if is_told => folder.into(),
        _ => Path::new(suite.origin.package_dir).into(),
    }
}

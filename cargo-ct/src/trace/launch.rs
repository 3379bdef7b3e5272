//! How cargo starts a test binary: with its variables, in its folder, under its runner.
//!
//! Cargo sets many variables, and its configuration can add more. So it is asked to run the tests
//! with this program as their runner, which runs nothing and writes down how it was started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// The first argument of this program as a runner. A folder for its notes follows, and then the binary.
const AS_RUNNER: &str = "ct-note-launch";

/// A test binary, and how cargo starts it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) binary: PathBuf,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
    /// The words of the user's own runner.
    runner: Vec<OsString>,
}

impl Launch {
    /// Starts the binary as cargo would.
    pub(super) fn command(&self) -> Command {
        let mut words = self.runner.iter().map(Path::new).chain([self.binary.as_path()]);
        let mut command = Command::new(words.next().expect("the binary is among them"));
        command.args(words).current_dir(&self.folder);
        command.env_clear().envs(self.variables.iter().cloned());
        // Each case gets a process of its own, which needs the runner too.
        if !self.runner.is_empty() && env::var_os("CT_RUNNER").is_none() {
            command.env("CT_RUNNER", self.runner.join(OsStr::new(" ")));
        }
        command
    }

    /// Takes back what `cargo` was given only for the sake of the build.
    fn forget_variables_of(&mut self, cargo: &Command) {
        let mut variables = BTreeMap::from_iter(self.variables.drain(..));
        for (name, _) in cargo.get_envs() {
            variables.remove(name);
            variables.extend(env::var_os(name).map(|own| (name.into(), own)));
        }
        self.variables.extend(variables);
    }
}

/// Runs `cargo`, a `cargo test` that is to start no test. `None` if it fails.
pub(super) fn launches(mut cargo: Command) -> Result<Option<Vec<Launch>>> {
    let config = cargo_config2::Config::load()?;
    let target = config.build_target_for_config(None::<&str>)?.remove(0);
    let own_runner = config.runner(&target)?;
    let notes = tempfile::tempdir()?;
    let runner = toml::Value::try_from([&env::current_exe()?, Path::new(AS_RUNNER), notes.path()])?;
    cargo.arg(format!("--config=target.'{}'.runner={runner}", target.triple()));
    if !cargo.status().context("cannot start cargo")?.success() {
        return Ok(None);
    }

    let mut launches = Vec::new();
    for note in fs::read_dir(&notes)? {
        let mut launch: Launch = serde_json::from_slice(&fs::read(note?.path())?)?;
        launch.forget_variables_of(&cargo);
        if let Some(runner) = &own_runner {
            launch.runner.push(runner.path.clone().into());
            launch.runner.extend(runner.args.iter().cloned());
        }
        launches.push(launch);
    }
    launches.sort_by(|first, second| first.binary.cmp(&second.binary));
    Ok(Some(launches))
}

/// If cargo has started this program in the place of a test binary, writes down how.
pub(crate) fn note_launch() -> Option<ExitCode> {
    let mut arguments = env::args_os().skip(1);
    if arguments.next()? != AS_RUNNER {
        return None;
    }
    let notes = PathBuf::from(arguments.next()?);
    let binary = PathBuf::from(arguments.next()?);
    Some(write_note(&notes, binary).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn write_note(notes: &Path, binary: PathBuf) -> Result<()> {
    let path = notes.join(binary.file_name().context("a binary has a name")?);
    let variables = env::vars_os().collect();
    let launch = Launch { binary, folder: env::current_dir()?, variables, runner: Vec::new() };
    Ok(fs::write(path, serde_json::to_vec(&launch)?)?)
}

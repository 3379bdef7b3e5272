//! A folder of a test's own, in which `cargo ct` runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub(crate) struct Sandbox(pub(crate) PathBuf);

impl Sandbox {
    pub(crate) fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let sandbox = Sandbox(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cli").join(name));
        let _ = fs::remove_dir_all(&sandbox.0);
        fs::create_dir_all(&sandbox.0).unwrap();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    pub(crate) fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.join(path)).unwrap()
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // Whatever runs these tests must not steer the command.
        for (name, _) in std::env::vars() {
            if ["CT_", "NEXTEST", "GITHUB_"].iter().any(|prefix| name.starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.current_dir(&self.0).env("CARGO_TARGET_DIR", self.0.join("target"));
        command.envs([("CARGO_NET_OFFLINE", "true"), ("RUST_BACKTRACE", "0")]);
        command
    }

    /// `cargo ct` with these arguments, which are split at spaces.
    pub(crate) fn ct_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-ct"));
        command.arg("ct").args(arguments.split_whitespace());
        command
    }

    pub(crate) fn ct(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.ct_command(arguments))
    }

    /// Runs `line` as if it were pasted into a shell.
    pub(crate) fn paste(&self, line: &str) -> Ran {
        let (shell, flag) = if cfg!(windows) { ("pwsh", "-Command") } else { ("sh", "-c") };
        Ran::of(self.command(shell).args([flag, line]))
    }
}

/// A finished command.
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "{text:?} is not in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub(crate) fn reports(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub(crate) fn report(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }

    /// The causes of all reports, sorted, each as `kind: factor=label|label factor=label`.
    pub(crate) fn causes(&self) -> Vec<String> {
        let mut causes = Vec::new();
        for report in self.reports() {
            causes.extend(report["causes"].as_array().unwrap().iter().map(cause_text));
        }
        causes.sort();
        causes
    }
}

fn cause_text(cause: &Value) -> String {
    let mut text = format!("{}:", cause["kind"].as_str().unwrap());
    for (factor, labels) in cause["when"].as_object().unwrap() {
        let labels: Vec<String> = serde_json::from_value(labels.clone()).unwrap();
        text += &format!(" {factor}={}", labels.join("|"));
    }
    text
}

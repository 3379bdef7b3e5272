//! A crate of a test's own, and what running a command in it gives.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

const WORKSPACE: &str = env!("CARGO_MANIFEST_DIR");

/// Whether this tool is installed. `.ci/run` sees to that, and elsewhere its tests are left out.
pub(crate) fn has(tool: &str) -> bool {
    let version = Command::new(tool).arg("--version").output();
    version.is_ok_and(|output| output.status.success())
}

pub(crate) fn has_nextest() -> bool {
    has("cargo-nextest")
}

/// Cargo's arguments for each way to run a fixture.
pub(crate) fn harnesses() -> Vec<&'static str> {
    let mut harnesses = vec![LIBTEST, RUNNER];
    if has_nextest() {
        harnesses.push("nextest run --no-fail-fast --test libtest");
        harnesses.push("nextest run --no-fail-fast --test own-runner");
    }
    harnesses
}

pub(crate) const LIBTEST: &str = "test --test libtest";
pub(crate) const RUNNER: &str = "test --test own-runner";

fn full_manifest(name: &str, rest: &str) -> String {
    let runtime = format!("{:?}", Path::new(WORKSPACE).join("ct-runtime"));
    format!("[package]\nname = {name:?}\nedition = \"2024\"\n{}\n", rest.replace("$CT", &runtime))
}

pub(crate) struct Project {
    pub(crate) folder: PathBuf,
}

impl Project {
    /// An empty library with this much more in its manifest. `$CT` there is the path of `ct-runtime`.
    pub(crate) fn bare(name: &str, manifest: &str) -> Self {
        let project =
            Project { folder: Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects").join(name) };
        let _ = fs::remove_dir_all(&project.folder);
        // Nor may an earlier run's history reorder the cases.
        let histories = Path::new(env!("CARGO_TARGET_TMPDIR")).join("target/ct/history");
        for file in fs::read_dir(histories).into_iter().flatten().flatten() {
            if file.file_name().to_string_lossy().starts_with(&format!("{name}.")) {
                fs::remove_file(file.path()).unwrap();
            }
        }
        project.write("Cargo.toml", &full_manifest(name, &format!("{manifest}\n[workspace]")));
        project.write("src/lib.rs", "");
        fs::copy(Path::new(WORKSPACE).join("Cargo.lock"), project.folder.join("Cargo.lock"))
            .unwrap();
        project
    }

    /// A crate with `source` as a test under each harness.
    pub(crate) fn new(name: &str, source: &str) -> Self {
        Self::with_dependencies(name, source, "")
    }

    pub(crate) fn with_dependencies(name: &str, source: &str, dependencies: &str) -> Self {
        let manifest = format!(
            "[dev-dependencies]\nct-runtime.path = $CT\n{dependencies}\n[[test]]\nname = \"own-runner\"\nharness = false"
        );
        let project = Self::bare(name, &manifest);
        project.set_source(source);
        project
    }

    pub(crate) fn set_source(&self, source: &str) {
        self.write("tests/libtest.rs", source);
        self.write("tests/own-runner.rs", &format!("{source}\nct_runtime::main!();\n"));
    }

    /// A library in a folder of this crate, with a manifest as [`Project::bare`] takes one.
    pub(crate) fn add_library(&self, name: &str, manifest: &str, source: &str) {
        self.write(&format!("{name}/Cargo.toml"), &full_manifest(name, manifest));
        self.write(&format!("{name}/src/lib.rs"), source);
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// `program`, in this crate, with none of the variables of the run that tests it.
    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars() {
            if ["CT_", "NEXTEST", "RUST_TEST", "INSTA_"].iter().any(|ours| name.starts_with(ours)) {
                command.env_remove(name);
            }
        }
        command
            .current_dir(&self.folder)
            .env("PWD", &self.folder)
            .env("CT_REPORT", self.folder.join("reports"));
        command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("target"));
        command.envs([
            ("CARGO_NET_OFFLINE", "true"),
            ("CARGO_TERM_COLOR", "never"),
            ("RUST_BACKTRACE", "0"),
        ]);
        command.envs([("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
        command
    }

    /// Runs cargo with these arguments, which are split at spaces.
    pub(crate) fn cargo(&self, arguments: &str) -> Ran {
        self.cargo_with(&[], arguments)
    }

    pub(crate) fn cargo_with(&self, variables: &[(&str, &str)], arguments: &str) -> Ran {
        self.run(
            self.command("cargo")
                .args(arguments.split_whitespace())
                .envs(variables.iter().copied()),
        )
    }

    /// Runs `line` as if it were pasted into a shell.
    pub(crate) fn paste(&self, line: &str) -> Ran {
        let (shell, flag) = if cfg!(windows) { ("pwsh", "-Command") } else { ("sh", "-c") };
        self.run(self.command(shell).args([flag, line]))
    }

    pub(crate) fn run(&self, command: &mut Command) -> Ran {
        let reports = self.folder.join("reports");
        let _ = fs::remove_dir_all(&reports);
        let output = command.output().unwrap();
        Ran::new(&output, &reports)
    }

    /// Builds a test target and returns its binary.
    pub(crate) fn binary(&self, target: &str) -> PathBuf {
        let built = self.cargo(&format!("test --test {target} --no-run --message-format=json"));
        let messages =
            built.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        messages
            .filter_map(|message| message["executable"].as_str().map(PathBuf::from))
            .next_back()
            .expect(&built.text)
    }
}

/// A finished command.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    /// Standard output, then standard error.
    pub(crate) text: String,
    pub(crate) reports: Vec<Value>,
}

impl Ran {
    pub(crate) fn new(output: &Output, reports: &Path) -> Self {
        let read =
            |entry: fs::DirEntry| serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
        Ran {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            text: String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
                .into_owned(),
            reports: fs::read_dir(reports).into_iter().flatten().flatten().map(read).collect(),
        }
    }

    #[track_caller]
    pub(crate) fn passes(&self) -> &Self {
        assert_eq!(self.code, Some(0), "{}", self.text);
        self
    }

    /// Asserts the status of failed tests: libtest's, or nextest's.
    #[track_caller]
    pub(crate) fn fails(&self) -> &Self {
        assert!(
            matches!(self.code, Some(100 | 101)) && !self.text.contains("could not compile"),
            "{:?}: {}",
            self.code,
            self.text
        );
        self
    }

    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "{text:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn never_says(&self, text: &str) -> &Self {
        assert!(!self.text.contains(text), "{text:?} is in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn report(&self, name: &str) -> &Value {
        self.reports
            .iter()
            .find(|report| report["name"] == name)
            .unwrap_or_else(|| panic!("no report of {name}:\n{}", self.text))
    }

    /// The causes of a function, sorted, each as `kind: factor=label|label factor=label`.
    #[track_caller]
    pub(crate) fn causes(&self, name: &str) -> Vec<String> {
        let mut causes = Vec::new();
        for cause in self.report(name)["causes"].as_array().unwrap() {
            let mut terms = Vec::new();
            for (factor, labels) in cause["when"].as_object().unwrap() {
                let labels: Vec<String> = serde_json::from_value(labels.clone()).unwrap();
                terms.push(format!(" {factor}={}", labels.join("|")));
            }
            terms.sort();
            causes.push(format!("{}:{}", cause["kind"].as_str().unwrap(), terms.concat()));
        }
        causes.sort();
        causes
    }

    #[track_caller]
    pub(crate) fn replay(&self, name: &str) -> &str {
        self.report(name)["causes"][0]["replay"].as_str().unwrap()
    }
}

//! A user's crate, built in cargo's default profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::clock;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// A crate with one dev-dependency and one test file.
pub(crate) struct Crate(pub(crate) PathBuf);

impl Crate {
    pub(crate) fn new(name: &str, dependency: &str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("build-bench").join(name);
        for part in ["src", "tests"] {
            fs::create_dir_all(folder.join(part)).unwrap();
        }
        // Cargo builds a dependency from a registry without incremental state, but one by path with it.
        let as_published = ["core", "driver", "macros", "runtime", "text"]
            .map(|part| format!("[profile.dev.package.ct-{part}]\nincremental = false\n"));
        let dependency = format!(
            "{dependency}\n{}",
            if dependency.contains("path") { as_published.concat() } else { String::new() }
        );
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"2024\"\n[dev-dependencies]\n{dependency}\n[[test]]\nname = \"runner\"\nharness = false\n[workspace]\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::write(folder.join("src/lib.rs"), "").unwrap();
        fs::write(folder.join("tests/runner.rs"), "fn main() {}").unwrap();
        let built = Crate(folder);
        built.cargo("fetch");
        built
    }

    /// One that depends on this checkout of ct.
    pub(crate) fn with_ct(name: &str) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("ct-runtime");
        Crate::new(name, &format!("ct-runtime.path = {path:?}"))
    }

    pub(crate) fn cargo(&self, arguments: &str) -> Output {
        self.cargo_with(&[], arguments)
    }

    pub(crate) fn cargo_with(&self, variables: &[(&str, &str)], arguments: &str) -> Output {
        Command::new("cargo")
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .env_remove("CARGO_TARGET_DIR")
            .env("RUST_BACKTRACE", "0")
            .envs(variables.iter().copied())
            .output()
            .unwrap()
    }

    /// The CPU seconds that it takes to build `source` as the test file.
    pub(crate) fn build(&self, source: &str) -> f64 {
        fs::write(self.0.join("tests/it.rs"), source).unwrap();
        let (output, time) = clock::cpu_time(|| self.cargo("test --test it --no-run"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        time
    }
}

pub(crate) fn median(measure: impl FnMut(usize) -> f64) -> f64 {
    let mut times: Vec<f64> = (0..3).map(measure).collect();
    times.sort_by(f64::total_cmp);
    times[1]
}

/// A test with `factors` parameters of four values, whose body depends on `edit`.
pub(crate) fn test(attribute: &str, name: &str, factors: usize, edit: usize) -> String {
    let parameters: String = NAMES[..factors]
        .iter()
        .map(|name| format!("#[values(0, 1, 2, 3)] {name}: u32, "))
        .collect();
    format!(
        "#[{attribute}] fn {name}({parameters}) {{ assert!({} < {}); }}\n",
        NAMES[..factors].join(" + "),
        100 + edit
    )
}

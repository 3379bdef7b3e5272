//! A copy of a published crate, with a test that compares it with the original.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// Runs its statements once with each crate as `library`, and compares the results.
const SAME: &str = "macro_rules! same { ($($code:tt)*) => {
    assert_eq!({ use subject as library; $($code)* }, { use sound as library; $($code)* })
} }";

/// Sections of the copy's manifest with these in their heading need more than its library.
const UNUSED_SECTIONS: [&str; 5] =
    ["dev-dependencies", "[[bench]]", "[[test]]", "[[example]]", "[profile"];

/// A published crate, and how it is tested.
pub(crate) struct Published {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) features: &'static [&'static str],
    pub(crate) test: &'static str,
}

/// A workspace with the test, and with the copy in the folder `subject`.
pub(crate) struct Subject {
    pub(crate) folder: PathBuf,
}

impl Subject {
    pub(crate) fn new(published: &Published) -> Self {
        let Published { name, version, features, test } = published;
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("suspects-bench").join(name);
        let _ = fs::remove_dir_all(&folder);
        let subject = Subject { folder };
        let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("ct-runtime");
        let options =
            format!("package = {name:?}, default-features = false, features = {features:?}");
        let manifest = format!(
            "[workspace]\n[package]\nname = \"comparison\"\nedition = \"2024\"\n[dependencies]\n\
             ct-runtime = {{ path = {runtime:?}, default-features = false }}\n\
             sound = {{ version = \"={version}\", {options} }}\n"
        );
        subject.write("Cargo.toml", &manifest);
        subject.write("tests/it.rs", &format!("use ct_runtime::combinatorial;\n{SAME}\n{test}"));
        subject.copy_original(name);
        let dependency = format!("subject = {{ path = \"subject\", {options} }}\n");
        subject.write("Cargo.toml", &(manifest + &dependency));
        subject
    }

    fn copy_original(&self, name: &str) {
        let metadata = self.output(Path::new("cargo"), "metadata --format-version 1");
        let metadata: Value = serde_json::from_str(&metadata).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let original = packages.iter().find(|package| package["name"] == name).unwrap();
        let path = Path::new(original["manifest_path"].as_str().unwrap());
        let mut copy = Command::new("cp");
        copy.arg("-r").arg(path.parent().unwrap()).arg(self.folder.join("subject"));
        assert!(copy.status().unwrap().success());

        let mut manifest = String::new();
        let mut is_used = true;
        for line in fs::read_to_string(path).unwrap().lines() {
            if line.starts_with('[') {
                is_used = !UNUSED_SECTIONS.iter().any(|unused| line.contains(unused));
            }
            if is_used {
                manifest += &format!("{line}\n");
            }
        }
        self.write("subject/Cargo.toml", &manifest);
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// What `program` prints in this workspace. Its arguments are split at spaces.
    pub(crate) fn output(&self, program: &Path, arguments: &str) -> String {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.folder);
        command.env("CARGO_TARGET_DIR", self.folder.with_file_name("target"));
        // A mutant may break a lint that its crate denies.
        command.env("RUSTFLAGS", "--cap-lints=allow");
        // It would only take time over mutants that no case shows.
        command.env("CT_EXPLORE", "off");
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }
}

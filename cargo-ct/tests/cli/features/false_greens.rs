//! Ways in which cargo lets a broken package pass, or a sound one fail.

use std::time::{Duration, SystemTime};

use super::{features, manifest, package};
use crate::sandbox::{Ran, Sandbox};

fn first_replay(ran: &Ran) -> String {
    ran.report()["causes"][0]["replay"].as_str().unwrap().to_owned()
}

#[test]
fn a_dependency_for_another_target_is_not_turned_on() {
    let rest = r#"[target.'cfg(target_os = "none")'.dependencies]
        x = { path = "x", optional = true }
        [features]
        color = ["x/feat"]"#;
    let source = r#"#[cfg(all(feature = "color", feature = "x"))] pub use x::f;"#;
    let ran = package("elsewhere", rest, source).ct("features --json");
    assert_eq!(ran.exits(1).causes(), ["build: color=on x=on"]);
    assert_eq!(ran.report()["skipped"], 0);
}

/// Under resolver 1, where a dev-dependency's own dependency turns on what the package forgot.
fn hidden_by_a_dev_dependency(name: &str, file: &str) -> Sandbox {
    let rest = r#"[dependencies]
        x = "1"
        [dev-dependencies]
        helper.path = "helper"
        [patch.crates-io]
        x.path = "x"
        [features]
        a = ["x/feat"]
        b = []"#;
    let sandbox = package(name, rest, "");
    std::fs::remove_file(sandbox.0.join("src/lib.rs")).unwrap();
    sandbox.write(file, "#[cfg(feature = \"b\")] pub fn f() { x::f() }\nfn main() {}");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace("2021", "2018"));
    let dependency = "[dependencies]\nx = { version = \"1\", features = [\"feat\"] }";
    sandbox.write("helper/Cargo.toml", manifest("helper", dependency));
    sandbox.write("helper/src/lib.rs", "");
    sandbox
}

#[test]
fn dev_dependencies_hide_nothing_under_resolver_1() {
    for (name, file) in [("old_library", "src/lib.rs"), ("old_binary", "src/main.rs")] {
        let sandbox = hidden_by_a_dev_dependency(name, file);
        sandbox.ct("features check --locked").exits(2).says("--locked");
        sandbox.paste("cargo check --features b").exits(0);
        let before = ["Cargo.toml", "Cargo.lock"].map(|file| sandbox.read(file));
        for words in ["", "build --locked"] {
            let ran = sandbox.ct(&format!("features --json {words}"));
            assert_eq!(ran.exits(1).causes(), ["build: a=off b=on"], "{name} {words}");
            sandbox.paste(&first_replay(&ran)).exits(101).says("E0425");
        }
        assert_eq!(["Cargo.toml", "Cargo.lock"].map(|file| sandbox.read(file)), before);
    }
}

#[test]
fn results_are_not_resumed_once_the_source_has_changed() {
    let sandbox = package("stale", &features("a b"), "");
    sandbox.ct("features --results r.csv").exits(0);
    let table = sandbox.read("r.csv");
    sandbox.write("log.txt", "no part of the build");
    sandbox.ct("features --results r.csv --resume").exits(0).says("4 of 4");
    assert_eq!(sandbox.read("r.csv"), table);

    sandbox.write("src/lib.rs", "#[cfg(feature = \"a\")] fn f() { g() }");
    let ran = sandbox.ct("features --json --results r.csv --resume");
    assert_eq!(ran.exits(1).says("the source has changed").causes(), ["build: a=on"]);
    assert!(sandbox.read("r.csv").starts_with(&table));
    sandbox.write("m.txt", "a: off, on\nb: off, on");
    assert_eq!(sandbox.ct("analyze m.txt r.csv --json").causes(), ["build: a=on"]);

    // A table of the first release has no hash of the source, and goes by its age.
    let without_hash = |line: &str| format!("{}\n", line.split('-').next().unwrap());
    sandbox.write("r.csv", table.lines().map(without_hash).collect::<String>());
    let file = std::fs::File::options().write(true).open(sandbox.0.join("r.csv")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    sandbox.ct("features --results r.csv --resume").exits(1);
}

const TESTS: &str =
    r#"#[cfg(feature = "a")] #[test] fn needs_a() { assert!(!cfg!(feature = "b")) }"#;

#[test]
fn a_filter_that_picks_no_test_is_no_pass() {
    let sandbox = package("filtered", &features("a b"), TESTS);
    sandbox.ct("features test --lib nosuchtest").exits(1).says("nothing was tested");
    let ran = sandbox.ct("features --json --skip b test --lib -- needs");
    assert_eq!(ran.exits(0).report()["skipped"], 1);
    sandbox.ct("features --skip a test --lib --jobs 1").exits(0).says("2 of 2 cases passed");
}

#[test]
fn nextest_may_have_no_tests_for_a_row_and_may_try_again() {
    let sandbox = package("retried", &features("a b"), TESTS);
    if Ran::of(sandbox.command("cargo").args(["nextest", "--version"])).code != Some(0) {
        return;
    }
    let ran = sandbox.ct("features --json nextest run --retries 1");
    assert_eq!(ran.exits(1).says("failed: needs_a").report()["skipped"], 2);
    assert_eq!(ran.causes().len(), 1);
}

#[test]
fn warnings_fail_where_cargo_or_the_flags_deny_them() {
    let sandbox = package("warned", &features("a b"), "#[cfg(feature = \"a\")] fn unused() {}");
    sandbox.ct("features").exits(0);
    let ran = Ran::of(sandbox.ct_command("features --json").env("RUSTFLAGS", "-Dwarnings"));
    assert_eq!(ran.causes(), ["build: a=on"]);
    sandbox.paste(&first_replay(&ran)).exits(101);

    // Before Cargo 1.97 the setting is unstable.
    sandbox.write(".cargo/config.toml", "build.warnings = 'deny'\nunstable.warnings = true");
    let ran = Ran::of(sandbox.ct_command("features --json").env("RUSTC_BOOTSTRAP", "1"));
    assert_eq!(ran.says("never used").causes(), ["build: a=on"]);
    sandbox.paste(&first_replay(&ran)).exits(101);
}

#[test]
fn a_replay_keeps_a_toolchain_that_was_asked_for() {
    let sandbox = package("toolchain", &features("a"), "#[cfg(feature = \"a\")] fn f() { g() }");
    let Ok(default) = std::env::var("RUSTUP_TOOLCHAIN") else { return };
    sandbox.write("rust-toolchain.toml", "toolchain.channel = '1.1.0'");
    assert!(
        first_replay(&sandbox.ct("features --json"))
            .starts_with(&format!("cargo +{default} check"))
    );
}

#[test]
fn a_macro_that_objects_to_its_input_is_no_guard() {
    let source = r#"macro_rules! id { ($name:ident) => {}; ($other:tt) => { compile_error!("a name"); } }
        #[cfg(feature = "a")] id!(1);
        macro_rules! never { ($name:literal) => { #[cfg(feature = $name)] compile_error!("no"); } }
        never!("b");"#;
    let ran = package("misused", &features("a b"), source).ct("features --allow-guards --json");
    assert_eq!(ran.exits(1).causes(), ["build: a=on", "guard: b=on"]);
}

#[test]
fn the_source_may_say_what_a_full_disk_would() {
    let source = r#"#[cfg(feature = "a")] const N: u8 = "Read-only file system";
        #[cfg(feature = "b")] compile_error!("No space left on device");"#;
    let ran = package("quoting", &features("a b"), source).ct("features --json");
    assert_eq!(ran.exits(1).causes(), ["build: a=on", "guard: b=on"]);
}

#[test]
fn a_package_that_its_own_macro_depends_on_is_still_tested() {
    let rest = features("a b") + "[dev-dependencies]\nderive.path = \"derive\"";
    let sandbox = package("twice", &rest, "");
    sandbox.write(
        "derive/Cargo.toml",
        manifest("derive", "[lib]\nproc-macro = true\n[dependencies]\ntwice.path = \"..\""),
    );
    sandbox.write("derive/src/lib.rs", "");
    sandbox.ct("features check --tests").exits(0).says("4 of 4 cases passed");
}

#[test]
fn a_failure_that_dev_dependencies_do_not_hide_has_the_plain_replay() {
    let sandbox = hidden_by_a_dev_dependency("old_and_plain", "src/lib.rs");
    sandbox.write("src/lib.rs", "#[cfg(feature = \"b\")] pub fn f() { g() }");
    sandbox.ct("features").says("--> src").says("replay: cargo check -p old_and_plain");
}

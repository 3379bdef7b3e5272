//! The replay command, and `CT_ROW`.

use crate::project::{LIBTEST, Project, RUNNER, harnesses, has_nextest};
use crate::reports::FAULTS;

#[test]
fn a_pasted_replay_fails_until_the_bug_is_fixed() {
    let project = Project::new("replay_fix", FAULTS);
    let replays: Vec<String> = harnesses()
        .iter()
        .map(|harness| project.cargo(harness).replay("one_cause").into())
        .collect();
    for replay in &replays {
        let ran = project.paste(replay);
        ran.fails().says("thread 'one_cause::replay'").says("test one_cause::replay ... FAILED");
        ran.says("bad name").never_says("too big");
        assert!(!ran.stdout.contains("case_0"), "{}", ran.stdout);
    }
    // New values renumber the old ones and rename the cases.
    let edited = FAULTS
        .replace("name = [", "name = [\"new\", ")
        .replace("size = [1, 2, 3, 4], name", "size = [9, 4, 3, 2, 1], name");
    project.set_source(&edited);
    for replay in &replays[..2] {
        project.paste(replay).fails().says("bad name");
    }
    project.set_source(&edited.replace("name.starts_with('a')", "name.starts_with('n')"));
    for replay in &replays[..2] {
        project.paste(replay).passes().says("1 passed");
    }
}

#[test]
fn a_replay_that_cannot_run_says_why_and_fails() {
    let project = Project::new("replay_stale", FAULTS);
    let replays =
        [LIBTEST, RUNNER].map(|harness| project.cargo(harness).replay("one_cause").to_owned());
    let edits = [
        ("\"a, size=2\", ", "", "is not a value of `name`"),
        ("fn one_cause", "fn renamed", "there is no combinatorial test `one_cause`"),
        (
            "name = [",
            "forbid(tls && name == \"a, size=2\"), name = [",
            "the constraints do not allow this row",
        ),
    ];
    for (from, to, why) in edits {
        project.set_source(&FAULTS.replacen(from, to, 1));
        for replay in &replays {
            project.paste(replay).fails().says(why);
        }
    }
}

#[test]
fn a_row_left_exported_hides_no_failure() {
    let project = Project::new("replay_exported", FAULTS);
    for harness in harnesses() {
        let ran = project.cargo_with(&[("CT_ROW", "one_cause: size=1, tls=false")], harness);
        assert_eq!((ran.fails().causes("one_cause").len(), ran.reports.len()), (1, 3));
    }
}

#[test]
fn a_replay_keeps_the_features_and_works_from_another_folder() {
    let manifest = "[features]\ndefault = [\"safe\"]\nsafe = []\nfast = []\n[dev-dependencies]\nct-runtime.path = $CT";
    let project = Project::bare("replay_features", manifest);
    let source = "#[ct_runtime::combinatorial] fn check(a: bool) { assert!(!(a && cfg!(all(feature = \"fast\", not(feature = \"safe\"))))); }";
    project.write("tests/my-check/main.rs", source);
    let line = "cargo test --manifest-path replay_features/Cargo.toml --no-default-features --features fast";
    let ran = project.paste(&format!("cd ..; {line}"));
    project.paste(&format!("cd ..; {}", ran.fails().replay("check"))).fails().says("1 failed");
}

#[test]
fn a_row_left_exported_fails_under_its_own_name() {
    let project = Project::new("replay_beside", "#[ct_runtime::combinatorial(t = 1, a = 0..2, b = 0..2, include(a = 0, b = 0), include(a = 1, b = 1))]
        fn check(a: u8, b: u8) { assert!(a <= b) }");
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo_with(&[("CT_ROW", "check: a=1, b=0")], &format!("{harness} case"));
        ran.fails().says("2 passed; 0 failed").says("test check::replay ... FAILED");
    }
}

#[test]
fn a_replay_from_an_earlier_release_still_runs() {
    let project = Project::new("replay_earlier", FAULTS);
    let row = [("CT_ROW", r#"one_cause: size=1, name="a, size=2", tls=true, _cache=false"#)];
    let ran = project
        .cargo_with(&row, "test -p replay_earlier --test libtest -- one_cause::case_001 ct-replay");
    ran.fails().says("bad name").says("1 failed");
}

/// A test that fails for `a = true`, where `condition` holds.
fn failing_if(condition: &str) -> String {
    format!("#[ct_runtime::combinatorial] fn check(a: bool) {{ assert!(!(a && {condition})); }}")
}

#[test]
#[cfg(target_os = "linux")]
fn a_replay_keeps_the_features_that_other_packages_turned_on() {
    let manifest =
        "[dependencies]\nfast_dep.path = \"dep\"\n[dev-dependencies]\nct-runtime.path = $CT";
    let project = Project::bare("replay_unified", manifest);
    let member =
        |name: &str, rest: &str| format!("[package]\nname = {name:?}\nedition = \"2024\"\n{rest}");
    project.write("dep/Cargo.toml", &member("fast_dep", "[features]\nfast = []"));
    project.write("dep/src/lib.rs", "pub const IS_FAST: bool = cfg!(feature = \"fast\");");
    // It turns the feature on, and has a test of the same name that must not answer for the other.
    let runtime = concat!(env!("CARGO_MANIFEST_DIR"), "/ct-runtime");
    let dependencies = format!(
        "[dependencies]\nfast_dep = {{ path = \"../dep\", features = [\"fast\"] }}\nct-runtime.path = {runtime:?}"
    );
    project.write("other/Cargo.toml", &member("a_neighbour", &dependencies));
    project.write("other/tests/it.rs", &failing_if("false"));
    let root = std::fs::read_to_string(project.folder.join("Cargo.toml")).unwrap();
    project.write("Cargo.toml", &format!("{root}members = [\"other\"]"));
    project.write("tests/it.rs", &failing_if("fast_dep::IS_FAST"));

    project.cargo("test --test it").passes();
    let mut commands = vec!["test --workspace --tests", "t -qFfast_dep/fast --test it"];
    if has_nextest() {
        commands.push("nextest run --profile default --features=fast_dep/fast");
    }
    for command in commands {
        let ran = project.cargo(command);
        let replayed = project.paste(ran.fails().replay("check"));
        replayed.fails().says("check::replay ... FAILED").never_says("replay ... ok");
    }
}

#[test]
fn a_replay_works_for_a_package_that_depends_on_itself_and_has_moved() {
    let manifest = "version = \"2.0.0\"\n[dev-dependencies]\nct-runtime.path = $CT\n\
                    earlier = { package = \"replay_moved\", path = \"../replay_moved_1\" }";
    let earlier = Project::bare("replay_moved_1", "version = \"1.0.0\"");
    earlier.write(
        "Cargo.toml",
        "[package]\nname = \"replay_moved\"\nversion = \"1.0.0\"\n[workspace]",
    );
    let project = Project::bare("replay_moved", manifest);
    project.write("tests/it.rs", &failing_if("true"));
    project.binary("it");

    let moved = Project::bare("replay_moved_here", "");
    std::fs::remove_dir_all(&moved.folder).unwrap();
    std::fs::rename(&project.folder, &moved.folder).unwrap();
    let ran = moved.paste("cd tests; cargo test --test it");
    moved.paste(&format!("cd tests; {}", ran.replay("check"))).fails().says("1 failed");
}

#[test]
#[cfg(unix)]
fn a_replay_keeps_a_toolchain_that_was_asked_for() {
    let project = Project::new("replay_toolchain", &failing_if("true"));
    let binary = project.binary("libtest");
    // This stands in for a rustup whose default is `stable`.
    project.write("bin/rustup", "#!/bin/sh\necho \"${RUSTUP_TOOLCHAIN:-stable} (default)\"");
    let replay_with = |toolchain: &str| {
        let line = format!(
            "chmod +x bin/rustup; PATH=$PWD/bin RUSTUP_TOOLCHAIN={toolchain} {}",
            binary.display()
        );
        project.paste(&line).replay("check").to_owned()
    };
    assert!(replay_with("nightly").contains(" cargo +nightly test "));
    assert!(replay_with("stable").contains(" cargo test "));
}

#[test]
#[cfg(unix)]
fn nothing_depends_on_the_layout_of_the_target_folder() {
    let manifest = "[dependencies]\nct-runtime.path = $CT\n[[example]]\nname = \"shown\"\npath = \"demo.rs\"\n\
                    [profile.quick]\ninherits = \"dev\"\ndebug-assertions = false";
    let project = Project::bare("layout", manifest);
    let source =
        failing_if("!cfg!(debug_assertions)").replace("combinatorial", "combinatorial(serial)");
    project.write("demo.rs", &format!("{source}\nct_runtime::main!();"));
    project.write("tests/it.rs", &source);
    let build_folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-layout");
    let _ = std::fs::remove_dir_all(build_folder.join("ct"));
    let layout = format!(
        "export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT=true CARGO_BUILD_BUILD_DIR={}",
        build_folder.display()
    );

    // `cargo run` leaves no cargo behind to ask, so this replay is made from the compiler's arguments.
    for command in ["run --example shown", "test --test it"] {
        let ran = project.paste(&format!("{layout}; cargo {command} --profile quick"));
        let replay = ran.fails().replay("check");
        project.paste(&format!("{layout}; {replay}")).fails().says("check::replay ... FAILED");
    }
    assert!(build_folder.join("quick/build/layout").is_dir(), "cargo has not used the new layout");
    assert!(build_folder.join("ct/serial/layout.it.check.lock").exists());
}

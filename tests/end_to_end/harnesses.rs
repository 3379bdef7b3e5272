//! The runner's command line, and tests that must not vanish under it.

use std::collections::BTreeSet;

use crate::project::{LIBTEST, Project, RUNNER};
use crate::reports::FAULTS;

#[test]
fn the_runner_takes_libtests_arguments() {
    let project = Project::new("arguments", FAULTS);
    let [libtest, runner] = ["libtest", "own-runner"].map(|target| project.binary(target));
    let summary = |binary, arguments: &str| {
        let ran =
            project.run(project.command(binary).args(arguments.split(' ')).env("CT_NARROW", "off"));
        let counts = ran
            .text
            .lines()
            .find_map(|line| line.strip_prefix("test result: ")?.split("; finished").next());
        let listed = ran.text.lines().filter(|line| line.ends_with(": test"));
        (ran.code, counts.map(String::from), listed.map(String::from).collect::<BTreeSet<_>>())
    };
    let lines = [
        "sound constrained",
        "sound --no-capture",
        "sound --exact",
        "--skip cause --skip=constrained",
        "--ignored",
        "sound one_cause --skip case_001 --test-threads=1 -q",
        "sound -q --format terse",
        "sound --test --bench",
        "sound --bench",
        "sound --test-threads=many",
        "--no-such-option",
        "--list",
        "--list --format terse --ignored",
        "sound --color never --show-output --include-ignored --test",
    ];
    for line in lines {
        assert_eq!(summary(&runner, line), summary(&libtest, line), "{line}");
    }
}

#[test]
fn the_runner_shows_output_only_for_failures_and_in_colour_only_if_asked() {
    let project = Project::new("capture", FAULTS);
    project
        .cargo(RUNNER)
        .says("noise from size")
        .never_says("noise from a sound case")
        .never_says("\x1b[");
    project.cargo(&format!("{RUNNER} -- sound --show-output")).says("noise from a sound case");
    project.cargo(&format!("{RUNNER} -- --color always")).says("\x1b[1;31m");
}

#[test]
fn the_runner_honours_the_thread_variable() {
    let source = include_str!("../fixtures/unruly.rs");
    let project = Project::new("threads", &source.replace("serial, ", ""));
    project.cargo_with(&[("RUST_TEST_THREADS", "1")], &format!("{RUNNER} takes_turns")).passes();
    project
        .cargo_with(
            &[("RUST_TEST_THREADS", "6"), ("CT_NARROW", "off")],
            &format!("{RUNNER} takes_turns"),
        )
        .fails();
}

#[test]
fn a_test_that_the_runner_would_drop_is_a_compile_error() {
    let project = Project::with_dependencies(
        "vanishing",
        "",
        "tokio = { version = \"1\", features = [\"macros\", \"rt-multi-thread\"] }",
    );
    project.cargo(RUNNER).fails().says("nothing was tested");
    // The library is another crate, and so no look at the test's source can see what this writes.
    project.write(
        "src/lib.rs",
        "#[macro_export] macro_rules! suite { () => { #[::core::prelude::v1::test] fn written() {} } }",
    );
    project.write("tests/deep/mod.rs", "mod inner {\n#[tokio::test] async fn far_away() {}\n}");
    let own_main = "fn main() -> std::process::ExitCode { ct_runtime::run().exit_code() }";
    let sources = [
        ("ct_runtime::main!();\n#[test] fn plain() {}".to_owned(), "fn plain"),
        (format!("{FAULTS}\nmod deep;\nct_runtime::main!();"), "fn far_away"),
        (format!("{FAULTS}\nmod inner {{ vanishing::suite!(); }}\n{own_main}"), "suite!"),
    ];
    for (source, culprit) in sources {
        project.write("tests/own-runner.rs", &source);
        project
            .cargo(RUNNER)
            .says("would never run, because this target has `harness = false`")
            .says(culprit)
            .says("due to 1 previous error");
    }
    let configured_out = format!("{FAULTS}\n#[cfg(false)] #[test] fn gone() {{}}\n{own_main}");
    project.write("tests/own-runner.rs", &configured_out);
    project.cargo(&format!("{RUNNER} sound")).passes().says("5 passed");
}

#[test]
fn the_runner_starts_with_what_failed_last_and_can_stop_there() {
    let source = "#[ct_runtime::combinatorial(a = 0..4, b = 0..4, c = 0..4, include(a = 0), include(a = 3, b = 2, c = 1))]
        fn check(a: u8, b: u8, c: u8) { assert_ne!((a, b, c), (3, 2, 1)); }";
    let project = Project::new("ordered", source);
    let first = |ran: &crate::project::Ran| {
        ran.text.lines().find(|line| line.starts_with("test check")).unwrap().to_owned()
    };
    let arguments = format!("{RUNNER} -- --test-threads 1 --fail-fast");
    assert!(first(project.cargo(&arguments).says("1 passed; 1 failed")).ends_with("ok"));
    // Thorough narrowing would cover all that the other cases do.
    let ran = project.cargo_with(&[("CT_NARROW", "normal")], &arguments);
    assert!(first(ran.says("0 passed; 1 failed").says("not every case ran")).contains("case_002"));
    project.set_source(
        &source.replace("include(a = 3, b = 2, c = 1)", "include(a = 3, b = 2, c = 0)"),
    );
    assert!(
        first(project.cargo(&format!("{RUNNER} -- --test-threads 1")).fails()).contains("recent_1")
    );
}

#[test]
fn one_case_asked_for_exactly_is_all_that_runs() {
    let source = "#[ct_runtime::combinatorial(a = 0..3, include(a = 1, b = true))]
        fn check(a: u8, b: bool) { std::fs::write(format!(\"ran-{a}-{b}\"), \"\").unwrap(); assert!(a != 1) }";
    let project = Project::new("exact", source);
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo(&format!("{harness} -- check::case_001_a_1_b --exact --nocapture"));
        assert_eq!(ran.fails().report("check")["reruns"], 0);
        let marks = std::fs::read_dir(&project.folder).unwrap().flatten();
        assert_eq!(
            marks.filter(|mark| mark.file_name().to_string_lossy().starts_with("ran-")).count(),
            1
        );
    }
    let ran = project.cargo(&format!("{LIBTEST} -- check::case_001_a_1_b --exact"));
    let advice = ran.report("check")["notes"][0].as_str().unwrap();
    assert_eq!(project.paste(advice.lines().last().unwrap()).causes("check"), ["panic: a=1"]);
}

#[test]
fn machine_formats_stay_whole() {
    let project = Project::new("formats", FAULTS);
    let run = |target: &str, format: &str| {
        let mut command = project.command(project.binary(target));
        command.args(["-Z", "unstable-options", "--show-output"]).args(format.split(' '));
        let ran = project.run(command.env("RUSTC_BOOTSTRAP", "1").env("CT_ROW", "sound: a=true"));
        ran.fails().says("fails when").says("sound::replay");
        ran.stdout
    };
    for target in ["libtest", "own-runner"] {
        for line in run(target, "--format json").lines() {
            assert!(serde_json::from_str::<serde_json::Value>(line).is_ok(), "{target}: {line}");
        }
    }
    assert!(run("libtest", "--format=junit").trim_end().ends_with("</testsuites>"));
}

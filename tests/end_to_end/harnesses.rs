//! The runner's command line, and tests that must not vanish under it.

use crate::project::{Project, RUNNER};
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
        (ran.code, counts.map(String::from), listed.map(String::from).collect::<Vec<_>>())
    };
    let lines = [
        "sound constrained",
        "sound --no-capture",
        "sound --exact",
        "--skip cause --skip=constrained",
        "--ignored",
        "sound one_cause --skip case_001 --test-threads=1 -q",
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
fn a_plain_test_under_the_runner_is_a_compile_error() {
    let project = Project::new("vanishing", "");
    project.cargo(RUNNER).fails().says("nothing was tested");
    project.write("tests/deep/mod.rs", "mod inner { #[tokio::test] async fn far_away() {} }");
    project.write("tests/own-runner.rs", &format!("{FAULTS}\nmod deep;\nct_runtime::main!();"));
    project.cargo(RUNNER).says("fn far_away` in tests").says("could not compile");
    project.write("tests/own-runner.rs", "ct_runtime::main!();\n#[test] fn plain() {}");
    project
        .cargo(RUNNER)
        .says("would never run, because this target has `harness = false`")
        .says("could not compile");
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
    assert!(
        first(project.cargo(&arguments).says("0 passed; 1 failed").says("not every case ran"))
            .contains("case_002")
    );
    project.set_source(
        &source.replace("include(a = 3, b = 2, c = 1)", "include(a = 3, b = 2, c = 0)"),
    );
    assert!(
        first(project.cargo(&format!("{RUNNER} -- --test-threads 1")).fails()).contains("recent_1")
    );
}

#[test]
fn each_partition_of_a_nextest_archive_finds_the_cause_of_its_failures() {
    if crate::project::harnesses().len() == 2 {
        return eprintln!("nextest is not installed");
    }
    let project = Project::new("archived", FAULTS);
    project.cargo("nextest archive --test libtest --archive-file tests.tar.zst").passes();
    let partition = |number| {
        project.cargo(&format!("nextest run --archive-file tests.tar.zst --no-fail-fast --partition count:{number}/2 one_cause"))
    };
    let failing: Vec<_> =
        [1, 2].map(partition).into_iter().filter(|ran| ran.code != Some(0)).collect();
    assert!(!failing.is_empty());
    failing.iter().for_each(|ran| {
        assert_eq!(ran.causes("one_cause"), [r#"panic: name="a, size=2" tls=true"#])
    });
}

//! What is reported, under each harness.

use crate::project::{LIBTEST, Project, RUNNER, harnesses};

pub(crate) const FAULTS: &str = include_str!("../fixtures/faults.rs");

#[test]
fn every_harness_finds_the_same_causes() {
    let project = Project::new("same_causes", FAULTS);
    for harness in harnesses() {
        let ran = project.cargo(harness);
        ran.fails()
            .says("fails when   name = \"a, size=2\"")
            .never_says("a forbidden row was run")
            .says("row: size = ")
            .never_says("not covered");
        assert_eq!(ran.causes("one_cause"), [r#"panic: name="a, size=2" tls=true"#], "{harness}");
        assert_eq!(
            ran.causes("two_causes"),
            ["error: mode=2 tls=false", "panic: mode=1 size=3|4"],
            "{harness}"
        );
        assert_eq!(ran.causes("constrained"), ["panic: cache=true size=3"], "{harness}");
        assert_eq!(ran.reports.len(), 3, "{harness}");
        let report = ran.report("one_cause");
        assert_eq!(
            (&report["format"], &report["t"], &report["cases"], &report["uncovered"]),
            (&1.into(), &2.into(), &12.into(), &0.into())
        );
        assert_eq!(
            (&report["status"], &report["causes"][0]["certainty"]),
            (&"explained".into(), &"proven".into())
        );
        assert_eq!(ran.text.matches("fails when   name").count(), 1, "{}", ran.text);
    }
}

#[test]
fn the_report_comes_last_and_reruns_print_nothing() {
    let project = Project::new("quiet_reruns", FAULTS);
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo(&format!("{harness} -- one_cause --nocapture"));
        let report = ran.report("one_cause");
        assert!(report["reruns"].as_u64() > Some(0));
        assert_eq!(ran.text.matches("noise from size").count(), 12, "{}", ran.text);
        assert!(ran.text.find("test result: FAILED") < ran.text.find("fails when"));
    }
}

#[test]
fn narrowing_can_be_turned_off() {
    let project = Project::new("narrow_off", FAULTS);
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo_with(&[("CT_NARROW", "off")], &format!("{harness} one_cause"));
        let report = ran.fails().never_says("fails when").report("one_cause");
        assert_eq!((&report["reruns"], &report["status"]), (&0.into(), &"incomplete".into()));
        project
            .cargo_with(&[("CT_NARROW", "fast")], &format!("{harness} sound"))
            .fails()
            .says("CT_NARROW: expected `off`");
    }
}

#[test]
fn unit_tests_work_beside_ordinary_ones_with_the_dependency_renamed() {
    let project = Project::bare(
        "unit",
        "[dev-dependencies]\nct = { package = \"ct-runtime\", path = $CT, default-features = false }",
    );
    let source = "fn private(n: u8) -> u8 { n }\n#[cfg(test)] mod tests {
        #[derive(ct::Values, PartialEq)] enum Os { Mac, Linux }
        #[test] fn ordinary() {}
        #[ct::combinatorial(n = [super::private(1), 2])] fn check(n: u8, os: Os, tls: bool) { ct::assume!(n > 0); assert!(os == Os::Mac || tls); }
    }";
    project.write("src/lib.rs", source);
    let ran = project.cargo("test --lib");
    ran.fails().says("tests::ordinary ... ok");
    assert_eq!(ran.causes("tests::check"), ["panic: os=Os::Linux tls=false"]);
    project.paste(ran.replay("tests::check")).fails().says("1 failed");
}

#[test]
fn narrowing_neither_breaks_nor_is_misled_by_tests_that_share_a_file() {
    let project = Project::bare("shared_file", "[dev-dependencies]\nct-runtime.path = $CT");
    project.write("tests/libtest.rs", include_str!("../fixtures/shared_file.rs"));
    for _ in 0..3 {
        let ran = project.cargo("test --test libtest -- --test-threads 8");
        ran.fails().says("ordinary ... ok").never_says("disturbed");
        assert_eq!(
            (ran.causes("faulty"), ran.reports.len()),
            (vec!["panic: size=0 tls=true".into()], 1)
        );
    }
}

#[test]
fn strength_and_seed_variables_take_effect_without_cleaning() {
    let project = Project::new("variables", FAULTS);
    let list = |variables: &[(&str, &str)]| {
        let ran = project.cargo_with(variables, "test --test libtest -- one_cause::case --list");
        ran.passes()
            .text
            .lines()
            .filter(|line| line.ends_with(": test"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let plain = list(&[]);
    let strong = list(&[("CT_T", "4")]);
    let seeded = list(&[("CT_SEED", "5")]);
    assert_eq!((plain.len(), strong.len(), seeded.len()), (12, 48, 12));
    assert!(plain != seeded && plain == list(&[("CT_T", "1")]));
    project.cargo_with(&[("CT_T", "two")], LIBTEST).says("CT_T must be a whole number");
}

#[test]
fn two_runs_at_once_keep_their_own_results() {
    let project = Project::new("two_runs", FAULTS);
    let binary = project.binary("libtest");
    let start = |function: &str| {
        let mut command = project.command(&binary);
        command
            .arg(function)
            .env("CT_REPORT", function)
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap()
    };
    for (run, function, causes) in
        [(start("one_cause"), "one_cause", 1), (start("two_causes"), "two_causes", 2)]
    {
        let ran = crate::project::Ran::new(
            &run.wait_with_output().unwrap(),
            &project.folder.join(function),
        );
        assert_eq!((ran.fails().reports.len(), ran.causes(function).len()), (1, causes));
    }
}

#[test]
fn the_csv_example_names_the_bug() {
    let project =
        Project::bare("example", "[dependencies]\nct-runtime.path = $CT\ncsv = \"=1.4.0\"");
    project.write("examples/csv_round_trip.rs", include_str!("../../examples/csv_round_trip.rs"));
    let ran = project.cargo("run --example csv_round_trip");
    assert_eq!(ran.passes().causes("round_trip"), [r#"panic: double_quote=false field="a\\b""#]);
    assert_eq!(ran.report("round_trip")["cases"], 24);
    project.paste(ran.replay("round_trip")).fails();
}

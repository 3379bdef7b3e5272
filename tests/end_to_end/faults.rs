//! Every kind of test, and every way for one to fail.

use crate::project::{LIBTEST, Project, RUNNER, harnesses};

const DEPENDENCIES: &str = r#"
insta = { version = "1", default-features = false }
serial_test = { version = "3", default-features = false, features = ["async"] }
test-log = { version = "0.2", default-features = false }
tokio = { version = "1", features = ["macros", "rt-multi-thread"] }
"#;

#[test]
fn failures_are_narrowed_under_other_attributes_and_options() {
    let project =
        Project::with_dependencies("kinds", include_str!("../fixtures/kinds.rs"), DEPENDENCIES);
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo(harness);
        for function in ["asynchronous", "threaded", "logged", "with_invalid"] {
            assert_eq!(
                ran.causes(function),
                ["panic: size=1 tls=true"],
                "{function} under {harness}"
            );
        }
        assert_eq!(ran.causes("should_refuse"), ["error: size=1 tls=true"]);
        assert_eq!(ran.causes("generic"), ["panic: T=u16 tls=true"]);
        assert_eq!(
            (&ran.report("capped")["reruns"], &ran.report("capped")["status"]),
            (&1.into(), &"incomplete".into())
        );
        ran.says("a known bug no longer fails").says("7 ignored").says("ran out of reruns or time");
        let ran = project.cargo(&format!("{harness} -- --ignored"));
        project.paste(ran.replay("ignored")).fails();
    }
}

#[test]
#[cfg(unix)]
fn crashes_and_hangs_are_narrowed_and_leave_no_process() {
    let project = Project::new("crashes", include_str!("../fixtures/crashes.rs"));
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo(harness);
        ran.fails().says("overflowed its stack").says("SIGSEGV").says("exited with status 0");
        for function in ["aborts", "segfaults", "overflows", "exits"] {
            assert_eq!(
                ran.causes(function),
                ["crash: size=1 tls=true"],
                "{function} under {harness}"
            );
        }
        assert_eq!(ran.causes("hangs"), ["timeout: size=1 tls=true"]);
    }
    crate::survival::assert_all_end(&std::fs::read_to_string(project.folder.join("pids")).unwrap());
}

#[test]
fn pollution_and_flakiness_get_no_invented_cause() {
    let project = Project::new("disturbed", include_str!("../fixtures/disturbed.rs"));
    let ran = project.cargo(&format!("{LIBTEST} -- --test-threads 1"));
    ran.fails()
        .says("passed every time alone")
        .says("both passed and failed")
        .says("fails for every row tried");
    assert_eq!(ran.causes("poisons"), ["panic: mode=1 size=0"]);
    assert_eq!(ran.causes("always"), ["panic:"]);
    for (function, pattern) in [("polluted_by_a_variable", "passes alone"), ("fails_once", "flaky")]
    {
        let report = ran.report(function);
        assert_eq!(
            (&report["status"], &report["unsteady"][0]["pattern"]),
            (&"flaky".into(), &pattern.into())
        );
        assert_eq!(ran.causes(function), [""; 0]);
    }
}

#[test]
fn skipped_rows_are_covered_again_or_their_loss_is_said() {
    let project = Project::new("skips", include_str!("../fixtures/skips.rs"));
    project
        .cargo(&format!("{LIBTEST} some"))
        .passes()
        .says("some: 8 cases passed, and 16 more rows (2 skipped): every combination")
        .says("some: 1 case was skipped, so 1 of 27 combinations are not covered");
    project
        .cargo(&format!("{LIBTEST} some::case"))
        .passes()
        .says("some: 1 case was skipped, so 3 of 27 combinations are not covered");
    project
        .cargo(&format!("{RUNNER} some"))
        .passes()
        .says("1 ignored")
        .says("so 1 of 27 combinations are not covered, such as a = 0, b = 0");
    assert_eq!(
        project.cargo(&format!("{RUNNER} hiding")).fails().causes("hiding_a_bug"),
        ["panic: b=0 c=0"]
    );
    for harness in harnesses() {
        project.cargo(&format!("{harness} every")).fails().says("nothing was tested");
        assert_eq!(
            project.cargo(&format!("{harness} beside")).causes("beside_a_bug"),
            ["panic: a=1 b=1", "panic: a=2"],
            "{harness}"
        );
    }
}

#[test]
fn snapshots_are_named_by_row_and_reruns_write_none() {
    let project = Project::with_dependencies(
        "snapshots",
        include_str!("../fixtures/snapshots.rs"),
        DEPENDENCIES,
    );
    let count = || std::fs::read_dir(project.folder.join("tests/snapshots")).unwrap().count();
    project.cargo_with(&[("INSTA_UPDATE", "always")], LIBTEST).passes().says("10 passed");
    project.cargo(LIBTEST).passes();
    assert_eq!(count(), 9);
    let ran = project.cargo_with(&[("CHANGED", "1"), ("INSTA_UPDATE", "new")], LIBTEST);
    assert_eq!((ran.fails().causes("renders"), count()), (vec!["panic: a=1".into()], 9 + 3));
}

#[test]
fn what_only_reruns_fail_of_is_not_blamed_on_values() {
    let project = Project::new("reruns_fail", include_str!("../fixtures/wide.rs"));
    project.cargo_with(&[("RECORD", "1")], &format!("{LIBTEST} golden::case")).passes();
    let _ = std::fs::remove_file(project.folder.join("lock_2true"));
    let ran = project.cargo(&format!("{LIBTEST} -- golden leaves_a_file"));

    assert_eq!(ran.fails().says("a snapshot or a file").causes("golden"), ["panic: a=1"]);
    assert_eq!(ran.report("golden")["causes"][0]["certainty"], "suspected");

    let cause = &ran.report("leaves_a_file")["causes"][0];
    assert!(cause["message"].as_str().unwrap().ends_with("too big"), "{cause}");
    assert!(cause["other_messages"][0].as_str().unwrap().contains("it is locked"), "{cause}");
}

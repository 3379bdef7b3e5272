//! What is run beyond the cases: it finds what they miss, and fails no sound test.

use std::fs;

use crate::project::{LIBTEST, Project, RUNNER, harnesses};

const DEPENDENCIES: &str = "tokio = { version = '1', features = ['macros', 'rt'] }
    insta = { version = '1', default-features = false }";

/// So long that a busy machine changes nothing.
pub(crate) const AMPLE: (&str, &str) = ("CT_EXPLORE", "10m");

fn files_in(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.folder.join(folder)).unwrap();
    entries.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn further_rows_find_what_the_cases_miss() {
    let source = include_str!("../fixtures/explored.rs");
    let project = Project::with_dependencies("explored", source, DEPENDENCIES);
    let all_three = |kind: &str| [format!("{kind}: a=true b=true c=true")];
    for harness in harnesses() {
        project.cargo_with(&[("CT_EXPLORE", "off")], &format!("{harness} plain")).passes();
        let ran = project.cargo_with(&[AMPLE], &format!("{harness} -- --skip flag_in"));
        ran.fails().says("but a further row did").never_says("left_alone::explore");
        assert_eq!(ran.causes("plain"), all_three("panic"), "{harness}");
        assert_eq!(ran.causes("crashes"), all_three("crash"));
        assert_eq!(ran.causes("hangs"), all_three("timeout"));
        assert_eq!(ran.causes("panics"), all_three("error"));
        assert_eq!(ran.causes("waits"), all_three("error"));
        assert_eq!(ran.causes("generic"), ["panic: T=u16 m=2 n=1 x=true y=false"]);
        assert_eq!(
            ran.causes("beside_another"),
            ["panic: last=true m=2 n=1 x=true y=false", "panic: n=0"]
        );
        assert_eq!(ran.report("behind_assume")["causes"].as_array().unwrap().len(), 1);

        let report = ran.report("plain");
        assert_eq!((report["cases"].as_u64(), report["failed"].as_u64()), (Some(4), Some(0)));
        assert!(report["explored"].as_u64() > Some(0));
        if harness == LIBTEST {
            project.paste(ran.replay("plain")).fails().says("plain::replay ... FAILED");
        }
        // That needs no variable, and it alone turns the run red.
        project.cargo(&format!("{harness} plain")).fails();
        if harness.starts_with("nextest") {
            project.cargo(&format!("{harness} --retries 1 plain")).fails();
        }
    }

    // In this order, the first case leaves the flag off for all.
    let in_order = format!("{LIBTEST} flag_in -- --test-threads 1");
    project.cargo_with(&[("CT_EXPLORE", "off")], &in_order).passes();
    let ran = project.cargo(&in_order);
    ran.fails().says("1 of 4 cases fails alone").says("`isolate` gives");
    assert_eq!(ran.causes("flag_in_a_static"), ["panic: big=true fast=true"]);

    project.cargo(&format!("{LIBTEST} plain::case")).passes();
    project.cargo(&format!("{LIBTEST} plain::explore -- --exact")).fails().says("fails when");
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo_with(&[("CT_EXPLORE", "long")], &format!("{harness} plain"));
        ran.fails().says("CT_EXPLORE: expected `off` or a time");
    }
}

#[test]
fn sound_tests_stay_green_and_leave_nothing_behind() {
    let source = include_str!("../fixtures/sound.rs");
    let project = Project::with_dependencies("sound", source, DEPENDENCIES);
    for target in [LIBTEST, RUNNER] {
        let bless = [("CT_EXPLORE", "off"), ("BLESS", "1"), ("INSTA_UPDATE", "always")];
        project.cargo_with(&bless, target).passes();
    }
    let snapshots = files_in(&project, "tests/snapshots").len();

    for harness in harnesses() {
        fs::remove_dir_all(project.folder.join("slow")).unwrap();
        project.cargo(harness).passes();
        assert_eq!(files_in(&project, "slow"), ["x"; 4], "{harness}");
        project.cargo_with(&[AMPLE], &format!("{harness} -- --skip slow")).passes();
        assert_eq!(files_in(&project, "named").len(), 4);
        assert_eq!(files_in(&project, "tests/snapshots").len(), snapshots);
    }

    fs::create_dir(project.folder.join("runs")).unwrap();
    project
        .cargo_with(&[AMPLE], LIBTEST)
        .passes()
        .says("whole: 72 cases passed, and 504 more rows: every combination")
        .says("flakes_rarely: 64 cases passed, and 192 more rows: every combination")
        .says("sets_once: 4 cases passed, and 4 more rows: every combination")
        .says("slow: 4 cases passed, and 4 more rows: every combination")
        .says("golden: no row beyond the cases passes")
        .says("write `explore(off)`")
        .says(
            "writes_under_its_name: 4 cases passed, and 0 more rows, until one reached a snapshot",
        )
        .says("needs_it_rarely: exploring stopped at a row that fails in any other process")
        .says("holds_a_lock: exploring stopped at a row that fails in any other process");
}

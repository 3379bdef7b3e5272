//! Reports, word for word. Their replays are quoted for a POSIX shell.

use crate::exploring::AMPLE;
use crate::project::{LIBTEST, Project, Ran};
use crate::reports::FAULTS;

/// What follows libtest's last line on standard output.
fn reports(ran: &Ran) -> &str {
    let (_, summary) = ran.stdout.split_once("test result: ").expect(&ran.text);
    summary.split_once("\n\n").unwrap().1
}

#[test]
fn causes_and_open_failures_read_as_pinned() {
    let project = Project::new("pinned", FAULTS);
    let ran = project.cargo_with(&[AMPLE], LIBTEST);
    assert_eq!(reports(&ran), include_str!("../reports/causes.txt"));
    let json =
        std::fs::read_to_string(project.folder.join("reports/pinned.libtest.two_causes.json"));
    assert_eq!(json.unwrap(), include_str!("../reports/two_causes.json"));

    let ran = project.cargo_with(&[("CT_NARROW", "off")], &format!("{LIBTEST} two_causes"));
    assert_eq!(reports(&ran), include_str!("../reports/not_narrowed.txt"));
}

#[test]
fn pollution_and_flakiness_read_as_pinned() {
    let project = Project::new("pinned_disturbed", include_str!("../fixtures/disturbed.rs"));
    let ran = project.cargo(&format!("{LIBTEST} -- --test-threads 1"));
    assert_eq!(reports(&ran), include_str!("../reports/disturbed.txt"));
}

#[test]
fn a_bug_of_five_boxes_reads_as_pinned() {
    let project = Project::new("pinned_window", include_str!("../fixtures/wide.rs"));
    let ran = project.cargo(&format!("{LIBTEST} window::case"));
    assert_eq!(reports(&ran), include_str!("../reports/window.txt"));
    let causes = ran.report("window")["causes"].as_array().unwrap().clone();
    assert!(causes.len() == 5 && causes.iter().all(|cause| cause["failure"] == 1));
}

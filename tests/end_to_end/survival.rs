//! Tests that do odd things to their process.

use std::time::{Duration, Instant};

use crate::project::{LIBTEST, Project, RUNNER, harnesses};

const UNRULY: &str = include_str!("../fixtures/unruly.rs");

#[cfg(unix)]
fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(30), "{what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Asserts that the processes with these ids end, though nobody may have reaped them.
#[cfg(unix)]
pub(crate) fn assert_all_end(processes: &str) {
    assert!(!processes.trim().is_empty());
    for process in processes.split_whitespace() {
        let state = || {
            std::process::Command::new("ps")
                .args(["-o", "stat=", "-p", process])
                .output()
                .unwrap()
                .stdout
        };
        wait_until(&format!("process {process} lives on"), || {
            matches!(state().trim_ascii(), [] | [b'Z', ..])
        });
    }
}

#[test]
#[cfg(unix)]
fn an_exit_in_a_shared_process_is_not_a_pass() {
    let project = Project::new("exits", UNRULY);
    project
        .cargo(&format!("{LIBTEST} exits_unisolated"))
        .fails()
        .says("the process exited while `exits_unisolated` was running");
    assert_eq!(
        project.cargo(&format!("{RUNNER} exits_unisolated")).fails().causes("exits_unisolated"),
        ["crash: quit=true"]
    );
}

#[test]
fn a_flood_of_output_is_cut_to_its_ends() {
    let ran = Project::new("floods", UNRULY).cargo(&format!("{RUNNER} floods"));
    ran.fails().says("bytes left out").says("last words");
    assert!(ran.text.len() < 200_000);
}

#[test]
#[cfg(unix)]
fn an_interrupt_or_a_kill_leaves_no_process_and_no_file() {
    let project = Project::new("interrupt", UNRULY);
    let waiting = project.folder.join("waiting");
    let temporary = project.folder.join("tmp");
    std::fs::create_dir(&temporary).unwrap();
    for (target, signal) in [("libtest", "-TERM"), ("own-runner", "-INT"), ("own-runner", "-KILL")]
    {
        let mut command = project.command(project.binary(target));
        let mut parent = command
            .arg("waits")
            .env("TMPDIR", &temporary)
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        wait_until("the case did not start", || waiting.exists());
        project.paste(&format!("kill {signal} {}", parent.id())).passes();
        assert!(!parent.wait().unwrap().success());
        assert_all_end(&std::fs::read_to_string(&waiting).unwrap());
        assert_eq!(std::fs::read_dir(&temporary).unwrap().count(), 0);
        std::fs::remove_file(&waiting).unwrap();
    }
}

#[test]
fn a_test_may_spawn_its_own_binary_and_serial_holds_across_processes() {
    let project = Project::new("spawns", UNRULY);
    for harness in harnesses() {
        let ran = project.cargo(&format!("{harness} spawns_itself"));
        assert_eq!(ran.never_says("confused").causes("spawns_itself"), ["panic: size=1 tls=true"]);
        project
            .cargo_with(
                &[("RUST_TEST_THREADS", "6"), ("NEXTEST_TEST_THREADS", "6")],
                &format!("{harness} takes_turns"),
            )
            .passes();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn narrowing_goes_on_when_the_binary_is_removed() {
    let project = Project::new("no_exec", UNRULY);
    let copy = project.folder.join("copy");
    std::fs::hard_link(project.binary("libtest"), &copy).unwrap();
    let ran = project.run(project.command(&copy).arg("removes_its_binary"));
    assert_eq!(
        (ran.fails().causes("removes_its_binary"), copy.exists()),
        (vec!["panic: size=1 tls=true".into()], false)
    );
}

#[test]
fn slow_narrowing_shows_progress() {
    Project::new("progress", UNRULY)
        .cargo(&format!("{RUNNER} slow"))
        .fails()
        .says("ct: narrowing slow: ");
}

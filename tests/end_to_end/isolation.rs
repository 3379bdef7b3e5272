//! A case in a process of its own gets the verdict that it would get as a plain test.

use crate::project::{LIBTEST, Project, RUNNER, harnesses, has, has_nextest};

const WRAPPED: &str = include_str!("../fixtures/wrapped.rs");

/// A wrapper that starts its program as a child, and fails if that prints a certain word.
const CHECKER: &str = r#""$@" > "output.$$"; status=$?
cat "output.$$"
if grep -q suspicious "output.$$"; then exit 9; fi
exit $status"#;

fn set_runner(project: &Project, runner: &str) {
    project.write(".cargo/config.toml", &format!("[target.'cfg(all())']\nrunner = {runner:?}"));
}

#[test]
fn checks_at_exit_and_destructors_have_their_say() {
    let source = include_str!("../fixtures/exits.rs");
    let project = Project::with_dependencies("late_verdicts", source, "libc = \"0.2\"");
    for harness in harnesses() {
        let ran = project.cargo(harness);
        ran.fails().says("the test returned, and then its process exited with status 23");
        assert_eq!(ran.causes("leaks"), ["crash: a=true b=true"], "{harness}");
        assert_eq!(ran.causes("drops_badly"), ["crash: a=true b=true"], "{harness}");
    }
}

#[test]
fn children_run_under_cargos_runner_and_nextests_wrapper() {
    if !has("valgrind") {
        return;
    }
    let project = Project::new("valgrind", WRAPPED);
    project.cargo(&format!("{LIBTEST} reads_freed")).passes();

    set_runner(&project, "valgrind -q --error-exitcode=9");
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo_with(&[("CT_NARROW", "off")], &format!("{harness} reads_freed"));
        ran.fails().says("Invalid read").says("4 passed; 1 failed").says("exited with status 9");
    }
    if !has_nextest() {
        return;
    }
    project.write(".cargo/config.toml", "");
    project.write(
        ".config/nextest.toml",
        "experimental = ['wrapper-scripts']\n\
         scripts.wrapper.check.command = 'valgrind -q --error-exitcode=9'\n\
         [[profile.default.scripts]]\nfilter = 'all()'\nrun-wrapper = 'check'",
    );
    let ran = project.cargo("nextest run --no-fail-fast --test libtest reads_freed");
    assert_eq!(ran.fails().causes("reads_freed_memory"), ["crash: a=true b=true"]);
    project.paste(ran.replay("reads_freed_memory")).fails().says("Invalid read");
}

#[test]
fn a_wrapper_that_would_miss_the_children_has_to_be_named() {
    let project = Project::new("forking_wrapper", WRAPPED);
    project.write("check.sh", CHECKER);
    set_runner(&project, "sh check.sh");
    for harness in [LIBTEST, RUNNER] {
        let complains = format!("{harness} complains");
        project.cargo(&complains).fails().says("set CT_RUNNER='sh check.sh' to").says("4 failed");
        project.cargo_with(&[("CT_RUNNER", "")], &complains).passes().says("5 passed");
        let ran = project.cargo_with(&[("CT_RUNNER", "sh check.sh")], &complains);
        assert_eq!(ran.causes("complains"), ["crash: a=true b=true"]);
    }
    project.cargo(&format!("{LIBTEST} shares_its_process")).passes().says("5 passed");

    // Repeated, this one would wait for itself.
    set_runner(&project, "flock turn");
    project.cargo(&format!("{LIBTEST} complains")).fails().says("CT_RUNNER='flock turn'");
}

#[test]
fn a_mere_parent_is_no_reason_to_fail() {
    let project = Project::new("mere_parent", WRAPPED);
    project.write("check.sh", CHECKER);
    let binary = project.binary("libtest");
    let by_hand = format!("sh check.sh {} complains", binary.display());
    project.paste(&by_hand).passes().says("5 passed");
    set_runner(&project, "timeout 60");
    for harness in [LIBTEST, RUNNER] {
        project.cargo(&format!("{harness} complains")).passes().says("5 passed");
    }
}

#[test]
fn a_case_that_cannot_be_isolated_fails_and_does_not_run() {
    let source = r#"
        #[test]
        fn a_rebuild() {
            let binary = std::env::current_exe().unwrap();
            std::fs::copy(&binary, "next").unwrap();
            std::fs::rename("next", binary).unwrap();
        }
        #[ct_runtime::combinatorial(isolate)]
        fn isolated(flag: bool) { std::fs::write("has_run", [u8::from(flag)]).unwrap() }"#;
    let project = Project::new("not_isolated", source);
    let copy = project.folder.join("copy");
    std::fs::hard_link(project.binary("libtest"), &copy).unwrap();

    // No file can grow, as on a full disk.
    let ran = project.paste("trap '' XFSZ; ulimit -f 0; ./copy isolated");
    ran.fails().says("cannot run in a process of its own").says("2 failed");
    assert!(!project.folder.join("has_run").exists());

    let ran = project.run(project.command(&copy).arg("--test-threads=1"));
    if cfg!(target_os = "linux") {
        ran.passes().says("4 passed");
    } else {
        ran.fails().says("removed or rebuilt while it ran").says("2 passed; 2 failed");
    }
}

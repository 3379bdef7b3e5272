//! What is particular to nextest: partitions, archives and time limits.

use crate::project::{Project, has_nextest};
use crate::reports::FAULTS;

#[test]
fn each_partition_of_an_archive_finds_the_cause_of_its_failures() {
    if !has_nextest() {
        return;
    }
    let project = Project::new("archived", FAULTS);
    project.cargo("nextest archive --test libtest --archive-file tests.tar.zst").passes();
    let mut failing_partitions = 0;
    for number in [1, 2] {
        let ran = project.cargo(&format!(
            "nextest run --archive-file tests.tar.zst --no-fail-fast --partition count:{number}/2 one_cause"
        ));
        if ran.code != Some(0) {
            assert_eq!(ran.causes("one_cause"), [r#"panic: name="a, size=2" tls=true"#]);
            failing_partitions += 1;
        }
    }
    assert_ne!(failing_partitions, 0);
}

#[test]
fn no_partition_hides_that_nothing_was_tested() {
    if !has_nextest() {
        return;
    }
    let source = "use ct_runtime::{assume, combinatorial};
        #[combinatorial(a = 0..4)] fn never(a: u8) { assume!(a > 9) }
        #[combinatorial(a = 0..4)] fn once(a: u8) { assume!(a == 2) }";
    let project = Project::new("partitions", source);
    for target in ["libtest", "own-runner"] {
        for number in [1, 2] {
            let run = format!("nextest run --test {target} --partition count:{number}/2");
            project.cargo(&format!("{run} never")).fails().says("never: nothing was tested");
            project.cargo(&format!("{run} once::case")).passes().says("2 passed");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_time_limit_leaves_a_report_and_holds_up_no_other_function() {
    if !has_nextest() {
        return;
    }
    let project = Project::new("terminated", include_str!("../fixtures/slow.rs"));
    let run = |grace_period: &str| {
        project.write(
            ".config/nextest.toml",
            &format!(
                "[[profile.default.overrides]]\nfilter = 'test(slow)'\npriority = 1\n\
                 slow-timeout = {{ period = '2s', terminate-after = 1, grace-period = '{grace_period}' }}"
            ),
        );
        project.cargo("nextest run --no-fail-fast -j2 --test libtest slow::case_001 quick")
    };

    let ran = run("10s");
    ran.fails()
        .says("1 timed out")
        .says("slow: 1 of 1 case failed")
        .says("narrowing was cut short");
    assert!(ran.report("slow")["reruns"].as_u64() > Some(0));
    // The other function had its report while this one was still narrowing.
    assert!(ran.text.find("fails when   a = true").unwrap() < ran.text.find("TIMEOUT").unwrap());

    let ran = run("0s");
    ran.fails().says("1 timed out").never_says("narrowing was cut short");
    assert!(ran.report("slow")["reruns"].as_u64() > Some(0));
}

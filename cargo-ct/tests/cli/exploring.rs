//! `--explore`: rows after the plan.

use std::collections::BTreeSet;

use crate::sandbox::Sandbox;

const MODEL: &str = "A: 1, 2, 3\nB: 1, 2, 3\nC: 1, 2, 3\nD: 1, 2, 3\nIF [A] = 3 THEN [B] <> 3;\n";

/// Logs its row, and fails for each pattern among its further arguments.
const SCRIPT: &str = r#"row=$1; echo $row >> log; shift
for bad in "$@"; do case $row in $bad) echo "broken by $bad" >&2; exit 1;; esac; done"#;

fn system(name: &str) -> Sandbox {
    Sandbox::new(name, &[("m.txt", MODEL), ("it.sh", SCRIPT)])
}

#[test]
fn each_valid_row_runs_once_and_is_not_run_again_on_resuming() {
    let sandbox = system("explore_all");
    let run = "run m.txt -j 2 --explore 10m --results r.csv";
    let command = "-- sh it.sh {A}{B}{C}{D}";
    sandbox.ct(&format!("{run} {command}")).exits(0).says("more rows: every combination");
    let report = sandbox.ct(&format!("{run} --resume --json {command}")).exits(0).report();

    let log = sandbox.read("log");
    assert_eq!(log.lines().count(), 72);
    assert_eq!(log.lines().filter(|row| !row.starts_with("33")).collect::<BTreeSet<_>>().len(), 72);
    for report in [report, sandbox.ct("analyze m.txt r.csv --json").report()] {
        assert_eq!(report["cases"].as_u64().unwrap() + report["explored"].as_u64().unwrap(), 72);
        assert_eq!(report["reruns"], 0);
    }
}

#[test]
fn failures_beyond_the_plan_are_narrowed_one_after_another() {
    let sandbox = system("explore_failures");
    let plan = sandbox.ct("generate m.txt").stdout.replace('\t', "");
    assert!(!plan.contains("2222") && !plan.contains("1331"), "{plan}");
    let command = "-- sh it.sh {A}{B}{C}{D} 2222 1331";
    assert_eq!(sandbox.ct(&format!("run m.txt --json {command}")).exits(0).report()["explored"], 0);
    let ran = sandbox.ct(&format!("run m.txt --json --explore 10m {command}"));
    assert_eq!(ran.exits(1).causes(), ["error: A=1 B=3 C=3 D=1", "error: A=2 B=2 C=2 D=2"]);
    assert_eq!(ran.report()["failed"], 0);
}

#[test]
fn it_stops_when_the_time_is_up() {
    let sandbox = Sandbox::new("explore_time", &[("m.txt", MODEL)]);
    sandbox.ct("run m.txt -j 9 --explore 50ms -- sleep 0.1").exits(0).says("until time ran out");
}

#[test]
fn features_go_on_beyond_the_plan() {
    let manifest =
        "[package]\nname = 'p'\nedition = '2021'\n[workspace]\n[features]\na = []\nb = []\nc = []";
    let source = r#"#[cfg(all(feature = "a", feature = "b", not(feature = "c")))] use missing;"#;
    let sandbox =
        Sandbox::new("explore_features", &[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    let features = "features --json --no-singles -t 1";
    sandbox.ct(features).exits(0);
    let ran = sandbox.ct(&format!("{features} --explore 10m"));
    assert_eq!(ran.exits(1).causes(), ["build: a=on b=on c=off"]);

    // A guard fails the run wherever it is met, and exploring goes on past it.
    let guard = source.replace("use missing;", r#"compile_error!("no");"#);
    sandbox.write("src/lib.rs", &guard);
    let ran = sandbox.ct(&format!("{features} --explore 10m"));
    assert_eq!(ran.exits(1).causes(), ["guard: a=on b=on c=off"]);
    let report = sandbox.ct("features --json -t 3 --allow-guards").exits(0).report();
    assert_eq!(report["failed"], 1);
    sandbox.write(
        "src/lib.rs",
        guard.replace(r#", not(feature = "c")"#, "")
            + &source.replace("\"b\"", "\"c\"").replacen(
                r#"not(feature = "c")"#,
                r#"not(feature = "b")"#,
                1,
            ),
    );
    let ran = sandbox.ct(&format!("{features} --allow-guards --explore 10m"));
    assert_eq!(ran.exits(1).causes(), ["build: a=on c=on", "guard: a=on b=on"]);
}

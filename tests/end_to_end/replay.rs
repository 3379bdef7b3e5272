//! The replay command, and `CT_ROW`.

use crate::project::{LIBTEST, Project, RUNNER, harnesses};
use crate::reports::FAULTS;

#[test]
fn a_pasted_replay_fails_until_the_bug_is_fixed() {
    let project = Project::new("replay_fix", FAULTS);
    let replays: Vec<String> = harnesses()
        .iter()
        .map(|harness| project.cargo(harness).replay("one_cause").into())
        .collect();
    for replay in &replays {
        project.paste(replay).fails().says("bad name").never_says("too big");
    }
    // New values renumber the old ones and rename the cases.
    let edited = FAULTS
        .replace("name = [", "name = [\"new\", ")
        .replace("size = [1, 2, 3, 4], name", "size = [9, 4, 3, 2, 1], name");
    project.set_source(&edited);
    replays[..2].iter().for_each(|replay| _ = project.paste(replay).fails().says("bad name"));
    project.set_source(&edited.replace("name.starts_with('a')", "name.starts_with('n')"));
    replays[..2].iter().for_each(|replay| _ = project.paste(replay).passes().says("1 passed"));
}

#[test]
fn a_replay_that_cannot_run_says_why_and_fails() {
    let project = Project::new("replay_stale", FAULTS);
    let replays =
        [LIBTEST, RUNNER].map(|harness| project.cargo(harness).replay("one_cause").to_owned());
    let edits = [
        ("\"a, size=2\", ", "", "is not a value of `name`"),
        ("fn one_cause", "fn renamed", "there is no combinatorial test `one_cause`"),
        (
            "name = [",
            "forbid(tls && name == \"a, size=2\"), name = [",
            "the constraints do not allow this row",
        ),
    ];
    for (from, to, why) in edits {
        project.set_source(&FAULTS.replacen(from, to, 1));
        replays.iter().for_each(|replay| _ = project.paste(replay).fails().says(why));
    }
}

#[test]
fn a_row_left_exported_hides_no_failure() {
    let project = Project::new("replay_exported", FAULTS);
    for harness in harnesses() {
        let ran = project.cargo_with(&[("CT_ROW", "one_cause: size=1, tls=false")], harness);
        assert_eq!((ran.fails().causes("one_cause").len(), ran.reports.len()), (1, 3));
    }
}

#[test]
fn a_replay_keeps_the_features_and_works_from_another_folder() {
    let manifest = "[features]\ndefault = [\"safe\"]\nsafe = []\nfast = []\n[dev-dependencies]\nct-runtime.path = $CT";
    let project = Project::bare("replay_features", manifest);
    let source = "#[ct_runtime::combinatorial] fn check(a: bool) { assert!(!(a && cfg!(all(feature = \"fast\", not(feature = \"safe\"))))); }";
    project.write("tests/my-check/main.rs", source);
    let line = "cargo test --manifest-path replay_features/Cargo.toml --no-default-features --features fast";
    let ran = project.paste(&format!("cd ..; {line}"));
    project.paste(&format!("cd ..; {}", ran.fails().replay("check"))).fails().says("1 failed");
}

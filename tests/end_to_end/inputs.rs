//! Drawn inputs, sequences and permutations, from the failure to its replay.

use serde_json::{Value, json};

use crate::project::{LIBTEST, Project, RUNNER, Ran, harnesses};

const MANIFEST: &str = "[dev-dependencies]
    ct-runtime = { path = $CT, features = ['proptest'] }
    proptest = { version = '1', default-features = false, features = ['std'] }
    [[test]]
    name = 'own-runner'
    harness = false";

fn project(name: &str, source: &str) -> Project {
    let project = Project::bare(name, MANIFEST);
    project.set_source(source);
    project
}

/// The `when` and the `with` of each cause, sorted.
fn claims(ran: &Ran, function: &str) -> Value {
    let causes = ran.report(function)["causes"].as_array().unwrap();
    let mut claims: Vec<Value> =
        causes.iter().map(|cause| json!([cause["when"], cause["with"]])).collect();
    claims.sort_by_key(Value::to_string);
    claims.into()
}

#[test]
fn the_input_is_shrunk_and_the_row_narrowed() {
    let project = project("inputs", include_str!("../fixtures/inputs.rs"));
    for harness in harnesses() {
        let ran = project.cargo(&format!("{harness} -- --skip explor"));
        ran.fails().never_says("a forbidden row ran").never_says("flaky");
        let expected = [
            ("option_and_input", json!([[{"radius": ["0"]}, {"items": "[50]", "n": "0"}]])),
            ("smaller_elsewhere", json!([[{"cap": ["1"]}, {"len": "2"}], [{}, {"len": "65"}]])),
            ("strategy_of_the_row", json!([[{"cap": ["1000"]}, {"len": "3"}]])),
            ("at_every_cap", json!([[{"strict": ["true"]}, {"len": "3"}]])),
            ("empty_strategy", json!([[{"cap": ["0"]}, {"len": "(not drawn)"}]])),
            ("crashes", json!([[{"unchecked": ["true"]}, {"n": "100"}]])),
            ("hangs", json!([[{"patient": ["true"]}, {"n": "3"}]])),
            ("stack", json!([[{}, {"ops": "[Op::Push, Op::Clear, Op::Pop]"}]])),
            ("starts", json!([[{"low_port": ["true"], "steps": ["drop_root before bind"]}, null]])),
        ];
        for (function, expected) in expected {
            assert_eq!(claims(&ran, function), expected, "{function} under {harness}");
            assert_eq!(ran.report(function)["status"], "explained", "{function} under {harness}");
        }
        assert_eq!(ran.causes("two_inputs"), ["panic: mode=1", "panic: mode=2"]);
        assert_eq!(ran.causes("unordered"), ["panic: strict=true"]);
        assert_eq!(ran.causes("differs_each_time"), ["panic: strict=true"]);
        if harness == LIBTEST || harness == RUNNER {
            ran.says("also when    cap = 1 (proven)\n  with         len = 2");
            ran.says("fails when   radius = 0\n  with         items = [50], n = 0")
                .says("fails with   ops = [Op::Push, Op::Clear, Op::Pop]")
                .says("drop_root is before bind")
                .says("fails when   cap ≥ 4\n")
                .says("bytes = [0, 0 × 198, 50]")
                .says("cap = 1000\n  with         len = 3\n  panic")
                .never_says("rejects: ")
                .never_says("no longer fails");
            assert!(ran.replay("long_input").len() < 250);
            project.paste(ran.replay("option_and_input")).fails().says("with: items = [50]");
            for function in
                ["crashes", "differs_each_time", "unordered", "stack", "starts", "long_input"]
            {
                project
                    .paste(ran.replay(function))
                    .fails()
                    .says(&format!("{function}::replay ... FAILED"))
                    .never_says("nothing was tested");
            }
        }
    }
    let ran = project.cargo(&format!("{LIBTEST} found_by_exploring"));
    ran.fails().says("but a further input did");
    assert_eq!(ran.causes("found_by_exploring"), ["panic: strict=true"]);
}

#[test]
fn the_seed_fixes_the_inputs_and_a_replay_takes_no_other() {
    let source = r#"#[ct_runtime::combinatorial(n = draw(0..1000u32), explore(off))]
        fn logs(n: u32, _a: bool) { println!("drew {n}") }
        #[ct_runtime::combinatorial(n = draw(0..1000u32))]
        fn small(n: u32) { assert!(n < 500) }"#;
    let project = project("inputs_seeded", source);
    let drawn = |harness: &str, seed: &str| {
        let ran = project.cargo_with(
            &[("CT_SEED", seed)],
            &format!("{harness} logs -- --show-output --test-threads 1"),
        );
        Vec::from_iter(
            ran.passes().stdout.lines().filter(|line| line.starts_with("drew")).map(String::from),
        )
    };
    let first = drawn(LIBTEST, "0");
    assert_eq!(first.len(), 2 * 32);
    assert_ne!(first[..32], first[32..]);
    assert_eq!(first, drawn(RUNNER, "0"));
    assert_ne!(first, drawn(LIBTEST, "1"));

    let replay = project.cargo(&format!("{LIBTEST} small")).fails().replay("small").to_owned();
    project.set_source(&source.replace("n < 500", "n < 1000"));
    project.paste(&replay).passes();
    project.set_source(&source.replace("0..1000u32", "0..400u32"));
    project.paste(&replay).fails().says("no longer gives its input");
    assert!(!project.folder.join("proptest-regressions").exists());
}

#[test]
fn without_the_feature_only_draw_is_an_error() {
    let source = "#[ct_runtime::combinatorial(a = sequence[1, 2], b = permutation[1, 2])] fn f(a: Vec<u8>, b: Vec<u8>) { let _ = (a, b); }";
    let project = Project::new("no_feature", source);
    project.cargo(LIBTEST).passes().says("more inputs");
    project.cargo("tree").never_says("proptest v");
    project.set_source(&source.replace("sequence[1, 2]", "draw(1..2)"));
    project.cargo(LIBTEST).says("needs the feature `proptest`").says("due to 1 previous error");
}

#[test]
fn the_example_finds_the_field() {
    let manifest =
        "[dependencies]\nct-runtime = { path = $CT, features = ['proptest'] }\ncsv = '=1.4.0'";
    let project = Project::bare("draw_example", manifest);
    project.write("examples/csv_any_field.rs", include_str!("../../examples/csv_any_field.rs"));
    let ran = project.cargo("run --example csv_any_field");
    assert_eq!(
        claims(&ran, "round_trip"),
        json!([[{"double_quote": ["false"]}, {"field": r#""\\""#}]])
    );
}

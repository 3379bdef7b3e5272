//! `cargo ct suspects` and `cargo ct minimize`.

use std::path::Path;

use crate::sandbox::Sandbox;

const LIBRARY: &str = "pub fn cost(size: u32, fast: bool, safe: bool) -> u32 {
    let mut cost = size;
    if fast {
        cost += 1;
        if size > 5 {
            cost = 0; // The fault.
        }
    }
    if safe {
        cost *= 2;
    }
    helper::checked(cost)
}";

const HELPER: &str = "pub fn checked(cost: u32) -> u32 {\n    if cost == 0 {\n        return u32::MAX;\n    }\n    cost\n}";

const TESTS: &str = "use ct_runtime::combinatorial;
#[combinatorial(size = [1, 2, 3, 9])]
fn priced(size: u32, fast: bool, safe: bool) {
    if traced::cost(size, fast, safe) > 99 {
        panic!(\"too dear\");
    }
}
#[combinatorial(t = 3, size = [1, 2, 3], LIST)]
fn sound(size: u32, fast: bool, safe: bool) { assert!(traced::cost(size, fast, safe) < 99); }
#[combinatorial(isolate)]
fn crashes(fast: bool) { if fast { std::process::abort() } }";

/// One test, so that the instrumented dependencies are built once.
#[test]
fn code_coverage_points_at_the_fault_and_trims_the_cases() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        "[package]\nname = \"traced\"\nedition = \"2024\"\n[dependencies]\nhelper.path = \"../traced_helper\"\n\
         [dev-dependencies]\nct-runtime = {{ path = {:?}, default-features = false }}\n[workspace]",
        workspace.join("ct-runtime")
    );
    Sandbox::new(
        "traced_helper",
        &[
            ("Cargo.toml", "[package]\nname = \"helper\"\nedition = \"2024\"\n[workspace]"),
            ("src/lib.rs", HELPER),
        ],
    );
    let lock = std::fs::read_to_string(workspace.join("Cargo.lock")).unwrap();
    let files = [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", &lock),
        ("src/lib.rs", LIBRARY),
        ("tests/it.rs", &TESTS.replace("LIST", "")),
    ];
    let sandbox = Sandbox::new("traced", &files);

    for arguments in ["", "--all-cases"] {
        let ran = sandbox.ct(&format!("suspects --json --test it priced {arguments}"));
        let suspects = ran.exits(1).report()["causes"][0]["suspects"].clone();
        assert_eq!(
            (&suspects[0]["file"], &suspects[0]["line"]),
            (&"src/lib.rs".into(), &6.into()),
            "{suspects}"
        );
        assert!(suspects.as_array().unwrap().iter().all(|suspect| suspect["file"] == "src/lib.rs"));
    }
    sandbox
        .ct("suspects --deps priced")
        .says("src/lib.rs:6  cost = 0; // The fault.")
        .says("return u32::MAX;");
    sandbox.ct("suspects crashes").exits(1).says("died before it could write its coverage");
    sandbox.ct("suspects sound").exits(0);
    sandbox.ct("suspects nothing").exits(2).says("no `#[combinatorial]` test was selected");

    sandbox.ct("minimize --by-coverage --by time sound").exits(0).says("include(");
    let kept = sandbox.ct("minimize --by-coverage sound");
    kept.exits(0).says("// sound: 2 of 12 cases").says("exact");
    sandbox.write("tests/it.rs", TESTS.replace("LIST", &kept.stdout).replace("t = 3", "t = 1"));
    // Each size that the two kept cases lack takes one more.
    let cases = 2 + (1..=3).filter(|size| !kept.stdout.contains(&format!("size = {size}"))).count();
    sandbox.ct("suspects sound").exits(0).says(&format!("{cases} of {cases} cases passed"));
    sandbox
        .ct("minimize --by-coverage priced")
        .exits(1)
        .says("fails, so it is kept")
        .says("size = 9, fast = true");
    assert!(
        std::fs::read_dir(&sandbox.0).unwrap().all(|entry| entry
            .unwrap()
            .path()
            .extension()
            .is_none_or(|end| end != "profraw"))
    );
}

#[test]
fn the_fewest_rows_of_a_table_keep_its_coverage() {
    let rows: String = (0..27)
        .map(|number| format!("row {number};{};{};{}\n", number % 3, number / 3 % 3, number / 9))
        .collect();
    let sandbox = Sandbox::new(
        "minimize",
        &[("m.txt", "A: 0, 1, 2\nB: <A>\nC: <A>"), ("r.csv", &format!("note;A;B;C\n{rows}"))],
    );
    let ran = sandbox.ct("minimize m.txt r.csv");
    ran.exits(0).says("9 of 27 rows").says("exact");
    assert!(ran.stdout.lines().skip(1).all(|line| rows.contains(line)));
    sandbox.write("kept.csv", ran.stdout.replace('\n', ";pass\n").replacen("pass", "outcome", 1));
    assert_eq!(sandbox.ct("analyze m.txt kept.csv --json").report()["uncovered"], 0);
    sandbox.ct("minimize m.txt r.csv -t 1").says("3 of 27 rows");
}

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
}
pub fn pick(items: &[u8], is_last: bool) -> &[u8] {
    debug_assert!(items.len() > 0);
    let end = items.len() + usize::from(is_last); // Panics inside the standard library.
    items.split_at(end).0
}
pub fn leave(is_abrupt: bool) {
    if is_abrupt {
        std::process::abort(); // Leaves no time to write a profile.
    }
}
#[derive(PartialEq)]
pub struct Price(pub u32);
impl std::fmt::Debug for Price {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, \"{}\", self.0 / 100 + 1 - 1) // Runs only after a failure.
    }
}
pub fn rare(a: u8, b: u8, c: u8) -> Price {
    if [a, b, c] == [3, 2, 1] {
        return Price(0); // In no case.
    }
    Price(1)
}";

const HELPER: &str = "pub fn checked(cost: u32) -> u32 {\n    if cost == 0 {\n        return u32::MAX;\n    }\n    cost\n}";

const TESTS: &str = r#"use ct_runtime::combinatorial;
#[combinatorial(size = [1, 2, 3, 9])]
fn priced(size: u32, fast: bool, safe: bool) {
    if traced::cost(size, fast, safe) > 99 {
        panic!("too dear");
    }
}
#[combinatorial(t = 3, size = [1, 2, 3], LIST)]
fn sound(size: u32, fast: bool, safe: bool) {
    assert!(traced::cost(size, fast, safe) < 99);
    assert_eq!(std::env::var("FROM_CONFIG").unwrap(), "yes");
    assert_eq!(std::env::var("CARGO_PKG_NAME").unwrap(), "traced");
    assert!(std::env::var("RUSTC_WORKSPACE_WRAPPER").is_err());
}
#[combinatorial]
fn picks(is_last: bool) { traced::pick(&[1], is_last); }
#[combinatorial]
fn crashes(is_abrupt: bool) { traced::leave(is_abrupt) }
#[combinatorial(t = 1, a = 0..4, b = 0..4, c = 0..4)]
fn explored(a: u8, b: u8, c: u8) { assert_eq!(traced::rare(a, b, c), traced::Price(1)); }"#;

const CONFIG: &str = "env.FROM_CONFIG = 'yes'\nbuild.build-dir = 'own-build'";

fn traced_crate() -> Sandbox {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        "[package]\nname = 'traced'\nedition = '2024'\n[dependencies]\nhelper.path = '../traced_helper'\n\
         [dev-dependencies]\nct-runtime = {{ path = {:?}, default-features = false }}\n\
         [[test]]\nname = 'unrelated'\nharness = false\n[profile.dev.package.'*']\ndebug = false\n[workspace]",
        workspace.join("ct-runtime")
    );
    let helper = "[package]\nname = 'helper'\nedition = '2024'\n[workspace]";
    Sandbox::new("traced_helper", &[("Cargo.toml", helper), ("src/lib.rs", HELPER)]);
    let lock = std::fs::read_to_string(workspace.join("Cargo.lock")).unwrap();
    let files = [
        ("Cargo.toml", &*manifest),
        ("Cargo.lock", &lock),
        (".cargo/config.toml", CONFIG),
        ("src/lib.rs", LIBRARY),
        ("tests/it.rs", &TESTS.replace("LIST", "")),
        ("tests/unrelated.rs", "fn main() { std::fs::write(\"has-run\", \"\").unwrap() }"),
    ];
    Sandbox::new("traced", &files)
}

/// One test, so that the instrumented dependencies are built once.
#[test]
fn code_coverage_points_at_the_fault_and_trims_the_cases() {
    let sandbox = traced_crate();
    the_first_block_has_the_fault(&sandbox);
    the_text_has_the_source(&sandbox);
    the_kept_cases_have_the_same_coverage(&sandbox);

    let entries = std::fs::read_dir(&sandbox.0).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, [".cargo", "Cargo.lock", "Cargo.toml", "src", "target", "tests"]);
}

fn the_first_block_has_the_fault(sandbox: &Sandbox) {
    let mut faults = vec![
        ("priced", "// The fault."),
        ("priced --all-cases", "// The fault."),
        ("picks", "// Panics inside"),
        ("explored", "// In no case."),
    ];
    if cfg!(target_os = "linux") {
        faults.push(("crashes", "// Leaves no time"));
    }
    for (arguments, fault) in faults {
        let report = sandbox.ct(&format!("suspects --json {arguments}")).exits(1).report();
        let blocks = report["causes"][0]["suspects"].as_array().unwrap();
        let line = 1 + LIBRARY.lines().position(|line| line.contains(fault)).unwrap() as u64;
        let lines = blocks[0]["line"].as_u64().unwrap()..=blocks[0]["end_line"].as_u64().unwrap();
        assert!(lines.contains(&line), "{report}");
        assert!(blocks[0]["source"].as_str().unwrap().contains(fault), "{report}");
        for block in blocks {
            let source = block["source"].as_str().unwrap();
            assert_eq!(block["file"], "src/lib.rs");
            assert!(!source.contains("assert") && !source.contains("after a failure"), "{source}");
        }
    }
}

fn the_text_has_the_source(sandbox: &Sandbox) {
    sandbox
        .ct("suspects --deps priced")
        .says("suspects for size = 9, fast = true (proven)")
        .says("cost = 0; // The fault.")
        .says("return u32::MAX;");
    sandbox.ct("suspects sound").exits(0);
    sandbox.ct("suspects nothing").exits(2).says("no `#[combinatorial]` test was selected");
}

fn the_kept_cases_have_the_same_coverage(sandbox: &Sandbox) {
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

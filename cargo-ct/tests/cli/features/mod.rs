//! `cargo ct features`, on small crates that depend on nothing published.

mod conditions;
mod false_greens;
mod workflows;

use std::collections::BTreeSet;

use crate::sandbox::{Ran, Sandbox};

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = {name:?}\nversion = \"1.0.0\"\nedition = \"2021\"\n{rest}\n")
}

/// A package with `rest` in its manifest, beside a package `x` with a feature `feat` that gives `x::f`.
fn package(name: &str, rest: &str, source: &str) -> Sandbox {
    let files = [
        ("Cargo.toml", &*manifest(name, &format!("{rest}\n[workspace]\nexclude = [\"x\"]"))),
        ("src/lib.rs", source),
        ("x/Cargo.toml", &manifest("x", "[features]\nfeat = []\nbad = []\n[workspace]")),
        (
            "x/src/lib.rs",
            "#[cfg(feature = \"feat\")] pub fn f() {}\n#[cfg(feature = \"bad\")] compile_error!(\"no\");",
        ),
    ];
    Sandbox::new(name, &files)
}

fn features(names: &str) -> String {
    names.split(' ').fold("[features]\n".into(), |table, name| format!("{table}{name} = []\n"))
}

/// The features of each planned build.
fn plan(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ran = sandbox.ct(&format!("features --list {arguments}"));
    ran.exits(0)
        .stdout
        .lines()
        .map(|line| line.split_once("--features ").map_or("", |(_, list)| list).to_owned())
        .collect()
}

/// Every valid combination.
fn all(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(plan(sandbox, &format!("-t 20 {arguments}"))))
}

#[test]
fn a_broken_combination_is_named_once_with_its_error_and_a_replay() {
    let source =
        "#[cfg(feature = \"std\")] fn make() {}\n#[cfg(feature = \"alloc\")] pub fn f() { make() }";
    let sandbox = package(
        "broken",
        &(features("alloc a b c") + "default = [\"std\"]\nstd = [\"alloc\"]"),
        source,
    );
    let before = sandbox.read("Cargo.toml");
    let ran = sandbox.ct("features");
    ran.exits(1).says("fails when   `alloc` is on and `std` is off").says("[1/");
    assert_eq!(ran.stdout.matches("error[E0425]").count(), 1);
    sandbox.paste(ran.stdout.split("replay: ").nth(1).unwrap().trim()).exits(101).says("E0425");
    assert_eq!(sandbox.read("Cargo.toml"), before);

    let quick = sandbox.ct("features --json --fail-fast check --locked");
    assert_eq!(quick.causes(), ["build: alloc=on std=off"]);
    assert_eq!(quick.report()["failed"], 1);
    assert!(quick.report()["uncovered"].as_u64() > Some(0));
    Ran::of(sandbox.ct_command("features --only a").env("GITHUB_ACTIONS", "true"))
        .exits(0)
        .says("::group::[2/2] ok: broken with a");
}

/// The error is a dependency's `compile_error!`, so none of its words are the compiler's.
#[test]
fn the_report_of_a_build_cause_reads_as_pinned() {
    let rest = r#"[features]
a = []
b = []
alloc = ["x/bad"]
std = ["alloc", "x/feat"]
default = ["std"]
[dependencies]
x.path = "x""#;
    let dependency = r#"#[cfg(feature = "feat")] pub fn f() {}
#[cfg(all(feature = "bad", not(feature = "feat")))]
compile_error!("`bad` needs `feat`");"#;
    let sandbox = package("pinned_build", rest, "");
    sandbox.write("x/src/lib.rs", dependency);
    let report = sandbox.ct("features").exits(1).stdout.replace('\\', "/");
    assert_eq!(report, include_str!("../../reports/features_build.txt"));
}

#[test]
fn the_report_of_guards_reads_as_pinned() {
    let source = r#"#[cfg(all(feature = "a", any(feature = "b", feature = "c")))]
compile_error!("`a` goes alone");
#[cfg(not(any(feature = "a", feature = "b", feature = "c")))]
compile_error!("pick one");"#;
    let sandbox = package("pinned_guards", &(features("a b c") + "default = [\"a\"]"), source);
    let report = sandbox.ct("features").exits(1).stdout.replace('\\', "/");
    assert_eq!(report, include_str!("../../reports/features_guards.txt"));
}

#[test]
fn a_cause_may_have_many_features_off() {
    let source = "#[cfg(any(feature = \"a\", feature = \"b\", feature = \"c\", feature = \"d\"))] fn g() {}\n#[cfg(feature = \"e\")] pub fn f() { g() }";
    assert_eq!(
        package("sparse", &features("a b c d e f"), source).ct("features --json").causes(),
        ["build: a=off b=off c=off d=off e=on"]
    );
}

#[test]
fn implications_cycles_and_defaults_shape_the_plan() {
    let sandbox = package(
        "implied",
        "[features]\ndefault = [\"std\"]\nstd = [\"alloc\"]\nalloc = []\nyin = [\"yang\"]\nyang = [\"yin\"]",
        "",
    );
    assert_eq!(all(&sandbox, ""), ["", "alloc", "alloc,yang", "std", "std,yang", "yang"]);
    assert_eq!(plan(&sandbox, "")[..3], ["", "std", "std,yang"]);
    assert_eq!(all(&sandbox, "--only std"), ["", "std"]);
    assert_eq!(all(&sandbox, "--skip alloc"), ["", "yang"]);
    // No build may keep the defaults, or name them where none are declared.
    package("no_defaults", &features("a"), "").ct("features").exits(0).says("2 of 2 cases passed");
}

#[test]
fn optional_dependencies_follow_cargos_rules() {
    let with = |name, table| {
        package(
            name,
            &format!(
                "[dependencies]\nx = {{ path = \"x\", optional = true }}\n[features]\n{table}"
            ),
            "",
        )
    };
    assert_eq!(all(&with("implicit", ""), ""), ["", "x"]);
    assert_eq!(all(&with("hidden", "a = [\"dep:x\"]"), ""), ["", "a"]);
    assert_eq!(
        all(&with("strong", "a = [\"x/feat\"]\nx = [\"dep:x\", \"b\"]\nb = []"), ""),
        ["", "a", "b", "x"]
    );
    let weak = with("weak", "a = [\"x?/feat\"]");
    assert_eq!(all(&weak, ""), ["", "a", "a,x", "x"]);
    assert_eq!(weak.ct("features --json").exits(0).report()["notes"], serde_json::json!([]));
}

#[test]
fn dev_dependencies_that_can_hide_a_broken_library_are_said() {
    let rest = "[dependencies]\nx.path = \"x\"\n[dev-dependencies]\nx = { path = \"x\", features = [\"feat\"] }\n[features]\na = [\"x/feat\"]";
    let sandbox = package("hiding", rest, "pub fn f() { x::f() }");
    assert_eq!(sandbox.ct("features --json").causes(), ["build: a=off"]);
    sandbox
        .ct("features check --all-targets")
        .exits(0)
        .says("can hide a broken library; run plain `check` too");
}

#[test]
fn features_that_cargo_adds_unasked_are_said() {
    let rest = features("a b") + "default = [\"a\"]\n[dev-dependencies]\nselfish.path = \".\"";
    let ran = package("selfish", &rest, "").ct("features test --lib");
    ran.exits(0).says("cargo built `a` although that was not asked for");
}

#[test]
fn a_workspace_goes_package_by_package_under_either_resolver() {
    for edition in ["2018", "2021"] {
        let root = manifest(
            "root",
            "[dependencies]\nm = { path = \"m\", features = [\"a\"] }\n[workspace]",
        )
        .replace("2021", edition);
        let member = manifest("m", &(features("a") + "default = [\"a\"]"));
        let source = "#[cfg(feature = \"a\")] fn g() {}\npub fn f() { g() }";
        let sandbox = Sandbox::new(
            edition,
            &[
                ("Cargo.toml", &root),
                ("src/lib.rs", ""),
                ("m/Cargo.toml", &member),
                ("m/src/lib.rs", source),
            ],
        );
        let ran = sandbox.ct("features --workspace --json");
        assert_eq!(ran.exits(1).causes(), ["build: a=off"]);
        assert_eq!(ran.reports().len(), 2);
        assert_eq!(sandbox.ct("features -p m --json").causes(), ["build: a=off"]);
        sandbox.ct("features -p n").exits(2).says("no package `n`");
    }
}

#[test]
fn a_build_that_skips_every_target_is_no_pass() {
    let sandbox = package(
        "required",
        &(features("a b")
            + "[[bin]]\nname = \"it\"\npath = \"it.rs\"\nrequired-features = [\"a\"]"),
        "",
    );
    std::fs::remove_file(sandbox.0.join("src/lib.rs")).unwrap();
    sandbox.write("it.rs", "fn main() {}");
    assert_eq!(sandbox.ct("features --json").exits(0).report()["skipped"], 2);
    sandbox.ct("features --skip a").exits(1).says("nothing was tested");
}

#[test]
fn failed_tests_are_kept_apart_by_their_names() {
    let source = "#[test] fn one() { assert!(!cfg!(feature = \"a\")) }\n#[test] fn two() { assert!(!cfg!(feature = \"b\")) }";
    let sandbox = package("tested", &features("a b c"), source);
    let has_nextest =
        Ran::of(sandbox.command("cargo").args(["nextest", "--version"])).code == Some(0);
    for words in ["test --lib", "nextest run"].into_iter().take(1 + usize::from(has_nextest)) {
        assert_eq!(
            sandbox.ct(&format!("features --json {words}")).says("failed: one").causes(),
            ["test: a=on", "test: b=on"]
        );
    }
}

#[test]
fn a_failure_that_is_not_about_features_stops_at_once() {
    let sandbox = package("wrong", &features("a b"), "");
    for words in [
        "check --bogus",
        "check --target no-such-target",
        "test --lib -- --bogus",
        "no-such-subcommand",
    ] {
        let ran = sandbox.ct(&format!("features {words}"));
        assert!(
            !ran.exits(2).says("not because of the features").stderr.contains("[1/"),
            "{words}"
        );
    }
    sandbox.ct("features check --features a").exits(2).says("would undo the plan");
    sandbox.ct("features clippy --fix").exits(2).says("would rewrite the sources");
    package("offline", "[dependencies]\nno-such-crate-anywhere = \"1\"", "")
        .ct("features")
        .exits(2)
        .says("no-such-crate-anywhere");
}

const GUARDED: &str = r#"#![cfg_attr(all(feature = "night", feature = "a"), feature(never_type))]
#[cfg(any(all(feature = "a", feature = "b"), all(feature = "a", feature = "c"), all(feature = "b", feature = "c")))]
compile_error!("pick one");
#[cfg(all(any(unix, windows), not(any(feature = "a", feature = "b", feature = "c"))))]
compile_error!("pick at least one");
"#;

#[test]
fn guards_are_listed_with_the_lines_that_declare_them() {
    let sandbox = package("guarded", &(features("a b c night") + "default = [\"a\"]"), GUARDED);
    let ran = sandbox.ct("features --json");
    let guards = [
        "guard: a=off b=off c=off",
        "guard: a=on b=on",
        "guard: a=on c=on",
        "guard: b=on c=on",
        "nightly: a=on night=on",
    ];
    assert_eq!(ran.exits(1).causes(), guards);
    sandbox.ct("features --allow-guards").exits(0);

    let note = ran.report()["notes"][0].as_str().unwrap().to_owned();
    sandbox.write(
        "Cargo.toml",
        format!(
            "{}[package.metadata.ct]\n{}",
            sandbox.read("Cargo.toml"),
            note.split_once('\n').unwrap().1
        ),
    );
    assert_eq!(all(&sandbox, ""), ["a", "b", "b,night", "c", "c,night"]);
    sandbox.ct("features").exits(0);
}

#[test]
fn guards_mask_nothing_and_are_not_allowed_where_they_stop_everyone() {
    let bug =
        format!("{GUARDED}#[cfg(all(feature = \"c\", feature = \"night\"))] pub fn f() {{ g() }}");
    let ran = package("masking", &(features("a b c night") + "default = [\"a\"]"), &bug)
        .ct("features --allow-guards --json");
    assert_eq!(ran.exits(1).causes()[0], "build: c=on night=on");
    package("by_default", &features("a b c night"), GUARDED)
        .ct("features --allow-guards")
        .exits(1)
        .says("the default features run into one");
    package("always", &features("a"), "compile_error!(\"never\");")
        .ct("features --allow-guards")
        .exits(1)
        .says("fails for every row tried");
}

#[test]
fn a_guard_is_believed_only_as_far_as_a_build_bears_it_out() {
    let sandbox = package("nested", &features("a b c"), "#[cfg(feature = \"b\")] mod inner;");
    sandbox.write("src/inner.rs", "#[cfg(feature = \"a\")] compile_error!(\"not both\");");
    assert_eq!(sandbox.ct("features --json").causes(), ["guard: a=on b=on"]);
    sandbox.write("src/lib.rs", "#[cfg(not(feature = \"b\"))] mod inner;\n#[cfg(all(feature = \"a\", feature = \"b\", feature = \"c\"))] fn f() { g() }");
    assert_eq!(
        sandbox.ct("features --json --allow-guards").exits(1).causes(),
        ["build: a=on c=on", "guard: a=on b=off"]
    );
    // What the source does not tell, the feature alone does.
    let source = "#![cfg_attr(all(feature = \"a\", any(unix, windows)), feature(never_type))]";
    let ran = package("alone", &features("a b c d e"), source).ct("features --json --allow-guards");
    assert_eq!(ran.exits(0).causes(), ["nightly: a=on"]);
    assert!(ran.report()["failed"].as_u64().unwrap() <= 3);
    // A dependency's guard means that a feature was not forwarded, which is a bug.
    let forwarded =
        package("forwarded", "[dependencies]\nx.path = \"x\"\n[features]\na = [\"x/bad\"]", "");
    assert_eq!(forwarded.ct("features --json --allow-guards").exits(1).causes(), ["build: a=on"]);
}

#[test]
fn the_manifest_declares_what_is_valid() {
    let with = |table: &str| {
        package("declared", &format!("{}[package.metadata.ct]\n{table}", features("a b c")), "")
    };
    let cases: [(&str, &[&str]); 8] = [
        ("skip = [\"a\"]", &["", "b", "b,c", "c"]),
        ("always = [\"a\"]", &["a", "a,b", "a,b,c", "a,c"]),
        ("groups = [[\"a\", \"b\"]]", &["", "a,b", "a,b,c", "c"]),
        ("mutually_exclusive = [\"a\", \"b\", \"c\"]", &["", "a", "b", "c"]),
        ("at-least-one-of = [[\"a\", \"b\"]]\nskip = [\"c\"]", &["a", "a,b", "b"]),
        ("requires = [[\"a\", \"b\", \"c\"]]", &["", "a,b,c", "b", "b,c", "c"]),
        ("exclude = [[\"a\"], []]\nskip = [\"c\"]", &["a,b", "b"]),
        ("forbid = [[\"a\", \"!b\"]]\n[workspace.metadata.ct]\nskip = [\"c\"]", &["", "a,b", "b"]),
    ];
    for (table, valid) in cases {
        assert_eq!(all(&with(table), ""), valid, "{table}");
    }
    with("Skip = []").ct("features").exits(2).says("`Skip` is no key; did you mean `skip`?");
    with("skip = [\"A\"]").ct("features").exits(2).says("no feature `A`; did you mean `a`?");
    with("skip = \"a\"").ct("features").exits(2).says("must be a list");
    with("skip = [\"a\"]\nat-least-one-of = [[\"a\"]]")
        .ct("features")
        .exits(2)
        .says("no combination");
}

#[test]
fn shards_and_the_matrix_hold_the_plan() {
    let sandbox = package("sharded", &features("a b c d e"), "");
    let whole = plan(&sandbox, "");
    let shards = [1, 2, 3].map(|number| plan(&sandbox, &format!("--shard {number}/3"))).concat();
    assert_eq!(BTreeSet::from_iter(&shards), BTreeSet::from_iter(&whole));
    assert_eq!(shards.len(), whole.len());

    let matrix = sandbox.ct("features --format github").report();
    let jobs = matrix["include"].as_array().unwrap();
    let in_matrix: Vec<&str> = jobs.iter().map(|job| job["features"].as_str().unwrap()).collect();
    assert_eq!(in_matrix, whole);
}

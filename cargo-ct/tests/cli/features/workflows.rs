//! What the jobs of cargo-hack and cargo-all-features need.

use super::{all, features, manifest, package, plan};
use crate::sandbox::Sandbox;

#[test]
fn packages_are_selected_by_patterns_and_exclusions() {
    let sandbox = Sandbox::new(
        "selected",
        &[("Cargo.toml", "workspace = { members = ['p/*'], resolver = '2' }")],
    );
    for (name, rest) in [("app-a", &*features("x")), ("app-b", ""), ("bench", "publish = false")] {
        sandbox.write(&format!("p/{name}/Cargo.toml"), manifest(name, rest));
        sandbox.write(&format!("p/{name}/src/lib.rs"), "");
    }
    let selected = |options: &str| {
        let matrix =
            sandbox.ct(&format!("features --format github --features x {options}")).report();
        let jobs = matrix["include"].as_array().unwrap().iter();
        let names = jobs.map(|job| format!("{}:{}", job["package"], job["features"]));
        names.collect::<Vec<_>>().join(" ").replace('"', "")
    };
    assert_eq!(selected("--all"), "app-a:x app-b: bench:");
    assert_eq!(selected("--all --ignore-private"), "app-a:x app-b:");
    assert_eq!(selected("--workspace --exclude *-b --exclude gone"), "app-a:x bench:");
    assert_eq!(selected("-p app-* -p app-a"), "app-a:x app-b:");
    sandbox.ct("features --all --exclude *").exits(2).says("every selected package is left out");
    sandbox.ct("features -p bench --features x").exits(2).says("no feature `x`");
}

#[test]
fn features_may_be_on_in_every_build() {
    let rest = features("a b c")
        + "[dependencies]\nx.path = \"x\"\n[package.metadata.ct]\nalways = [\"c\"]";
    let sandbox = package("constant", &rest, "pub use x::f;");
    assert_eq!(all(&sandbox, "--features a"), ["a,b,c", "a,c"]);
    assert_eq!(all(&sandbox, "--skip c,b"), ["", "a"]);
    sandbox.ct("features --features a,x/feat").exits(0).says("2 of 2 cases passed");
    sandbox.ct("features --features a --skip a").exits(2).says("both");
}

#[test]
fn an_excluded_feature_may_still_be_implied_and_a_skipped_one_may_not() {
    let sandbox = package("excluded", &(features("a") + "b = [\"a\"]\ndefault = [\"a\"]"), "");
    assert_eq!(all(&sandbox, "--exclude-features a"), ["", "b", "b,default", "default"]);
    assert_eq!(all(&sandbox, "--exclude-features a,default"), ["", "b"]);
    sandbox.ct("features --skip a").exits(0).says("1 of 1 case passed").says("no build had `b`");
}

#[test]
fn depth_adds_every_exact_set() {
    let sandbox = package("deep", &features("a b c d e f"), "");
    let sizes: Vec<usize> =
        plan(&sandbox, "--depth 2 -t 1").iter().map(|list| list.len().div_ceil(2)).collect();
    assert_eq!(
        [0, 1, 2, 3].map(|size| sizes.iter().filter(|&&it| it == size).count()),
        [1, 6, 15, 0]
    );
}

#[test]
fn groups_overlap_and_the_defaults_are_built() {
    let rest = features("aws alias fips")
        + "default = [\"aws\"]\n[package.metadata.ct]\ngroups = [[\"aws\", \"alias\"], [\"fips\", \"aws\"]]";
    let source = "#[cfg(all(feature = \"aws\", not(any(feature = \"alias\", feature = \"fips\"))))] fn f() { g() }";
    let sandbox = package("overlapping", &rest, source);
    let planned = plan(&sandbox, "");
    for set in ["", "default", "alias,aws", "aws,fips"] {
        assert!(planned.contains(&set.to_owned()), "{set} is not in {planned:?}");
    }
    sandbox.ct("features").exits(1).says("--features default");
}

#[test]
fn the_table_of_cargo_all_features_is_honoured() {
    let with = |table: &str| {
        let rest = format!(
            "{}full = [\"a\", \"b\"]\n[package.metadata.cargo-all-features]\n{table}",
            features("a b __c")
        );
        package("all_features", &rest, "")
    };
    let cases: [(&str, &[&str]); 4] = [
        ("denylist = [\"a\", \"gone\"]", &["", "b", "full"]),
        ("allowlist = [\"a\", \"__c\"]", &["", "__c", "__c,a", "a"]),
        ("skip_feature_sets = [[\"a\", \"b\"]]", &["", "a", "b", "full"]),
        ("always_include_features = [\"a\"]", &["a", "a,b", "full"]),
    ];
    for (table, valid) in cases {
        assert_eq!(all(&with(table), ""), valid, "{table}");
    }
    assert_eq!(with("max_combination_size = 2").ct("features --json").report()["t"], 2);
    with("skip_package = true").ct("features").exits(2).says("skip_package");
    with("denylist = \"a\"").ct("features").exits(2).says("cargo-all-features");
}

#[test]
fn an_option_in_the_wrong_place_or_of_another_tool_is_told_what_to_be() {
    let sandbox = package("misplaced", &features("a"), "");
    sandbox.ct("features --all check").exits(0);
    sandbox.ct("features --locked --list").exits(2).says("put `--list` right after");
    for (words, advice) in [
        ("--each-feature check", "give `-t 1`"),
        ("check --feature-powerset", "`--depth N`"),
        ("build --group-features a,b", "use `groups`"),
        ("--rust-version build", "ct cannot do that"),
        ("check --depth 2", "put `--depth` right after `cargo ct features`"),
        ("--dept 2 check", "did you mean `--depth`?"),
        ("--target x check", "put it after `check`"),
        ("+nightly check", "cargo +nightly ct features"),
    ] {
        sandbox.ct(&format!("features {words}")).exits(2).says(advice);
    }
}

#[test]
fn a_member_with_nothing_to_check_is_left_out_of_a_workspace() {
    let sandbox = Sandbox::new(
        "only_examples",
        &[("Cargo.toml", "workspace = { members = ['app', 'demos'], resolver = '2' }")],
    );
    sandbox.write("app/Cargo.toml", manifest("app", ""));
    sandbox.write("app/src/lib.rs", "");
    sandbox.write("demos/Cargo.toml", manifest("demos", ""));
    sandbox.write("demos/examples/demo.rs", "fn main() { broken }");
    sandbox.ct("features --all").exits(0).says("demos is left out").says("app: 1 of 1 case passed");
    sandbox.ct("features --all check --all-targets").exits(1).says("demos: 1 of 1 case failed");
    sandbox.ct("features -p demos").exits(1).says("nothing was tested");
}

//! The plan has the least sets and the gaps of the source's conditions.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{features, package, plan};
use crate::sandbox::Sandbox;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

/// A set of those features, a bit for each.
type Set = u32;

/// A predicate, with its truth for each set.
struct Predicate {
    text: String,
    truths: Vec<bool>,
}

fn random_predicate(depth: usize, random: &mut Xoshiro256PlusPlus) -> Predicate {
    let sets = 0..1 << NAMES.len();
    let form = if depth == 0 { 0 } else { random.random_range(0..6) };
    if form < 2 {
        let feature = random.random_range(0..NAMES.len());
        let truths = sets.map(|set: usize| set >> feature & 1 == 1).collect();
        return Predicate { text: format!("feature = {:?}", NAMES[feature]), truths };
    }
    let [left, right] = [(); 2].map(|()| random_predicate(depth - 1, random));
    let (text, truth): (String, fn(bool, bool) -> bool) = match form {
        2 => (format!("not({})", left.text), |left, _| !left),
        3 => (format!("any({}, {})", left.text, right.text), |left, right| left || right),
        _ => (format!("all({}, {})", left.text, right.text), |left, right| left && right),
    };
    Predicate { text, truths: sets.map(|set| truth(left.truths[set], right.truths[set])).collect() }
}

/// `g` implies `a`, and `a` implies `b`.
fn closure(mut set: Set) -> Set {
    set |= set >> 6 & 1;
    set | (set & 1) << 1
}

fn planned_sets(sandbox: &Sandbox) -> BTreeSet<Set> {
    let set_of = |list: &String| {
        let on = (0..NAMES.len()).filter(|&bit| list.split(',').any(|name| name == NAMES[bit]));
        closure(on.map(|bit| 1 << bit).sum())
    };
    plan(sandbox, "-t 1").iter().map(set_of).collect()
}

#[test]
fn every_least_set_and_every_gap_is_planned() {
    let valid: BTreeSet<Set> = (0..1 << NAMES.len()).map(closure).collect();
    let table = features("b c d e f") + "a = [\"b\"]\ng = [\"a\"]";
    let sandbox = package("random_conditions", &table, "");
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..25 {
        let mut source = String::new();
        let mut conditions: Vec<BTreeSet<Set>> = Vec::new();
        for number in 0..5 {
            let [outer, inner] = [(); 2].map(|()| random_predicate(2, &mut random));
            source += &format!(
                "#[cfg({})] mod m{number} {{ #[cfg({})] fn f() {{}} }}\n",
                outer.text, inner.text
            );
            let mut sets = valid.clone();
            for predicate in [outer, inner] {
                sets.retain(|&set| predicate.truths[set as usize]);
                conditions.push(sets.clone());
            }
        }
        sandbox.write("src/lib.rs", &source);
        let planned = planned_sets(&sandbox);
        let is_planned = |sets: BTreeSet<Set>| sets.is_empty() || !sets.is_disjoint(&planned);
        for first in &conditions {
            for &set in first {
                let is_least = first.iter().all(|&other| other == set || other & set != other);
                assert!(!is_least || planned.contains(&set), "{set:b} of\n{source}");
            }
            for second in &conditions {
                assert!(is_planned(first - second) && is_planned(first & second), "{source}");
            }
        }
    }
}

/// Whether the plan for `files` has a build of exactly `a` and `b`, which only the source can ask for.
fn plans_the_pair(files: &[(&str, &str)], arguments: &str) -> bool {
    let sandbox = package("written", &features("a b c d e f g h"), "");
    for (path, text) in files {
        sandbox.write(path, text.replace("$A", "feature = \"a\"").replace("$B", "feature = \"b\""));
    }
    let ran = sandbox.ct(&format!("features --why -t 1 {arguments}"));
    ran.exits(0).stdout.contains("--features a,b ")
}

#[test]
fn conditions_are_read_however_they_are_written() {
    let inner = "#[cfg($B)] fn f() {}";
    let libraries = [
        "#[cfg($A)] impl<T, U> X for Y<T, U> where T: A, U: B { #[cfg($B)] fn f() {} }",
        "#[cfg($A)] pub(crate) struct S<T, U> { t: T, #[cfg($B)] u: U }",
        "fn f() { match 1 { #[cfg($A)] S { x } => { #[cfg($B)] g(); } _ => {} } }",
        "fn f() { #[cfg($A)] let x = if y { 1 } else { #[cfg($B)] g(); 2 }; }",
        "#[cfg($A)] #[cfg_attr($B, derive(Debug))] struct S;",
        "#[cfg($A)] fn f() -> bool { cfg!($B) }",
        "mod m { #![cfg($A)] #[cfg($B)] fn f() {} }",
        "#[cfg($A)] mod inner;",
        "#[cfg_attr($A, path = \"inner.rs\")] mod other;",
        "#[cfg($A)] include!(\"inner.rs\");",
        "cfg_if::cfg_if! { if #[cfg(not($A))] {} else if #[cfg($B)] { fn f() {} } }",
        "cfg_select! { not($A) => {} _ => { mod inner; } }",
        "macro_rules! with_a { ($($item:item)*) => { $(#[cfg($A)] $item)* } } with_a! { mod inner; }",
        "with_a! { mod inner; }
         macro_rules! with { (#![$meta:meta] $($item:item)*) => { $(#[cfg($meta)] $item)* } }
         macro_rules! with_a { ($($item:item)*) => { with! { #![$A] $($item)* } } }",
        "macro_rules! make { ($x:ident, $y:ty) => { #[cfg($B)] fn $x() {} } } #[cfg($A)] make!(f, u8);",
        "\u{feff}#[cfg(all(any(unix, windows), $A))]\r\nmod inner;\r\n",
    ];
    for library in libraries {
        assert!(
            plans_the_pair(&[("src/lib.rs", library), ("src/inner.rs", inner)], ""),
            "{library}"
        );
    }
    let nested = [
        ("src/lib.rs", "#[cfg($A)] mod x;"),
        ("src/x.rs", "mod y { mod z; }"),
        ("src/x/y/z/mod.rs", inner),
    ];
    assert!(plans_the_pair(&nested, ""));
    let script = "fn main() { cfg_aliases! { both: { all($A, $B) } } }";
    assert!(plans_the_pair(&[("src/lib.rs", "#[cfg(both)] fn f() {}"), ("build.rs", script)], ""));

    for unbuilt in
        ["#[cfg(all($A, target_os = \"none\"))] mod inner;", "#[cfg($A)] fn g() {} mod inner;"]
    {
        let files =
            [("src/lib.rs", unbuilt), ("src/inner.rs", "#[cfg(all($B, not($B)))] fn f() {}")];
        assert!(!plans_the_pair(&files, ""), "{unbuilt}");
    }
    let for_the_target = [("src/lib.rs", "#[cfg(all($A, $B, target_os = \"none\"))] fn f() {}")];
    assert!(!plans_the_pair(&for_the_target, ""));
    assert!(plans_the_pair(&for_the_target, "check --target thumbv7m-none-eabi"));
    for tests in [
        ("src/lib.rs", "#[cfg(all(test, $A, $B))] fn f() {}"),
        ("tests/t.rs", "#![cfg(all($A, $B))] fn f() {}"),
    ] {
        assert!(!plans_the_pair(&[tests], ""));
        assert!(
            plans_the_pair(&[tests], "test") && plans_the_pair(&[tests], "check --all-targets")
        );
        assert!(!plans_the_pair(&[tests], "--no-singles test"));
    }
}

#[test]
fn a_bug_that_only_a_least_set_shows_is_found() {
    let source = r#"#[cfg(any(feature = "server", feature = "http2"))] fn helper() {}
        #[cfg(all(feature = "client", feature = "http1"))] pub fn call() { helper() }"#;
    let sandbox = package("least", &features("client server http1 http2 ffi tracing"), source);
    let ran = sandbox.ct("features --json");
    assert_eq!(ran.exits(1).causes(), ["build: client=on http1=on http2=off server=off"]);
    sandbox
        .ct("features --why")
        .says("client,http1  # a least set of src/lib.rs:2")
        .says("missed 0");
    sandbox.ct("features --why --shard 1/20").says("gaps 4, gaps missed 2");
}

#[test]
fn a_clash_in_a_dependency_is_guessed_from_the_features_that_set_it_up() {
    let rest = features("a b c d e f g h")
        + "one = [\"x/feat\"]\ntwo = [\"x/bad\"]\n[dependencies]\nx.path = \"x\"";
    let sandbox = package("clash", &rest, "");
    let both = r#"#[cfg(all(feature = "feat", feature = "bad"))]"#;
    for (clash, certainty) in
        [("fn f() { g() }", "likely"), ("compile_error!(\"no\");", "declared")]
    {
        sandbox.write("x/src/lib.rs", format!("{both} {clash}"));
        let _ = std::fs::remove_dir_all(sandbox.0.join("target/ct"));
        let ran = sandbox.ct("features --json --allow-guards");
        ran.exits(1).says("[rerun 1] FAILED: clash with one,two\n");
        assert_eq!(ran.causes(), ["build: one=on two=on"]);
        assert_eq!(ran.report()["causes"][0]["certainty"], certainty);
        // The rest of the plan has avoided it.
        assert_eq!(ran.report()["failed"], 1);
    }
}

#[test]
fn a_huge_set_of_features_gets_a_weaker_plan_that_says_so() {
    let names: Vec<String> = (0..200).map(|number| format!("f{number}")).collect();
    let sandbox = package("huge", &features(&names.join(" ")), "");
    let ran = sandbox.ct("features --list --effort 0");
    ran.exits(0)
        .says("200 features are too many to cover every combination of 3, so the plan has `-t 2`");
    sandbox.ct("features --list --depth 3 -t 1").exits(2).says("more than 100000 builds");
}

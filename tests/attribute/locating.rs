//! `locating`: the cases that fail must tell which pair of values is at fault.

use std::collections::BTreeMap;

use ct_runtime::combinatorial;

use crate::rows::{rows, suite};

/// For each pair of values that is in some case, such as `a=0 c=true`, the cases that have it.
fn cases_by_pair(function: &str) -> BTreeMap<String, Vec<usize>> {
    let mut cases: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (case, row) in rows(function).iter().enumerate() {
        let values: Vec<String> =
            ('a'..).zip(row.split(' ')).map(|(name, label)| format!("{name}={label}")).collect();
        for (position, first) in values.iter().enumerate() {
            for second in &values[position + 1..] {
                cases.entry(format!("{first} {second}")).or_default().push(case);
            }
        }
    }
    cases
}

/// The groups of pairs that lie in just the same cases, so that no outcomes tell them apart.
fn confounded_pairs(function: &str) -> Vec<Vec<String>> {
    let mut pairs: BTreeMap<Vec<usize>, Vec<String>> = BTreeMap::new();
    for (pair, cases) in cases_by_pair(function) {
        pairs.entry(cases).or_default().push(pair);
    }
    let mut groups: Vec<_> = pairs.into_values().filter(|group| group.len() > 1).collect();
    groups.sort();
    groups
}

#[combinatorial(locating, a = 0..3, b = 0..3)]
fn located(_a: u8, _b: u8, _c: bool, _d: bool, _e: bool) {}

#[combinatorial(a = 0..3, b = 0..3)]
fn only_covered(_a: u8, _b: u8, _c: bool, _d: bool, _e: bool) {}

#[test]
fn no_two_pairs_lie_in_the_same_cases() {
    let all_pairs = 3 * 3 + 6 * (3 * 2) + 3 * (2 * 2);
    let all_rows = 3 * 3 * 2 * 2 * 2;
    assert_eq!(cases_by_pair("located").len(), all_pairs);
    assert_eq!(confounded_pairs("located"), Vec::<Vec<String>>::new());
    assert!(rows("located").len() < all_rows / 2);
    assert_eq!(suite("located").caveat, None);
}

#[test]
fn a_plain_array_confounds_some_pairs() {
    assert_ne!(confounded_pairs("only_covered"), Vec::<Vec<String>>::new());
}

// Where `a` holds, `b` and `c` are equal, so no row can tell `a && b` from `a && c`.
#[combinatorial(locating, forbid(a && b && !c), forbid(a && !b && c))]
fn tied(_a: bool, _b: bool, _c: bool) {}

#[test]
fn the_caveat_names_the_pairs_that_constraints_tie_together() {
    let tied_pairs = [["a=true b=false", "a=true c=false"], ["a=true b=true", "a=true c=true"]];
    assert_eq!(confounded_pairs("tied"), tied_pairs);
    assert_eq!(
        suite("tied").caveat,
        Some(
            "the constraints make some interactions impossible to tell apart:\n  \
         (_a = true, _b = false) always comes with (_a = true, _c = false)\n  \
         (_a = true, _b = true) always comes with (_a = true, _c = true)"
        )
    );
}

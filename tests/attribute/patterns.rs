//! Constraints see the structure of a value, however it is written.

use ct_runtime::{Values, combinatorial};

use crate::rows::rows;

/// The values with which `function` has a case whose last parameter is `true`.
fn picked(function: &str) -> Vec<String> {
    let rows = rows(function);
    rows.iter().filter_map(|row| row.strip_suffix(" true")).map(str::to_owned).collect()
}

#[derive(Clone, Copy)]
enum Mode {
    Fast(u8),
    Zip { level: u8, dict: bool },
    Slow,
}
use Mode::{Fast, Slow};

#[combinatorial(
    mode = [Mode::Fast(1), Fast(2), Slow, Mode::Zip { level: 1, dict: true }],
    require(hit == matches!(mode, Fast(_))),
)]
fn by_two_paths(mode: Mode, hit: bool) {
    assert_eq!(hit, matches!(mode, Fast(_)));
}

#[combinatorial(limit = [None, Some(1), Option::Some(2)], require(hit == limit.is_some()))]
fn some_by_two_paths(limit: Option<u8>, hit: bool) {
    assert_eq!(hit, limit.is_some());
}

#[test]
fn a_variant_matches_by_any_of_its_paths() {
    assert_eq!(picked("by_two_paths"), ["Fast(2)", "Mode::Fast(1)"]);
    assert_eq!(picked("some_by_two_paths"), ["Option::Some(2)", "Some(1)"]);
}

#[combinatorial(
    value = [
        none: None,
        low: Some((Fast(1), 'a', 0)),
        high: Some((Fast(0x10), 'a', 0)),
        late: Some((Fast(1), 'a', 1)),
        slow: Some((Slow, 'b', 0)),
        dict: Some((Mode::Zip { level: 9, dict: true }, 'b', 0)),
        plain: Some((Mode::Zip { level: 9, dict: false }, 'b', 0)),
    ],
    require(hit == matches!(value, Some((Fast(..16) | Mode::Zip { dict: true, level: 1.. }, .., 0)))),
)]
fn nested(value: Option<(Mode, char, u8)>, hit: bool) {
    let is_match =
        matches!(value, Some((Fast(..16) | Mode::Zip { dict: true, level: 1.. }, .., 0)));
    assert_eq!(hit, is_match);
}

#[combinatorial(limit = [Some(0x10), Some(16), Some(1)], require(hit == (limit == Some(16))))]
fn respelled(limit: Option<u8>, hit: bool) {
    assert_eq!(hit, limit == Some(16));
}

#[test]
fn fields_are_matched_by_their_values() {
    assert_eq!(picked("nested"), ["dict", "low"]);
    assert_eq!(picked("respelled"), ["Some(0x10)", "Some(16)"]);
}

#[derive(Values, Clone, Copy, PartialEq)]
enum Version {
    V1,
    V2,
}

#[combinatorial(require(hit == matches!(version, None | Some(V2))))]
fn named_like_constants(version: Option<Version>, hit: bool) {
    assert_eq!(hit, version != Some(Version::V1));
}

#[test]
fn a_derived_variant_may_look_like_a_constant() {
    assert_eq!(picked("named_like_constants"), ["None", "Some(Version::V2)"]);
}

#[combinatorial(bits = flags[0x1], n = [1, 2], require(bits.contains(&1) == (n == 1)))]
fn numeric_flags(bits: Vec<u8>, n: u8) {
    assert_eq!(bits.contains(&1), n == 1);
}

#[test]
fn a_flag_does_not_capture_an_equal_number() {
    assert_eq!(rows("numeric_flags"), ["off 2", "on 1"]);
}

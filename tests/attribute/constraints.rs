use ct_runtime::{Values, combinatorial};

use crate::rows::{rows, suite};

#[derive(Values, Clone, Copy, PartialEq, PartialOrd)]
enum Size {
    Small,
    Medium,
    Large,
}

#[combinatorial(t = 3, low = 1..=3, high = [0, 2, 3], step = [0, 2], require(low < high && step != 0 && high % step == 0 || step == 0))]
fn arithmetic(low: u8, high: u8, step: u8) {
    assert!(step == 0 || (low, high) == (1, 2));
}

#[combinatorial(require(from <= to), forbid(from == Size::Small && to > Size::Medium))]
fn ordered(from: Size, to: Size) {
    assert!(from <= to);
}

#[combinatorial(size = [1, 2], shift = [-1, 0], require(size as u128 as i128 + shift as i128 > 0))]
fn widened(size: u8, shift: i8) {
    assert_ne!((size, shift), (1, -1));
}

const MAX: u8 = 200;

#[combinatorial(
    t = 3,
    count = [1, 2, 5],
    limit = [None, Some(1), Some(MAX)],
    require(matches!(count, 1..=2) => (limit.is_some() => matches!(limit, Some(MAX)))),
    require(matches!((count, limit), (5, Some(_)) | (1 | 2, _))),
)]
fn patterns(count: u8, limit: Option<u8>) {
    assert!(if count == 5 { limit.is_some() } else { limit != Some(1) });
}

#[combinatorial(
    t = 4,
    text = &["", "abc"],
    width = vec![0, 2, usize::MAX],
    require(text.len() <= width, a | b, !(a & b)),
    forbid(text.is_empty() && (1..5).contains(&width) && a),
)]
fn as_in_rust(text: &str, width: usize, a: bool, b: bool) {
    assert!(text.len() <= width && a != b && !(width == 2 && a));
}

// `a => b` and `b => !c` leave no row with both `a` and `c`, though no constraint says so.
#[combinatorial(require(a => b), require(b => !c))]
fn implied(a: bool, b: bool, c: bool) {
    assert!(!(a && c), "{b}");
}

#[test]
fn constraints_leave_exactly_the_valid_rows() {
    assert_eq!(rows("arithmetic").len(), 9 + 1);
    assert_eq!(rows("as_in_rust").len(), 4 * 2 - 1);
    assert_eq!(rows("widened"), ["1 0", "2 -1", "2 0"]);
    assert_eq!(rows("ordered").len(), 6 - 1);
    assert_eq!(
        rows("patterns"),
        ["1 None", "1 Some(MAX)", "2 None", "2 Some(MAX)", "5 Some(1)", "5 Some(MAX)"]
    );
    assert_eq!(
        rows("implied"),
        ["false false false", "false false true", "false true false", "true true false"]
    );
}

macro_rules! sum_of {
    ($($name:ident)*) => {
        #[combinatorial($($name = 0..=2,)* require(0 $(+ $name)* <= 9))]
        fn long_sum($($name: u8),*) {
            assert!([$($name),*].iter().sum::<u8>() <= 9);
        }
    };
}
sum_of!(a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9);

#[derive(Values, Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Error = 40,
    Warn = 30,
}

#[combinatorial(require(low <= high))]
fn by_discriminant(low: Level, high: Level) {
    assert!(low <= high);
}

#[derive(Clone, Copy)]
enum Mode {
    Fast(#[expect(dead_code)] u8),
    Slow,
}
use Mode::{Fast, Slow};

#[combinatorial(mode = [Mode::Fast(1), Fast(2), Slow], forbid(matches!(mode, Fast(_)) && tls))]
fn mixed_paths(mode: Mode, tls: bool) {
    assert!(!(matches!(mode, Fast(_)) && tls));
}

#[combinatorial(limit = [None, Option::Some(2)], forbid(limit.is_some() && strict))]
fn qualified_some(limit: Option<u8>, strict: bool) {
    assert!(!(limit.is_some() && strict));
}

#[combinatorial(a = [0.1, 0.5], b = [0.2, 0.7], require(a + b > 0.3))]
fn single_precision(a: f32, b: f32) {
    assert!(a + b > 0.3);
}

#[combinatorial(a = [2f64, 3f64], b = [2f64, 3f64], require(a / b <= 1f64))]
fn float_suffixes(a: f64, b: f64) {
    assert!(a / b <= 1f64);
}

#[combinatorial(size = [1, 4 * 1024], forbid(size > 2000 && tls))]
fn computed_value(size: u32, tls: bool) {
    assert!(!(size > 2000 && tls));
}

#[combinatorial(t = 3, level = [1, 2], only_if(zip, level), forbid(trim && level == 1))]
fn idle_level(zip: bool, trim: bool, level: u8) {
    assert!(!(trim && level == 1), "{zip}");
}

#[test]
fn constraints_mean_what_they_do_in_rust() {
    assert_eq!(rows("by_discriminant").len(), 3);
    assert_eq!(rows("mixed_paths").len(), 6 - 2);
    assert_eq!(rows("qualified_some").len(), 4 - 1);
    assert_eq!(rows("single_precision"), ["0.1 0.7", "0.5 0.2", "0.5 0.7"]);
    assert_eq!(rows("float_suffixes"), ["2f64 2f64", "2f64 3f64", "3f64 3f64"]);
    assert_eq!(rows("computed_value").len(), 4 - 1);
    assert_eq!(
        rows("idle_level"),
        ["false false 1", "false true 2", "true false 1", "true false 2", "true true 2"]
    );
}

macro_rules! weighted_sum_of {
    ($($weight:literal $name:ident)*) => {
        #[combinatorial($($name = 0..4,)* require(0 $(+ $weight * $name)* <= 200))]
        fn weighted_sum($($name: u32),*) {
            assert!([$($weight * $name),*].iter().sum::<u32>() <= 200);
        }
    };
}
weighted_sum_of!(
    1 a0 2 a1 3 a2 4 a3 5 a4 6 a5 7 a6 8 a7 9 b0 10 b1 11 b2 12 b3 13 b4 14 b5 15 b6 16 b7
);

/// The time to compile a constraint follows its size.
#[test]
fn a_weighted_sum_stays_small() {
    let model = ct_text::decode_model(suite("weighted_sum").model).unwrap();
    let size = model.constraints[0].nodes().len();
    assert!(size < 12_000, "{size}");
}

#[combinatorial(
    t = 6,
    a = [-3, 0, 5],
    b = [0, 1, 2],
    c = [7, 1],
    d = [2, 4],
    relation = 0..6,
    require(relation == 0 => 2 * a - (b - c) + d + 1 < b * d),
    require(relation == 1 => 2 * a - (b - c) + d + 1 <= b * d),
    require(relation == 2 => 2 * a - (b - c) + d + 1 == b * d),
    require(relation == 3 => 2 * a - (b - c) + d + 1 != b * d),
    require(relation == 4 => 2 * a - (b - c) + d + 1 >= b * d),
    require(relation == 5 => 2 * a - (b - c) + d + 1 > b * d),
)]
fn compared_sums(a: i8, b: i8, c: i8, d: i8, relation: usize) {
    let order = (2 * a - (b - c) + d + 1).cmp(&(b * d));
    let truths =
        [order.is_lt(), order.is_le(), order.is_eq(), order.is_ne(), order.is_ge(), order.is_gt()];
    assert!(truths[relation]);
}

#[test]
fn each_sum_stands_in_three_of_six_relations() {
    assert_eq!(rows("compared_sums").len(), 3 * 3 * 2 * 2 * 3);
}

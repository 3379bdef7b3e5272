use ct_runtime::{Values, combinatorial};

use crate::rows::rows;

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

//! Values that use earlier parameters.

use std::path::PathBuf;

use ct_runtime::combinatorial;

use crate::rows::rows;

#[combinatorial(cap = [1, 4], len = [0, cap - 1, cap, cap + 1], forbid(matches!(len, 0 | 7) && cap == 1), forbid(len > 4 && cap == 1))]
fn cap(cap: usize, len: usize) {
    assert!(len != 0 || cap == 4);
}

#[combinatorial(cap = [1, 2], len = [1, cap, cap + 1], forbid(len == cap && cap == 1))]
fn compared(len: usize, cap: usize) {
    assert!(len != cap || cap == 2);
}

#[combinatorial(fast = [1, 2], mode = [fast: 2, slow: 1], require(mode == fast))]
fn factor_before_label(mode: u8, fast: u8) {
    assert_eq!(mode, fast);
}

#[test]
fn constraints_compute_with_them() {
    let all_but_zero = ["1 cap", "1 cap + 1", "4 0", "4 cap", "4 cap + 1", "4 cap - 1"];
    assert_eq!(rows("cap"), all_but_zero);
    assert_eq!(rows("compared"), ["1 2", "cap + 1 1", "cap + 1 2", "cap 2"]);
}

fn dir() -> PathBuf {
    "base".into()
}

struct Unique(usize);

#[combinatorial(
    dir = [dir(), dir().join("sub")],
    file = [dir.join("a"), dir().join(&dir), dir],
    name = ["a".to_owned()],
    text = [name.as_str(), &format!("{name}{big}")],
    unique = [Unique(3)],
    size = [unique.0, if big { 3 } else { name.len() + 2 }],
    forbid(file == dir && big),
)]
fn cloned(
    dir: PathBuf,
    file: PathBuf,
    name: String,
    text: &str,
    unique: Unique,
    size: usize,
    big: bool,
    #[values(size * 2)] double: usize,
) {
    assert!(file.to_string_lossy().contains(&*dir.to_string_lossy()) && !(file == dir && big));
    assert!(text == name || text == format!("a{big}"));
    assert_eq!((size, double), (unique.0, 6));
}

fn fast() -> u8 {
    1
}

#[combinatorial(n = [Unique(1)], run = [fast], add = [|n: u8| n + 1])]
fn other_meanings(fast: bool, n: Unique, run: fn() -> u8, add: impl Fn(u8) -> u8) {
    assert!(usize::from(add(run())) > n.0 * usize::from(fast));
}

macro_rules! doubled {
    ($sum:expr) => {
        #[combinatorial(first = [$sum * 2], second = [first - $sum])]
        fn keeps_its_grouping(first: u8, second: u8, #[values(2 * $sum)] third: u8) {
            assert_eq!([first, second, third], [8, 4, 8]);
        }
    };
}

doubled!(1 + 3);

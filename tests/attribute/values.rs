use std::collections::BTreeSet;
use std::fmt::Display;

use ct_runtime::*;

use crate::rows::rows;

mod platform {
    #[derive(ct_runtime::Values, Debug, Clone, Copy, PartialEq)]
    pub(crate) enum Os {
        Linux,
        Mac,
        #[cfg(false)]
        Plan9,
    }
}
use platform::Os as System;

#[combinatorial(t = 3, forbid(os == Plan9))]
fn derived(os: System, other: Option<platform::Os>, flag: Option<bool>) {
    assert!(matches!(os, System::Linux | System::Mac), "{other:?} {flag:?}");
}

#[test]
fn enums_and_options_need_no_list() {
    let rows = rows("derived");
    assert_eq!(rows.len(), 2 * 3 * 3);
    assert_eq!(
        (&*rows[0], &*rows[17]),
        ("System::Linux None None", "System::Mac Some(Os::Mac) Some(true)")
    );
}

values!(std::net::Shutdown { Read, Write, Both });

#[combinatorial(order = values!(std::cmp::Ordering { Less, Equal, Greater }), require(how != Both || order == Equal))]
fn foreign(how: std::net::Shutdown, order: std::cmp::Ordering) {
    assert!(how != std::net::Shutdown::Both || order.is_eq());
}

#[test]
fn foreign_enums_have_a_stand_in() {
    assert_eq!(rows("foreign").len(), 7);
}

struct Opaque(u8);

const LIMIT: u8 = 9;

#[combinatorial(
    list = [vec![], vec![1, 2], (0..3).collect()],
    bytes = [&[1], &[1, 2], &"abc".repeat(2).into_bytes()],
    map = [|x| x + 1, u8::reverse_bits],
    boxed = [Box::new(1), Box::new("one")],
    opaque = [Opaque(self::LIMIT), Opaque(super::values::LIMIT - 1)],
)]
fn expressions(
    mut list: Vec<u8>,
    bytes: &[u8],
    map: fn(u8) -> u8,
    boxed: Box<dyn Display>,
    opaque: Opaque,
    _unused: bool,
) {
    list.push(map(opaque.0));
    assert!([9, 10, 16, 144].contains(list.last().unwrap()) && [1, 2, 6].contains(&bytes.len()));
    assert!(["1", "one"].contains(&&*boxed.to_string()));
}

#[combinatorial(t = 1, text = [short: "a", long: &"a".repeat(9)], number = [-1, 0x10, 1 + 2], pair = [( 1,2 ), (3, 4), <_>::default()])]
fn labelled(text: &str, number: i32, pair: (u8, u8)) {
    assert!([1, 9].contains(&text.len()) && [-1, 16, 3].contains(&number) && pair.0 <= pair.1);
}

#[test]
fn a_label_is_the_source_text_unless_one_is_given() {
    let all = rows("labelled").join(" | ");
    for label in
        ["short ", "long ", " -1 ", " 0x10 ", " 1 + 2 ", " (1,2)", " (3, 4)", " <_>::default()"]
    {
        assert!(all.contains(label), "{label} is not in {all}");
    }
}

#[combinatorial(t = 9, signed = -2..1, letter = 'a'..='b')]
fn ranges(signed: i8, letter: char, #[values((1, 2))] (low, high): (u8, u8)) {
    assert!(signed < 1 && letter < 'c' && low < high);
}

#[test]
fn ranges_are_labelled_by_their_members() {
    assert_eq!(rows("ranges")[..3], ["-1 'a' (1, 2)", "-1 'b' (1, 2)", "-2 'a' (1, 2)"]);
    assert_eq!(rows("ranges").len(), 6);
}

#[combinatorial(t = [1, 2], timeout = [3], r#type = [4], mode = [5])]
fn any_name(t: u8, timeout: u8, r#type: u8, _mode: u8) {
    assert!(t < timeout && timeout < r#type);
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Options: u8 {
        const TABLES = 1;
        const MATH = 2;
        const NOTES = 4;
    }
}

#[combinatorial(
    t = 6,
    options = flags[Options::TABLES, Options::MATH, #[cfg(false)] Options::GONE, notes: Options::NOTES],
    set = flags["a"],
    require(Options::MATH => options.contains(Options::TABLES)),
    forbid(notes && "a" || Options::GONE),
)]
fn flagged(options: Options, set: BTreeSet<&str>) {
    assert!(!options.contains(Options::MATH) || options.contains(Options::TABLES));
    assert!(!options.contains(Options::NOTES) || set.is_empty());
}

#[test]
fn each_flag_is_a_factor() {
    assert_eq!(rows("flagged").len(), 3 * 3);
}

#[combinatorial(T = [u8, u64, bytes: Vec<u8>], N = [1, 4], value = [T::default()], forbid(T == bytes && N > 1))]
fn generic<'a, T: Default + PartialEq, const N: usize, const B: bool>(
    value: T,
    #[values("x")] one: &'a str,
    #[values("y")] two: &'a str,
) {
    assert!(value == T::default() && one != two, "{B}");
    assert!(size_of::<[T; N]>() <= 32);
}

#[combinatorial(double = [|x| x * 2, |x| x + x], text = ["ab", String::from("cd")])]
fn own_types<S: AsRef<str>>(double: impl Fn(usize) -> usize, text: S) {
    assert_eq!(double(text.as_ref().len()), 4);
}

#[combinatorial(
    size = [1, #[cfg(test)] 2, #[cfg(not(test))] missing()],
    require(size == missing() => tls),
    require(level == 3 => size == missing()),
    include(size = missing()),
    level = [3, 4],
)]
fn configured(size: u8, tls: bool, level: u8) {
    assert!(size < 3 && level == 4, "{tls}");
}

#[test]
fn cfg_removes_a_value_that_may_still_be_named() {
    assert_eq!(rows("configured"), ["1 false 4", "1 true 4", "2 false 4", "2 true 4"]);
}

#[combinatorial(t = 1, value = ['a', 'A', 'é', '-'], number = [15, -15], text = ["日本", "中国", "a b", "a-b"])]
fn alike_names(value: char, number: i8, text: &str) {
    static SEEN: std::sync::Mutex<BTreeSet<String>> = std::sync::Mutex::new(BTreeSet::new());
    let name = row_name();
    assert!(
        name.starts_with("alike_names-") && name.is_ascii() && !name.contains(['/', ' ']),
        "{value} {number} {text}"
    );
    assert!(SEEN.lock().unwrap().insert(name.to_lowercase()));
}

macro_rules! generated {
    ($name:ident, $ty:ty, $list:expr, $last:expr) => {
        #[combinatorial(number = $list, forbid(number == $last && flag))]
        fn $name(number: $ty, flag: bool, os: System) {
            assert!(number != $last || !flag, "{os:?}");
        }
    };
}
generated!(from_a_macro, u8, [1, 2], 2);

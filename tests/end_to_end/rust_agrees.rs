//! A constraint means what rustc says that it means.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::project::{LIBTEST, Project, RUNNER};

const SEED: u64 = 1;
const FUNCTIONS: usize = 150;

const PRELUDE: &str = "
    #![allow(warnings)]
    use ct_runtime::{Values, combinatorial};
    #[derive(Values, Clone, Copy, PartialEq, PartialOrd, Debug)]
    enum Level { Error = 40, Warn = 30, Info, Trace = -1 }
    #[derive(Clone, Copy, PartialEq, Debug)]
    enum Mode { Fast(u8), Slow, Sized { size: u8 } }
    use Mode::{Fast, Slow};
    type Alias = Mode;
    const FOUR: i64 = 4;
    const SLOW: Mode = Slow;
    const NOTHING: Option<u8> = None;
";

/// A type, values that are awkward to read from tokens, and conditions on `X` and `Y` of that type.
/// `V` in a condition is one of the values of `X`.
struct Kind {
    ty: &'static str,
    values: &'static [&'static str],
    conditions: &'static [&'static str],
}

const FLOAT_CONDITIONS: &[&str] = &[
    "X + Y > 0.3",
    "X + Y == 0.3",
    "X * 3.0 <= Y",
    "X / Y <= 1.0",
    "X == V",
    "X == Y",
    "X != Y",
    "-X < Y",
    "(X as f64) < 0.1",
    "X as f32 == 0.1",
    "X % 0.2 > 0.05",
    "(0.1..0.3).contains(&X)",
    "!(X < Y)",
];

const FLOATS: &[&str] = &[
    "0.1",
    "0.2",
    "0.3",
    "0.1 + 0.2",
    "0.0",
    "-0.0",
    "3.",
    "1e-1",
    "16777217.0",
    "16777216.0",
    "-2.5",
    "0.0 / 0.0",
    "1.0 / 0.0",
    "3 as f32 as _",
];

const KINDS: &[Kind] = &[
    Kind {
        ty: "i64",
        values: &[
            "0",
            "1",
            "4",
            "-7",
            "0x4",
            "0b100",
            "1_000",
            "4 * 1024",
            "1 << 2",
            "(4)",
            "FOUR",
            "-7 / 2",
            "-7 % 4",
            "!0",
            "u8::MAX as i64",
            "b'a' as i64",
            "300u16 as u8 as i64",
            "4i64",
        ],
        conditions: &[
            "X == V",
            "X != V",
            "X == Y",
            "X < Y",
            "X + Y > 4",
            "X - Y * 2 >= 0",
            "X / 3 == Y / 3",
            "X % 3 == -1",
            "X & 4 == 4",
            "X ^ Y > 2",
            "X >> 1 < Y",
            "X as u8 > 100",
            "X as i8 as i64 == X",
            "(1..=4).contains(&X)",
            "matches!(X, ..0 | 4..)",
            "matches!((X, Y), (0..=4, _) | (_, ..1))",
            "X + Y - (1 - 2 * X) + Y < 9",
            "X - Y + 3 + X >= Y - 1",
            "X + X + 1 - Y == Y + 1",
            "X + X + X != Y + Y + 4",
            "-X > Y",
            "X as f32 > 0.5",
            "(X > 0) as u8 + (Y > 0) as u8 == 1",
        ],
    },
    Kind { ty: "f32", values: FLOATS, conditions: FLOAT_CONDITIONS },
    Kind { ty: "f64", values: FLOATS, conditions: FLOAT_CONDITIONS },
    Kind {
        ty: "&'static str",
        values: &[
            r#""""#,
            r#""a""#,
            r#"r"a""#,
            r#""\x61""#,
            r#""é""#,
            r#""Z""#,
            r#""ab""#,
            r#"concat!("a", "b")"#,
        ],
        conditions: &[
            "X == V",
            "X == Y",
            "X < Y",
            "X.len() > 1",
            "X.is_empty()",
            "X.len() == Y.len()",
        ],
    },
    Kind {
        ty: "char",
        values: &["'a'", r"'\x61'", "'Z'", "'é'", r"'\n'", "97 as char", "char::MAX"],
        conditions: &[
            "X == V",
            "X <= Y",
            "matches!(X, 'a'..='z')",
            "X as u8 > 100",
            "X as u32 > 200",
        ],
    },
    Kind {
        ty: "Option<u8>",
        values: &[
            "None",
            "Option::None",
            "NOTHING",
            "Some(2)",
            "Option::Some(2)",
            "Some(0x2)",
            "Some(1 + 1)",
            "Some(9)",
            "None::<u8>",
        ],
        conditions: &[
            "X == V",
            "X != V",
            "X.is_some()",
            "X.is_none()",
            "matches!(X, Some(1..=3))",
            "matches!(X, Some(2))",
            "matches!(X, None | Some(9))",
        ],
    },
    Kind {
        ty: "Mode",
        values: &[
            "Mode::Fast(1)",
            "Fast(1)",
            "Fast(2)",
            "Alias::Fast(2)",
            "Slow",
            "Mode::Slow",
            "SLOW",
            "self::Mode::Slow",
            "Mode::Sized { size: 1 }",
        ],
        conditions: &[
            "X == V",
            "X != V",
            "matches!(X, Fast(_))",
            "matches!(X, Mode::Fast(2..))",
            "matches!(X, Slow)",
            "matches!(X, Mode::Sized { .. })",
        ],
    },
    Kind {
        ty: "Level",
        values: &[],
        conditions: &[
            "X <= Y",
            "X == Y",
            "X > Level::Warn",
            "X != Level::Info",
            "matches!(X, Level::Error | Level::Trace)",
        ],
    },
];

/// A test of `x` and `y` under a random constraint, on one line. With `strict` off, every row is valid.
fn random_test(number: usize, random: &mut Xoshiro256PlusPlus) -> String {
    let Kind { ty, values, conditions } = KINDS.choose(random).unwrap();
    let lists: [Vec<&str>; 2] = std::array::from_fn(|_| {
        let mut list = values.to_vec();
        list.shuffle(random);
        list.truncate(3);
        list
    });
    let mut parts = Vec::new();
    for _ in 0..random.random_range(1..=2) {
        let subject = random.random_range(0..2);
        let condition = conditions.choose(random).unwrap();
        let condition =
            condition.replace('X', ["x", "y"][subject]).replace('Y', ["y", "x"][subject]);
        let value = lists[subject].choose(random).unwrap_or(&"");
        parts.push(format!("({})", condition.replace('V', &format!("({value})"))));
    }
    let constraint = parts.join([" && ", " || ", " ^ ", " == ", " && !"].choose(random).unwrap());

    let [xs, ys] = lists.map(|list| list.join(", "));
    let (arguments, xs, ys) = if values.is_empty() {
        let all = "Level::Error, Level::Warn, Level::Info, Level::Trace";
        (String::new(), all.into(), all.into())
    } else {
        (format!("x = [{xs}], y = [{ys}],"), xs, ys)
    };
    format!(
        "#[combinatorial(t = 3, {arguments} require(strict => {constraint}), narrow(off))] \
         fn f{number}(x: {ty}, y: {ty}, strict: bool) {{ assert!(!strict || {constraint}, \"a forbidden row ran\") }} \
         #[test] fn rust{number}() {{ \
             let (xs, ys): (&[{ty}], &[{ty}]) = (&[{xs}], &[{ys}]); \
             let mut rows = 0; \
             for &x in xs {{ for &y in ys {{ rows += 1 + usize::from({constraint}) }} }} \
             println!(\"f{number} has {{rows}} rows\") \
         }}"
    )
}

/// The lines of the source that have an error.
fn refused_lines(messages: &str) -> Vec<usize> {
    let mut lines = Vec::new();
    for line in messages.lines() {
        let Ok(message) = serde_json::from_str::<Value>(line) else { continue };
        if message["message"]["level"] == "error" {
            let spans = message["message"]["spans"].as_array().unwrap();
            lines.extend(spans.iter().map(|span| span["line_start"].as_u64().unwrap() as usize));
        }
    }
    lines
}

/// Each constraint is refused, or fails its cases before their bodies, or gives just Rust's rows.
#[test]
fn random_constraints_leave_the_rows_that_rustc_allows() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let mut tests: Vec<String> =
        (0..FUNCTIONS).map(|number| random_test(number, &mut random)).collect();
    let source = |tests: &[String]| format!("{}\n{}", PRELUDE.replace('\n', " "), tests.join("\n"));
    let project = Project::new("rust_agrees", &source(&tests));
    let checked = project.cargo("check --test libtest --message-format=json");
    for line in refused_lines(&checked.stdout) {
        tests[line - 2].clear();
    }
    project.set_source(&source(&tests));
    let ran = project.cargo(&format!("{LIBTEST} -- --show-output"));
    ran.says("test result: ").never_says("a forbidden row ran");

    let mut agreed = 0;
    for (number, test) in tests.iter().enumerate().filter(|(_, test)| !test.is_empty()) {
        let prefix = format!("test f{number}::case_");
        let cases: Vec<&str> =
            ran.stdout.lines().filter(|line| line.starts_with(&prefix)).collect();
        if cases.iter().all(|case| case.ends_with("... ok")) {
            let rows = format!("f{number} has {} rows", cases.len());
            assert!(ran.stdout.lines().any(|line| line == rows), "not {rows}: {test}");
            agreed += 1;
        }
    }
    assert!(agreed > FUNCTIONS / 4, "only {agreed} constraints were decided");
}

#[test]
fn a_case_fails_before_its_body_where_the_tokens_misled() {
    let project = Project::new("misread", include_str!("../fixtures/misread.rs"));
    for harness in [LIBTEST, RUNNER] {
        let ran = project.cargo(harness);
        ran.fails().never_says("a forbidden row ran");
        ran.says("a wrong answer to `size == 4`").says("a wrong answer to `low <= high`");
        assert_eq!(ran.causes("in_a_hole"), ["error: pair.0=DEFAULT"]);
        assert_eq!(ran.causes("in_a_derive"), ["error: outer.inner.size=DEFAULT"]);
        for function in ["constant", "expected_to_panic"] {
            assert_eq!(ran.causes(function), ["error: size=DEFAULT"], "{harness}");
        }
    }
}

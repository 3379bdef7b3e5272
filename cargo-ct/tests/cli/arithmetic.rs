//! Arithmetic in the constraints of every format, against brute force.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::models::{generate, valid};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const VALUES: [i64; 3] = [-3, 2, 7];

/// An expression with `[a]` for each name, and its value in each of `rows`.
struct Expression {
    text: String,
    values: Vec<i64>,
}

fn rows() -> Vec<[i64; 4]> {
    (0..81).map(|number: usize| [1, 3, 9, 27].map(|place| VALUES[number / place % 3])).collect()
}

fn atom(rng: &mut Xoshiro256PlusPlus) -> Expression {
    if rng.random_bool(0.3) {
        let number = *[-2, 1, 3, 5].choose(rng).unwrap();
        return Expression { text: number.to_string(), values: vec![number; rows().len()] };
    }
    parameter(rng)
}

fn parameter(rng: &mut Xoshiro256PlusPlus) -> Expression {
    let id = rng.random_range(0..NAMES.len());
    Expression {
        text: format!("[{}]", NAMES[id]),
        values: rows().iter().map(|row| row[id]).collect(),
    }
}

fn apply(left: Expression, sign: &str, right: Expression) -> Expression {
    let compute = |(&a, &b): (&i64, &i64)| match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => a % b,
    };
    let values = left.values.iter().zip(&right.values).map(compute).collect();
    Expression { text: format!("{} {sign} {}", left.text, right.text), values }
}

fn product(rng: &mut Xoshiro256PlusPlus, depth: usize) -> Expression {
    let mut product = atom(rng);
    if depth > 0 && rng.random_bool(0.3) {
        let Expression { text, values } = sum(rng, depth - 1);
        product =
            Expression { text: format!("-({text})"), values: values.iter().map(|n| -n).collect() };
    }
    for _ in 0..rng.random_range(0..2) {
        product = apply(product, ["*", "/", "%"].choose(rng).unwrap(), atom(rng));
    }
    product
}

fn sum(rng: &mut Xoshiro256PlusPlus, depth: usize) -> Expression {
    let mut sum = product(rng, depth);
    for _ in 0..rng.random_range(0..4) {
        sum = apply(sum, ["+", "-"].choose(rng).unwrap(), product(rng, depth));
    }
    sum
}

/// A model with this constraint in PICT's format, and in the two of ACTS.
fn formats(constraint: &str) -> [String; 3] {
    let list = VALUES.map(|value| value.to_string()).join(", ");
    let elements = VALUES.map(|value| format!("<value>{value}</value>")).concat();
    let bare = constraint.replace(['[', ']'], "").replace("<>", "!=");
    let parameter = |name| {
        format!(r#"<Parameter name="{name}" type="0"><values>{elements}</values></Parameter>"#)
    };
    [
        format!("{}{constraint};", NAMES.map(|name| format!("{name}: {list}\n")).concat()),
        format!(
            "[Parameter]\n{}[Constraint]\n{bare}",
            NAMES.map(|name| format!("{name} (int): {list}\n")).concat()
        ),
        format!(
            r#"<System><Parameters>{}</Parameters><Constraints><Constraint text="{}"/></Constraints></System>"#,
            NAMES.map(parameter).concat(),
            bare.replace('<', "&lt;")
        ),
    ]
}

#[test]
fn integers_are_computed_as_rust_does() {
    let mut telling = 0;
    for seed in 0..90 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let left = apply(sum(rng, 1), "+", parameter(rng));
        let right = sum(rng, 1);
        let sign = *["=", "<>", "<", "<=", ">", ">="].choose(rng).unwrap();
        let mut expected = Vec::new();
        for (at, row) in rows().iter().enumerate() {
            let order =
                ["<", "=", ">"][(left.values[at].cmp(&right.values[at]) as i8 + 1) as usize];
            if sign.contains(order) {
                expected.push(row.map(|value| value.to_string()).join(" "));
            }
        }
        expected.sort();
        let model = &formats(&format!("{} {sign} {}", left.text, right.text))[seed as usize % 3];
        if expected.is_empty() {
            generate("integers", model, "").exits(2).says("no combination of values satisfies");
        } else {
            assert_eq!(valid("integers", model, ""), expected, "{model}");
            telling += usize::from(expected.len() < rows().len());
        }
    }
    assert!(telling > 50, "only {telling} constraints tell rows apart");
}

#[test]
fn decimals_are_exact_and_parentheses_may_hold_either_kind() {
    let cases: [(&str, &[&str]); 6] = [
        ("[A] + 0.2 = 0.3;", &["0.1 1", "0.1 3"]),
        ("[N] / 2 = 1;", &["0.1 3", "0.7 3"]),
        ("[N] / 2.0 = 0.5 AND [A] * 10 = 7;", &["0.7 1"]),
        ("(([N] + 1) * 2 > 4 AND ([A]) < 0.5);", &["0.1 3"]),
        ("[A] + [A] + [A] + [N] + 0.05 = 3.15;", &["0.7 1"]),
        ("[N] % 3 NOT IN {0} AND [A] IN {0.10};", &["0.1 1"]),
    ];
    for (constraint, rows) in cases {
        let model = format!("A: 0.1, 0.7\nN: 1, 3\n{constraint}");
        assert_eq!(valid("decimals", &model, ""), rows, "{constraint}");
    }
}

#[test]
fn a_division_by_zero_is_an_error_unless_it_is_ruled_out() {
    let model = "A: 4, 5\nB: 0, 2\nT: x, y\n[T] = \"x\";\n";
    for guarded in ["[B] <> 0 AND [A] % [B] = 0;", "[A] % [B] = 0; [B] > 0;"] {
        assert_eq!(valid("zero", &format!("{model}{guarded}"), ""), ["4 2 x"]);
    }
    for guarded in ["[B] = 0 OR [A] % [B] = 0;", "IF [B] > 0 THEN [A] % [B] = 0;"] {
        assert_eq!(valid("zero", &format!("{model}{guarded}"), ""), ["4 0 x", "4 2 x", "5 0 x"]);
    }
    let errors = [
        ("[A] / [B] = 2 AND [B] <> 0;", "m.txt:5:7: this divisor can be zero"),
        ("[A] + [T] = 2;", "m.txt:5:7: this is text, and no number"),
        ("([A] + 1);", "m.txt:5:2: this is no condition"),
        (&format!("[A]{} = 1;", " * 1e300".repeat(9)), "this takes more than 4096 bits"),
        (&format!("[A]{} = 1;", " + 1".repeat(5_000)), "more than 1000 operators"),
    ];
    for (constraint, error) in errors {
        generate("zero", &format!("{model}{constraint}"), "").exits(2).says(error);
    }
}

#[test]
fn a_sum_of_many_parameters_is_covered() {
    let parameters: String = (0..30).map(|id| format!("P{id}: 0, 1, 2\n")).collect();
    let sum = Vec::from_iter((0..30).map(|id| format!("{} * [P{id}]", id + 1))).join(" + ");
    let ran =
        generate("long_sum", &format!("{parameters}{sum} <= 200;"), "--statistics --effort 0");
    ran.exits(0).says(&format!("{} combinations", 30 * 29 / 2 * 9));
    for line in ran.stdout.lines().skip(1) {
        let terms =
            (1..).zip(line.split('\t')).map(|(weight, cell)| weight * cell.parse::<i32>().unwrap());
        assert!(terms.sum::<i32>() <= 200, "{line}");
    }
}

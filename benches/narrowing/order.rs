//! How soon each order of the cases shows the faults, over simulated versions of a subject.
//!
//! From one version to the next, each fault stays, moves to another value of one of its factors, or
//! gives way to a new one. History is learned from the narrowing of the versions before.

use ct_core::{
    Choice, Generator, History, Model, Narrowing, Options, Outcome, Row, Run, Schema, ValueId,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::models::random_schema;
use crate::subjects::Subject;

const VERSIONS: usize = 6;

/// The chances that a fault stays and that it moves.
const SCENARIOS: [(&str, f64, f64); 4] = [
    ("stay", 1.0, 0.0),
    ("move", 0.0, 1.0),
    ("new", 0.0, 0.0),
    ("a third each", 1.0 / 3.0, 1.0 / 3.0),
];

const ORDERS: [&str; 5] =
    ["random", "array", "sum of chances", "highest chance", "causes, then weighted coverage (ct)"];

fn orders(
    model: &Model,
    history: &History,
    array: &[Row],
    rng: &mut Xoshiro256PlusPlus,
) -> [Vec<Row>; 5] {
    let by = |combine: fn(f64, f64) -> f64| {
        let score = |row: &Row| {
            row.iter()
                .enumerate()
                .map(|(factor, &value)| history.chance(model, Choice { factor, value }))
                .fold(0.0, combine)
        };
        let mut rows = array.to_vec();
        rows.sort_by(|a, b| score(b).total_cmp(&score(a)));
        rows
    };
    let mut shuffled = array.to_vec();
    shuffled.shuffle(rng);
    [
        shuffled,
        array.to_vec(),
        by(|sum, chance| sum + chance),
        by(f64::max),
        history.arrange(model, array.to_vec()),
    ]
}

/// NAPFD = p − ΣTF / (m n) + p / (2 n), and the rows that run before the first failure.
fn measure(rows: &[Row], faults: &[Schema]) -> [f64; 2] {
    let first: Vec<usize> =
        faults.iter().filter_map(|fault| rows.iter().position(|row| fault.is_in(row))).collect();
    let (m, n) = (faults.len() as f64, rows.len() as f64);
    let p = first.len() as f64 / m;
    [
        p - first.iter().map(|at| at + 1).sum::<usize>() as f64 / (m * n) + p / (2.0 * n),
        first.into_iter().min().unwrap_or(rows.len()) as f64,
    ]
}

fn learn(history: &mut History, subject: &Subject, rows: &[Row]) {
    let mut narrowing = Narrowing::new(&subject.model, Options::default()).unwrap();
    rows.iter().for_each(|row| narrowing.tell(row, subject.outcome(row), Run::Case));
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, subject.outcome(&row), Run::Rerun);
    }
    let (passing, failing): (Vec<&Row>, Vec<&Row>) =
        rows.iter().partition(|row| subject.outcome(row) == Outcome::Pass);
    history.learn(&subject.model, &passing, &failing, &narrowing.diagnosis().causes);
}

pub(crate) fn run(subjects: &[Subject], seeds: std::ops::Range<u64>) {
    println!("\n| Faults | {} |\n|---|---|---|---|---|---|", ORDERS.join(" | "));
    for (name, stays, moves) in SCENARIOS {
        let (mut sums, mut count) = ([[0.0; 2]; 5], 0.0);
        for (subject, seed) in
            subjects.iter().flat_map(|subject| seeds.clone().map(move |seed| (subject, seed)))
        {
            let (mut subject, mut history, rng) =
                (subject.clone(), History::default(), &mut Xoshiro256PlusPlus::seed_from_u64(seed));
            let (array, levels) = (
                Generator { seed, ..Generator::default() }.generate(&subject.model).unwrap().rows,
                subject.model.levels(),
            );
            learn(&mut history, &subject, &array);
            for _ in 1..VERSIONS {
                for (fault, _) in &mut subject.faults {
                    let (luck, own) =
                        (rng.random::<f64>(), fault.choices()[rng.random_range(0..fault.degree())]);
                    let other = (usize::from(own.value) + rng.random_range(1..levels[own.factor]))
                        % levels[own.factor];
                    if luck >= stays + moves {
                        *fault = random_schema(rng, &levels, fault.degree());
                    } else if luck >= stays {
                        *fault = fault.with(Choice { value: other as ValueId, ..own });
                    }
                }
                let faults: Vec<Schema> =
                    subject.faults.iter().map(|(fault, _)| fault.clone()).collect();
                let orders = orders(&subject.model, &history, &array, rng);
                // Where no order has a failure, order is not what is lacking.
                if orders[4].iter().any(|row| subject.outcome(row) != Outcome::Pass) {
                    count += 1.0;
                    sums.iter_mut().zip(&orders).for_each(|(sum, rows)| {
                        sum.iter_mut()
                            .zip(measure(rows, &faults))
                            .for_each(|(sum, figure)| *sum += figure)
                    });
                }
                learn(&mut history, &subject, &orders[4]);
            }
        }
        println!(
            "| {name} | {} |",
            sums.map(|[napfd, before]| format!("{:.3}, {:.2}", napfd / count, before / count))
                .join(" | ")
        );
    }
}

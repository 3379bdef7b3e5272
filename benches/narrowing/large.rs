//! The engine's own time where much is known, or a factor has very many values.

use ct_core::{Level, Options, Row, ValueId};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::flags::is_selected;
use crate::play::{all_rows, array, outcome, play};
use crate::relations::Relation;

/// Which rows are the cases.
enum Cases {
    Pairwise,
    All,
    Random(usize),
}

pub(crate) fn run(seed: u64) {
    if !is_selected("large") {
        return;
    }
    println!("\n| Subject | Cases | Reruns | Causes | Status | ms |\n|---|---|---|---|---|---|");
    for (relation, cases) in subjects() {
        let model = &relation.model;
        let levels = model.levels();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut random_row = || -> Row {
            levels.iter().map(|&level| rng.random_range(0..level as ValueId)).collect()
        };
        let cases = match cases {
            Cases::Pairwise => array(model, seed),
            Cases::All => all_rows(&levels),
            Cases::Random(count) => (0..count).map(|_| random_row()).collect(),
        };
        let options = Options { level: Level::Thorough, seed, ..Options::default() };
        let played = play(model, &cases, options, &mut |row| outcome(relation.fails(row))).unwrap();
        println!(
            "| {} | {} | {} | {} | {} | {} |",
            relation.name,
            cases.len(),
            played.diagnosis.reruns,
            played.diagnosis.causes.len(),
            played.diagnosis.status.name(),
            played.time.as_millis()
        );
    }
}

fn subjects() -> Vec<(Relation, Cases)> {
    let relation = |name, levels: &[i64], test: fn(&[i64]) -> bool| {
        let numbers = levels.iter().map(|&level| (0..level).collect()).collect();
        Relation::new(name, numbers, Vec::new(), Box::new(test))
    };
    let two_faults = |n: &[i64]| n[3] == 1 && n[7] >= 1 || n[0] == 0 && n[9] == 2 && n[20] == 1;
    vec![
        (Relation::window(), Cases::All),
        (Relation::window(), Cases::Random(1_000)),
        (relation("half of 1,000 values", &[1_000, 2, 2], |n| n[0] >= 500), Cases::Pairwise),
        (
            relation("every third, with a flag", &[1_000, 2, 2], |n| n[0] % 3 + n[1] == 0),
            Cases::Pairwise,
        ),
        (relation("a sum, in four factors of ten", &[10; 4], |n| n[0] + n[1] > 11), Cases::All),
        (relation("two faults in 30 factors", &[3; 30], two_faults), Cases::Random(10_000)),
        (relation("a < b, of 100 values", &[100, 100], |n| n[0] < n[1]), Cases::All),
        (relation("a < b, of 300 values", &[300, 300, 2], |n| n[0] < n[1]), Cases::Random(10_000)),
        (relation("a < b, of 40, with a flag", &[40, 40, 2], |n| n[0] < n[1]), Cases::Pairwise),
        (
            relation("scattered", &[10; 4], |n| {
                n.iter().fold(7, |h, v| (h * 31 + v) * 7919 % 10_007) % 5 == 0
            }),
            Cases::All,
        ),
    ]
}

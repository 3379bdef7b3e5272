//! How soon each order of the cases shows the faults, over simulated versions of a subject.
//!
//! From one version to the next, each fault stays, moves to another value of one of its factors, or
//! gives way to a new one. History is learned from the narrowing of the versions before. Every order
//! has the same rows: the array, and those that history adds.

use std::ops::Range;

use ct_core::{
    Choice, Generator, History, Model, Narrowing, Options, Outcome, Row, Run, Schema, ValueId,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::models::random_schema;
use crate::subjects::Subject;

const VERSIONS: usize = 6;

/// The random order's figures are means over so many.
const SHUFFLES: usize = 20;

/// What becomes of a fault in the next version. If it neither stays nor moves, it is a new one.
struct Scenario {
    name: &'static str,
    stays: f64,
    moves: f64,
}

const SCENARIOS: [Scenario; 4] = [
    Scenario { name: "Stay", stays: 1.0, moves: 0.0 },
    Scenario { name: "Move", stays: 0.0, moves: 1.0 },
    Scenario { name: "Are new", stays: 0.0, moves: 0.0 },
    Scenario { name: "A third of each", stays: 1.0 / 3.0, moves: 1.0 / 3.0 },
];

/// The sums of one order's figures.
#[derive(Default)]
struct Figures {
    trials: usize,
    napfd: f64,
    rows_before_failure: usize,
}

impl Figures {
    /// NAPFD = p − ΣTF / (m n) + p / (2 n), for m faults and n rows. p is the share of faults that
    /// show, and TF is the number of the first row that shows one.
    fn add(&mut self, rows: &[Row], subject: &Subject) {
        let first_row = |fault: &Schema| rows.iter().position(|row| fault.is_in(row));
        let firsts =
            Vec::from_iter(subject.faults.iter().filter_map(|(fault, _)| first_row(fault)));
        let m = subject.faults.len() as f64;
        let n = rows.len() as f64;
        let p = firsts.len() as f64 / m;
        let sum: usize = firsts.iter().map(|position| position + 1).sum();
        self.trials += 1;
        self.napfd += p - sum as f64 / (m * n) + p / (2.0 * n);
        self.rows_before_failure += firsts.iter().min().unwrap();
    }

    fn text(&self) -> String {
        let trials = self.trials as f64;
        format!("{:.3}, {:.2}", self.napfd / trials, self.rows_before_failure as f64 / trials)
    }
}

#[derive(Default)]
struct Orders {
    random: Figures,
    array: Figures,
    by_sum: Figures,
    by_highest: Figures,
    ours: Figures,
}

pub(crate) fn run(subjects: &[Subject], seeds: Range<u64>) {
    println!(
        "\n| Faults | Random order | Array order | By sum of chances | By highest chance | ct |"
    );
    println!("|---|---|---|---|---|---|");
    for scenario in SCENARIOS {
        let mut orders = Orders::default();
        for subject in subjects {
            for seed in seeds.clone() {
                play(subject.clone(), &scenario, seed, &mut orders);
            }
        }
        let Orders { random, array, by_sum, by_highest, ours } = orders;
        let cells = [random, array, by_sum, by_highest, ours].map(|figures| figures.text());
        println!("| {} | {} |", scenario.name, cells.join(" | "));
    }
}

/// Takes `subject` through its versions.
fn play(mut subject: Subject, scenario: &Scenario, seed: u64, orders: &mut Orders) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let shuffler = &mut Xoshiro256PlusPlus::seed_from_u64(!seed);
    let model = subject.model.clone();
    let array = Generator { seed, ..Generator::default() }.generate_basic(&model).unwrap().rows;
    let mut history = History::default();
    learn(&mut history, &subject, &array);
    for _ in 1..VERSIONS {
        for (fault, _) in &mut subject.faults {
            *fault = next_version(fault, &model.levels(), scenario, rng);
        }
        let arranged = history.arrange(&model, array.clone());
        let mut rows = array.clone();
        rows.extend(arranged.iter().filter(|row| !array.contains(row)).cloned());
        // Where no row fails, order is not what is lacking.
        if rows.iter().any(|row| subject.outcome(row) != Outcome::Pass) {
            orders.ours.add(&arranged, &subject);
            orders.array.add(&rows, &subject);
            orders.by_sum.add(&by_chance(&rows, &model, &history, |a, b| a + b), &subject);
            orders.by_highest.add(&by_chance(&rows, &model, &history, f64::max), &subject);
            for _ in 0..SHUFFLES {
                rows.shuffle(shuffler);
                orders.random.add(&rows, &subject);
            }
        }
        learn(&mut history, &subject, &arranged);
    }
}

fn next_version(
    fault: &Schema,
    levels: &[usize],
    scenario: &Scenario,
    rng: &mut Xoshiro256PlusPlus,
) -> Schema {
    let luck: f64 = rng.random();
    if luck < scenario.stays {
        return fault.clone();
    }
    if luck >= scenario.stays + scenario.moves {
        return random_schema(rng, levels, fault.degree());
    }
    let &Choice { factor, value } = fault.choices().choose(rng).unwrap();
    let other = (usize::from(value) + rng.random_range(1..levels[factor])) % levels[factor];
    fault.with(Choice { factor, value: other as ValueId })
}

/// `rows`, sorted by what `combine` makes of their values' chances (Kawabata and Mizuno).
fn by_chance(
    rows: &[Row],
    model: &Model,
    history: &History,
    combine: fn(f64, f64) -> f64,
) -> Vec<Row> {
    let score = |row: &Row| {
        let choices = row.iter().enumerate().map(|(factor, &value)| Choice { factor, value });
        choices.map(|choice| history.chance(model, choice)).fold(0.0, combine)
    };
    let mut rows = rows.to_vec();
    rows.sort_by(|a, b| score(b).total_cmp(&score(a)));
    rows
}

fn learn(history: &mut History, subject: &Subject, rows: &[Row]) {
    let mut narrowing = Narrowing::new(&subject.model, Options::default()).unwrap();
    for row in rows {
        narrowing.tell(row, subject.outcome(row), Run::Case);
    }
    while let Some(row) = narrowing.ask() {
        narrowing.tell(&row, subject.outcome(&row), Run::Rerun);
    }
    let (passing, failing): (Vec<&Row>, Vec<&Row>) =
        rows.iter().partition(|row| subject.outcome(row) == Outcome::Pass);
    history.learn(&subject.model, &passing, &failing, &narrowing.diagnosis().causes);
}

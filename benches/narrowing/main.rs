//! Reruns, precision and recall of every narrowing strategy, on the same arrays. The suite `order`
//! measures the order of the cases instead.
//!
//! ```text
//! cargo bench --bench narrowing -- [--data FOLDER] [--only SUITE,…] [--classics false]
//!     [--runs N] [--seed N] [--each true]
//! ```
//!
//! `FOLDER` has `subjects/real`, `subjects/hard` and `truth-tables`. `--each` prints every subject.

#[path = "../support/flags.rs"]
mod flags;
#[path = "../support/models.rs"]
mod models;
mod order;
mod subjects;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use ct_core::{
    Certainty, Generator, Kind, Level, Narrowing, Options, Outcome, Row, Run, Schema, Strategy,
};
use flags::flag;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use subjects::{Family, Subject};

/// Subjects, each with the seeds of its arrays.
struct Suite {
    name: &'static str,
    members: Vec<(Subject, std::ops::Range<u64>)>,
    /// The share of passing runs that fail all the same.
    noise: f64,
}

/// Sums over the runs in which the array showed a fault.
#[derive(Default)]
struct Score {
    runs: f64,
    /// Runs in which no case failed, and there was nothing to narrow.
    blind: f64,
    reruns: f64,
    precision: f64,
    recall: f64,
    touched_recall: f64,
    wholly_right: f64,
    false_confirmed: usize,
    unexplained_cases: usize,
    choosing: Duration,
    slowest: Duration,
}

fn main() {
    println!(
        "| Suite | Strategy | Reruns | Precision | Recall | Of touched | Wholly right | False confirmed | Cases unexplained | Blind | ms a rerun | Slowest ms |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|---|---|");
    for suite in suites() {
        let defaults = [
            ("through checking", Level::Check),
            ("normal", Level::Normal),
            ("thorough", Level::Thorough),
        ];
        let mut contestants = defaults
            .map(|(name, level)| {
                (name, Options { level, flaky: suite.noise > 0.0, ..Options::default() })
            })
            .to_vec();
        if suite.noise > 0.0 {
            contestants.push(("normal, undeclared", Options::default()));
        }
        let classics = Strategy::NAMED[1..].iter().filter(|_| flag("classics") != Some(false));
        contestants.extend(classics.map(|&(name, strategy)| {
            (name, Options { strategy, flaky: suite.noise > 0.0, ..Options::default() })
        }));
        let array = |subject: &Subject, seed| {
            Generator { seed, frugal: true, ..Generator::default() }
                .generate(&subject.model)
                .unwrap()
                .rows
        };
        let arrays: Vec<Vec<Vec<Row>>> = suite
            .members
            .iter()
            .map(|(subject, seeds)| seeds.clone().map(|seed| array(subject, seed)).collect())
            .collect();
        for (name, options) in contestants {
            let mut total = Score::default();
            for ((subject, seeds), arrays) in suite.members.iter().zip(&arrays) {
                let mut own = Score::default();
                for (seed, array) in seeds.clone().zip(arrays) {
                    play(
                        &mut subject.clone(),
                        array,
                        Options { seed, ..options.clone() },
                        suite.noise,
                        [&mut own, &mut total],
                    );
                }
                if flag("each") == Some(true) && own.runs > 0.0 {
                    own.print(&subject.name, name);
                }
            }
            total.print(suite.name, name);
        }
    }
    if let Some(folder) = flag::<PathBuf>("data").filter(|_| flags::is_selected("order")) {
        order::run(
            &Subject::published(&folder.join("subjects/real")),
            0..flag("runs").unwrap_or(30),
        );
    }
}

fn suites() -> impl Iterator<Item = Suite> {
    let (first, runs): (u64, u64) = (flag("seed").unwrap_or(0), flag("runs").unwrap_or(30));
    let stored = [
        ("real", "subjects/real"),
        ("shuffled values", "subjects/real"),
        ("hard", "subjects/hard"),
        ("truth tables", "truth-tables"),
    ];
    let stored = stored.into_iter().filter(|(name, _)| flags::is_selected(name)).filter_map(
        move |(name, folder)| {
            let folder = flag::<PathBuf>("data")?.join(folder);
            let subjects = if name == "truth tables" {
                Subject::tables(&folder)
            } else {
                Subject::published(&folder)
            };
            let shuffled = |subject: Subject| {
                (first..first + runs).map(move |seed| (subject.shuffled(seed), seed..seed + 1))
            };
            let members = match name {
                "shuffled values" => subjects.into_iter().flat_map(shuffled).collect(),
                _ => subjects.into_iter().map(|subject| (subject, first..first + runs)).collect(),
            };
            Some(Suite { name, members, noise: 0.0 })
        },
    );
    let one = Family { factors: &[10, 20, 30, 60, 120, 300], faults: (1, 1), ..Family::default() };
    let several = Family { factors: &[10, 20, 30, 60], faults: (2, 5), ..one };
    let families = [
        ("one fault, 10 to 300 factors", one, 0.0),
        (
            "one fault, 20 to 120 factors",
            Family { factors: &[20, 40, 60, 80, 100, 120], ..one },
            0.0,
        ),
        ("several faults", several, 0.0),
        ("several, overlapping", Family { overlap: true, ..several }, 0.0),
        ("several, value sets", Family { value_sets: true, ..several }, 0.0),
        ("several, constraints", Family { constraints: true, ..several }, 0.0),
        ("5% spurious failures", Family { faults: (1, 3), ..several }, 0.05),
        ("timing at 30 factors", Family { factors: &[30], faults: (1, 3), ..one }, 0.0),
        ("timing at 300 factors", Family { factors: &[300], faults: (1, 3), ..one }, 0.0),
    ];
    let synthetic = families.into_iter().filter(|(name, ..)| flags::is_selected(name)).map(
        move |(name, family, noise)| {
            let seeds = first..first + if name.starts_with("timing") { runs } else { 8 * runs };
            Suite {
                name,
                members: seeds.map(|seed| (family.member(seed), seed..seed + 1)).collect(),
                noise,
            }
        },
    );
    stored.chain(synthetic)
}

/// Runs `array` and narrows, and adds the result to `scores`.
fn play(
    subject: &mut Subject,
    array: &[Row],
    options: Options,
    noise: f64,
    scores: [&mut Score; 2],
) {
    if array.iter().all(|row| subject.outcome(row) == Outcome::Pass) {
        return scores.into_iter().for_each(|score| score.blind += 1.0);
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(!options.seed);
    let mut run = |row: &Row| match subject.outcome(row) {
        Outcome::Pass if rng.random_bool(noise) => Outcome::fail(Kind::Panic, "shared", "spurious"),
        outcome => outcome,
    };
    let mut narrowing = Narrowing::new(&subject.model, options).unwrap();
    array.iter().for_each(|row| narrowing.tell(row, run(row), Run::Case));
    let (start, mut slowest) = (Instant::now(), Duration::ZERO);
    while let (asked, Some(row)) = (Instant::now(), narrowing.ask()) {
        slowest = slowest.max(asked.elapsed());
        narrowing.tell(&row, run(&row), Run::Rerun);
    }
    let (choosing, diagnosis) = (start.elapsed(), narrowing.diagnosis());

    let faults: Vec<Schema> = subject.faults.iter().map(|(fault, _)| fault.clone()).collect();
    let schemas = diagnosis
        .causes
        .iter()
        .flat_map(|cause| cause.schemas().into_iter().map(move |schema| (schema, cause)));
    let judged: Vec<_> = schemas
        .map(|(schema, cause)| {
            (faults.contains(&schema) || subject.is_cause(&schema), schema, cause)
        })
        .collect();
    let is_found = |fault: &&Schema| {
        judged
            .iter()
            .any(|(_, schema, cause)| schema == *fault || cause.alternatives.contains(fault))
    };
    let touched: Vec<&Schema> =
        faults.iter().filter(|fault| array.iter().any(|row| fault.is_in(row))).collect();
    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let precision = share(judged.iter().filter(|(is_right, ..)| *is_right).count(), judged.len());
    let touched_recall = share(touched.iter().copied().filter(is_found).count(), touched.len());
    for score in scores {
        score.runs += 1.0;
        score.reruns += diagnosis.reruns as f64;
        score.precision += precision;
        score.recall += share(faults.iter().filter(is_found).count(), faults.len());
        score.touched_recall += touched_recall;
        score.wholly_right += f64::from(precision == 1.0 && touched_recall == 1.0);
        score.false_confirmed += judged
            .iter()
            .filter(|(is_right, _, cause)| !is_right && cause.certainty == Certainty::Confirmed)
            .count();
        score.unexplained_cases +=
            diagnosis.unexplained.iter().filter(|open| array.contains(&open.row)).count();
        score.choosing += choosing;
        score.slowest = score.slowest.max(slowest);
    }
}

impl Score {
    fn print(&self, suite: &str, strategy: &str) {
        let [reruns, precision, recall, touched, whole] =
            [self.reruns, self.precision, self.recall, self.touched_recall, self.wholly_right]
                .map(|sum| sum / self.runs);
        let (blind, milliseconds) = (
            self.blind / (self.blind + self.runs),
            1e3 * self.choosing.as_secs_f64() / self.reruns,
        );
        println!(
            "| {suite} | {strategy} | {reruns:.1} | {precision:.3} | {recall:.3} | {touched:.3} | {:.0}% | {} | {} | {:.0}% | {milliseconds:.2} | {:.1} |",
            100.0 * whole,
            self.false_confirmed,
            self.unexplained_cases,
            100.0 * blind,
            1e3 * self.slowest.as_secs_f64()
        );
    }
}

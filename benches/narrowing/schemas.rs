//! Reruns, precision and recall of every strategy on the same arrays, for faults that are schemas.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use ct_core::{Cause, Certainty, Kind, Level, Options, Outcome, Row, Schema, Strategy};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::flags::{flag, is_selected};
use crate::play::{array, play};
use crate::subjects::{Family, Subject};

struct Suite {
    name: &'static str,
    members: Vec<Member>,
    /// The share of passing runs that fail all the same.
    noise: f64,
}

/// A subject with one of its arrays.
struct Member {
    subject: Subject,
    seed: u64,
    cases: Vec<Row>,
}

impl Member {
    fn new(subject: Subject, seed: u64) -> Self {
        Member { cases: array(&subject.model, seed), subject, seed }
    }
}

/// Sums over the runs in which the array showed a fault. The others count towards recall alone.
#[derive(Default)]
struct Score {
    runs: f64,
    /// Runs in which no case failed, and there was nothing to narrow.
    blind: f64,
    reruns: f64,
    precision: f64,
    recall: f64,
    shown_recall: f64,
    wholly_right: f64,
    false_confirmed: usize,
    unexplained_cases: usize,
    time: Duration,
    slowest: Duration,
}

pub(crate) fn run(data: Option<&Path>, seeds: Range<u64>) {
    let mut suites = data.map(|data| stored_suites(data, seeds.clone())).unwrap_or_default();
    suites.append(&mut synthetic_suites(seeds));
    if !suites.is_empty() {
        println!(
            "| Suite | Strategy | Reruns | Precision | Recall | Of shown | Wholly right \
             | False confirmed | Cases unexplained | Blind | ms a rerun | Slowest ms |"
        );
        println!("|---|---|---|---|---|---|---|---|---|---|---|---|");
    }
    for suite in suites {
        for (strategy, options) in contestants(suite.noise > 0.0) {
            let mut total = Score::default();
            for members in suite.members.chunk_by(|a, b| a.subject.name == b.subject.name) {
                let mut own = Score::default();
                for member in members {
                    let options = Options { seed: member.seed, ..options.clone() };
                    let score = Score::of(member, options, suite.noise);
                    own.add(&score);
                    total.add(&score);
                }
                if flag("each") == Some(true) && own.runs > 0.0 {
                    own.print(&members[0].subject.name, strategy);
                }
            }
            total.print(suite.name, strategy);
        }
    }
}

fn contestants(flaky: bool) -> Vec<(&'static str, Options)> {
    let at = |level, flaky| Options { level, flaky, ..Options::default() };
    let mut contestants = vec![
        ("through checking", at(Level::Check, flaky)),
        ("normal", at(Level::Normal, flaky)),
        ("thorough", at(Level::Thorough, flaky)),
    ];
    if flaky {
        contestants.push(("normal, undeclared", at(Level::Normal, false)));
        contestants.push(("thorough, undeclared", at(Level::Thorough, false)));
    }
    if flag("classics") != Some(false) {
        for &(name, strategy) in &Strategy::NAMED[1..] {
            contestants.push((name, Options { strategy, flaky, ..Options::default() }));
        }
    }
    contestants
}

fn stored_suites(data: &Path, seeds: Range<u64>) -> Vec<Suite> {
    let mut suites = Vec::new();
    for name in ["real", "shuffled values", "hard", "truth tables"] {
        let subjects = match name {
            _ if !is_selected(name) => continue,
            "truth tables" => Subject::tables(&data.join("truth-tables")),
            "hard" => Subject::published(&data.join("subjects/hard")),
            _ => Subject::published(&data.join("subjects/real")),
        };
        let mut members = Vec::new();
        for subject in subjects {
            for seed in seeds.clone() {
                let is_shuffled = name == "shuffled values";
                let subject = if is_shuffled { subject.shuffled(seed) } else { subject.clone() };
                members.push(Member::new(subject, seed));
            }
        }
        suites.push(Suite { name, members, noise: 0.0 });
    }
    suites
}

fn synthetic_suites(seeds: Range<u64>) -> Vec<Suite> {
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
    let mut suites = Vec::new();
    for (name, family, noise) in families {
        if is_selected(name) {
            let runs = (seeds.end - seeds.start) * if name.starts_with("timing") { 1 } else { 8 };
            let seeds = seeds.start..seeds.start + runs;
            let members = seeds.map(|seed| Member::new(family.member(seed), seed)).collect();
            suites.push(Suite { name, members, noise });
        }
    }
    suites
}

impl Score {
    /// The score of one run.
    fn of(member: &Member, options: Options, noise: f64) -> Score {
        let Member { subject, cases, seed } = member;
        if cases.iter().all(|row| subject.outcome(row) == Outcome::Pass) {
            return Score { blind: 1.0, ..Score::default() };
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let test = &mut |row: &Row| match subject.outcome(row) {
            Outcome::Pass if rng.random_bool(noise) => {
                Outcome::fail(Kind::Panic, "shared", "spurious")
            }
            outcome => outcome,
        };
        let played = play(&subject.model, cases, options, test).expect("a case fails");
        let diagnosis = &played.diagnosis;

        let faults: Vec<&Schema> = subject.faults.iter().map(|(fault, _)| fault).collect();
        let mut judge = subject.clone();
        let mut reported = 0;
        let mut right = 0;
        let mut false_confirmed = 0;
        for cause in &diagnosis.causes {
            for schema in cause.schemas() {
                reported += 1;
                right += usize::from(faults.contains(&&schema) || judge.is_cause(&schema));
                let is_claimed = cause.certainty >= Certainty::Confirmed;
                false_confirmed += usize::from(is_claimed && !judge.always_fails(&schema));
            }
        }
        let names = |cause: &Cause, fault: &Schema| {
            cause.schemas().contains(fault) || cause.alternatives.contains(fault)
        };
        let recall_of = |faults: &[&Schema]| {
            let is_found = |fault: &&&Schema| diagnosis.causes.iter().any(|c| names(c, fault));
            faults.iter().filter(is_found).count() as f64 / faults.len().max(1) as f64
        };
        // A case fails of the first fault that it has. Only those faults is a strategy pointed at.
        let first_in = |row: &Row| faults.iter().copied().find(|fault| fault.is_in(row));
        let mut shown: Vec<&Schema> = cases.iter().filter_map(first_in).collect();
        shown.sort();
        shown.dedup();
        let precision = right as f64 / f64::from(reported.max(1));
        let unexplained = diagnosis.unexplained.iter();
        Score {
            runs: 1.0,
            blind: 0.0,
            reruns: diagnosis.reruns as f64,
            precision,
            recall: recall_of(&faults),
            shown_recall: recall_of(&shown),
            wholly_right: f64::from(precision == 1.0 && recall_of(&shown) == 1.0),
            false_confirmed,
            unexplained_cases: unexplained.filter(|open| cases.contains(&open.row)).count(),
            time: played.time,
            slowest: played.slowest,
        }
    }

    fn add(&mut self, other: &Score) {
        self.runs += other.runs;
        self.blind += other.blind;
        self.reruns += other.reruns;
        self.precision += other.precision;
        self.recall += other.recall;
        self.shown_recall += other.shown_recall;
        self.wholly_right += other.wholly_right;
        self.false_confirmed += other.false_confirmed;
        self.unexplained_cases += other.unexplained_cases;
        self.time += other.time;
        self.slowest = self.slowest.max(other.slowest);
    }

    fn print(&self, suite: &str, strategy: &str) {
        println!(
            "| {suite} | {strategy} | {:.1} | {:.3} | {:.3} | {:.3} | {:.0}% | {} | {} | {:.0}% | {:.2} | {:.1} |",
            self.reruns / self.runs,
            self.precision / self.runs,
            self.recall / (self.runs + self.blind),
            self.shown_recall / self.runs,
            100.0 * self.wholly_right / self.runs,
            self.false_confirmed,
            self.unexplained_cases,
            100.0 * self.blind / (self.blind + self.runs),
            1e3 * self.time.as_secs_f64() / self.reruns,
            1e3 * self.slowest.as_secs_f64()
        );
    }
}

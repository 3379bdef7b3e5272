//! Drawn inputs beside proptest, and permutations, through real test binaries in cargo's default profile.
//!
//! ```text
//! cargo bench --bench inputs -- [--seeds 20] [--only draws,sizes,pairs]
//! ```

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;
#[expect(dead_code, reason = "it has helpers for other benchmarks")]
#[path = "support/project.rs"]
mod project;

use std::fs;
use std::path::Path;

use ct_core::{
    FurtherRows, Generator, Kind, Model, Narrowing, Options, Outcome, Permutation, Row, Run, Schema,
};
use project::{Crate, median};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

/// Each bug of `programs/inputs.rs`, with the options that it needs and their values.
const BUGS: [(&str, &str); 12] = [
    ("csv_escape", "c=0"),
    ("diffy_context", "a=1"),
    ("ron_implicit_some", "c=1"),
    ("unescaped_ampersand", "b=2"),
    ("negative_varint", "c=1"),
    ("duplicates", "d=1 e=0"),
    ("long_word", "b=1"),
    ("three_options", "a=2 c=1 f=1"),
    ("char_boundary", "e=1"),
    ("overflowing_sum", "a=12"),
    ("third_key", "f=0"),
    ("rare_value", "d=1"),
];

/// How many random faults there are of each size.
const FAULTS: u64 = 200;

fn main() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("ct-runtime");
    let dependencies = format!(
        "ct-runtime = {{ path = {path:?}, features = ['proptest'] }}
        proptest = {{ version = '1', default-features = false, features = ['std'] }}
        csv = '=1.4.0'\ndiffy = '=0.5.2'\nron = '=0.8.1'"
    );
    let built = Crate::new("inputs", &dependencies);
    if flags::is_selected("draws") {
        draws(&built);
    }
    if flags::is_selected("sizes") {
        sizes(&built);
    }
    if flags::is_selected("pairs") {
        pairs();
    }
}

/// What came of one bug, summed over the seeds.
#[derive(Clone, Copy, Default)]
struct Totals {
    exact: usize,
    as_small: usize,
    length: usize,
    reruns: u64,
    peer_runs: usize,
    peer_length: usize,
    peer_tells: usize,
}

fn draws(built: &Crate) {
    let seeds: usize = flags::flag("seeds").unwrap_or(20);
    let reports = built.0.join("reports");
    built.build(include_str!("programs/inputs.rs"));
    let mut all = [Totals::default(); BUGS.len()];
    for seed in 0..seeds {
        let _ = fs::remove_dir_all(&reports);
        let variables = [("CT_SEED", &*seed.to_string()), ("CT_REPORT", "reports")];
        built.cargo_with(&variables, "test --test it ours");
        let peer = built.cargo_with(&variables, "test --test it peer -- --show-output");
        let peer = String::from_utf8(peer.stdout).unwrap();
        for ((name, cause), totals) in BUGS.iter().zip(&mut all) {
            let report = fs::read(reports.join(format!("inputs.it.{name}.ours.json")));
            let report =
                report.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
            let line = peer.lines().find_map(|line| line.strip_prefix(&format!("peer\t{name}\t")));
            totals.add(cause, &report, line.expect(name));
        }
    }
    println!(
        "| Bug | Exact options | Input as small | Its length | Reruns | proptest: runs to a failure | Length | Shows the options |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for ((name, _), totals) in BUGS.iter().zip(all) {
        let mean = |sum: usize| sum as f64 / seeds as f64;
        println!(
            "| {name} | {} | {} | {:.1} | {} | {:.0} | {:.1} | {} |",
            totals.exact,
            totals.as_small,
            mean(totals.length),
            totals.reruns / seeds as u64,
            mean(totals.peer_runs),
            mean(totals.peer_length),
            totals.peer_tells
        );
    }
}

impl Totals {
    /// Adds ct's `report` of a bug with this `cause`, and the line that proptest's test printed.
    fn add(&mut self, cause: &str, report: &Value, peer: &str) {
        let [runs, options, peer_input] = peer.splitn(3, '\t').collect::<Vec<_>>()[..] else {
            panic!("{peer}")
        };
        self.peer_runs += runs.parse::<usize>().unwrap();
        self.peer_length += peer_input.chars().count();
        // Options shrink to their first values, so a reader takes the others to matter.
        let options: Vec<u8> = serde_json::from_str(options).unwrap();
        let tells = ('a'..).zip(options).all(|(name, value)| (value != 0) == cause.contains(name));
        self.peer_tells += usize::from(tells);

        let causes = report["causes"].as_array().map(Vec::as_slice).unwrap_or_default();
        let Some(first) = causes.first() else { return };
        let mut terms = Vec::new();
        for (name, labels) in first["when"].as_object().unwrap() {
            terms.push(format!(
                "{name}={}",
                serde_json::from_value::<Vec<String>>(labels.clone()).unwrap().concat()
            ));
        }
        let length = first["with"]["input"].as_str().unwrap().chars().count();
        self.exact += usize::from(causes.len() == 1 && terms.join(" ") == cause);
        self.as_small += usize::from(length <= peer_input.chars().count());
        self.length += length;
        self.reruns += report["reruns"].as_u64().unwrap();
    }
}

/// The cases of a permutation, and the time of a whole rebuild with it.
fn sizes(built: &Crate) {
    println!("\n| Steps | Cases | CPU seconds to rebuild |\n|---|---|---|");
    for steps in [10, 20, 30] {
        let source = |seed| {
            format!(
                "#[ct_runtime::combinatorial(seed({seed}), _steps = permutation[each![0..{steps}]])] fn it(_steps: Vec<u8>) {{}}"
            )
        };
        let mut most_cases = 0;
        let seconds = median(|seed| {
            let seconds = built.build(&source(seed));
            let listed = built.cargo("test --test it case -- --list").stdout;
            most_cases =
                most_cases.max(String::from_utf8(listed).unwrap().matches(": test").count());
            seconds
        });
        println!("| {steps} | {most_cases} | {seconds:.2} |");
    }
}

/// Narrowing at `normal`, of random faults among ten steps.
fn pairs() {
    let mut model = Model::new(Vec::new());
    let steps = model.add_permutation("steps", (0..10).map(|step| step.to_string()));
    let cases = Generator { frugal: true, ..Generator::default() }.generate(&model).unwrap().rows;
    println!(
        "\n| Pairs | Met by a case, of {FAULTS} | Exact | Exact in 25 reruns | Mean reruns | Most |\n|---|---|---|---|---|---|"
    );
    for size in 1..=3 {
        let mut met = 0;
        let mut exact = Vec::new();
        for seed in 0..FAULTS {
            let fault = random_fault(&model, &steps, size, seed);
            let outcome = |row: &Row| {
                if fault.is_in(row) { Outcome::fail(Kind::Panic, "", "") } else { Outcome::Pass }
            };
            let mut narrowing =
                Narrowing::new(&model, Options { seed, ..Options::default() }).unwrap();
            for row in &cases {
                narrowing.tell(row, outcome(row), Run::Case);
            }
            if cases.iter().any(|row| fault.is_in(row)) {
                met += 1;
            } else {
                let row =
                    FurtherRows::new(&model, seed).unwrap().find(|row| fault.is_in(row)).unwrap();
                narrowing.tell(&row, outcome(&row), Run::Explored);
            }
            while let Some(row) = narrowing.ask() {
                narrowing.tell(&row, outcome(&row), Run::Rerun);
            }
            let diagnosis = narrowing.diagnosis();
            if matches!(&diagnosis.causes[..], [only] if only.schemas() == [fault]) {
                exact.push(diagnosis.reruns);
            }
        }
        let quick = exact.iter().filter(|&&reruns| reruns <= 25).count();
        let mean = exact.iter().sum::<usize>() as f64 / exact.len() as f64;
        println!(
            "| {size} | {met} | {} | {quick} | {mean:.1} | {} |",
            exact.len(),
            exact.iter().max().unwrap()
        );
    }
}

/// So many ordered pairs that can hold together, and none of which follows from the others.
fn random_fault(model: &Model, steps: &Permutation, size: usize, seed: u64) -> Schema {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut space = model.space().unwrap();
    loop {
        let pairs = (0..size).map(|_| (rng.random_range(steps.factors()), rng.random_range(0..2)));
        let fault = Schema::new(pairs);
        let is_needed = |&choice| {
            let [first, second] = steps.steps_of(choice);
            space.is_possible(&fault.with(steps.before(second, first)))
        };
        if fault.degree() == size
            && fault.choices().iter().all(is_needed)
            && space.is_possible(&fault)
        {
            return fault;
        }
    }
}

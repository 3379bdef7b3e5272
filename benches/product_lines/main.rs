//! Pairwise arrays for feature models, beside SamplingCA with CAmpactor, and narrowing in them.
//!
//! ```text
//! cargo bench --bench product_lines -- --models FOLDER [--only NAME,…] [--effort N] [--seed N]
//!     [--peer FOLDER] [--cap SECONDS] [--faults N]
//! ```
//!
//! The folder has each model as `NAME.cnf`, and an `index.tsv` with the columns `model`, `pairs` and
//! `best_published`. `--peer` is where CAmpactor is built. `--faults` narrows so many faults of two values.

#[path = "../support/clock.rs"]
mod clock;
mod cnf;
#[path = "../support/flags.rs"]
mod flags;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cnf::Cnf;
use ct_core::{
    Condition, Generator, Kind, Model, Narrowing, Options, Outcome, Row, Run, Schema, ValueId,
};
use flags::{flag, is_selected};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The diagnosis is also looked at after so many reruns.
const EARLY: usize = 40;

fn main() {
    let Some(folder) = flag::<PathBuf>("models") else {
        return eprintln!("product_lines: give --models FOLDER");
    };
    let generator = Generator {
        effort: flag("effort").unwrap_or(1),
        seed: flag("seed").unwrap_or(0),
        ..Generator::default()
    };
    let index = std::fs::read_to_string(folder.join("index.tsv")).unwrap();
    let headings = Vec::from_iter(index.lines().next().unwrap().split('\t'));
    for line in index.lines().skip(1) {
        let cell = |name| line.split('\t').zip(&headings).find(|(_, own)| **own == name).unwrap().0;
        let name = cell("model");
        if !is_selected(name) {
            continue;
        }
        let path = folder.join(format!("{name}.cnf"));
        let cnf = Cnf::read(&path);
        let model = cnf.model();
        let (array, seconds) = clock::cpu_time(|| generator.generate(&model).unwrap());
        assert!(array.rows.iter().all(|row| cnf.allows(row)), "{name} has an invalid row");
        assert_eq!(cnf::count_pairs(&array.rows).to_string(), cell("pairs"), "{name}");

        let rows = array.rows.len();
        let record = cell("best_published");
        println!(
            "{name}: {rows} rows, bound {}, record {record}, {seconds:.2} s",
            array.lower_bound
        );
        if let Some(peer) = flag::<PathBuf>("peer") {
            let (rows, seconds) = clock::cpu_time(|| theirs(&peer, &path));
            println!("  CAmpactor: {rows:?} rows, {seconds:.1} s");
        }
        if let Some(faults) = flag("faults") {
            for values in [[1, 1], [1, 0], [0, 0]] {
                narrow(&model, &array.rows, values, faults);
            }
        }
    }
}

/// The size of the peer's array by the cap: CAmpactor's, or else SamplingCA's if that has ended.
fn theirs(peer: &Path, model: &Path) -> Option<usize> {
    let [first, last] =
        ["first", "last"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let deadline = Instant::now() + Duration::from_secs(flag("cap").unwrap_or(60));
    let run = |program: &str, options: &[(&str, &Path)], switches: &[&str]| {
        let seconds = deadline.saturating_duration_since(Instant::now()).as_secs().max(1);
        let mut command = Command::new("timeout");
        command.arg(seconds.to_string()).arg(peer.join(program)).args(switches);
        for (option, path) in options {
            command.arg(option).arg(path);
        }
        command.stdout(Stdio::null()).status().unwrap().success()
    };
    let rows = |path: &Path| std::fs::read_to_string(path).unwrap().lines().count();
    // Their optional simplifier is a binary from elsewhere, and is left out.
    let files = [("-input_cnf_path", model), ("-output_testcase_path", &first)];
    if !run("SamplingCA/SamplingCA", &files, &["-use_formula_simplification", "0"]) {
        return None;
    }
    let files = [("-i", model), ("--init_PCA_path", &first), ("-o", &last)];
    Some(rows(if run("CAmpactor", &files, &["--nosimplcnf"]) { &last } else { &first }))
}

/// Narrows so many faults, each of two factors with these `values`, which some row has.
fn narrow(model: &Model, rows: &[Row], values: [ValueId; 2], faults: usize) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut counts = Vec::new();
    let mut exact = 0;
    let mut exact_early = 0;
    let mut slowest = Duration::ZERO;
    while counts.len() < faults {
        let fault =
            Schema::new(values.map(|value| (rng.random_range(0..model.factors.len()), value)));
        if fault.degree() < 2 || !rows.iter().any(|row| fault.is_in(row)) {
            continue;
        }
        let test = |row: &Row| match fault.is_in(row) {
            true => Outcome::fail(Kind::Error, "bug", ""),
            false => Outcome::Pass,
        };
        let mut narrowing = Narrowing::new(model, Options::default()).unwrap();
        for row in rows {
            narrowing.tell(row, test(row), Run::Case);
        }
        let is_exact = |narrowing: &Narrowing| matches!(&narrowing.diagnosis().causes[..], [only] if are_equivalent(model, only.condition(), &fault));
        let mut reruns = 0;
        let mut early = None;
        while let (Some(row), seconds) = clock::cpu_time(|| narrowing.ask()) {
            slowest = slowest.max(Duration::from_secs_f64(seconds));
            narrowing.tell(&row, test(&row), Run::Rerun);
            reruns += 1;
            if reruns == EARLY {
                early = Some(is_exact(&narrowing));
            }
        }
        counts.push(reruns);
        let is_right = is_exact(&narrowing);
        exact += usize::from(is_right);
        exact_early += usize::from(early.unwrap_or(is_right));
    }
    counts.sort_unstable();
    println!(
        "  {values:?}: {exact} of {faults} causes are exact, {exact_early} within {EARLY} reruns; the slowest choice took {slowest:.0?}; reruns {counts:?}"
    );
}

/// Whether just the valid rows with `fault` have `cause`. Many values of such a model go together.
fn are_equivalent(model: &Model, cause: Condition, fault: &Schema) -> bool {
    let fault = Condition::contains(fault);
    let mut differing = model.clone();
    differing.constraints.push((cause.clone() & !fault.clone()) | (!cause & fault));
    differing.space().is_err()
}

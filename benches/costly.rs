//! `--costly` against PICT's sub-models, and what narrowing saves by knowing of costly factors.
//!
//! ```text
//! cargo bench --bench costly -- --models FOLDER --pict BINARY [--only arrays,narrowing]
//! ```
//!
//! The folder has each model as `NAME.json` and as `NAME.pict`.

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;
#[path = "support/models.rs"]
mod models;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use ct_core::{Condition, Coverage, FactorId, Generator, Kind, Model, Narrowing, Node};
use ct_core::{Options, Outcome, Row, Run, Schema};
use flags::{flag, is_selected};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// PICT takes minutes over the triples of larger models.
const MAX_FACTORS_FOR_TRIPLES: usize = 20;

const FAULTS_PER_MODEL: usize = 5;

/// A way to pick the costly factors of a model.
type Pick = fn(&Model) -> Vec<FactorId>;

fn first_three(_: &Model) -> Vec<FactorId> {
    vec![0, 1, 2]
}

fn four_most_constrained(model: &Model) -> Vec<FactorId> {
    let mut mentions = vec![0; model.factors.len()];
    for node in model.constraints.iter().flat_map(Condition::nodes) {
        if let Node::OneOf(factor, _) = node {
            mentions[factor] += 1;
        }
    }
    let mut factors = Vec::from_iter(0..mentions.len());
    factors.sort_by_key(|&factor| std::cmp::Reverse(mentions[factor]));
    factors.truncate(4);
    factors
}

fn setting(row: &Row, costly: &[FactorId]) -> Schema {
    Schema::of_row(row, costly.iter().copied())
}

fn ours(model: &Model, costly: &[FactorId]) -> Vec<Row> {
    let generator = Generator::default();
    let mut restricted = model.clone();
    let settings = generator.fewest_settings(model, costly).unwrap();
    restricted.constraints.push(Condition::contains_any(&settings));
    generator.generate(&restricted).unwrap().rows
}

/// PICT's rows, with the costly factors as a sub-model. `None` if it refuses that, or takes a minute.
fn theirs(path: &Path, model: &Model, costly: &[FactorId]) -> Option<Vec<Row>> {
    let text = std::fs::read_to_string(path.with_extension("pict")).unwrap();
    let (parameters, constraints) = text.split_once("\n\n").unwrap_or((&text, ""));
    let names = Vec::from_iter(costly.iter().map(|id| format!("P{id}"))).join(", ");
    let strength = model.strength;
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("costly.pict");
    std::fs::write(&file, format!("{parameters}\n{{ {names} }} @ {strength}\n{constraints}"))
        .unwrap();
    let mut pict = Command::new("timeout");
    pict.arg("60").arg(flag::<PathBuf>("pict")?).arg(file).arg(format!("/o:{strength}"));
    let output = pict.output().ok().filter(|output| output.status.success())?;
    let read_row = |line: &str| line.split('\t').map(|cell| cell.parse().unwrap()).collect();
    Some(String::from_utf8(output.stdout).unwrap().lines().skip(1).map(read_row).collect())
}

/// What one tool's arrays come to.
#[derive(Debug, Default)]
struct Totals {
    settings: usize,
    rows: usize,
    /// How many of them miss a tuple.
    incomplete: usize,
    seconds: f64,
}

impl Totals {
    /// Returns the number of settings in `rows`, and whether they cover `model`.
    fn add(&mut self, model: &Model, costly: &[FactorId], rows: &[Row]) -> (usize, bool) {
        let settings = BTreeSet::from_iter(rows.iter().map(|row| setting(row, costly))).len();
        let is_complete = Coverage::measure(model, rows, 0).unwrap().missing == 0;
        self.settings += settings;
        self.rows += rows.len();
        self.incomplete += usize::from(!is_complete);
        (settings, is_complete)
    }
}

fn compare_arrays(files: &[(String, PathBuf)], strength: usize, pick: Pick) {
    let [mut plain, mut ct, mut pict] = <[Totals; 3]>::default();
    let mut compared = 0;
    for (name, path) in files {
        let model = Model { strength, ..models::read(path).0 };
        if strength > 2 && model.factors.len() > MAX_FACTORS_FOR_TRIPLES {
            continue;
        }
        let costly = &pick(&model);
        let (our_rows, our_seconds) = clock::cpu_time(|| ours(&model, costly));
        let (their_rows, their_seconds) = clock::cpu_time(|| theirs(path, &model, costly));
        let Some(their_rows) = their_rows else {
            println!("  {name}: PICT gives no array");
            continue;
        };
        compared += 1;
        ct.seconds += our_seconds;
        pict.seconds += their_seconds;
        plain.add(&model, costly, &Generator::default().generate(&model).unwrap().rows);
        let (our_settings, _) = ct.add(&model, costly, &our_rows);
        let (their_settings, is_complete) = pict.add(&model, costly, &their_rows);
        if our_settings > their_settings || our_rows.len() > their_rows.len() {
            let caveat = if is_complete { "" } else { ", which miss tuples" };
            println!(
                "  {name}: {our_settings} settings in {} rows; PICT has {their_settings} in {}{caveat}",
                our_rows.len(),
                their_rows.len()
            );
        }
    }
    println!("  {compared} models\n  plain {plain:.2?}\n  ct    {ct:.2?}\n  PICT  {pict:.2?}");
}

/// What narrowing has cost.
#[derive(Debug, Default)]
struct Costs {
    faults: usize,
    exact: usize,
    reruns: usize,
    /// How many reruns had another setting than the run before, and how many one that no run had had.
    changes: usize,
    new_settings: usize,
}

impl Costs {
    fn add(
        &mut self,
        model: &Model,
        rows: &[Row],
        costly: &[FactorId],
        fault: &Schema,
        options: Options,
    ) {
        let test = |row: &Row| match fault.is_in(row) {
            true => Outcome::fail(Kind::Error, "bug", ""),
            false => Outcome::Pass,
        };
        let mut narrowing = Narrowing::new(model, options).unwrap();
        let mut settings = Vec::new();
        for row in rows {
            narrowing.tell(row, test(row), Run::Case);
            settings.push(setting(row, costly));
        }
        while let Some(row) = narrowing.ask() {
            narrowing.tell(&row, test(&row), Run::Rerun);
            let own = setting(&row, costly);
            self.reruns += 1;
            self.changes += usize::from(settings.last() != Some(&own));
            self.new_settings += usize::from(!settings.contains(&own));
            settings.push(own);
        }
        let causes = narrowing.diagnosis().causes;
        self.faults += 1;
        self.exact +=
            usize::from(matches!(&causes[..], [only] if only.schemas() == [fault.clone()]));
    }
}

fn compare_narrowing(files: &[(String, PathBuf)]) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let [mut unaware, mut aware] = <[Costs; 2]>::default();
    for (_, path) in files {
        let (model, _) = models::read(path);
        let costly = &Vec::from_iter(0..model.factors.len().min(4));
        let rows = ours(&model, costly);
        for _ in 0..FAULTS_PER_MODEL {
            let fault = models::random_schema(rng, &model.levels(), 2);
            if rows.iter().any(|row| fault.is_in(row)) {
                unaware.add(&model, &rows, costly, &fault, Options::default());
                let options = Options { costly: costly.clone(), ..Options::default() };
                aware.add(&model, &rows, costly, &fault, options);
            }
        }
    }
    println!("narrowing, the first four factors\n  unaware {unaware:?}\n  aware   {aware:?}");
}

fn main() {
    let Some(folder) = flag::<PathBuf>("models") else {
        return eprintln!("costly: give --models FOLDER");
    };
    let files = models::files(&folder, "json");
    let picks: [(&str, Pick); 2] =
        [("the first three", first_three), ("the four most constrained", four_most_constrained)];
    if is_selected("arrays") {
        for (description, pick) in picks {
            for strength in [2, 3] {
                println!("{description}, t = {strength}");
                compare_arrays(&files, strength, pick);
            }
        }
    }
    if is_selected("narrowing") {
        compare_narrowing(&files);
    }
}

//! Rows and CPU time of the generator, beside PICT. Every array of ours is verified.
//!
//! ```text
//! cargo bench --bench generation -- --models FOLDER [--pict BINARY] [--only SUITE,…]
//!     [--effort N] [--seed N] [--frugal true] [--each true] [--write FOLDER]
//! ```
//!
//! `--frugal` uses the attribute's budget; time that with `--profile dev`. `--each` prints every model. `--write` keeps each model and array, for another checker.

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;
#[path = "support/models.rs"]
mod models;

use std::path::{Path, PathBuf};

use ct_core::{Coverage, Generator, Model, Row, Schema};
use flags::flag;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

/// A model as numbers of values and forbidden tuples, which every tool can be given.
#[derive(Clone)]
struct Subject {
    name: String,
    levels: Vec<usize>,
    forbidden: Vec<Schema>,
}

struct Suite {
    name: String,
    strength: usize,
    subjects: Vec<Subject>,
    /// Whether PICT finishes within minutes.
    has_peer: bool,
}

fn main() {
    let Some(folder) = flag::<PathBuf>("models") else {
        return eprintln!("generation: give --models FOLDER");
    };
    let generator = Generator {
        effort: flag("effort").unwrap_or(1),
        seed: flag("seed").unwrap_or(0),
        frugal: flag("frugal").unwrap_or(false),
        ..Generator::default()
    };
    println!(
        "| Models | t | Rows | CPU s | PICT rows | PICT CPU s | Rows ratio | Time ratio |\n|---|---|---|---|---|---|---|---|"
    );
    for suite in suites(&folder)
        .into_iter()
        .filter(|suite| flags::is_selected(&format!("{} t{}", suite.name, suite.strength)))
    {
        let pict = flag::<PathBuf>("pict").filter(|_| suite.has_peer);
        let mut total = [0.0; 4];
        for subject in &suite.subjects {
            let (rows, time) = ours(subject, suite.strength, &generator);
            let (peer_rows, peer_time) =
                pict.as_ref().map_or((0, 0.0), |pict| theirs(subject, suite.strength, pict));
            let figures = [rows as f64, time, peer_rows as f64, peer_time];
            for (sum, figure) in total.iter_mut().zip(figures) {
                *sum += figure;
            }
            if flag("each") == Some(true) && suite.subjects.len() > 1 {
                print_line(&subject.name, suite.strength, figures);
            }
        }
        print_line(&suite.name, suite.strength, total);
    }
    if flags::is_selected("records") {
        compare_with_records(&folder.join("uniform.tsv"), &generator);
    }
}

/// Prints how far the arrays are above the published sizes. The table's first columns are the strength,
/// the values, the factors and that size.
fn compare_with_records(table: &Path, generator: &Generator) {
    let mut ratios = [Vec::new(), Vec::new()];
    for line in std::fs::read_to_string(table).unwrap().lines().skip(1) {
        let numbers = Vec::from_iter(line.split('\t').take(4).map(|cell| cell.parse().unwrap()));
        let [strength, values, factors, record] = numbers[..] else { panic!("{line}") };
        let name = format!("{values}^{factors}");
        let subject = Subject { name, levels: vec![values; factors], forbidden: Vec::new() };
        let (rows, time) = ours(&subject, strength, generator);
        print_line(
            &format!("{}, record {record}", subject.name),
            strength,
            [rows as f64, time, 0.0, 0.0],
        );
        ratios[usize::from(strength > 2)].push(rows as f64 / record as f64);
    }
    for (strengths, ratios) in ["t = 2", "t ≥ 3"].iter().zip(ratios) {
        let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
        println!("{strengths}: {mean:.3} times the records, by geometric mean");
    }
}

fn print_line(name: &str, strength: usize, [rows, time, peer_rows, peer_time]: [f64; 4]) {
    let peer =
        format!("{peer_rows} | {peer_time:.3} | {:.2} | {:.2}", rows / peer_rows, time / peer_time);
    println!(
        "| {name} | {strength} | {rows} | {time:.3} | {} |",
        if peer_rows > 0.0 { &peer } else { "| | |" }
    );
}

fn suites(folder: &Path) -> Vec<Suite> {
    let read = |(name, path): (String, PathBuf)| {
        let (model, json) = models::read(&path);
        Subject {
            name,
            levels: model.levels(),
            forbidden: json["forbidden"].as_array().unwrap().iter().map(models::schema).collect(),
        }
    };
    let all: Vec<Subject> = models::files(folder, "json").into_iter().map(read).collect();
    let suite = |name: &str, strength, subjects| Suite {
        name: name.into(),
        strength,
        subjects,
        has_peer: strength < 5,
    };
    let those = |select: &dyn Fn(&str) -> bool| {
        all.iter().filter(|subject| select(&subject.name)).cloned().collect::<Vec<_>>()
    };
    let uniform = |values: usize, factors: usize, strength| {
        let subject = Subject {
            name: format!("{values}^{factors}"),
            levels: vec![values; factors],
            forbidden: Vec::new(),
        };
        suite(&format!("uniform {}", subject.name), strength, vec![subject])
    };
    let mut suites = vec![
        suite("constrained", 2, those(&|name| !name.starts_with("u_") && name != "tcas")),
        suite("IBM", 3, those(&|name| name.starts_with(char::is_uppercase))),
        suite("random", 2, (0..40).map(random).collect()),
        suite("feature models", 2, (0..3).map(feature_model).collect()),
    ];
    suites.extend(
        [("apache", 3), ("gcc", 3), ("tcas", 4), ("tcas", 5), ("tcas", 6)]
            .map(|(name, t)| suite(name, t, those(&|each| each == name))),
    );
    let mixed =
        Subject { name: "mixed".into(), levels: [2, 3, 4, 5].repeat(5), forbidden: Vec::new() };
    suites.extend([2, 3].map(|t| suite("mixed 2^5 3^5 4^5 5^5", t, vec![mixed.clone()])));
    suites.extend(
        [(3, 4), (4, 6), (2, 100), (3, 13), (10, 20)]
            .map(|(values, factors)| uniform(values, factors, 2)),
    );
    suites.extend(
        [(2, 10), (5, 6), (3, 13), (5, 10)].map(|(values, factors)| uniform(values, factors, 3)),
    );
    // PICT derives every implied exclusion first, which it does not finish for these.
    suites[3].has_peer = false;
    suites.retain(|suite| !suite.subjects.is_empty());
    suites
}

/// 8 to 60 factors of 2 to 6 values, and a forbidden pair or triple for every third factor.
fn random(seed: u64) -> Subject {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let levels: Vec<usize> =
        (0..rng.random_range(8..=60)).map(|_| rng.random_range(2..=6)).collect();
    let forbidden = (0..levels.len() / 3)
        .map(|at| models::random_schema(rng, &levels, 2 + at % 3 / 2))
        .collect();
    Subject { name: format!("random{seed}"), levels, forbidden }
}

/// 400 on/off features in a tree, and more clauses across it, to a thousand in all.
fn feature_model(seed: u64) -> Subject {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let levels = vec![2; 400];
    let mut forbidden: Vec<Schema> =
        (1..400).map(|child| Schema::new([(child, 1), (rng.random_range(0..child), 0)])).collect();
    while forbidden.len() < 1000 {
        let tuple = models::random_schema(
            rng,
            &levels,
            if forbidden.len().is_multiple_of(8) { 2 } else { 3 },
        );
        // Turning nothing on stays valid, and so does the root alone.
        forbidden.extend(
            tuple
                .choices()
                .iter()
                .any(|choice| choice.value == 1 && choice.factor > 40)
                .then_some(tuple),
        );
    }
    Subject { name: format!("features{seed}"), levels, forbidden }
}

fn ours(subject: &Subject, strength: usize, generator: &Generator) -> (usize, f64) {
    let mut model = Model { strength, ..Model::with_levels(&subject.levels) };
    for tuple in &subject.forbidden {
        model.forbid(tuple);
    }
    let (array, time) = clock::cpu_time(|| generator.generate(&model).unwrap());
    assert!(
        !array.rows.iter().any(|row| subject.forbidden.iter().any(|tuple| tuple.is_in(row))),
        "{}",
        subject.name
    );
    assert_eq!(Coverage::measure(&model, &array.rows, 0).unwrap().missing, 0, "{}", subject.name);
    if let Some(folder) = flag::<PathBuf>("write") {
        write(&folder.join(format!("{}-t{strength}", subject.name)), subject, &array.rows);
    }
    (array.rows.len(), time)
}

fn write(stem: &Path, subject: &Subject, rows: &[Row]) {
    let pairs = |tuple: &Schema| {
        tuple.choices().iter().map(|choice| (choice.factor, choice.value)).collect::<Vec<_>>()
    };
    let model = json!({"levels": subject.levels, "forbidden": subject.forbidden.iter().map(pairs).collect::<Vec<_>>()});
    let header = (0..subject.levels.len()).map(|factor| format!("P{factor}")).collect();
    let lines = [header]
        .into_iter()
        .chain(rows.iter().map(|row| row.iter().map(ToString::to_string).collect::<Vec<_>>()));
    std::fs::write(stem.with_extension("json"), model.to_string()).unwrap();
    std::fs::write(
        stem.with_extension("tsv"),
        lines.map(|cells| cells.join("\t") + "\n").collect::<String>(),
    )
    .unwrap();
}

fn theirs(subject: &Subject, strength: usize, pict: &Path) -> (usize, f64) {
    let factor = |(id, &count): (usize, &usize)| {
        format!(
            "P{id}: {}\n",
            (0..count).map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
        )
    };
    let clause = |tuple: &Schema| {
        tuple
            .choices()
            .iter()
            .map(|choice| format!("[P{}] <> {}", choice.factor, choice.value))
            .collect::<Vec<_>>()
            .join(" OR ")
            + ";\n"
    };
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("model.pict");
    std::fs::write(
        &file,
        subject
            .levels
            .iter()
            .enumerate()
            .map(factor)
            .chain(subject.forbidden.iter().map(clause))
            .collect::<String>(),
    )
    .unwrap();
    let (output, time) = clock::cpu_time(|| {
        std::process::Command::new(pict).arg(&file).arg(format!("/o:{strength}")).output().unwrap()
    });
    assert!(output.status.success(), "PICT refused {}", subject.name);
    (String::from_utf8_lossy(&output.stdout).lines().count() - 1, time)
}

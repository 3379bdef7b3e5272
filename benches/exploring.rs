//! What exploring finds and costs, through real test binaries in cargo's default profile.
//!
//! ```text
//! cargo bench --bench exploring -- --data DIR [--seeds 30] [--only faults,rows,many]
//! ```
//!
//! `DIR` has the folders `subjects/real` and `truth-tables`. Only `faults` needs it.

#[path = "support/clock.rs"]
mod clock;
#[path = "support/flags.rs"]
mod flags;
#[path = "support/models.rs"]
mod models;
#[path = "support/project.rs"]
mod project;
#[expect(dead_code, reason = "the synthetic subjects are for narrowing")]
#[path = "narrowing/subjects.rs"]
mod subjects;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use ct_core::{FurtherRows, Outcome, Row};
use project::{Crate, median, test};
use subjects::Subject;

const ATTRIBUTE: &str = "ct_runtime::combinatorial";
const OFF: (&str, &str) = ("CT_EXPLORE", "off");

/// A way to run the subjects.
struct Way {
    name: &'static str,
    variables: &'static [(&'static str, &'static str)],
    command: &'static str,
    /// Whether each subject has a run of its own, and so all of the time.
    is_apart: bool,
}

const WAYS: [Way; 5] = [
    Way {
        name: "The array alone",
        variables: &[OFF, ("CT_NARROW", "off")],
        command: "test --test it",
        is_apart: false,
    },
    Way { name: "With narrowing", variables: &[OFF], command: "test --test it", is_apart: false },
    Way {
        name: "Default, each subject by itself",
        variables: &[],
        command: "test --test it",
        is_apart: true,
    },
    Way {
        name: "Default, all in one binary",
        variables: &[],
        command: "test --test it",
        is_apart: false,
    },
    Way {
        name: "Default, under nextest",
        variables: &[],
        command: "nextest run --no-fail-fast --test it",
        is_apart: false,
    },
];

fn main() {
    let built = Crate::with_ct("exploring");
    if flags::is_selected("faults") {
        let data: PathBuf = flags::flag("data").expect("--data");
        let mut subjects = Subject::published(&data.join("subjects/real"));
        subjects.append(&mut Subject::tables(&data.join("truth-tables")));
        faults(&built, &subjects);
    }
    if flags::is_selected("rows") {
        rows(&built);
    }
    if flags::is_selected("many") {
        many(&built);
    }
}

/// How many runs miss a fault, which is when no row that has it is run.
fn faults(built: &Crate, subjects: &[Subject]) {
    let seeds: usize = flags::flag("seeds").unwrap_or(30);
    let log = built.0.join("failing");
    let mut misses = [0; WAYS.len()];
    let mut seconds = [0.0; WAYS.len()];
    for seed in 0..seeds {
        let functions =
            subjects.iter().enumerate().map(|(number, subject)| function(number, subject, seed));
        built.build(&functions.collect::<String>());
        for (position, way) in WAYS.iter().enumerate() {
            let _ = fs::remove_dir_all(&log);
            fs::create_dir(&log).unwrap();
            let start = Instant::now();
            for number in 0..if way.is_apart { subjects.len() } else { 1 } {
                let filter =
                    if way.is_apart { format!("subject_{number}::") } else { "subject".into() };
                built.cargo_with(way.variables, &format!("{} {filter}", way.command));
            }
            seconds[position] += start.elapsed().as_secs_f64();
            for (number, subject) in subjects.iter().enumerate() {
                let rows = failing_rows(&log.join(number.to_string()));
                let is_met =
                    subject.faults.iter().all(|(fault, _)| rows.iter().any(|row| fault.is_in(row)));
                misses[position] += usize::from(!is_met);
                if !is_met && way.variables.is_empty() {
                    eprintln!("{}, seed {seed}: {} misses a fault", way.name, subject.name);
                }
            }
        }
    }
    let runs = seeds * subjects.len();
    println!(
        "| | Runs of {runs} that miss a fault | Seconds for all {} subjects |\n|---|---|---|",
        subjects.len()
    );
    for (position, way) in WAYS.iter().enumerate() {
        println!(
            "| {} | {} | {:.1} |",
            way.name,
            misses[position],
            seconds[position] / seeds as f64
        );
    }
}

/// A test that fails as `subject` does, each way at a place of its own, and logs its failing rows.
fn function(number: usize, subject: &Subject, seed: usize) -> String {
    let levels = subject.model.levels();
    let mut outcomes = vec![b'.'; subject.model.combinations() as usize];
    let mut signatures = Vec::new();
    for row in FurtherRows::new(&subject.model, 0).unwrap() {
        let Outcome::Fail(failure) = subject.outcome(&row) else { continue };
        if !signatures.contains(&failure.signature) {
            signatures.push(failure.signature.clone());
        }
        let way = signatures.iter().position(|known| *known == failure.signature).unwrap();
        let index = row
            .iter()
            .zip(&levels)
            .fold(0, |index, (&value, level)| index * level + usize::from(value));
        outcomes[index] = b'0' + u8::try_from(way).unwrap();
    }

    let mut parameters = String::new();
    let mut lists = String::new();
    let mut index = String::from("0");
    let mut cells = String::new();
    for (factor, level) in levels.iter().enumerate() {
        parameters += &format!("p{factor}: usize, ");
        lists += &format!("p{factor} = 0..{level}, ");
        index = format!("({index}) * {level} + p{factor}");
        cells += &format!("{{p{factor}}} ");
    }
    let panics: String = (0..signatures.len()).map(|way| format!("{way} => panic!(),\n")).collect();
    let outcomes = String::from_utf8(outcomes).unwrap();
    format!(
        "#[{ATTRIBUTE}({lists}seed({seed}))]
        fn subject_{number}({parameters}) {{
            let Some(way) = {outcomes:?}.as_bytes()[{index}].checked_sub(b'0') else {{ return }};
            let file = std::fs::File::options().append(true).create(true).open(\"failing/{number}\");
            std::io::Write::write_all(&mut file.unwrap(), format!(\"{cells}\\n\").as_bytes()).unwrap();
            match way {{ {panics} _ => {{}} }}
        }}\n"
    )
}

fn failing_rows(path: &Path) -> Vec<Row> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines()
        .map(|line| line.split_whitespace().map(|cell| cell.parse().unwrap()).collect())
        .collect()
}

/// The wall seconds of a run that passes, and what it printed last.
fn timed(built: &Crate, variables: &[(&str, &str)], arguments: &str) -> (f64, String) {
    let mut last_line = String::new();
    let seconds = median(|_| {
        let start = Instant::now();
        let output = built.cargo_with(variables, arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8(output.stdout).unwrap();
        last_line = text.trim().lines().last().unwrap_or_default().to_owned();
        start.elapsed().as_secs_f64()
    });
    (seconds, last_line)
}

/// What a further row adds to an empty body: all of the time, over the rows that fit in it.
fn rows(built: &Crate) {
    let flags: String = (0..40).map(|factor| format!("_f{factor}: bool, ")).collect();
    let rules: String =
        (1..40).map(|factor| format!("forbid(f{} && f{factor}), ", factor - 1)).collect();
    let variants: String = (0..8)
        .map(|name| format!("V{name} {{ a: bool, b: bool, #[values(0..9)] n: u8 }}, "))
        .collect();
    let tests = [
        (
            "Ten factors of four values",
            (0..10).map(|factor| format!("#[values(0, 1, 2, 3)] _f{factor}: u8, ")).collect(),
            "",
        ),
        ("40 flags under 39 constraints", flags, &rules[..]),
        ("Three enums of eight variants, with 72 parts", "_a: Wide, _b: Wide, _c: Wide".into(), ""),
    ];
    println!("\n| A further row | Milliseconds |\n|---|---|");
    for (name, parameters, options) in tests {
        built.build(&format!(
            "#![allow(dead_code)] #[derive(ct_runtime::Values)] enum Wide {{ {variants} }}
            #[{ATTRIBUTE}({options})] fn it({parameters}) {{}}"
        ));
        let (without, _) = timed(built, &[OFF], "test --test it it::explore");
        let (with, line) = timed(built, &[("CT_EXPLORE", "1s")], "test --test it it::explore");
        let (_, after_cases) = line.split_once("and ").expect(&line);
        let rows: f64 = after_cases.split(' ').next().unwrap().parse().unwrap();
        println!("| {name} | {:.3} |", (with - without) * 1e3 / rows);
    }
}

/// 200 functions of three factors that all pass.
fn many(built: &Crate) {
    let source = |option: &str| -> String {
        (0..200)
            .map(|number| test(&format!("{ATTRIBUTE}({option})"), &format!("it{number}"), 3, 0))
            .collect()
    };
    built.build(&source("explore(off)"));
    let (without, _) = timed(built, &[], "test --test it -- -q");
    built.build(&source(""));
    let (with, line) = timed(built, &[], "test --test it -- -q");
    println!("\n`cargo test` takes {with:.2} s, and {without:.2} s with `explore(off)`. {line}");
}

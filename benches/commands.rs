//! The commands of `cargo ct` as whole processes, on a usual input and on ten times that.
//!
//! ```text
//! cargo bench --bench commands -- --ct BINARY [--only run,analyze,changes,…]
//! ```

#[path = "support/flags.rs"]
mod flags;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use flags::{flag, is_selected};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("commands-bench")
}

/// A command that has ended.
struct Ran {
    stdout: String,
    /// By the wall clock.
    seconds: f64,
}

fn ct(arguments: &str) -> Ran {
    let mut command = Command::new(flag::<PathBuf>("ct").unwrap().canonicalize().unwrap());
    command
        .args(arguments.split(' '))
        .current_dir(folder())
        .env("CARGO_TARGET_DIR", folder())
        .stderr(Stdio::null());
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{arguments}");
    Ran {
        stdout: String::from_utf8(output.stdout).unwrap(),
        seconds: start.elapsed().as_secs_f64(),
    }
}

/// Writes `m.txt`, with factors `P0`, `P1`, … of values `0`, `1`, ….
fn write_model(levels: &[usize]) {
    let line = |(id, &count): (usize, &usize)| {
        format!(
            "P{id}: {}\n",
            (0..count).map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
        )
    };
    std::fs::write(folder().join("m.txt"), levels.iter().enumerate().map(line).collect::<String>())
        .unwrap();
}

/// Writes a model of 50 factors and `r.csv`: random rows with two faults, and this share of wrong outcomes.
fn write_results(rows: usize, noise: f64) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let levels = [2, 3, 4, 5, 3].repeat(10);
    write_model(&levels);
    let mut line = |_| {
        let row: Vec<usize> = levels.iter().map(|&count| rng.random_range(0..count)).collect();
        let fails = (row[3] == 1 && row[17] == 2) || (row[5] == 1 && row[21] == 0 && row[40] == 1);
        row.iter().map(|value| format!("{value},")).collect::<String>()
            + if fails != rng.random_bool(noise) { "fail\n" } else { "pass\n" }
    };
    let header = (0..50).map(|id| format!("P{id},")).collect::<String>() + "outcome\n";
    std::fs::write(folder().join("r.csv"), header + &(0..rows).map(&mut line).collect::<String>())
        .unwrap();
}

/// What `run` adds to the time that it takes to start a command.
fn time_run() {
    for values in [10, 32] {
        write_model(&[values; 2]);
        let rows = values * values;
        let start = Instant::now();
        for _ in 0..rows {
            assert!(Command::new("true").status().unwrap().success());
        }
        let bare_seconds = start.elapsed().as_secs_f64();
        let seconds = ct("run m.txt -- true").seconds;
        println!(
            "run, {rows} rows: {:.2} ms a row more than starting the command",
            (seconds - bare_seconds) * 1e3 / rows as f64
        );
    }
}

fn time_analyze() {
    for (rows, noise) in [(10_000, 0.0), (10_000, 0.02), (100_000, 0.0), (100_000, 0.02)] {
        write_results(rows, noise);
        let plain = ct("analyze m.txt r.csv").seconds;
        let page = ct("analyze m.txt r.csv --html r.html").seconds;
        println!(
            "analyze, {rows} rows of 50 factors, {noise} noise: {plain:.2} s, or {page:.2} s with a page"
        );
    }
}

/// Finding the two changes that fail together, among all those between a passing and a failing row.
fn time_changes() {
    for factors in [1_000, 10_000] {
        write_model(&vec![2; factors]);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let failing = (0..factors).map(|id| format!("P{id}=1")).collect::<Vec<_>>().join(",");
        let mut runs = Vec::new();
        let mut total_seconds = 0.0;
        for _ in 0..20_000 / factors {
            let first = rng.random_range(0..factors / 2);
            let second = rng.random_range(factors / 2..factors);
            let ran = ct(&format!(
                "run m.txt --json --failing {failing} --passing P0=0 -- test {{P{first}}}{{P{second}}} != 11"
            ));
            let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
            assert_eq!(
                report["causes"][0]["when"],
                serde_json::json!({format!("P{first}"): ["1"], format!("P{second}"): ["1"]})
            );
            runs.push(report["cases"].as_u64().unwrap() + report["reruns"].as_u64().unwrap());
            total_seconds += ran.seconds;
        }
        let mean = runs.iter().sum::<u64>() as f64 / runs.len() as f64;
        let seconds = total_seconds / runs.len() as f64;
        println!(
            "two changes among {factors}: {mean:.1} runs on average and {} at most, in {seconds:.2} s",
            runs.iter().max().unwrap()
        );
    }
}

fn main() {
    if flag::<PathBuf>("ct").is_none() {
        return eprintln!("commands: give --ct BINARY");
    }
    std::fs::create_dir_all(folder()).unwrap();
    if is_selected("run") {
        time_run();
    }
    if is_selected("analyze") {
        time_analyze();
    }
    if is_selected("changes") {
        time_changes();
    }
}
